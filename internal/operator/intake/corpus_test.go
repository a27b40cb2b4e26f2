package intake_test

import (
	"io"
	"path/filepath"
	"testing"
	"time"

	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/operator/importer"
	"picket/internal/operator/intake"
	. "picket/test/pickettest"
)

// importCase imports paths into a new case, with no option but a year, and returns the case's configuration.
func importCase(t *testing.T, paths ...string) *config.Config {
	NeedsSecurity(t)
	e := secondHome(t)
	c := newCase(t, e, NewIndexes(t).Prefix+"a")

	quiet := func(string, string, int64) io.Writer { return io.Discard }
	_, err := intake.Import(t.Context(), e, c.Shelf(), paths, importer.Options{Zone: time.UTC, Year: 2017, Progress: quiet})
	Must(t, err)

	own, err := config.Load(c.ConfigPath())
	Must(t, err)
	own.Limits.CallTimeout *= 4 // Other packages' tests share the engine.
	return own
}

// openCase serves a new case as it was drafted.
func openCase(t *testing.T, path string) *Client {
	own := importCase(t, path)
	return Serve(t, Setup{Edit: func(cfg *config.Config) { *cfg = *own }}).As(t, estate.Responder)
}

func TestAFilesNameIsNoPartOfItsEvents(t *testing.T) {
	path := filepath.Join(t.TempDir(), "web01.ndjson")
	write(t, path, `{"@timestamp":"2026-03-01T10:00:00Z","host":"db01"}`+"\n"+`{"@timestamp":"2026-03-01T10:00:01Z","host":"web01"}`)
	c := openCase(t, path)

	dataset := Column("name", c.Ask("list_datasets", `{}`))[0]
	count := func(arguments string) int64 {
		return c.Ask("count_events", `{"dataset":%q,"start":"earliest",%s}`, dataset, arguments).Total
	}
	Equal(t, "by text", count(`"text":"web01"`), 1)
	Equal(t, "by a line's number", count(`"text":"2"`), 0)
	Equal(t, "by a filter", count(`"filters":{"evidence.file":{"suffix":"web01.ndjson"}}`), 2)
	Equal(t, "by a trace", c.Ask("trace_indicator", `{"value":"web01","start":"earliest"}`).Total, 1)
}
