package contract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// A visit is one event of a crowd that the engine lists in several pages.
type visit struct {
	second        int
	name, shown   string
	sensor, bytes int
}

func (v visit) on(day string) string {
	return fmt.Sprintf(`{"@timestamp":"%sT%02d:%02d:%02dZ","f":%q,"sensor":"s%d","bytes":%d}`,
		day, v.second/3600, v.second/60%60, v.second%60, v.name, v.sensor, v.bytes)
}

// visits gives each of a crowd of names one event, and some names more. Two differ only in a credential, and lie pages apart.
func visits() []visit {
	var all []visit
	add := func(second int, name string, sensor, bytes int) {
		all = append(all, visit{second: second, name: name, shown: name, sensor: sensor, bytes: bytes})
	}

	for n := range crowd {
		add(n*7, fmt.Sprint("n", n), n%3, n%977)
		for extra := range 4 {
			if n%(499+extra) == 0 {
				add(n*7+extra+1, fmt.Sprint("n", n), 3+extra%2, n%13)
			}
		}
	}
	for i := range 8 {
		add(i*600, "n2beacon", i, 1)
	}
	for i, name := range []string{"n1 password=Hunter22x", "n1 password=Zebra99xy", "n1 password=[redacted password]"} {
		all = append(all, visit{second: i, name: name, shown: "n1 password=[redacted password]", bytes: 900})
	}
	return all
}

func onDate(day string, all []visit) (events []string) {
	for _, v := range all {
		events = append(events, v.on(day))
	}
	return events
}

// firstTen ranks the groups of some visits plainly. Of a group's count and measures, the last decides.
func firstTen(all []visit, key func(visit) string, sign int, measure func([]visit) []int) string {
	groups := map[string][]visit{}
	for _, v := range all {
		groups[key(v)] = append(groups[key(v)], v)
	}

	numbers := map[string][]int{}
	for k, group := range groups {
		numbers[k] = append([]int{len(group)}, measure(group)...)
	}

	keys := slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		last := len(numbers[a]) - 1
		return cmp.Or(sign*(numbers[b][last]-numbers[a][last]), numbers[b][0]-numbers[a][0], strings.Compare(a, b))
	})

	var rows []string
	for _, k := range keys[:min(10, len(keys))] {
		rows = append(rows, k+" "+strings.Trim(fmt.Sprint(numbers[k]), "[]"))
	}
	return strings.Join(rows, "; ")
}

const visitProperties = `"f":{"type":"keyword"},"sensor":{"type":"keyword"},"bytes":{"type":"long"}`

var visitFields = []string{"f: {type: keyword, entity: host}", "sensor: {type: keyword}", "bytes: {type: long}"}

