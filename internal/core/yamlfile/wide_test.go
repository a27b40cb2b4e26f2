package yamlfile

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type (
	library struct {
		Version int               `yaml:"version"`
		Shelves map[string]*shelf `yaml:"shelves"`
	}
	shelf struct {
		Notes []string         `yaml:"notes"`
		Label string           `yaml:"label"`
		Books map[string]*book `yaml:"books"`
	}
	book struct {
		Title string   `yaml:"title"`
		Tags  []string `yaml:"tags"`
	}
)

var libraries = Wide[library, *book]{
	Outer: "shelves",
	Inner: "books",
	Set:   func(l *library, name string, books map[string]*book) { l.Shelves[name].Books = books },
}

const twoShelves = `version: 1
shelves:
  top:
    notes: [x]
    books: # A comment.
      a: {title: "<é>", tags: [007, true]}

# Another.
      "b c":
        title: |+
          books:
          # Text.

        tags:
        - d
      e:
    label: after
  low:
    books:
      a: {title: last}
`

// An outcome is all that callers learn of a file.
type outcome struct {
	Doc       *library
	JSON      string
	Positions []string
}

func outcomeOf(t rapid.TB, doc *library, f *File) outcome {
	var text strings.Builder
	if err := f.WriteJSON(&text); err != nil {
		t.Fatal(err)
	}

	o := outcome{Doc: doc, JSON: text.String()}
	outline := f.Outline(4)
	for _, name := range outline.Keys("shelves") {
		for _, key := range outline.Keys("shelves", name, "books") {
			o.Positions = append(o.Positions, key+" "+outline.Position("shelves", name, "books", key))
		}
	}
	return o
}

// cutOut returns how many mappings were parsed in pieces, and requires the outcome of parsing the text whole.
func cutOut(t rapid.TB, text string, size int) int {
	doc, f := libraries.parseInPieces("f", []byte(text), 1, size)
	if f == nil {
		return 0
	}

	wholeDoc := new(library)
	whole, err := Parse("f", []byte(text), 1, wholeDoc)
	if err == nil {
		err = whole.Err()
	}
	if err != nil {
		t.Fatalf("pieces hide %v in:\n%s", err, text)
	}

	if diff := cmp.Diff(outcomeOf(t, wholeDoc, whole), outcomeOf(t, doc, f)); diff != "" {
		t.Fatalf("pieces differ:\n%s\nin:\n%s", diff, text)
	}
	return len(f.members)
}

func TestWhatIsParsedInPieces(t *testing.T) {
	const inText = "  mid:\n    label: \"one\n    books:\n      f: {}\n    two\"\n  low:"
	for name, c := range map[string]struct {
		replace []string
		want    int
	}{
		"as it is":              {nil, 2},
		"Windows line ends":     {[]string{"\n", "\r\n"}, 2},
		"no last line end":      {[]string{"last}\n", "last}"}, 2},
		"anchors around":        {[]string{"[x]", "&n [x]", "label: after", "label: after\n  mid: {notes: *n}"}, 2},
		"an alias within":       {[]string{"[x]", "&n [x]", "title: last", "tags: *n"}, 1},
		"an anchor within":      {[]string{"title: last", "title: &t last"}, 1},
		"a merge":               {[]string{"      e:", "      <<: {e: {}}"}, 1},
		"braces over two lines": {[]string{"title: last", "title: last,\n      tags: []"}, 1},
		"an anchor around":      {[]string{"top:", "top: &s", "  low:", "  mid: *s\n  low:"}, 0},
		"a key in a string":     {[]string{"  low:", inText}, 0},
		"a null for a name":     {[]string{"low:", "~:"}, 0},
		"a key twice":           {[]string{"      e:", "      a:"}, 0},
		"uneven indentation":    {[]string{"      e:", "     e:"}, 0},
		"an unknown key":        {[]string{"title: last", "titel: last"}, 0},
		"another line end":      {[]string{"<é>", "<\u2028>"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			if got := cutOut(t, strings.NewReplacer(c.replace...).Replace(twoShelves), 1); got != c.want {
				t.Errorf("%d mappings were cut out, want %d", got, c.want)
			}
		})
	}
}

func TestPiecesNeverChangeTheOutcome(t *testing.T) {
	fragments := rapid.SampledFrom([]string{
		"", "\t", "#", "---", "...", "books:", "books: ~", "shelves:", "mid:", "mid: &s", "mid: *s", "mid: {", "}", "&s",
		"<<:", "<<: *s", "<<: {z: {}}", "a: {}", "z: {}", "z: &b {}", "y: *b", "1: {}", "~:", "? z", ": {}", "- z",
		"!", "!!map", "label: |", "label: 'open", "shut'", "title: >", "title: plain", "more", "notes: [", "]", "z: {}\r",
	})

	rapid.Check(t, func(t *rapid.T) {
		lines := strings.Split(twoShelves, "\n")
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			at := rapid.IntRange(1, len(lines)-1).Draw(t, "at")
			removed := rapid.IntRange(0, 1).Draw(t, "removed")
			indent := rapid.SampledFrom([]int{6, 4, 2, 8, 0, 5}).Draw(t, "indent")
			lines = slices.Replace(lines, at, at+removed, strings.Repeat(" ", indent)+fragments.Draw(t, "fragment"))
		}
		cutOut(t, strings.Join(lines, "\n"), rapid.SampledFrom([]int{1, 60, 1000}).Draw(t, "size"))
	})
}
