package faults

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// A meddler stands between picket and the real log store. It gets each request with the store's own reply.
type meddler func(w http.ResponseWriter, r *http.Request, reply []byte)

func behindMeddler(t *testing.T) (rig, *atomic.Pointer[meddler]) {
	var current atomic.Pointer[meddler]
	front := httptest.NewServer(http.StripPrefix("/behind/a/proxy", Relay(t, func(w http.ResponseWriter, r *http.Request, status int, reply []byte) {
		if m := current.Load(); m != nil {
			(*m)(w, r, reply)
			return
		}
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	})))
	t.Cleanup(front.Close)
	return newRig(t, Setup{Edit: func(cfg *config.Config) {
		cfg.Sources["siem"] = config.Source{Type: cfg.Sources["siem"].Type, URL: front.URL + "/behind/a/proxy/"}
	}}), &current
}

func answering(status int, body string) meddler {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		w.Header().Set("Location", "/login")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func onSearches(m meddler) meddler {
	return func(w http.ResponseWriter, r *http.Request, reply []byte) {
		if r.URL.Query().Has("allow_partial_search_results") { // Not the count of shards, which gives no events.
			m(w, r, reply)
		} else {
			_, _ = w.Write(reply)
		}
	}
}

func rewriting(pattern, replacement string) meddler {
	return onSearches(func(w http.ResponseWriter, _ *http.Request, reply []byte) {
		_, _ = w.Write(regexp.MustCompile(pattern).ReplaceAll(reply, []byte(replacement)))
	})
}

func endless(w http.ResponseWriter, _ *http.Request, _ []byte) {
	for block := bytes.Repeat([]byte(" "), 1<<20); ; {
		if _, err := w.Write(block); err != nil {
			return
		}
	}
}

func TestAWrongReplyIsNeverAnAnswer(t *testing.T) {
	const page, failure = "<html>zz-engine-prose</html>", `{"error":{"type":"some_exception","reason":"zz-engine-prose"}}`
	r, current := behindMeddler(t)
	for _, fault := range []struct {
		meddler
		says string
	}{
		{answering(429, failure), "busy"},
		{answering(503, failure), "unavailable (HTTP 503)"},
		{answering(502, page), "unavailable (HTTP 502)"},
		{answering(504, page), "timed out"},
		{answering(200, page), "HTML page"},
		{answering(404, page), "HTML page"},
		{answering(302, ""), "HTML page"},
		{answering(200, "{}"), "not its own JSON"},
		{onSearches(answering(200, "{}")), "not its own JSON"},
		{onSearches(answering(200, "null")), "not its own JSON"},
		{onSearches(answering(500, failure)), "failed the query"},
		{onSearches(endless), "too large"},
		{rewriting(`"timed_out":false`, `"timed_out":true`), "timed out"},
		{rewriting(`"relation":"eq"`, `"relation":"gte"`), "not its own JSON"},
		{rewriting(`.{9}$`, ""), "not its own JSON"},
	} {
		current.Store(&fault.meddler)
		for _, p := range logProbes {
			r.fails(p, fault.says)
		}
		current.Store(nil)
		r.works(logs)
	}
}

func TestAFailedShardIsNamed(t *testing.T) {
	r, current := behindMeddler(t)
	for _, shards := range []string{`{"total":5,"successful":4,"failed":1}`, `{"total":5,"successful":4,"failed":0}`} {
		current.Store(new(rewriting(`"_shards":\{[^}]*\}`, `"_shards":`+shards)))
		for _, p := range logProbes {
			Contains(t, r.Answer(p.tool, p.arguments).Why(), "1 of 5 shards")
			Equal(t, "recorded as incomplete", r.LastRecord(t).Incomplete, true)
		}
	}
}

func TestCancellationReachesTheLogStore(t *testing.T) {
	r, current := behindMeddler(t)
	ctx, cancel := context.WithCancel(t.Context())
	hungUp := make(chan string, 1)
	current.Store(new(onSearches(func(_ http.ResponseWriter, req *http.Request, _ []byte) {
		cancel()
		<-req.Context().Done()

		select {
		case hungUp <- req.URL.RawQuery:
		default: // A call may run several searches side by side.
		}
	})))
	if _, err := r.Call(ctx, logs.tool, logs.arguments); err == nil {
		t.Fatal("a cancelled call was answered")
	}
	Contains(t, <-hungUp, "allow_partial_search_results=false")
	Eventually(t, "a record of the cancelled call", func() bool { return strings.Contains(r.AuditText(), `"outcome":"cancelled"`) })
}
