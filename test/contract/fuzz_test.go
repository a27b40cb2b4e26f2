package contract

import (
	"encoding/json"
	"slices"
	"testing"

	"picket/internal/core/refusal"
	"picket/internal/server/gate"
	. "picket/test/pickettest"
)

// isFailure reports whether a reason lies with picket or an engine. A lone local caller is throttled only by a stuck queue.
func isFailure(reason refusal.Reason) bool {
	return reason.IsFault() || reason == gate.Internal || reason == refusal.Throttled
}

// FuzzArguments sends anything to any tool. On the demo estate, which is healthy, nothing may fail:
// whatever picket lets through, the engines must accept.
func FuzzArguments(f *testing.F) {
	s := Demo(f)
	session, err := s.Enter(gate.Caller{Name: "fuzzer", Persona: L3})
	if err != nil {
		f.Fatal(err)
	}
	const web = `"dataset":"web","start":"now-2h",`
	for i := range session.Tools() {
		for _, arguments := range []string{
			`{"name":"auth","offset":"1"}`, `{"hostname":"\u0000"}`, `{"hostname":"fe80::1%eth0"}`, `{"id":"INC-0042"}`, `{"service":"\ud800","limit":1e9}`, `"{}"`, `[[[[`,
			`{` + web + `"filters":{"source.ip":["::/0","::ffff:1.2.3.4/127"],"url.path":{"prefix":"é\\","ignore_case":true}},"text":"\"a b\" c"}`,
			`{` + web + `"filters":"{\"event.duration\":{\"not\":{\"gt\":-9.2e18}},\"@timestamp\":{\"gte\":\"9999-12-31\"}}","field":"user.email"}`,
			`{` + web + `"tz":"+14:00","interval":"1ms","fields":"_id, message","cursor":"AAAA","filters":{"_id":""}}`,
		} {
			f.Add(uint8(i), arguments)
		}
	}
	f.Fuzz(func(t *testing.T, tool uint8, arguments string) {
		name := session.Tools()[int(tool)%len(session.Tools())].Name
		reply := session.Call(t.Context(), gate.Request{Tool: name, Arguments: json.RawMessage(arguments)})
		malformed := !reply.Refused && !json.Valid([]byte(reply.Text))
		if slices.ContainsFunc(reply.Reasons, isFailure) || malformed || len(reply.Text) > 24_000 {
			t.Errorf("%s %s: %v %s\n%s", name, arguments, reply.Reasons, reply.Text, s.LastRecord(t).Cause)
		}
	})
}
