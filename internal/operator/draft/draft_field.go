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
	"picket/internal/core/query"
	"picket/internal/operator/logkind"
	"picket/internal/operator/survey"
)

const (
	mostExamples   = 3
	allExamples    = 8
	longestExample = 60
	// Past wideDataset fields, one that is neither known nor telling gets a single example.
	wideDataset = 100
)

var (
	metricName = lazyregexp.New(`\b(bytes|size|duration|count|packets|pkts|length|latency|elapsed|ms|seconds|score|amount)$`)
	outcomeKey = lazyregexp.New(`\b(outcome|result|verdict|success)$`)
)

// draftField guesses what a field is for, and how sensitive it is.
func draftField(inv *backend.Inventory, f *backend.Field, known logkind.Term) *Field {
	d := &Field{
		FieldSpec: catalog.FieldSpec{
			Name: f.Name,
			Type: cmp.Or(f.Type, "keyword"),
			Desc: cmp.Or(f.Comment, known.Desc),
		},
		prose: survey.IsProse(f, known),
		aside: known.Aside,
	}
	verdict := survey.Judge(inv, f, known)
	if f.Twin != nil && (!d.prose || verdict.Sensitivity != "") {
		d.Type = "keyword" // picket finds the twin by itself.
	}

	kind := inv.Driver.Kind(d.Type)
	d.Use = useOf(inv, f, kind, known)
	d.prose = d.prose && kind == catalog.Keyword && !inv.IsTable() || d.Use == catalog.UseSearch
	if verdict.Sensitivity != "" {
		d.hide(verdict)
		return d
	}

	name := survey.Words(f.Name)
	if d.Use == catalog.UseFilter && !d.prose && !d.aside {
		if kind == catalog.Keyword || kind == catalog.Address {
			d.Entity = survey.EntityOf(inv, f, known)
		}
		if kind != catalog.Boolean && (!kind.IsNumber() || !f.MoreValues) && !survey.MayHideCredentials(inv, f) {
			d.Examples = examplesOf(f)
		}
		d.outcome = known.Outcome || (known.Desc == "" && outcomeKey().MatchString(name) && !f.MoreValues)
	}

	informative := d.Entity != "" || d.outcome || d.prose || name == "name"
	d.shown = known.Shown || (known.Desc == "" && informative)
	if d.Desc == "" && !d.shown && len(d.Examples) > 1 && len(inv.Filled()) > wideDataset {
		d.Examples = d.Examples[:1]
	}

	if (d.Desc != "" || d.Entity != "") && !d.prose && variesInCase(f.Values()) {
		d.Desc = strings.TrimSpace(d.Desc + " Case varies: use ignore_case.")
	}

	switch {
	case len(f.OtherTypes) > 0:
		d.TODO = "some indexes map it as " + strings.Join(f.OtherTypes, " or ")
	case known.Desc == "" && d.Entity != catalog.User && slices.ContainsFunc(f.Values(), survey.HasEmail):
		d.TODO = "some of its values hold e-mail addresses; decide who may see it"
	}
	return d
}

// variesInCase reports whether two of some distinct values differ only in letter case.
func variesInCase(values []string) bool {
	folded := query.FoldAll(values)
	slices.Sort(folded)
	return len(slices.Compact(folded)) < len(values)
}

// hide leaves the field its type and use, so that removing one key serves it.
func (f *Field) hide(verdict survey.Verdict) {
	f.Sensitivity = verdict.Sensitivity
	switch verdict.Sensitivity {
	case catalog.Secret:
		f.TODO = "withheld, since " + verdict.Why + "; to serve it, remove sensitivity"
	case catalog.PII:
		f.TODO = "masked, since " + verdict.Why + "; to show it, remove masked_for"
	default:
		f.Allowed = []string{}
		f.TODO = "withheld, since " + verdict.Why + "; list who may see it"
	}
}

// askForMeaning marks a field that every answer shows, unless something explains it already.
func (f *Field) askForMeaning() {
	switch {
	case f.Desc != "" || f.TODO != "" || f.Entity != "" || f.prose || f.Use == catalog.UseID:
	case f.Use == catalog.UseMetric:
		f.TODO = "explain, with its unit"
	default:
		f.TODO = "explain"
	}
}

func useOf(inv *backend.Inventory, f *backend.Field, kind catalog.Kind, known logkind.Term) catalog.Use {
	name := survey.Words(f.Name)
	switch {
	case known.Use == catalog.UseOrigin:
		return known.Use
	case kind == catalog.Object, !inv.IsTable() && !f.Indexed(), inv.IsTable() && survey.IsProse(f, known):
		return catalog.UseDisplay
	case kind == catalog.Text:
		return catalog.UseSearch
	case kind == catalog.Instant || kind == catalog.Date:
		return catalog.UseTime
	case f.PrimaryKey || known.Use == catalog.UseID || name == "id":
		return catalog.UseID
	case kind.IsNumber() && (known.Use == catalog.UseMetric || metricName().MatchString(name)):
		return catalog.UseMetric
	}
	return catalog.UseFilter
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
