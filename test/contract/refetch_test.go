package contract

import (
	"testing"

	. "picket/test/pickettest"
)

func TestAListOfTimesWithFractionsKeepsItsOrderAndDigits(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"date","format":"epoch_second||strict_date_optional_time"}`,
		holding(`[1772359202.123456789,"2026-03-01T10:00:03Z",1772359200.5,1772359202.123456,1772359200.5]`)...)

	Equal(t, "shown", x.Client("f: {type: date}").Ask("search_events", `{%s,"fields":["f"]}`, onDay).Table(),
		"[2026-03-01T10:00:02.123456789Z 2026-03-01T10:00:03Z 2026-03-01T10:00:00.5Z 2026-03-01T10:00:02.123456Z 2026-03-01T10:00:00.5Z]")
}

func TestAListOfTimesThatOnlyTheIndexCanReadSaysThatItIsSorted(t *testing.T) {
	needsOpenSearch(t)
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"date","format":"dd/MM/yyyy||epoch_second"}`, holding(`["02/03/2026","01/03/2026",1772359200.5]`)...)

	Contains(t, x.Client("f: {type: date}").Answer("search_events", `{%s,"fields":["f"]}`, onDay).Why(), "another order")
}

func TestACallFetchesTwiceOnlyOnce(t *testing.T) {
	requests := func(mapping, event string) int {
		x := NewIndexes(t)
		x.Create("a", 1, mapping, events(1200, event)...)
		s := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword, entity: user}")})
		Equal(t, "total", s.As(t, L1).Ask("timeline", `{%s}`, traceDay).Total, 1200)
		return s.LastRecord(t).Requests
	}

	const inSeconds = `"@timestamp":{"type":"date","format":"epoch_second"},` + keywordField
	usual := requests(inSeconds, `{"@timestamp":"1772359200.5","f":"1.10"}`)
	Equal(t, "a decimal for a string", requests(inSeconds, `{"@timestamp":"1772359200.5","f":1.10}`), usual+1)
	Equal(t, "a decimal for a time", requests(inSeconds, `{"@timestamp":1772359200.5,"f":"1.10"}`), usual+1)
}
