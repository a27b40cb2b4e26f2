package merge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"picket/internal/estate/merge"
)

func parse(t *testing.T, text string) *merge.Catalog {
	t.Helper()
	c, err := merge.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func expect(t *testing.T, c *merge.Catalog, want string) {
	t.Helper()
	got, err := c.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

// dataset returns a catalog of the one dataset d. Lines are parted by |, and the fields follow ||.
func dataset(lines string) string {
	keys, fields, _ := strings.Cut(lines, "||")

	var text strings.Builder
	text.WriteString("datasets:\n  d:\n    index: d\n")
	for key := range strings.FieldsFuncSeq(keys, func(r rune) bool { return r == '|' }) {
		fmt.Fprintf(&text, "    %s\n", key)
	}

	text.WriteString("    fields:\n      t: {type: date}\n")
	for field := range strings.FieldsFuncSeq(fields, func(r rune) bool { return r == '|' }) {
		fmt.Fprintf(&text, "      %s\n", field)
	}
	return text.String()
}

func TestTakeDraft(t *testing.T) {
	const (
		plain  = "{type: keyword, examples: [printer1]}"
		masked = "{type: keyword, sensitivity: pii, allowed: [r], masked_for: [r]}"
		secret = "{sensitivity: secret}"
	)
	tests := []struct {
		name, base, own string
		drafts          []string
		want            string
	}{
		{
			name: "what is not edited is renewed",
			base: "notes: May||id: {type: long, desc: 1 starts} # TODO", own: "notes: May||id: {type: long, desc: 1 starts} # TODO",
			drafts: []string{"notes: June||id: {type: long, desc: 1 starts; 5 ends}|new: " + plain},
			want:   "notes: June||id: {type: long, desc: 1 starts; 5 ends}|new: " + plain,
		},
		{
			name: "edits and comments stay",
			base: "notes: May||f: {type: keyword, examples: [a]} # TODO", own: "notes: Mine|retention: 9d||# why|f: {type: keyword, desc: Mine} # so",
			drafts: []string{"notes: June||f: {type: keyword, desc: Theirs, examples: [b]} # TODO"},
			want:   "notes: Mine|retention: 9d||# why|f: {type: keyword, desc: Mine} # so",
		},
		{
			name: "a deleted field stays out, though a draft between has missed it",
			base: "default_fields: [t]||f: " + plain, own: "default_fields: [t]||",
			drafts: []string{"default_fields: [t]||", "default_fields: [t, f]|outcome_field: f||f: " + plain + "|f.keyword: " + plain},
			want:   "default_fields: [t]||",
		},
		{
			name: "a field turns out to be personal",
			base: "||f: " + plain, own: "||f: {type: keyword, desc: Mine, examples: [mine]}",
			drafts: []string{"||f: " + masked},
			want:   "||f: {type: keyword, desc: Mine, sensitivity: pii, allowed: [r], masked_for: [r]}",
		},
		{
			name: "a text turns out to be secret, and so does its twin",
			base: "||f: {type: text}|f.keyword: " + plain, own: "||f: {type: text}|f.keyword: " + plain,
			drafts: []string{"||f: " + secret},
			want:   "||f: " + secret + "|f.keyword: {type: keyword, sensitivity: secret}",
		},
		{
			name: "a draft never loosens",
			base: "||f: " + secret, own: "||f: " + secret,
			drafts: []string{"||f: " + plain, "||f: " + masked},
			want:   "||f: " + secret,
		},
		{
			name: "a field that the user has allowed stays so",
			base: "||f: " + masked + "|g: " + secret, own: "||f: {type: keyword}|g: {type: keyword}",
			drafts: []string{"||f: " + secret + "|g: " + secret},
			want:   "||f: {type: keyword}|g: {type: keyword}",
		},
		{
			name: "a widened type wins over an edit",
			base: "||n: {type: long}", own: "||n: {type: integer, desc: Mine}",
			drafts: []string{"||n: {type: double}"},
			want:   "||n: {type: double, desc: Mine}",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			own, bases := parse(t, dataset(test.own)), parse(t, dataset(test.base))
			for _, draft := range test.drafts {
				for range 2 { // The same draft again changes nothing.
					own.TakeDraft(bases, parse(t, dataset(draft)), "d", "d")
				}
			}
			expect(t, own, dataset(test.want))
		})
	}
}

func TestACatalogWithoutABase(t *testing.T) {
	own := parse(t, dataset("notes: Events run from A to B.||f: {type: keyword, desc: Mine}"))
	bases := parse(t, "datasets: {}")

	own.AdoptBase(bases, parse(t, dataset("notes: Other||f: {type: keyword}|gone: {type: long}")), "d", "d")
	fresh := parse(t, dataset("notes: Events run from A to C.||f: {type: keyword}|gone: {type: long}|new: {type: ip}"))
	if deleted := own.TakeDraft(bases, fresh, "d", "d"); !cmp.Equal(deleted, []string{"gone"}) {
		t.Errorf("deleted: %v", deleted)
	}
	expect(t, own, dataset("notes: Events run from A to C.||f: {type: keyword, desc: Mine}|new: {type: ip}"))
}

func TestADatasetIsFoundByItsIndex(t *testing.T) {
	const draft = "datasets:\n  i: {index: i, notes: %s}\n"
	own, bases := parse(t, "datasets:\n  web: {index: demo}\n"), parse(t, "datasets: {}")
	own.TakeDraft(bases, parse(t, fmt.Sprintf(draft, "one")), "web", "i")
	expect(t, own, "datasets:\n  web: {index: demo}\n  i: {index: i, notes: one}\n")

	renamed := parse(t, "datasets:\n  mine: {index: i, notes: one}\n")
	renamed.TakeDraft(bases, parse(t, fmt.Sprintf(draft, "two")), "web", "i")
	expect(t, renamed, "datasets:\n  mine: {index: i, notes: two}\n")
}
