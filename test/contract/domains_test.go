package contract

import (
	"slices"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestNamesAreCountedByTheirDomain(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, keywordField+`,"host":{"type":"keyword"},"n":{"type":"long"}`, slices.Concat(
		events(6, `{"@timestamp":"2026-03-01T10:0%[1]d:00Z","f":"x%[1]d.tunnel.example","host":"a","n":10}`),
		events(7, atTen+`,"f":"www.shop.co.uk","host":"h%d","n":1}`),
		holding(`"WWW.Shop.co.uk."`, `"https://cdn.shop.co.uk/a.js"`, `null`),
		[]string{`{"@timestamp":"2026-02-27T10:00:00Z","f":"old.shop.co.uk"}`},
	)...)

	fields := []string{"f: {type: keyword}", "host: {type: keyword, masked_for: [l1_analyst]}", "n: {type: long}"}
	c := x.Client(fields...)

	const ask = `{%s,"field":"f","part":"domain"%s}`
	for more, want := range map[string]string{
		``:                                "shop.co.uk 9; tunnel.example 6",
		`,"order":"rare"`:                 "tunnel.example 6; shop.co.uk 9",
		`,"distinct":"f"`:                 "tunnel.example 6 6; shop.co.uk 9 2",
		`,"distinct":"host"`:              "shop.co.uk 9 7; tunnel.example 6 1",
		`,"sum":"n"`:                      "tunnel.example 6 60; shop.co.uk 9 7",
		`,"by":"n","distinct":"f"`:        "tunnel.example 10 6 6; shop.co.uk 1 7 1",
		`,"order":"new","baseline":"38h"`: "tunnel.example 6",
		`,"order":"regular"`:              "tunnel.example 6 60 0",
	} {
		Equal(t, more, c.Ask("top_values", ask, onDay, more).Table(), want)
	}

	Contains(t, c.Refusal("top_values", `{%s,"field":"host","part":"domain"}`, onDay), "masked")
	Contains(t, c.Refusal("top_values", `{%s,"field":"n","part":"domain"}`, onDay), "holds no names")

	x.Add("a", atTen+`,"f":["a.shop.co.uk","b.shop.co.uk","203.0.113.7"],"n":100}`)
	Equal(t, "an event counts once", c.Ask("top_values", ask, onDay, `,"distinct":"f","sum":"n"`).Table(),
		"shop.co.uk 10 4 107; 203.0.113.7 1 1 100; tunnel.example 6 6 60")
	Contains(t, scanning(t, x, 5, fields[0]).Answer("top_values", ask, onDay, "").Why(), "counted for each")
}

func TestAddressesWithPortsAreCountedAsOneOrSaySo(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, keywordField+`,"who":{"type":"keyword"}`, slices.Concat(
		events(3, atTen+`,"f":"198.51.100.1","who":"ann"}`),
		events(3, atTen+`,"f":"203.0.113.7:5000%d","who":"bo"}`),
		holding(`"::ffff:203.0.113.7"`, `["203.0.113.7","203.0.113.7:1"]`, `"[2001:DB8::1]:443"`, `"2001:db8:0::1"`, `"gateway"`),
	)...)
	c := x.Client("f: {type: keyword, entity: ip}", "who: {type: keyword}")

	joined := c.Ask("top_values", `{%s,"field":"f","part":"address"}`, onDay)
	Equal(t, "by address", joined.Table(), "203.0.113.7 5; 198.51.100.1 3; 2001:db8::1 2; gateway 1")
	Equal(t, "its note", joined.Note, "")
	counts(t, c, map[string]int64{`"f":"203.0.113.7"`: 5, `"f":"2001:db8::1"`: 2})

	for asked, isNoted := range map[string]bool{
		`"field":"f","limit":1`:                   true,
		`"field":"who","by":"f"`:                  true,
		`"field":"who","distinct":"f"`:            true,
		`"field":"f","filters":{"who":"ann"}`:     false,
		`"field":"f","part":"address","by":"who"`: false,
	} {
		Equal(t, asked, strings.Contains(c.Ask("top_values", `{%s,%s}`, onDay, asked).Note, `"part": "address"`), isNoted)
	}
	Contains(t, c.Refusal("top_values", `{%s,"field":"who","part":"address"}`, onDay), "no keyword field of entity ip")
}

func TestSpellingsAreNotedWhereverTheyStand(t *testing.T) {
	const isBefore = `{"@timestamp":"2026-02-28T10:00:00Z"`
	twice := func(format string) []string { return slices.Repeat(events(1100, atTen+format), 2) }
	ports := events(100, atTen+`,"f":"203.0.113.7:50%d"}`)

	for name, tc := range map[string]struct {
		events  []string
		order   string
		isNoted bool
	}{
		"below the limit":     {holding(`"10.0.0.1"`, `"10.0.0.1"`, `"10.0.0.2:443"`), "top", true},
		"among many values":   {slices.Concat(twice(`,"f":"host%d"}`), ports), "top", true},
		"many without a port": {twice(`,"f":"2001:db8::1:%d"}`), "top", false},
		"in capitals":         {holding(`"2001:DB8::1"`, `"2001:db8::1"`), "top", true},
		"in the baseline":     {append(holding(`"10.0.0.1"`), isBefore+`,"f":"10.0.0.1:443"}`), "new", true},
		"hidden":              {append(holding(`"10.0.0.1"`, `"10.0.0.1"`), atTen+`,"f":"10.0.0.2:443","peer":"10.0.0.2:443"}`), "top", false},
	} {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 1, keywordField+`,"peer":{"type":"keyword"}`, tc.events...)
			c := x.Client("f: {type: keyword, entity: ip}", "peer: {type: keyword, allowed: []}")

			note := c.Answer("top_values", `{%s,"field":"f","limit":1,"order":%q}`, onDay, tc.order).Note
			Equal(t, "noted", strings.Contains(note, `"part": "address"`), tc.isNoted)
		})
	}
}

func TestAddressesAreJoinedWhereTooManyEventsMayHideOne(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"peer":{"type":"object","enabled":false}`, slices.Concat(
		slices.Repeat(holding(`"198.51.100.1"`), 2100),
		events(3, atTen+`,"f":"203.0.113.7:5000%d"}`))...)
	c := scanning(t, x, 600, "f: {type: keyword, entity: ip}", "peer: {type: object, allowed: []}")

	a := c.Ask("top_values", `{%s,"field":"f","part":"address"}`, onDay)
	Equal(t, "by address", a.Table(), "198.51.100.1 2100; 203.0.113.7 3")
	Contains(t, strings.Join(a.Assumed, " "), "repeats what is hidden")
	Contains(t, c.Ask("top_values", `{%s,"field":"f","limit":1}`, onDay).Note, `"part": "address"`)
}

func TestPlainAddressesAreVettedWithoutReadingTheOthers(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"keyword","ignore_above":64},"peer":{"type":"object","enabled":false}`, slices.Concat(
		slices.Repeat(holding(`"198.51.100.1"`), 2100), holding(`"203.0.113.7"`, `"2001:db8::1"`))...)
	c := scanning(t, x, 600, "f: {type: keyword, entity: ip}", "peer: {type: object, allowed: []}")

	Equal(t, "by address", c.Ask("top_values", `{%s,"field":"f","part":"address"}`, onDay).Table(), "198.51.100.1 2100; 2001:db8::1 1; 203.0.113.7 1")
}
