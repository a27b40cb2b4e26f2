package draft

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/analysis/logtext"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/survey"
)

const (
	mostDefaults   = 8
	mostExamples   = 3
	allExamples    = 8
	longestExample = 60
)

var (
	metricName = lazyregexp.New(`\b(bytes|size|duration|count|packets|pkts|length|latency|elapsed|ms|seconds|score|amount)$`)
	outcomeKey = lazyregexp.New(`\b(outcome|result|verdict|success)$`)
)

func draftField(inv *survey.Inventory, f *survey.Field, known survey.Term) *FieldDraft {
	d := &FieldDraft{FieldSpec: catalog.FieldSpec{Name: f.Name, Type: cmp.Or(f.Type, "keyword"), Desc: cmp.Or(f.Comment, known.Desc)}}
	prose, name := survey.IsProse(f, known), survey.Words(f.Name)
	if f.Twin != nil && !prose {
		d.Type = "keyword" // picket finds the twin by itself.
	}
	kind := catalog.KindOf(inv.Backend, d.Type)
	switch v := survey.Judge(inv, f, known); v.Sensitivity {
	case catalog.Secret:
		return &FieldDraft{FieldSpec: catalog.FieldSpec{Name: f.Name, Sensitivity: catalog.Secret}, TODO: "withheld, since " + v.Why}
	case catalog.PII, catalog.Internal:
		d.Sensitivity, d.Allowed, d.TODO = v.Sensitivity, []string{}, "withheld, since "+v.Why+"; list who may see it"
		return d
	}
	isNumber := kind == catalog.Integer || kind == catalog.Decimal
	switch {
	case kind == catalog.Object, !inv.IsTable() && !f.Searchable && !f.Countable, inv.IsTable() && prose:
		d.Use = catalog.UseDisplay
	case kind == catalog.Text:
		d.Use = catalog.UseSearch
	case kind == catalog.Instant || kind == catalog.Date:
		d.Use = catalog.UseTime
	case f.PrimaryKey || known.Use == catalog.UseID || name == "id":
		d.Use = catalog.UseID
	case isNumber && (known.Use == catalog.UseMetric || metricName().MatchString(name)):
		d.Use = catalog.UseMetric
	default:
		d.Use = catalog.UseFilter
	}
	if d.Use == catalog.UseFilter && !prose {
		if kind == catalog.Keyword || kind == catalog.Address {
			d.Entity = survey.EntityOf(f, known)
		}
		if kind != catalog.Boolean && (!isNumber || !f.MoreValues) {
			d.Examples = examplesOf(f)
		}
		d.outcome = known.Outcome || (known.Desc == "" && outcomeKey().MatchString(name) && !f.MoreValues)
	}
	d.shown = known.Shown || (known.Desc == "" && (d.Entity != "" || d.outcome || d.Use == catalog.UseSearch || name == "name"))
	switch {
	case len(f.OtherTypes) > 0:
		d.TODO = "some indexes map it as " + strings.Join(f.OtherTypes, " or ")
	case slices.ContainsFunc(f.Values(), survey.HasEmail):
		d.TODO = "some of its values hold e-mail addresses; decide who may see it"
	case d.Desc == "" && d.Use == catalog.UseMetric:
		d.TODO = "explain, with its unit"
	case d.Desc == "" && d.Use != catalog.UseID:
		d.TODO = "explain"
	}
	return d
}

// examplesOf returns every value of a field that has few, and otherwise its most frequent ones.
func examplesOf(f *survey.Field) []string {
	candidates := slices.Clone(f.Enum)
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
		if v != "" && len(v) <= longestExample && !survey.SensitiveValue(v) && strconv.CanBackquote(v) && !logtext.AddressesAI(v) {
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
	byFill := func(a, b string) int { return cmp.Compare(d.inv.ByName[b].Filled, d.inv.ByName[a].Filled) }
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
