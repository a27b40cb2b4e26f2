package query

import (
	"encoding/json"

	"picket/internal/core/refusal"
)

// TraceKey is the key of the filter that selects the events which a trace counts.
const TraceKey = "$trace"

// readTrace reads the indicator that some field must hold, whole or inside text.
func (r *filterReader) readTrace(key string, raw json.RawMessage) (And, error) {
	var value string
	switch {
	case r.dataset.IsTable() || r.fixed:
		return nil, invalid("%s works only in a search of logs. Filter on a field.", key)
	case json.Unmarshal(raw, &value) != nil:
		return nil, invalid(`%s takes one address, host, user, domain or hash, as in {"%[1]s": "web01"}.`, key)
	}

	in, err := ReadIndicator(value)
	if err != nil {
		return nil, refusal.About(key, err)
	}

	r.tests++
	wanted := NewIndicators(r.Veil, in)
	anywhere := wanted.In(wanted.Fields(Scope{Dataset: r.dataset}), Mentioned)
	return And{anywhere}, r.checkCount(r.tests)
}
