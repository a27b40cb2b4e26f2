package walk_test

import (
	"fmt"
	"testing"

	"picket/internal/client/walk"
	"picket/internal/core/config"
	"picket/internal/server/gate"
	. "picket/test/pickettest"
)

func TestOnlyAMissingDatasetBarsAWalk(t *testing.T) {
	run := func(s *Server) (walk.Report, error) {
		session, err := s.Enter(gate.Caller{Name: "tester", Persona: L1})
		Must(t, err)
		return walk.Run(t.Context(), s.As(t, L1).Client, walk.PathFor(session.View()), "INC-0042", func(walk.Step) {})
	}

	report, err := run(Demo(t))
	Must(t, err)
	Equal(t, "barred at edr", report.Barred, true)

	report, err = run(Serve(t, Setup{Edit: func(c *config.Config) { c.Limits.Rows = 2 }}))
	Contains(t, fmt.Sprint(err), "over the limit of 2")
	Equal(t, "barred by a limit", report.Barred, false)
}
