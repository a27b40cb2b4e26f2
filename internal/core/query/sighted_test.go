package query_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

func TestIndicatorsAreFoundUnderTheirSpellings(t *testing.T) {
	const absent, mentioned, whole = query.Absent, query.Mentioned, query.Whole
	sha := strings.Repeat("ab12", 16)

	for _, r := range []struct {
		indicator, value string
		entity           catalog.Entity
		want             query.Presence
	}{
		{"203.0.113.7", "203.0.113.7:443", "", whole},
		{"203[.]0[.]113[.]7", "::FFFF:203.0.113.7", "", whole},
		{"hxxp://203.0.113.7:8080/a", "from 203.0.113.7.", "", mentioned},
		{"203.0.113.7", "from 203.0.113.77 and 1203.0.113.7", "", absent},
		{"203.0.113.7", "oid 1.203.0.113.7", "", absent},
		{"203.0.113.0/24", "rhost=203.0.113.9 user=a", "", mentioned},
		{"2001:db8::1", "[2001:DB8:0::1]:443", "", whole},
		{"2001:db8::1", "src:2001:db8::1, dst:", "", mentioned},
		{"2001:db8::1", "from 2001:db8::1:2", "", absent},
		{"fe80::1%eth0", "fe80::1%12", "", whole},

		{"web01", "WEB01.corp.example", "", whole},
		{"web01", "web01.dmz", catalog.Host, whole},
		{"web01", `\\web01\c$`, "", mentioned},
		{"web01", "WEB01$", "", mentioned},
		{"web01", "web01-old old_web01 web011", "", absent},
		{"web01.corp.example", "web01", "", whole},
		{"web01.corp.example", "web01.other.example", "", absent},

		{"alice", `CORP\Alice`, "", whole},
		{"alice", "alice@corp.example", "", whole},
		{"alice", `C:\Users\alice`, "", mentioned},
		{"alice", "alice.smith", catalog.User, absent},
		{`corp\alice`, "alice", "", whole},
		{`corp\alice`, "alice@corp.example", "", whole},
		{`corp\alice`, `OTHER\alice`, "", absent},
		{"alice@corp.example", `CORP\alice`, "", whole},
		{"alice@corp.example", "alice", catalog.User, whole},
		{"alice@corp.example", "to <alice@corp.example>", "", mentioned},
		{"alice@corp.example", "alice, alice@corp.evil, x.alice@corp.example", "", absent},

		{"evil[.]com", "a.b.EVIL.com.", "", whole},
		{"https://evil.com/x?y", "GET http://cdn.evil.com/a", "", mentioned},
		{"evil.com", "notevil.com evil.com.au my-evil.com", "", absent},
		{"mail.evil.com", "mail", "", absent},

		{sha, strings.ToUpper(sha), "", whole},
		{sha, "MD5=00,SHA256=" + sha + ",IMPHASH=1", "", mentioned},
		{sha, sha + "0", "", absent},
	} {
		in, err := query.ReadIndicator(r.indicator)
		if err != nil {
			t.Fatal(err)
		}
		set := query.NewIndicators(veil.Veil{}, in)
		f := &catalog.Field{Entity: r.entity}

		got := absent
		set.Find(f, r.value, func(_ int, p query.Presence) { got = max(got, p) })
		if got != r.want {
			t.Errorf("%s in %q: got %d, want %d", r.indicator, r.value, got, r.want)
		}

		// What a back end narrows by must never miss.
		folded := query.Fold(r.value)
		hasNeedle := slices.ContainsFunc(set.Needles(), func(needle string) bool { return strings.Contains(folded, needle) })
		if r.want != absent && !hasNeedle && !slices.Contains(set.ShortForms(f), folded) {
			t.Errorf("%q has none of the needles %q", r.value, set.Needles())
		}
	}
}

func TestWhatIsNoIndicatorIsRefused(t *testing.T) {
	for _, value := range []string{"", "web*", "10.0.0", "...", "file:///etc/passwd", strings.Repeat("a", 2001)} {
		if in, err := query.ReadIndicator(value); err == nil {
			t.Errorf("%.20q was read as %q", value, in.Value)
		}
	}
}

func TestALongListHasNoNeedlesToBuildPatternsOf(t *testing.T) {
	var list []query.Indicator
	for i := range 500 {
		in, err := query.ReadIndicator(fmt.Sprintf("host%d.example", i))
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, in)
	}

	if got := query.NewIndicators(veil.Veil{}, list[:10]...).Needles(); len(got) != 10 {
		t.Errorf("ten indicators have the needles %q", got)
	}
	if got := query.NewIndicators(veil.Veil{}, list...).Needles(); !slices.Equal(got, []string{""}) {
		t.Errorf("500 indicators have %d needles", len(got))
	}
}
