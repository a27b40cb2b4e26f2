package contract

import (
	"encoding/json"
	"strings"
	"testing"

	"picket/internal/server/gate"
	. "picket/test/pickettest"
)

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
		if strings.Contains(reply.Text, "not an empty result") || len(reply.Text) > 24_000 || (!reply.Refused && !json.Valid([]byte(reply.Text))) {
			t.Errorf("%s %s: %s\n%s", name, arguments, reply.Text, s.LastRecord(t).Cause)
		}
	})
}
