package contract

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

var sentPattern = regexp.MustCompile(`"regexp":\{"[^"]*":\{"value":"([^"]*)"`)

// guardedStore stands before the log store, and fails the test in place of passing on too many patterns.
func guardedStore(t *testing.T) string {
	const mostPatternBytes = 6500 // The manual's figure, and the escapes.

	relay := Relay(t, func(w http.ResponseWriter, _ *http.Request, status int, reply []byte) {
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	})
	guard := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		size := 0
		for _, pattern := range sentPattern.FindAllSubmatch(body, -1) {
			if bytes.HasPrefix(pattern[1], []byte(".*")) {
				size += len(pattern[1])
			} else {
				size += len(pattern[1]) / 10
			}
		}
		if size > mostPatternBytes {
			t.Errorf("a request has %d bytes of patterns", size)
			http.Error(w, "too many patterns", http.StatusBadRequest)
			return
		}

		r.Body = io.NopCloser(bytes.NewReader(body))
		relay.ServeHTTP(w, r)
	}))
	t.Cleanup(guard.Close)
	return guard.URL
}

func TestPatternsCannotFillTheLogStoresHeap(t *testing.T) {
	var mapping, fields, names []string
	for i := range 36 {
		mapping = append(mapping, fmt.Sprintf(`"f%d":{"type":"keyword"}`, i))
		fields = append(fields, fmt.Sprintf("f%d: {type: keyword, entity: host}", i))
	}
	for i := range 500 {
		names = append(names, fmt.Sprintf("workstation%03dofthenorthernbranchoffice.corp.example", i))
	}

	x := NewIndexes(t)
	x.Create("a", 1, strings.Join(mapping, ","), append(events(60, atTen+`,"f0":"other%d"}`),
		atTen+`,"f0":"`+names[1]+`"}`, atTen+`,"f35":"ping `+names[2]+`"}`)...)

	serve := func(t *testing.T, scanEvents int) *Client {
		return Serve(t, Setup{Catalog: x.Catalog(fields...), Edit: func(cfg *config.Config) {
			cfg.Sources["siem"] = config.Source{Type: cfg.Sources["siem"].Type, URL: guardedStore(t)}
			cfg.Limits.ScanEvents = scanEvents
		}}).As(t, L1)
	}
	const (
		trace    = `{"values":%s,` + traceDay + `}`
		contains = `{"dataset":"ev","filters":{"f0":{"contains":%s}},` + traceDay + `}`
	)
	all := marshal(t, names)

	t.Run("the events can be read", func(t *testing.T) {
		c := serve(t, 1000)
		Equal(t, "found", Column("value", c.Ask("trace_indicator", trace, all)), names[1:3])
		Equal(t, "count", c.Ask("count_events", contains, all).Total, 1)
	})

	t.Run("they are too many", func(t *testing.T) {
		c := serve(t, 45) // Even raised by a quarter, that is below the 62 events.
		Equal(t, "found by patterns", Column("value", c.Ask("trace_indicator", trace, marshal(t, names[:4]))), names[1:3])
		Equal(t, "count by patterns", c.Ask("count_events", contains, marshal(t, names[:50])).Total, 1)

		Equal(t, "found value by value", Column("value", c.Ask("trace_indicator", trace, all)), names[1:3])
		Contains(t, c.Refusal("count_events", contains, all), "send fewer values")
	})
}
