package importer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/logkind"
)

// A dataset is the files of one kind, and their index.
type dataset struct {
	Dataset
	index *index
	files []*file
}

// datasetFor returns the dataset of a kind of log. For a log of no known kind, it is the one whose files have
// much the same fields, or else a new one that is named after the file.
func (m *importer) datasetFor(ctx context.Context, kind, path string, shape []string) (*dataset, error) {
	if name := cmp.Or(m.Options.Index, kind); name != "" {
		return m.datasetNamed(ctx, name)
	}

	if m.shapes == nil {
		var err error
		if m.shapes, err = readShapes(ctx, m.store, m.Prefix); err != nil {
			return nil, err
		}
	}

	name := m.mostAlike(shape)
	if name == "" {
		name = m.unusedName(nameAfter(path))
		m.shapes[name] = shape
	}

	d, err := m.datasetNamed(ctx, name)
	if err == nil {
		d.index.Shape = m.shapes[name]
	}
	return d, err
}

func (m *importer) datasetNamed(ctx context.Context, name string) (*dataset, error) {
	if i := slices.IndexFunc(m.datasets, func(d *dataset) bool { return d.Name == name }); i >= 0 {
		return m.datasets[i], nil
	}

	x, err := openIndex(ctx, m.store, m.Prefix+name)
	if err != nil {
		return nil, err
	}

	d := &dataset{Dataset: Dataset{Name: name, Index: x.name}, index: x}
	m.datasets = append(m.datasets, d)
	return d, nil
}

// mostAlike returns the dataset that shares most of its names with a shape, and at least three in five; or "".
func (m *importer) mostAlike(shape []string) (best string) {
	bestShare := 0.6
	for name, other := range m.shapes {
		common := 0
		for _, field := range other {
			if _, ok := slices.BinarySearch(shape, field); ok {
				common++
			}
		}

		share := float64(common) / float64(max(len(shape)+len(other)-common, 1))
		if share > bestShare || share == bestShare && (best == "" || name < best) {
			best = name
			bestShare = share
		}
	}
	return best
}

func (m *importer) unusedName(base string) string {
	name := base
	for n := 2; ; n++ {
		_, isTaken := m.shapes[name]
		_, isKind := logkind.Named(name)
		if !isTaken && !isKind {
			return name
		}
		name = fmt.Sprintf("%s-%d", base, n)
	}
}

// shape returns the names at the top of a sample's rows, in order. The time's stand as one, whatever they are.
func (s *sample) shape(timeFields []string) []string {
	shape := []string{"@"}
	for _, name := range s.names {
		if !slices.Contains(timeFields, name) {
			top, _, _ := strings.Cut(strings.ToLower(name), ".")
			shape = append(shape, top)
		}
	}

	slices.Sort(shape)
	return slices.Compact(shape)
}

var nameWord = lazyregexp.New(`[a-z0-9]+`)

// nameAfter makes a dataset's name of a file's, without its extensions, dates and serial numbers.
func nameAfter(path string) string {
	const mostWords, longest = 4, 40
	stem, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	words := nameWord().FindAllString(strings.ToLower(stem), -1)
	words = slices.DeleteFunc(words, func(word string) bool { return isDigit(word[0]) })

	name := strings.Join(words[:min(len(words), mostWords)], "-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), longest)], "-"), "events")
}
