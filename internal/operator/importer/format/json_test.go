package format_test

import (
	"io"
	"runtime"
	"strings"
	"testing"
)

func TestJSONLayouts(t *testing.T) {
	const event = `{"t":"@T"}`
	at := func(lines ...string) (want []string) {
		for _, line := range lines {
			want = append(want, line+` t="@T"`)
		}
		return want
	}

	checkAll(t, []example{
		{"lines", event + "\r\n\r\n\ufeff" + event + ",\n" + event, at("1", "3", "4")},
		{"concatenated", event + event, at("1", "1")},
		{"indented", "{\n \"t\": \"@T\"\n}\n{\n \"t\": \"@T\"\n}", at("1", "4")},
		{"arrays", "[]\n[" + event + "][\n" + event + ",\n[" + event + "]]", at("2", "3", "4")},
		{"wrapper by lines", "{\"Records\":[\n" + event + ",\n" + event + "]}", at("2", "3")},
		{"wrapper on each line", `{"records":[` + event + "]}\n{\"records\":[]}\n{\"x\":[" + event + "]}", at("1", "3")},
		{"pages", `[{"value":[` + event + `],"@odata.nextLink":"x"},{"@odata.context":"x","value":[]}]`, at("1")},
		{"wrapper with a time", `{"timestamp":"@T","events":[` + event + "," + event + "]}", at("1", "1")},
		{"exports with times", strings.Repeat(`{"logins":[`+event+`],"exportedAt":"@T"}`+"\n", 2), at("1", "2")},
		{"other lists", `{"messages":[],"fields":[{"name":"t"}],"results":[` + event + "]}", at("1")},
		{"two lists of events", `{"a":[` + event + `],"n":1,"b":[` + event + "]}", at("1", "1")},
		{"deep wrapper", `{"ok":true,"data":{"n":1,"items":[` + event + "]}}", at("1")},
		{
			"search reply",
			`{"took":1,"hits":{"total":{"value":1},"hits":[{"_id":"a","_score":1,"_source":` + event + `}]}}`,
			[]string{`1 t="@T"|_id="a"`},
		},
		{
			"events with lists",
			`{"t":"@T","events":[` + event + "]}\n" + `{"when":7,"results":[]}`,
			[]string{`1 t="@T"|events=[{t="@T"}]`, "2 when=7|results=[]"},
		},
		{
			"one event with a list",
			`{"t":"@T","items":[{"k":"","v":null},{"k":1.50,"v":true},null]}`,
			[]string{`1 t="@T"|items=[{k=""|v=null}|{k=1.50|v=true}|null]`},
		},
		{"PowerShell", `[{"t":"\/Date(1767607200123)\/"}]`, []string{`1 t="/Date(1767607200123)/"`}},
	})
}

func TestBadJSONCostsOneRecord(t *testing.T) {
	const good = `{"t":"@T"}`
	bad := map[string][2]string{
		"broken":    {`{broken}`, "it is not JSON"},
		"cut":       {`{"t":"@T","a":"b`, "it is not JSON"},
		"cut value": {`{"t":"@T","a":`, "it is not JSON"},
		"number":    {`7`, "it is not a JSON object"},
		"deep":      {strings.Repeat(`{"a":`, 9000) + "1" + strings.Repeat("}", 9000), "it is nested over the limit of 50 levels"},
		"string":    {`{"a":"` + strings.Repeat("x", 20<<20) + `"}`, "it is over the limit of 8 MB for one event"},
		"list":      {`{"a":[` + strings.Repeat("1,", 10<<20) + `1]}`, "it is over the limit of 100000 values for one event"},
		"objects":   {`{"a":[` + strings.Repeat(`{"b":1},`, 1<<17) + `{}],"t":"@T"}`, "it is over the limit of 100000 values for one event"},
	}

	for name, c := range bad {
		checkAll(t, []example{
			{name, good + "\n" + c[0] + "\n" + good, []string{`1 t="@T"`, "2 " + c[1], `3 t="@T"`}},
			{
				name + " in a wrapper", `{"Records":[` + good + ",\n" + c[0] + ",\n" + good + "]}",
				[]string{`1 t="@T"`, "2 " + c[1], `3 t="@T"`},
			},
		})
	}

	checkAll(t, []example{
		{"first line cut", "00Z\"}\n" + good, []string{"1 it is not a JSON object", `2 t="@T"`}},
		{"indented", "[\n {\n  \"a\": oops,\n  \"b\": [\n   {}\n  ]\n },\n " + good + "\n]", []string{"2 it is not JSON", `8 t="@T"`}},
		{"under a prompt", "$ aws logs\n{\n \"t\": \"@T\"\n}", []string{"1 it is not JSON", `2 t="@T"`}},
		{"half a character", `{"a":"\ud83d"}`, []string{"1 a=\"\ufffd\""}},
		{"array not closed", "[" + good, []string{`1 t="@T"`, "error: the JSON breaks on line 1"}},
		{"one line broken", "[" + good + `,{"a":"b},` + good + "]", []string{`1 t="@T"`, "1 it is not JSON", `1 t="@T"`}},
		{"first of a line broken", `[{"t":"@T",,"l":[{"a":1}]},` + good + "]", []string{"1 it is not JSON", `1 t="@T"`}},
		{"junk in a line", "[" + good + "},x" + good + "]", []string{`1 t="@T"`, "1 it is not JSON", `1 t="@T"`}},
		{"last of a line cut", "[" + good + `,{"t":"2`, []string{`1 t="@T"`, "error: the JSON breaks on line 1"}},
	})
}

// repeated yields a text many times, without holding them.
func repeated(text string, times int) io.Reader {
	parts := make([]io.Reader, times)
	for i := range parts {
		parts[i] = strings.NewReader(text)
	}
	return io.MultiReader(parts...)
}

func TestAWrapperIsStreamed(t *testing.T) {
	const events = 4000
	event := `{"t":"` + someTime + `","text":"` + strings.Repeat("x", 25_000) + `"},`
	log := detect(t, streamOf(func() io.Reader {
		return io.MultiReader(strings.NewReader(`{"n":1,"Records":[`), repeated(event, events), strings.NewReader(`]}`))
	}))

	n := 0
	var memory runtime.MemStats
	for r, err := range log.Records {
		if err != nil || len(r.Fields) != 2 {
			t.Fatalf("record %d: %v %s", n, err, r.Flaw)
		}
		if n++; n == events {
			runtime.GC()
			runtime.ReadMemStats(&memory)
		}
	}
	if n != events || memory.HeapAlloc > 40<<20 {
		t.Errorf("read %d events of %d, holding %d MB of 100", n, events, memory.HeapAlloc>>20)
	}
}

func BenchmarkJSONLines(b *testing.B) {
	event := `{"t":"` + someTime + `",` + strings.Repeat(`"Image":"C:\\Windows\\System32\\cmd.exe","Id":4688,`, 20) + "\"z\":0}\n"
	content := strings.Repeat(event, 10_000)
	log := detect(b, fileOf(content))

	b.SetBytes(int64(len(content)))
	for b.Loop() {
		for _, err := range log.Records {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
