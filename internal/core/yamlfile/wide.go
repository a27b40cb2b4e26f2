package yamlfile

import (
	"maps"
	"os"
	"runtime"
	"slices"

	"go.yaml.in/yaml/v4"
	"golang.org/x/sync/errgroup"
)

const (
	// pieceSize is how many bytes of a wide file make one tree.
	pieceSize = 32 << 10
	// mostParsers bounds how many such trees there are at once.
	mostParsers = 4
)

// Wide describes a file, decoded as a D, whose bulk is entries of type E in the mappings at Outer.*.Inner.
//
// The library's tree takes twenty times the memory of its text. So those mappings are cut out, and parsed a
// piece at a time on several cores. The outcome is that of [Read]: a mapping with a mistake or an anchor in it
// is left in the file.
type Wide[D, E any] struct {
	Outer, Inner string
	// Set gives the document the entries at Outer.name.Inner.
	Set func(doc *D, name string, entries map[string]E)
}

// An excerpt is what is kept of some entries that were parsed on their own.
type excerpt[E any] struct {
	entries map[string]E
	keys    []heading
	// column is where every key starts.
	column int
	// members has the JSON between the braces, for each piece.
	members [][]byte
}

// Read is like the function of that name, but the File has only the keys of the entries that were cut out.
func (w Wide[D, E]) Read(path string, version int) (*D, *File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}

	if len(data) > pieceSize {
		if doc, f := w.parseInPieces(path, data, version, pieceSize); f != nil {
			return doc, f, nil
		}
	}

	doc := new(D)
	f, err := Parse(path, data, version, doc)
	return doc, f, err
}

// parseInPieces returns nil if the file must be parsed whole.
func (w Wide[D, E]) parseInPieces(path string, data []byte, version, size int) (*D, *File) {
	if !canCut(data) {
		return nil, nil
	}
	sections := findSections(data, w.Outer, w.Inner, size)
	byLine := parseSections[E](data, sections)
	sections = slices.DeleteFunc(sections, func(s section) bool { return byLine[s.line] == nil })

	doc := new(D)
	f, err := Parse(path, without(data, sections), version, doc)
	if err != nil || f.Err() != nil || !isPlainBlock(f.Node(w.Outer)) {
		return nil, nil
	}

	// The parser confirms that each section stood where its indentation suggested.
	for _, owner := range Entries(f.Node(w.Outer)) {
		gap, found := f.index(owner.Value)[w.Inner]
		if !found || byLine[gap.Key.Line] == nil {
			continue
		}
		if !isText(owner.Key) || !isPlainBlock(owner.Value) || !isEmpty(gap.Value) {
			return nil, nil
		}

		x := byLine[gap.Key.Line]
		delete(byLine, gap.Key.Line)
		w.Set(doc, owner.Key.Value, x.entries)
		f.fill(gap.Value, x.keys, x.members)
	}

	if len(byLine) > 0 {
		return nil, nil
	}
	return doc, f
}

// fill turns an empty node into a mapping of keys, whose values only WriteJSON knows.
func (f *File) fill(node *yaml.Node, keys []heading, members [][]byte) {
	unknown := &yaml.Node{Kind: yaml.ScalarNode}
	*node = yaml.Node{Kind: yaml.MappingNode, Content: make([]*yaml.Node, 0, 2*len(keys))}
	for _, h := range keys {
		key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: h.key, Line: h.line}
		node.Content = append(node.Content, key, unknown)
	}
	f.members[node] = members
}

// parseSections returns the sections that can stand alone, by line.
func parseSections[E any](data []byte, sections []section) map[int]*excerpt[E] {
	var parsers errgroup.Group
	parsers.SetLimit(min(runtime.GOMAXPROCS(0), mostParsers))

	parts := make([][]*excerpt[E], len(sections))
	for i, s := range sections {
		parts[i] = make([]*excerpt[E], len(s.pieces))
		for j, p := range s.pieces {
			parsers.Go(func() error {
				parts[i][j] = parsePiece[E](data[p.start:p.end], p.line)
				return nil
			})
		}
	}
	_ = parsers.Wait() // None fails.

	byLine := map[int]*excerpt[E]{}
	for i, s := range sections {
		if whole := joined(parts[i]); whole != nil {
			byLine[s.line] = whole
		}
	}
	return byLine
}

// parsePiece returns nil unless the text is faultless entries that owe nothing to the rest of the file.
func parsePiece[E any](text []byte, line int) *excerpt[E] {
	var doc yaml.Node
	if yaml.Load(text, &doc) != nil {
		return nil
	}

	root := doc.Content[0]
	if !isPlainBlock(root) || hasAnchor(root) || mayRepeatKey(root, map[string]*yaml.Node{}) {
		return nil
	}

	x := &excerpt[E]{column: root.Column}
	for pair := range slices.Chunk(root.Content, 2) {
		key := pair[0]
		if !isText(key) {
			return nil
		}
		x.keys = append(x.keys, heading{key: key.Value, line: line - 1 + key.Line})
	}

	if root.Load(&x.entries, yaml.WithKnownFields(), yaml.WithUniqueKeys(false)) != nil {
		return nil
	}

	object := JSON(root)
	x.members = [][]byte{slices.Clone(object[1 : len(object)-1])}
	return x
}

// joined returns nil if a part is, or if two share a key or differ in indentation.
func joined[E any](parts []*excerpt[E]) *excerpt[E] {
	if slices.Contains(parts, nil) {
		return nil
	}

	whole := parts[0]
	for _, part := range parts[1:] {
		if part.column != whole.column {
			return nil
		}
		maps.Copy(whole.entries, part.entries)
		whole.keys = append(whole.keys, part.keys...)
		whole.members = append(whole.members, part.members...)
	}

	if len(whole.entries) != len(whole.keys) {
		return nil
	}
	return whole
}

// isPlainBlock reports whether a node is a mapping that starts with its first key, and not with a brace, tag or anchor.
func isPlainBlock(node *yaml.Node) bool {
	if node == nil || node.Kind != yaml.MappingNode || len(node.Content) == 0 {
		return false
	}
	return node.Line == node.Content[0].Line && node.Column == node.Content[0].Column
}

// isEmpty reports whether nothing at all is written for a node.
func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style == 0 && node.Anchor == ""
}

func isText(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!str"
}

func hasAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, hasAnchor)
}
