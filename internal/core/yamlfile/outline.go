package yamlfile

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"
)

// An Outline has the order and lines of a file's outer keys. A File takes twenty times its text in memory,
// so this is what to keep of a large one.
type Outline struct {
	path string
	root heading
}

type heading struct {
	key   string
	line  int
	below []heading
}

// Outline returns the keys down to a depth, which is 1 for those at the top.
func (f *File) Outline(depth int) Outline {
	return Outline{path: f.path, root: heading{line: 1, below: headings(f.root, depth)}}
}

func headings(node *yaml.Node, depth int) []heading {
	if depth == 0 {
		return nil
	}

	entries := Entries(node)
	all := make([]heading, len(entries))
	for i, e := range entries {
		all[i] = heading{key: e.Key.Value, line: e.Key.Line, below: headings(e.Value, depth-1)}
	}
	return all
}

// Keys returns the keys of the mapping under path, in the order written.
func (o Outline) Keys(path ...string) []string {
	h, found := o.find(path)
	if !found {
		return nil
	}

	keys := make([]string, len(h.below))
	for i, below := range h.below {
		keys[i] = below.key
	}
	return keys
}

// Position returns "file:line" of a path of keys, or of its nearest parent.
func (o Outline) Position(path ...string) string {
	h, _ := o.find(path)
	return fmt.Sprintf("%s:%d", o.path, h.line)
}

func (o Outline) find(path []string) (nearest heading, found bool) {
	nearest = o.root
	for _, key := range path {
		i := slices.IndexFunc(nearest.below, func(h heading) bool { return h.key == key })
		if i < 0 {
			return nearest, false
		}
		nearest = nearest.below[i]
	}
	return nearest, true
}
