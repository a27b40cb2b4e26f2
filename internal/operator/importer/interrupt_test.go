package importer_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"picket/internal/backend/conn"
	"picket/internal/core/config"
	"picket/internal/operator/importer"
	. "picket/test/pickettest"
)

// behind returns a connection to the target's engine on which fault may answer a request in its place.
func (x *target) behind(fault func(*http.Request) (status int, reply string)) *conn.HTTP {
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		status, text := fault(r)
		reply := []byte(text)
		if status == 0 {
			status, reply, _ = x.store.Do(r.Context(), r.Method, r.URL.RequestURI(), body)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(max(status, http.StatusOK))
		_, _ = io.Copy(w, bytes.NewReader(reply))
	}))
	x.t.Cleanup(relay.Close)

	store, err := conn.NewHTTP(config.Source{Type: x.store.Type, URL: relay.URL}, config.Login{})
	Must(x.t, err)
	x.t.Cleanup(store.Close)
	return store
}

const brokenReply = `{"error":{"type":"broken"}}`

func TestAnInterruptedFileStaysUnfinished(t *testing.T) {
	x := newTarget(t)
	cut := x.write("cut.csv", sameRows(3))
	noBulk := x.behind(func(r *http.Request) (int, string) {
		if strings.HasSuffix(r.URL.Path, "/_bulk") {
			return http.StatusInternalServerError, brokenReply
		}
		return 0, ""
	})
	_, err := importer.Import(t.Context(), noBulk, []string{cut}, x.opts)
	Contains(t, fmt.Sprint(err), "the same command carries on")

	Equal(t, "after another file", x.run(x.write("other.csv", clean)).Datasets[0].Unfinished, []string{cut})
	Equal(t, "after itself, moved", x.run(x.write("moved.csv", sameRows(3))).Datasets[0].Unfinished, nil)
}

func TestABusyEngineIsAskedAgain(t *testing.T) {
	x := newTarget(t)
	var bulks atomic.Int32
	x.store = (&target{t: t, store: x.store}).behind(func(r *http.Request) (int, string) {
		if !strings.HasSuffix(r.URL.Path, "/_bulk") {
			return 0, ""
		}
		switch bulks.Add(1) {
		case 1:
			return http.StatusTooManyRequests, brokenReply
		case 2:
			return http.StatusOK, `{"items":[{"create":{"status":429}},{"create":{"status":429}}]}`
		}
		return 0, ""
	})
	Equal(t, "loaded", x.load(sameRows(2)).Loaded, 2)
}

// Each round lets one more request through, until the import that widens the types ends by itself.
func TestWideningSurvivesAnInterruptionAtAnyStep(t *testing.T) {
	x := newTarget(t)
	first := x.write("first.csv", "ts,bytes,peer\n2026-03-01T10:00:00Z,1,10.0.0.1\n2026-03-01T10:01:00Z,2,10.0.0.2\n")
	later := x.write("later.csv", "ts,bytes,peer\n2026-03-01T11:00:00Z,1.5,evil.example\n2026-03-01T11:01:00Z,-,10.0.0.1\n")

	for allowed := int32(1); ; allowed++ {
		x.opts.Index = fmt.Sprint("step", allowed)
		x.run(first)

		var requests atomic.Int32
		failing := x.behind(func(*http.Request) (int, string) {
			if requests.Add(1) > allowed {
				return http.StatusInternalServerError, brokenReply
			}
			return 0, ""
		})
		if _, err := importer.Import(t.Context(), failing, []string{later}, x.opts); err == nil {
			break
		}

		Equal(t, x.opts.Index, x.run(later).Datasets[0].Events, 4)
		Admin(t, http.MethodDelete, "/"+x.index(), "")
	}
	Lacks(t, string(Admin(t, http.MethodGet, "/"+x.opts.Prefix+"*/_alias", "")), "spare")

	c := x.client(x.index())
	for question, want := range map[string]int64{
		`"filters":{"bytes":{"gt":1}}`:      2,
		`"filters":{"bytes_text":"-"}`:      1,
		`"filters":{"peer":"evil.example"}`: 1,
		`"filters":{"peer":"10.0.0.1"}`:     2,
		`"text":"evil"`:                     1,
	} {
		got := c.Ask("count_events", `{"dataset":%q,"start":"2026-03-01","end":"2026-03-02",%s}`, x.index(), question)
		Equal(t, question, got.Total, want)
	}
}