func TestManyValuesAreRankedAsAFewAre(t *testing.T) {
	all := visits()
	isNew := func(v visit) bool { return v.name == "n2beacon" || v.name == "n20" || v.name == "n9999" }

	x := NewIndexes(t)
	x.Create("a", 2, visitProperties, onDate("2026-03-01", all)...)
	x.Add("a", onDate("2026-02-28", slices.DeleteFunc(slices.Clone(all), isNew))...)
	x.Add("a", visit{name: "old"}.on("2026-02-01"))
	c := x.Client(visitFields...)

	name := func(v visit) string { return v.shown }
	pair := func(v visit) string { return fmt.Sprint(v.shown, " s", v.sensor) }
	nothing := func([]visit) []int { return nil }
	sum := func(group []visit) []int {
		total := 0
		for _, v := range group {
			total += v.bytes
		}
		return []int{total}
	}
	sensors := func(group []visit) []int {
		seen := map[int]bool{}
		for _, v := range group {
			seen[v.sensor] = true
		}
		return []int{len(seen)}
	}

	for arguments, want := range map[string]string{
		`"order":"rare"`:               firstTen(all, name, -1, nothing),
		`"by":"sensor"`:                firstTen(all, pair, 1, nothing),
		`"sum":"bytes"`:                firstTen(all, name, 1, sum),
		`"sum":"bytes","order":"rare"`: firstTen(all, name, -1, sum),
		`"distinct":"sensor"`:          firstTen(all, name, 1, sensors),
		`"order":"new"`:                "n2beacon 8; n20 1; n9999 1",
		`"order":"regular"`:            "n2beacon 8 600 0",
	} {
		Equal(t, arguments, c.Ask("top_values", `{%s,"field":"f",%s}`, onDay, arguments).Table(), want)
	}

	rare := c.Ask("top_values", `{%s,"field":"f","order":"rare"}`, onDay).Text
	Contains(t, rare, fmt.Sprint(`"distinct":`, crowd+2), fmt.Sprint(`"other_count":`, len(all)-10))

	// The baseline is asked only for these few names, and still gives its whole total.
	narrow := c.Ask("top_values", `{"dataset":"ev","start":"2026-03-01T00:01:00Z","end":"2026-03-01T00:05:00Z",`+
		`"field":"f","order":"new"}`)
	before := len(all) - 10 + len(slices.DeleteFunc(slices.Clone(all), func(v visit) bool { return v.second >= 60 }))
	Equal(t, "new in four minutes", narrow.Table(), "n20 1")
	Contains(t, narrow.Text, fmt.Sprint(`"total":`, before))
}

// Here neither side is small enough to be held, or to be named in a filter.
func TestNewValuesAreFoundAmongMany(t *testing.T) {
	const lists, names = 60, 1000

	var today, yesterday []string
	for i := range lists {
		var list []string
		for n := range names {
			list = append(list, fmt.Sprintf(`"n%d-%d"`, i, n))
		}
		today = append(today, atTen+`,"f":[`+strings.Join(list, ",")+`]}`)
		if i%30 == 7 {
			list = list[1:]
		}
		yesterday = append(yesterday, `{"@timestamp":"2026-02-22T00:00:00Z","f":[`+strings.Join(list, ",")+`]}`)
	}

	x := NewIndexes(t)
	x.Create("a", 1, keywordField, slices.Concat(today, yesterday)...)
	found := x.Client("f: {type: keyword}").Ask("top_values", `{%s,"field":"f","order":"new"}`, onDay)
	Equal(t, "new", found.Table(), "n37-0 1; n7-0 1")
	Contains(t, found.Text, "2 of the 60000 are new")
}

// Lists reach across the stretches in which so many values are listed.
func TestNoValueIsLostOrDoubledBetweenStretches(t *testing.T) {
	const lists, values = 40, 40_000

	for kind, spell := range map[string]func(int) string{
		"keyword": func(n int) string { return fmt.Sprint([]string{"a", "Z", "é", "\uff21", "😀"}[n%5], n) },
		"long":    func(n int) string { return fmt.Sprint(n*n - 90_000_000) },
		"ip": func(n int) string {
			return fmt.Sprintf([]string{"::%x:1%02x", "10.0.%d.%d", "2001:db8::1%02x:%x"}[n%3], n/256+1, n%256)
		},
	} {
		// Every value is in one list that spans them all, and all but one are in a list of their neighbours too.
		spanning, near := make([][]string, lists), make([][]string, lists)
		for n := range values {
			spanning[n%lists] = append(spanning[n%lists], strconv.Quote(spell(n)))
			if n != values-3 {
				near[n*lists/values] = append(near[n*lists/values], strconv.Quote(spell(n)))
			}
		}

		x := NewIndexes(t)
		x.Create("a", 2, `"f":{"type":"`+kind+`"}`)
		var documents []string
		for _, list := range slices.Concat(spanning, near) {
			documents = append(documents, atTen+`,"f":[`+strings.Join(list, ",")+`]}`)
		}
		x.Add("a", documents...)

		rare := x.Client("f: {type: "+kind+"}").Answer("top_values", `{%s,"field":"f","order":"rare","limit":1}`, onDay)
		Equal(t, kind, rare.Table(), spell(values-3)+" 1")
		Contains(t, rare.Text, fmt.Sprint(`"distinct":`, values), fmt.Sprint(`"other_count":`, 2*(values-1)))
	}
}

