package query_test

import (
	"encoding/json"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/query/querytest"
	"picket/internal/core/refusal"
)

const fields = `
      name: {type: keyword}
      host: {type: keyword, entity: host}
      peer: {type: keyword, entity: ip}
      addr: {type: ip}
      n: {type: long}
      small: {type: byte}
      ratio: {type: double}
      ok: {type: boolean}
      seen: {type: date}
      message: {type: text}
      mail: {type: keyword, masked_for: [analyst]}
      tenant: {type: keyword, allowed: [other]}
`

// A row says whether an event meets filters. Both are JSON.
type row struct {
	filters, event string
	want           bool
}

func checkRows(t *testing.T, rows ...row) {
	t.Helper()
	logs := querytest.Logs(t, fields)

	for _, r := range rows {
		scope := querytest.Scope(t, logs, r.filters, "")
		if got := scope.Conditions.Eval(event(t, r.event)); got != r.want {
			t.Errorf("%s on %s: got %t", r.filters, r.event, got)
		}
	}
}

// checkRefused takes filters, each with the reason for which it must be refused.
func checkRefused(t *testing.T, reasons map[string]refusal.Reason) {
	t.Helper()
	logs := querytest.Logs(t, fields)

	for text, want := range reasons {
		var filters query.Filters
		if err := json.Unmarshal([]byte(text), &filters); err != nil {
			t.Fatal(err)
		}
		if _, err := querytest.Builder().Scope(logs, query.FromJSON(filters)); !refusal.Is(err, want) {
			t.Errorf("%s: got %v, want a refusal as %s", text, err, want)
		}
	}
}

func event(t *testing.T, text string) query.Event {
	t.Helper()

	var values map[string]query.Value
	if err := jsonobject.Unmarshal([]byte(text), &values); err != nil {
		t.Fatal(err)
	}
	return func(p catalog.Path) query.Value { return query.Normalize(p.Kind, values[p.Name]) }
}
