package bench

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"picket/internal/client/walk"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// BenchmarkWalk compares the answers to the six steps of INC-0042 that an analyst may take.
// The peer's user already knows every index and field, and gets the shorter of its two formats.
func BenchmarkWalk(b *testing.B) {
	e := estatetest.Shared(b)
	report, err := Demo(b).Walk(b, L1, walk.Subject{Incident: "INC-0042"})
	Must(b, err)
	c, f, day := Demo(b).As(b, L1), report.Findings, incidentDay(e).Format(time.DateOnly)
	ours := func(from, rest string) string {
		return fmt.Sprintf(`{"dataset":"auth","start":%q,"end":"%sT03:40:00Z",%s}`, from, day, rest)
	}
	logins := func(from, filters, rest string) search {
		return search{"/logs-auth-*/_search", fmt.Sprintf(`{"query":{"bool":{"filter":[{"range":{"@timestamp":{"gte":%q,"lt":"%sT03:40:00Z"}}},%s]}},%s}`, from, day, filters, rest)}
	}
	const failure, success = `{"term":{"event.outcome":"failure"}}`, `{"term":{"event.outcome":"success"}}`
	start, python := day+"T01:40:00Z", servePython(b, e, L1).start(b)

	const failures = `"filters":{"event.outcome":"failure"}`
	calls := [][3]string{
		{"What needs attention?", "list_incidents", `{"status":"active","severity":"high"}`},
		{"What is INC-0042 about?", "get_incident", `{"id":"INC-0042"}`},
		{"When did logins fail?", "event_histogram", ours(start, failures)},
		{"From where?", "top_values", ours(start, failures+`,"field":"source.ip","limit":3`)},
		{"Did that address get in?", "search_events", ours(start,
			`"filters":{"event.outcome":"success","source.ip":"`+f.Address+`"},"fields":["@timestamp","host.name","user.name"]`)},
		{"Where did that account go next?", "search_events", ours(f.FirstSuccess,
			`"filters":{"event.outcome":"success","user.name":"`+f.Account+`"},"fields":["@timestamp","host.name","source.ip"]`)},
	}

	header("Bytes", "picket", pythonName+", at its shortest", "The same, as JSON with whole documents")
	var sums [3]int
	for i, step := range []struct {
		search
		finds string
	}{
		{search{"/incidents/_search", `{"query":{"bool":{"filter":[{"terms":{"status":["open","investigating"]}},{"term":{"severity":"high"}}]}},` +
			`"_source":["id","created","severity","status","title"],"size":20}`}, "INC-0042"},
		{search{"/incidents/_search", `{"query":{"term":{"id":"INC-0042"}},"size":1}`}, f.Address},
		{logins(start, failure, `"aggs":{"when":{"date_histogram":{"field":"@timestamp","fixed_interval":"5m","format":"HH:mm","min_doc_count":1}}}`), "02:10"},
		{logins(start, failure, `"aggs":{"who":{"terms":{"field":"source.ip","size":3}}}`), f.Address},
		{logins(start, success+`,{"term":{"source.ip":"`+f.Address+`"}}`, `"_source":["@timestamp","host.name","user.name"],"sort":["@timestamp"],"size":20`), f.Account},
		{logins(f.FirstSuccess, success+`,{"term":{"user.name":"`+f.Account+`"}}`, `"_source":["@timestamp","host.name","source.ip"],"sort":["@timestamp"],"size":20`), f.NextHost},
	} {
		size := func(body, format string) int {
			text, _ := searchPython(python, search{step.path, body}, format)
			Contains(b, text, step.finds)
			return len(text)
		}
		sizes := [3]int{len(c.Ask(calls[i][1], "%s", calls[i][2]).Text), min(size(step.body, "json"), size(step.body, "csv")), size(namedFields.ReplaceAllString(step.body, ""), "json")}
		row(calls[i][0], sizes[0], sizes[1], sizes[2])
		for j, size := range sizes {
			sums[j] += size
		}
	}
	row("All six", sums[0], sums[1], sums[2])

	var learned [2]int
	for dataset, index := range map[string]string{"incidents": "incidents", "auth": "logs-auth-" + incidentDay(e).Format("2006.01.02")} {
		mapping, _ := python.call("IndexMappingTool", fmt.Sprintf(`{"index":%q}`, index))
		Contains(b, mapping, `"keyword"`)
		learned[0], learned[1] = learned[0]+len(c.Ask("describe_dataset", `{"name":%q}`, dataset).Text), learned[1]+len(mapping)
	}
	row("With learning the fields first", sums[0]+learned[0], sums[1]+learned[1], sums[2]+learned[1])
}

var namedFields = regexp.MustCompile(`"_source":\[.*?\],`)
