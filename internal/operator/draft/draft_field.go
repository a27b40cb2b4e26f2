package draft

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/analysis/logtext"
	"picket/internal/backend"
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

// draftField guesses what a field is for, or withholds it.
func draftField(inv *backend.Inventory, f *backend.Field, known survey.Term) *Field {
	d := &Field{FieldSpec: catalog.FieldSpec{
		Name: f.Name,
		Type: cmp.Or(f.Type, "keyword"),
		Desc: cmp.Or(f.Comment, known.Desc),
	}}
	prose := survey.IsProse(f, known)
	if f.Twin != nil && !prose {
		d.Type = "keyword" // picket finds the twin by itself.
	}

	verdict := survey.Judge(inv, f, known)
	if verdict.Sensitivity == catalog.Secret {
		secret := catalog.FieldSpec{Name: f.Name, Sensitivity: catalog.Secret}
		return &Field{FieldSpec: secret, TODO: "withheld, since " + verdict.Why}
	}
	if verdict.Sensitivity != "" {
		d.Sensitivity = verdict.Sensitivity
		d.Allowed = []string{}
		d.TODO = "withheld, since " + verdict.Why + "; list who may see it"
		return d
	}

	name := survey.Words(f.Name)
	kind := inv.Driver.Kind(d.Type)
	d.Use = useOf(inv, f, kind, known)
	if d.Use == catalog.UseFilter && !prose {
		if kind == catalog.Keyword || kind == catalog.Address {
			d.Entity = survey.EntityOf(f, known)
		}
		if kind != catalog.Boolean && (!isNumber(kind) || !f.MoreValues) {
			d.Examples = examplesOf(f)
		}
		d.outcome = known.Outcome || (known.Desc == "" && outcomeKey().MatchString(name) && !f.MoreValues)
	}

	informative := d.Entity != "" || d.outcome || d.Use == catalog.UseSearch || name == "name"
	d.shown = known.Shown || (known.Desc == "" && informative)
	d.TODO = todoFor(d, f)
	return d
}

func isNumber(kind catalog.Kind) bool { return kind == catalog.Integer || kind == catalog.Decimal }

func useOf(inv *backend.Inventory, f *backend.Field, kind catalog.Kind, known survey.Term) catalog.Use {
	name := survey.Words(f.Name)
	switch {
	case kind == catalog.Object, !inv.IsTable() && !f.Indexed(), inv.IsTable() && survey.IsProse(f, known):
		return catalog.UseDisplay
	case kind == catalog.Text:
		return catalog.UseSearch
	case kind == catalog.Instant || kind == catalog.Date:
		return catalog.UseTime
	case f.PrimaryKey || known.Use == catalog.UseID || name == "id":
		return catalog.UseID
	case isNumber(kind) && (known.Use == catalog.UseMetric || metricName().MatchString(name)):
		return catalog.UseMetric
	}
	return catalog.UseFilter
}

// todoFor says what a person has to do about a served field, if anything.
func todoFor(d *Field, f *backend.Field) string {
	switch {
	case len(f.OtherTypes) > 0:
		return "some indexes map it as " + strings.Join(f.OtherTypes, " or ")
	case slices.ContainsFunc(f.Values(), survey.HasEmail):
		return "some of its values hold e-mail addresses; decide who may see it"
	case d.Desc == "" && d.Use == catalog.UseMetric:
		return "explain, with its unit"
	case d.Desc == "" && d.Use != catalog.UseID:
		return "explain"
	}
	return ""
}

// examplesOf returns every value of a field that has few, and otherwise its most frequent ones.
func examplesOf(f *backend.Field) []string {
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
		isReadable := v != "" && len(v) <= longestExample && strconv.CanBackquote(v)
		if isReadable && !survey.SensitiveValue(v) && !logtext.AddressesAI(v) {
			examples = append(examples, v)
		}
	}
	return examples
}

// chooseDefaults picks the fields that say most about one event or row, with text last.
func (d *Dataset) chooseDefaults() {
	var chosen, others, prose []string
	for _, f := range d.Drafted {
		switch {
		case f.Withheld() || f.Name == d.TimeField:
		case f.shown && f.Use == catalog.UseSearch:
			prose = append(prose, f.Name)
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
	for _, names := range [][]string{chosen, others, prose} {
		slices.SortStableFunc(names, byFill)
	}

	if d.TimeField != "" {
		chosen = append([]string{d.TimeField}, chosen...)
	}
	if len(chosen) < mostDefaults/2 {
		chosen = append(chosen, others[:min(len(others), mostDefaults-2-len(chosen))]...)
	}

	prose = prose[:min(len(prose), 1)]
	d.DefaultFields = slices.Concat(chosen[:min(len(chosen), mostDefaults-len(prose))], prose)
}
