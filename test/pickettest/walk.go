package pickettest

import (
	"testing"

	"picket/internal/client/walk"
	"picket/internal/server/gate"
)

// Walk investigates a subject as a persona.
func (s *Server) Walk(t testing.TB, persona string, subject walk.Subject) (walk.Report, error) {
	t.Helper()
	session, err := s.Enter(gate.Caller{Name: "tester", Persona: persona})
	Must(t, err)
	return walk.Run(t.Context(), s.As(t, persona).Client, session.View(), subject, func(walk.Step) {})
}
