package walk

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
)

// mostLeads bounds the walk on an incident that names many things.
const mostLeads = 4

// openIncident takes the incident's window, and returns what it names.
func (w *walker) openIncident(ctx context.Context, id string) (leads []string, err error) {
	q := question{text: "What is " + id + " about?", tool: "get_incident", arguments: arguments{ID: id}, needed: true}

	err = ask(ctx, w, q, func(a answer.Facts) string {
		if a.Suggested != nil {
			w.window.Start = cmp.Or(w.window.Start, a.Suggested.Start)
			w.window.End = cmp.Or(w.window.End, a.Suggested.End)
		}
		w.window.Start = cmp.Or(w.window.Start, "earliest")

		leads = leadsOf(w.view.Incidents.Dataset, a.Fields)
		return describeIncident(w.view.Incidents.Dataset, a.Fields, leads)
	})
	return leads, err
}

func describeIncident(d *catalog.Dataset, fields answer.Record, leads []string) string {
	named := "It names no address, host or account to follow."
	if leads != nil {
		named = "It names " + strings.Join(leads, ", ") + "."
	}

	for _, f := range slices.Concat(d.Defaults, d.Fields) {
		if headline := texts(fields.Get(f.Name)); f.Use == catalog.UseSearch && headline != nil {
			return strings.TrimSuffix(headline[0], ".") + ". " + named
		}
	}
	return named
}

// leadsOf returns the addresses that an incident holds, in any field, and then the other things that its fields name.
func leadsOf(d *catalog.Dataset, fields answer.Record) []string {
	var addresses, others []string
	for _, member := range fields {
		f, err := d.Path(member.Key)
		if err != nil || f.Masked {
			continue
		}

		for _, text := range texts(member.Value) {
			addresses = append(addresses, addressesIn(text)...)
			if f.Entity != "" {
				others = append(others, text)
			}
		}
	}

	var leads []string
	for _, lead := range slices.Concat(addresses, others) {
		if len(leads) < mostLeads && !slices.Contains(leads, lead) {
			leads = append(leads, lead)
		}
	}
	return leads
}

func addressesIn(text string) (addresses []string) {
	isBreak := func(r rune) bool { return r != '.' && r != ':' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

	for _, word := range strings.FieldsFunc(text, isBreak) {
		if addr, err := netip.ParseAddr(strings.TrimRight(word, ".:")); err == nil {
			addresses = append(addresses, addr.String())
		}
	}
	return addresses
}

// texts spells a value, or each value of a list. It leaves out the blank ones.
func texts(value answer.Value) (all []string) {
	switch value := value.(type) {
	case nil:
	case []answer.Value:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	default:
		if text := fmt.Sprint(value); text != "" && text != "-" {
			all = append(all, text)
		}
	}
	return all
}
