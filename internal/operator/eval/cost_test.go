package eval_test

import (
	"fmt"
	"io"
	"testing"

	"picket/internal/core/config"
	"picket/internal/core/window"
	"picket/internal/operator/eval"
	"picket/internal/server/audit"
	. "picket/test/pickettest"
)

func TestALimitIsAFindingButADayBeforeRetentionIsAMistake(t *testing.T) {
	narrow := func(c *config.Config) { c.Limits.SearchWindow = window.Day / 2 }
	lab, err := eval.OpenLab(Config(t, Setup{Edit: narrow}), audit.To(io.Discard), "tester", "test")
	Must(t, err)
	defer lab.Close()

	Must(t, lab.With(t.Context(), L1, func(b eval.Bench) error {
		tables, err := b.Costs(t.Context(), eval.Search{Dataset: "auth"})
		Must(t, err)

		notes := map[string]string{}
		for _, cost := range tables[len(tables)-1].Rows {
			notes[cost.Approach] = cost.Note
		}
		Equal(t, "a page", notes["one page"], "some were refused as too large")
		Equal(t, "a histogram", notes["a histogram"], "")

		_, err = b.Costs(t.Context(), eval.Search{Dataset: "auth", Day: "2001-01-01"})
		Contains(t, fmt.Sprint(err), "before this dataset's retention")
		return nil
	}))
}
