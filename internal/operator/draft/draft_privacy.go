package draft

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// fewestRepeats is the share of a field's values that accounts must repeat for it to count as the account's.
const fewestRepeats = 0.2

// protect masks the personal fields for a persona, and keeps what is hidden out of every example.
func (d *Dataset) protect(persona string) {
	var accounts []string
	for _, f := range d.Drafted {
		if f.Entity == catalog.User && f.Sensitivity == "" {
			accounts = append(accounts, d.inv.ByName[f.Name].Values()...)
		}
	}

	for _, f := range d.Drafted {
		switch {
		case f.Sensitivity != catalog.PII:
		case repeatedShare(d.inv.ByName[f.Name].Values(), accounts) >= fewestRepeats:
			f.Sensitivity = ""
			f.TODO = "it looks personal, but repeats the account, which masking it would hide too"
		default:
			f.Allowed = []string{persona}
			f.MaskedFor = []string{persona}
		}
	}
	d.dropHiddenExamples()
}

// repeatedShare says how many of a field's values would be hidden in some account, if the field were masked.
func repeatedShare(values, accounts []string) float64 {
	field := &catalog.Field{Kind: catalog.Keyword, Sensitivity: catalog.PII}
	all := strings.Join(accounts, "\n")
	lower := strings.ToLower(all)

	repeated := 0
	for _, v := range values {
		if !veil.IsTelling(field, v) || !strings.Contains(lower, strings.ToLower(v)) {
			continue
		}
		hidden := veil.Hidden{Values: query.HiddenValues(field, v)}
		if (veil.Veil{KeepCredentials: true}).Repeats(field, all, hidden) != all {
			repeated++
		}
	}
	return float64(repeated) / float64(max(1, len(values)))
}

// dropHiddenExamples removes each example that holds a value of a masked or secret field.
func (d *Dataset) dropHiddenExamples() {
	var examples []string
	for _, f := range d.Drafted {
		examples = append(examples, f.Examples...)
	}
	all := strings.ToLower(strings.Join(examples, "\n"))

	var leaked []string
	for _, f := range d.Drafted {
		if f.Sensitivity != catalog.PII && f.Sensitivity != catalog.Secret {
			continue
		}
		for _, v := range d.inv.ByName[f.Name].Values() {
			v = strings.ToLower(v)
			if veil.IsTelling(&catalog.Field{Sensitivity: f.Sensitivity}, v) && strings.Contains(all, v) {
				leaked = append(leaked, v)
			}
		}
	}

	leaks := func(example string) bool {
		example = strings.ToLower(example)
		return slices.ContainsFunc(leaked, func(v string) bool { return strings.Contains(example, v) })
	}
	for _, f := range d.Drafted {
		f.Examples = slices.DeleteFunc(f.Examples, leaks)
		if len(f.Examples) == 0 {
			f.Examples = nil
		}
	}
}
