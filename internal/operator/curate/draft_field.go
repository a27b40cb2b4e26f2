package curate

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"picket/internal/analysis/logtext"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

const (
	mostDefaults   = 8
	mostExamples   = 3
	allExamples    = 8
	longestExample = 60
)

var (
	entityNames = []struct {
		entity catalog.Entity
		name   lazyregexp.Regexp
	}{
		{catalog.Host, lazyregexp.New(`\b(host|host ?name|fqdn|(computer|server|machine|device|workstation)( name)?)$`)},
		{catalog.User, lazyregexp.New(`\b(user|user ?name|login|account( name)?|(src|dst)user)$`)},
		{catalog.Domain, lazyregexp.New(`\b(domain( name)?|dns name)$`)},
		{catalog.Hash, lazyregexp.New(`\b(md5|sha1|sha256|sha512|hash)$`)},
	}
	proseName  = lazyregexp.New(`\b(message|msg|body|description|comments?|summary|content|details|line|notes?)$`)
	metricName = lazyregexp.New(`\b(bytes|size|duration|count|packets|pkts|length|latency|elapsed|ms|seconds|score|amount)$`)
	outcomeKey = lazyregexp.New(`\b(outcome|result|verdict|success)$`)
)

func isAddress(v string) bool {
	_, addrErr := netip.ParseAddr(v)
	_, prefixErr := netip.ParsePrefix(v)
	return addrErr == nil || prefixErr == nil
}

func entityOf(f *Field, known term) catalog.Entity {
	if known.entity != "" {
		return known.entity
	}
	if f.Type == "ip" || f.Type == "inet" || (f.Type != "cidr" && !strings.Contains(words(f.Name), "version") && share(f.values(), isAddress) > 0.8) {
		return catalog.IP
	}
	for _, e := range entityNames {
		if known.desc == "" && e.name().MatchString(words(f.Name)) {
			return e.entity
		}
	}
	return ""
}

// isProse reports whether a field holds sentences, to be searched by word, rather than values to be counted.
func isProse(f *Field, known term) bool {
	if known.desc != "" {
		return known.use == catalog.UseSearch
	}
	return proseName().MatchString(words(f.Name)) || (f.moreValues && share(f.values(), func(v string) bool { return strings.Count(v, " ") >= 5 }) > 0.5)
}

func draftField(inv *Inventory, f *Field, known term) *FieldDraft {
	d := &FieldDraft{FieldSpec: catalog.FieldSpec{Name: f.Name, Type: cmp.Or(f.Type, "keyword"), Desc: cmp.Or(f.comment, known.desc)}}
	prose, name := isProse(f, known), words(f.Name)
	if f.twin != nil && !prose {
		d.Type = "keyword" // picket finds the twin by itself.
	}
	kind := catalog.KindOf(inv.Backend, d.Type)
	switch v := judge(inv, f, known); v.sensitivity {
	case catalog.Secret:
		return &FieldDraft{FieldSpec: catalog.FieldSpec{Name: f.Name, Sensitivity: catalog.Secret}, TODO: "withheld, since " + v.why}
	case catalog.PII, catalog.Internal:
		d.Sensitivity, d.Allowed, d.TODO = v.sensitivity, []string{}, "withheld, since "+v.why+"; list who may see it"
		return d
	}
	isNumber := kind == catalog.Integer || kind == catalog.Decimal
	switch {
	case kind == catalog.Object, !inv.isTable() && !f.searchable && !f.countable, inv.isTable() && prose:
		d.Use = catalog.UseDisplay
	case kind == catalog.Text:
		d.Use = catalog.UseSearch
	case kind == catalog.Instant || kind == catalog.Date:
		d.Use = catalog.UseTime
	case f.primaryKey || known.use == catalog.UseID || name == "id":
		d.Use = catalog.UseID
	case isNumber && (known.use == catalog.UseMetric || metricName().MatchString(name)):
		d.Use = catalog.UseMetric
	default:
		d.Use = catalog.UseFilter
	}
	if d.Use == catalog.UseFilter && !prose {
		if kind == catalog.Keyword || kind == catalog.Address {
			d.Entity = entityOf(f, known)
		}
		if kind != catalog.Boolean && (!isNumber || !f.moreValues) {
			d.Examples = examplesOf(f)
		}
		d.outcome = known.outcome || (known.desc == "" && outcomeKey().MatchString(name) && !f.moreValues)
	}
	d.shown = known.shown || (known.desc == "" && (d.Entity != "" || d.outcome || d.Use == catalog.UseSearch || name == "name"))
	switch {
	case len(f.OtherTypes) > 0:
		d.TODO = "some indexes map it as " + strings.Join(f.OtherTypes, " or ")
	case slices.ContainsFunc(f.values(), hasEmail):
		d.TODO = "some of its values hold e-mail addresses; decide who may see it"
	case d.Desc == "" && d.Use == catalog.UseMetric:
		d.TODO = "explain, with its unit"
	case d.Desc == "" && d.Use != catalog.UseID:
		d.TODO = "explain"
	}
	return d
}

// examplesOf returns every value of a field that has few, and otherwise its most frequent ones.
func examplesOf(f *Field) []string {
	candidates := slices.Clone(f.enum)
	if len(candidates) == 0 {
		for _, c := range f.Top {
			candidates = append(candidates, c.Value)
		}
		if len(candidates) > allExamples {
			candidates = candidates[:mostExamples]
		}
	}
	var examples []string
	for _, v := range candidates {
		if v != "" && len(v) <= longestExample && !sensitiveValue(v) && strconv.CanBackquote(v) && !logtext.AddressesAI(v) {
			examples = append(examples, v)
		}
	}
	return examples
}

// chooseDefaults picks the fields that say most about one event or row, with text last.
func (d *DatasetDraft) chooseDefaults() {
	var chosen, others, text []string
	for _, f := range d.Drafted {
		switch {
		case f.Withheld() || f.Name == d.TimeField:
		case f.shown && f.Use == catalog.UseSearch:
			text = append(text, f.Name)
		case f.shown:
			chosen = append(chosen, f.Name)
		case f.Use != catalog.UseSearch:
			others = append(others, f.Name)
		}
		if f.outcome && d.OutcomeField == "" && d.TimeField != "" {
			d.OutcomeField = f.Name
		}
	}
	byFill := func(a, b string) int { return cmp.Compare(d.inv.byName[b].Filled, d.inv.byName[a].Filled) }
	for _, names := range [][]string{chosen, others, text} {
		slices.SortStableFunc(names, byFill)
	}
	if d.TimeField != "" {
		chosen = append([]string{d.TimeField}, chosen...)
	}
	if text = text[:min(len(text), 1)]; len(chosen) < mostDefaults/2 {
		chosen = append(chosen, others[:min(len(others), mostDefaults-2-len(chosen))]...)
	}
	d.DefaultFields = slices.Concat(chosen[:min(len(chosen), mostDefaults-len(text))], text)
}
