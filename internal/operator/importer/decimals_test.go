package importer_test

import (
	"net/http"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestDecimalsStayAsLoggedUnlessTheyMeasure(t *testing.T) {
	for name, content := range map[string]string{
		"JSON": `{"ts":"2026-03-01T10:00:00Z","release":"22.10","step":"1.10","amount":"12.50","other":"1.5"}
{"ts":"2026-03-01T10:00:01Z","release":"22.04","step":"1.1","amount":"3.5","other":"0.25"}`,
		"CSV": `ts,release,step,amount,other
2026-03-01T10:00:00Z,22.10,1.10,12.50,1.50
2026-03-01T10:00:01Z,22.04,1.1,3.5,0.25`,
	} {
		t.Run(name, func(t *testing.T) {
			x := newTarget(t)
			report, err := x.try(content)
			Must(t, err)
			Contains(t, strings.Join(report.Notes, "\n"), `"step" is kept as text`)

			c := x.client(x.index())
			Contains(t, x.ask(c, "search_events", `"fields":["*"]`).Text, `"22.10"`, `"1.10"`, `"1.1"`)
			Equal(t, "at 1.1", x.ask(c, "count_events", `"filters":{"step":"1.1"}`).Total, 1)
			Contains(t, x.stored(), `"amount":"12.50"`, `"amount":3.5,"other":0.25`)
		})
	}
}

const onFirstOfMarch = `"dataset":%q,"start":"2026-03-01","end":"2026-03-02"`

// hostsWith returns a table that has each of some values in the column ubuntu.
func hostsWith(values ...string) string {
	table := "ts,site,ubuntu\n"
	for _, value := range values {
		table += "2026-03-01T10:00:00Z,oslo," + value + "\n"
	}
	return table
}

func (x *target) ask(c *Client, tool, more string) Answer {
	x.t.Helper()
	return c.Ask(tool, "{"+onFirstOfMarch+","+more+"}", x.index())
}

func TestPaddedDecimalsAreShownAsWrittenAndStillAddUp(t *testing.T) {
	x := newTarget(t)
	x.load(hostsWith("22.10", "22.04", "20.00"))
	c := x.client(x.index())

	Contains(t, x.ask(c, "search_events", `"fields":["ubuntu"]`).Text, "22.10]", "22.04]", "20.00]")
	for filter, want := range map[string]int64{`"22.10"`: 1, `22.10`: 1, `{"gte":3,"lt":22.1}`: 2} {
		Equal(t, filter, x.ask(c, "count_events", `"filters":{"ubuntu":`+filter+`}`).Total, want)
	}
	Contains(t, x.ask(c, "top_values", `"field":"site","sum":"ubuntu"`).Text, "64.14")
}

// The long number makes picket count the events as they were logged.
func TestAQuantityIsOneValueHoweverItIsPadded(t *testing.T) {
	x := newTarget(t)
	table := hostsWith("1.50", "1.5", "1.5e10", "0.12345678901234567891")
	x.load(strings.Replace(table, "ubuntu", "amount", 1))
	c := x.client(x.index())

	Equal(t, "counts", Column("count", x.ask(c, "top_values", `"field":"amount"`)), []string{"2", "1", "1"})
	Equal(t, "found", x.ask(c, "count_events", `"filters":{"amount":[1.5,15000000000]}`).Total, 3)
}

func TestDecimalsThatDifferOnlyInZerosStayApartAcrossFiles(t *testing.T) {
	padded, plain := hostsWith("22.10", "22.04"), hostsWith("22.1")

	for name, imports := range map[string][][]string{
		"together": {{padded, plain}}, "padded first": {{padded}, {plain}}, "plain first": {{plain}, {padded}},
	} {
		t.Run(name, func(t *testing.T) {
			x := newTarget(t)
			for _, tables := range imports {
				var paths []string
				for _, table := range tables {
					paths = append(paths, x.write(Name(), table))
				}
				x.run(paths...)
			}

			c := x.client(x.index())
			Equal(t, "counted", x.ask(c, "top_values", `"field":"ubuntu"`).Table(), "22.04 1; 22.1 1; 22.10 1")
			Equal(t, "found", x.ask(c, "count_events", `"filters":{"ubuntu":"22.10"}`).Total, 1)
		})
	}
}

func TestAnEarlierIndexTakesPaddedDecimals(t *testing.T) {
	x := newTarget(t)
	Admin(t, http.MethodPut, "/"+x.index(), `{"settings":{"number_of_replicas":0},"mappings":{
	"_meta":{"picket_import":1,"time_field":"ts"},
	"properties":{"ts":{"type":"date_nanos"},"site":{"type":"keyword"},"ubuntu":{"type":"double","coerce":false}}}}`)
	Admin(t, http.MethodPut, "/"+x.index()+"/_doc/aaaaaaaaaaaaaaaaaaaaaa-1?refresh",
		`{"ts":"2026-03-01T10:00:00Z","site":"oslo","ubuntu":20.10}`)

	f := x.load(hostsWith("20.10", "22.10"))
	Equal(t, "loaded and there", [2]int{f.Loaded, f.Present}, [2]int{1, 1})
	Contains(t, x.ask(x.client(x.index()), "search_events", `"fields":["ubuntu"]`).Text, "22.10]")
}
