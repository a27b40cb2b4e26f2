// Package yamlfile reads the YAML files that people write, strictly, and
// reports all their problems at once with file and line.
package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/lazyregexp"
)

// A File is a parsed document that collects problems.
type File struct {
	path     string
	root     *yaml.Node
	problems []problem
	// byKey indexes the mappings that have been searched, since a wide one can have a problem at every key.
	byKey map[*yaml.Node]map[string]Entry
	// members has the JSON of the mappings that were parsed in pieces.
	members map[*yaml.Node][][]byte
}

type problem struct {
	line    int
	message string
}

// Read decodes the file into out. It returns an error only if the file cannot
// be read as YAML of this version; unknown keys and wrong types wait in Err, so
// that the caller can add its own findings.
func Read(path string, version int, out any) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, version, out)
}

// Parse is Read for a file's content.
func Parse(path string, data []byte, version int, out any) (*File, error) {
	f := &File{path: path, byKey: map[*yaml.Node]map[string]Entry{}, members: map[*yaml.Node][][]byte{}}
	var doc yaml.Node
	if err := yaml.Load(data, &doc); err != nil {
		f.addYAMLError(err)
		return nil, f.Err()
	}

	f.root = doc.Content[0]
	if alias := circular(f.root, map[*yaml.Node]bool{}); alias != nil {
		return nil, fmt.Errorf("%s:%d: the alias *%s lies inside its own anchor", path, alias.Line, alias.Value)
	}
	if got := f.Node("version"); got == nil || got.Value != fmt.Sprint(version) {
		f.Problem([]string{"version"}, "this picket reads files that say `version: %d`", version)
		return nil, f.Err()
	}

	// The library compares each key with every other, which takes seconds where there are thousands.
	uniqueKeys := yaml.WithUniqueKeys(mayRepeatKey(f.root, map[string]*yaml.Node{}))
	if err := doc.Load(out, yaml.WithKnownFields(), uniqueKeys); err != nil {
		f.addYAMLError(err)
	}
	return f, nil
}

// Node returns the value under a path of keys, or nil.
func (f *File) Node(path ...string) *yaml.Node {
	node, _, found := f.find(path)
	if !found {
		return nil
	}
	return node
}

// Keys returns the keys of the mapping under path, in the order written.
func (f *File) Keys(path ...string) []string {
	var keys []string
	for _, e := range Entries(f.Node(path...)) {
		keys = append(keys, e.Key.Value)
	}
	return keys
}

// Problem records a mistake at a path of keys, or at its nearest parent.
func (f *File) Problem(path []string, format string, args ...any) {
	_, line, _ := f.find(path)
	f.problems = append(f.problems, problem{line, fmt.Sprintf(format, args...)})
}

// Err returns every problem, one to a line and in file order, or nil.
func (f *File) Err() error {
	slices.SortFunc(f.problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.line, b.line), strings.Compare(a.message, b.message))
	})
	var errs []error
	for _, p := range slices.Compact(f.problems) {
		errs = append(errs, fmt.Errorf("%s:%d: %s", f.path, max(p.line, 1), p.message))
	}
	return errors.Join(errs...)
}

func (f *File) find(path []string) (node *yaml.Node, line int, found bool) {
	node = f.root
	line = 1
	for _, key := range path {
		e, ok := f.index(node)[key]
		if !ok {
			return nil, line, false
		}
		node = e.Value
		line = e.Key.Line
	}
	return node, line, true
}

func (f *File) index(node *yaml.Node) map[string]Entry {
	if f.byKey[node] == nil {
		f.byKey[node] = map[string]Entry{}
		for _, e := range slices.Backward(Entries(node)) {
			f.byKey[node][e.Key.Value] = e
		}
	}
	return f.byKey[node]
}

// plainWords turns the library's messages, which speak of Go types, into advice.
var plainWords = []struct {
	pattern lazyregexp.Regexp
	advice  string
}{
	{lazyregexp.New(`^field (.*) not found in type .*`),
		`unknown key "$1": check its spelling and indentation, and quote text that holds a comma inside { }`},
	{lazyregexp.New(`^cannot construct !!\w+( .*)? into \[\].*`), `expected a list here, such as [a, b]`},
	{lazyregexp.New(`^cannot construct !!\w+( .*)? into u?int\d*$`), `expected a whole number in place of$1`},
	{lazyregexp.New(`^cannot construct !!\w+( .*)? into bool$`), `expected true or false in place of$1`},
	{lazyregexp.New(`^cannot construct !!\w+( .*)? into string$`), `expected text here: put it in quotes`},
	{lazyregexp.New(`^cannot construct !!\w+( .*)? into (map\[|\*?\w+\.).*`), `expected keys and values here`},
	{lazyregexp.New(`^found character that cannot start any token`),
		`unexpected character: indent with spaces, not tabs, and quote names such as "@timestamp"`},
	{lazyregexp.New(`^invalid .*UTF-8.*`), `this is not UTF-8: save the file as UTF-8`},
	{lazyregexp.New(`.*no documents in stream`), `the file is empty`},
	{lazyregexp.New(`.*expected single document.*`),
		`the file holds several documents: remove the "---" between them`},
}

func (f *File) addYAMLError(err error) {
	var all []*yaml.LoadError
	if many, ok := errors.AsType[*yaml.LoadErrors](err); ok {
		all = many.Errors
	} else if one, ok := errors.AsType[*yaml.LoadError](err); ok {
		all = append(all, one)
	} else {
		all = append(all, &yaml.LoadError{Message: err.Error()})
	}

	for _, e := range all {
		message := e.Message
		for _, w := range plainWords {
			message = w.pattern().ReplaceAllString(message, w.advice)
		}
		f.problems = append(f.problems, problem{e.Mark.Line, message})
	}
}