func TestEventsThatAreReadJoinGroupsOfAnyPage(t *testing.T) {
	var documents []string
	for n := range crowd {
		documents = append(documents, fmt.Sprintf(`%s,"f":"n%d","bytes":1}`, atTen, n))
	}

	x := NewIndexes(t)
	x.Create("a", 2, `"f":{"type":"keyword"},"secret":{"type":"keyword"},"bytes":{"type":"long","ignore_malformed":true}`, documents...)
	x.Add("a", atTen+`,"f":"n1","bytes":[5,"many"]}`, atTen+`,"f":"n9999","bytes":[3,"few"]}`)
	x.Add("a", atTen+`,"f":"by mallory","secret":"mallory","bytes":7}`, atTen+`,"f":"by trudy77","secret":"trudy77","bytes":7}`)

	c := x.Client("f: {type: keyword}", "secret: {type: keyword, allowed: []}", "bytes: {type: long}")
	found := c.Answer("top_values", `{%s,"field":"f","sum":"bytes","limit":4}`, onDay)
	Contains(t, found.Why(), "left out of its sum")
	Equal(t, "sums", found.Table(), "by [withheld] 2 14; n1 2 6; n9999 2 4; n0 1 1")
	Contains(t, found.Text, fmt.Sprint(`"distinct":`, crowd+1))
}

func TestManyAssetsAreFoundAmongManyNames(t *testing.T) {
	var documents []string
	for n := range crowd {
		documents = append(documents, fmt.Sprintf(`%s,"f":"Host%d.corp","ip":"10.0.%d.%d:443"}`, atTen, n, n/256, n%256))
	}

	x := NewIndexes(t)
	x.Create("a", 2, `"f":{"type":"keyword"},"ip":{"type":"keyword"}`, documents...)
	schema := Schema(t, `CREATE TABLE hosts AS SELECT 'host' || n AS name, '10.0.0.0'::inet + n AS ip FROM generate_series(0, 195000, 3) n`)
	setup := Setup{
		Catalog: x.Catalog("f: {type: keyword, entity: host}", "ip: {type: keyword, entity: ip}") + `  hosts:
    {source: cmdb, table: ` + schema + `.hosts, allowed: [l1_analyst], fields: {name: {type: text}, ip: {type: inet}}}
roles: {assets: {dataset: hosts, name: name}, addresses: {dataset: hosts, asset: name, address: ip}}`,
		Edit: func(c *config.Config) { c.Limits.ScanEvents = 100 },
	}

	counts(t, Serve(t, setup).As(t, L1), map[string]int64{
		`"f":{"in_assets":{}}`: crowd / 3, `"f":{"not":{"in_assets":{}}}`: crowd / 3 * 2, `"ip":{"in_assets":{}}`: crowd / 3,
	})
}

func TestTooManyValuesAreRefusedBeforeABaselineIsListed(t *testing.T) {
	const lists, valuesEach = 115, 10_000

	var documents []string
	for list := range lists {
		values := make([]string, valuesEach)
		for i := range values {
			values[i] = strconv.Itoa(list*valuesEach + i)
		}
		documents = append(documents, atTen+`,"f":[`+strings.Join(values, ",")+`]}`)
	}
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"long","coerce":false}`, documents...)

	requestsFor := func(order string) int {
		s := Serve(t, Setup{Catalog: x.Catalog("f: {type: long}")})
		Contains(t, s.As(t, L1).Refusal("top_values", `{%s,"field":"f","order":%q}`, onDay, order), "over 1000000")
		return s.LastRecord(t).Requests
	}
	Equal(t, "requests", requestsFor("new"), requestsFor("rare"))
}
