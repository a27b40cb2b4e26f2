package oracle

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// Events lie around the hour that Paris repeats.
var clockChange = time.Date(2026, 10, 25, 1, 0, 0, 0, time.UTC)

// An event holds each field's values as text, the way that answers spell them.
type event struct {
	id     string
	time   time.Time
	values map[string][]string
}

type field struct {
	name, catalogType string
	// mappings are the ways in which an index may hold the field.
	mappings []string
	pool     []string
	mostHeld int
}

const (
	keyword = `{"type":"keyword"}`
	twinned = `{"type":"text","fields":{"keyword":{"type":"keyword"}}}`
)

var fields = []field{
	{"user.name", "keyword", []string{keyword, twinned}, []string{"root", "Root", "ROOT", "svc_a", "svc_b", "alice m", "Émile", "émile", "a*", `q"\`, "<b>"}, 1},
	{"ip", "ip", []string{`{"type":"ip"}`, keyword}, []string{"10.0.0.1", "10.0.0.200", "10.0.1.7", "10.128.0.1", "110.0.0.1", "192.168.1.1", "2001:db8::1", "2001:db9::1"}, 2},
	{"n", "long", []string{`{"type":"long"}`, keyword}, []string{"-5", "0", "7", "80", "500", "503", "9007199254740992", "9007199254740993"}, 1},
	{"ok", "boolean", []string{`{"type":"boolean"}`}, []string{"true", "false"}, 1},
	{"tags.v", "keyword", []string{keyword, "nested"}, []string{"red", "green", "blue", "Blue"}, 3},
	{"message", "text", []string{`{"type":"text"}`}, []string{"Failed password for root", "Accepted password for svc_a", "password failed", "session opened", "FAILED su"}, 1},
}

// A world is some indexes, and the events that they hold.
type world struct {
	events []event
	// mixed names the fields whose mapping differs between indexes. Only on those may picket refuse.
	mixed   map[string]bool
	catalog string
}

func (w world) matching(start, end time.Time, passes func(event) bool) (events []event) {
	for _, e := range w.events {
		if !e.time.Before(start) && e.time.Before(end) && passes(e) {
			events = append(events, e)
		}
	}
	return events
}

func someTime(t *rapid.T) time.Time {
	unit := rapid.SampledFrom([]time.Duration{time.Nanosecond, time.Millisecond, time.Second, 5 * time.Minute, 20 * time.Minute, time.Hour}).Draw(t, "unit")
	return clockChange.Add(time.Duration(rapid.IntRange(-11, 11).Draw(t, "units")) * unit)
}

func newWorld(t *rapid.T, tb testing.TB) world {
	x, w := NewIndexes(tb), world{mixed: map[string]bool{}}
	usual := map[string]string{}
	var lines []string
	for _, f := range fields {
		usual[f.name] = rapid.SampledFrom(f.mappings).Draw(t, f.name)
		lines = append(lines, fmt.Sprintf("%s: {type: %s}", f.name, f.catalogType))
	}
	w.catalog = strings.Replace(x.Catalog(lines...), "user.name: {", "user.name: {entity: user, ", 1)

	// Beside some old indexes that hold times alike, picket reads the mappings of only the window's.
	recent := rapid.IntRange(1, 3).Draw(t, "indexes")
	old := rapid.SampledFrom([]int{0, 4}).Draw(t, "old indexes")

	var timeType string
	for index := range recent + old {
		if index == 0 || old == 0 {
			timeType = rapid.SampledFrom([]string{"date", "date_nanos"}).Draw(t, "time type")
		}
		properties := []string{fmt.Sprintf(`"@timestamp":{"type":%q}`, timeType)}
		for _, f := range fields {
			mapping := usual[f.name]
			if index > 0 && index < recent && rapid.IntRange(0, 7).Draw(t, "drift") == 7 {
				mapping = rapid.SampledFrom(f.mappings).Draw(t, f.name)
			}
			w.mixed[f.name] = w.mixed[f.name] || mapping != usual[f.name]
			if mapping == "nested" {
				properties = append(properties, `"tags":{"type":"nested","properties":{"v":`+keyword+`}}`)
			} else {
				properties = append(properties, fmt.Sprintf("%q:%s", f.name, mapping))
			}
		}

		count, shards, daysAgo := 1, 1, 100
		if index < recent {
			count, shards, daysAgo = rapid.IntRange(5, 60).Draw(t, "events"), rapid.IntRange(1, 3).Draw(t, "shards"), 0
		}

		var documents []string
		for i := range count {
			e := newEvent(t, fmt.Sprint(index, "-", i))
			e.time = e.time.AddDate(0, 0, -daysAgo)
			w.events, documents = append(w.events, e), append(documents, e.document(t))
		}
		x.Create(fmt.Sprint(index), shards, strings.Join(properties, ","), documents...)
	}
	return w
}

func newEvent(t *rapid.T, id string) event {
	e := event{id: id, time: someTime(t), values: map[string][]string{}}
	for _, f := range fields {
		if values := f.someValues(t); values != nil {
			e.values[f.name] = values
		}
	}
	return e
}

// someValues returns nil for an event that lacks the field.
func (f field) someValues(t *rapid.T) []string {
	if rapid.IntRange(0, 6).Draw(t, "absent") == 6 {
		return nil
	}
	return rapid.SliceOfN(rapid.SampledFrom(f.pool), 1, f.mostHeld).Draw(t, f.name)
}

// document writes the event in one of the shapes that shippers use.
func (e event) document(t *rapid.T) string {
	doc := map[string]any{"@timestamp": e.time.In(time.FixedZone("", 3600*rapid.IntRange(-1, 1).Draw(t, "offset"))).Format(time.RFC3339Nano)}
	plain := rapid.Bool().Draw(t, "plain")
	for name, values := range e.values {
		switch {
		case name == "tags.v":
			var tags []map[string]string
			for _, v := range values {
				tags = append(tags, map[string]string{"v": v})
			}
			doc["tags"] = tags
		case name == "user.name" && plain:
			doc["user"] = map[string]string{"name": values[0]}
		case (name == "n" || name == "ok") && plain:
			doc[name] = json.RawMessage(values[0])
		default:
			doc[name] = values
		}
	}
	return fmt.Sprintf(`{"create":{"_id":%q}}`+"\n%s", e.id, encode(doc))
}

// distinctValues returns each value of a field once.
func (e event) distinctValues(name string) []string {
	return slices.Compact(slices.Sorted(slices.Values(e.values[name])))
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}
