package opensearch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/meter"
)

// traits are what only an index's whole mapping and its settings say of a field.
type traits struct {
	declared
	settings
}

// declared are the traits that a whole mapping shows. To serve one costs the engine milliseconds for each wide index.
type declared struct {
	// mapsAllBut is set if the login may know which objects are lenient: they store fields without mapping them.
	// The event itself is "".
	mapsAllBut bool
	lenient    []string
	// copied are the targets of copy_to.
	copied []string
	// runtime has the type of each field that is computed during a search.
	runtime map[string]string
	// imported is set if picket's own import has made the index.
	imported bool
}

type settings struct {
	// analyzers are those that the index defines, perhaps under the name of the default.
	analyzers []string
	// uuid tells the index from others that have had its name.
	uuid string
	// settingsUnseen is set if the login may not know either.
	settingsUnseen bool
}

// knownTraits are those of some indexes, as one call has read them.
type knownTraits struct {
	byIndex map[string]traits
	call    *meter.Meter
}

// A traitsOf returns the traits of one of a target's indexes, or a part of them.
type traitsOf[T any] func(index string) T

// learnTraits completes the mappings that a layout has read. fresh is nil unless the traits were read meanwhile.
func (c *Client) learnTraits(ctx context.Context, l *layout, fresh traitsOf[traits]) error {
	if l.blind || len(l.mappings) == 0 {
		return nil
	}

	known, _ := c.traits.get(l.listed)
	isNew := func(index string) bool {
		_, has := known.byIndex[index]
		return !has
	}
	if fresh == nil && slices.ContainsFunc(slices.Collect(maps.Keys(l.mappings)), isNew) {
		var err error
		if fresh, err = c.readTraits(ctx, l.listed); err != nil {
			return err
		}
	}

	if fresh != nil {
		known = knownTraits{byIndex: map[string]traits{}, call: meter.Of(ctx)}
		for index := range l.mappings {
			known.byIndex[index] = fresh(index)
		}
		c.traits.put(l.listed, known)
	}
	l.traits = known.byIndex
	l.traitsFor = known.call

	for index, fields := range l.mappings {
		for name, typeName := range l.traits[index].runtime {
			if hidden := fields[name].Type; hidden != "" {
				fields[name] = mapping{Type: typeName, computed: true, shadows: hidden != "derived"}
			}
		}
	}
	return c.dropDefaults(ctx, l, l.listed)
}

func (c *Client) readTraits(ctx context.Context, target string) (traitsOf[traits], error) {
	var group sync.WaitGroup
	var settingsOf traitsOf[settings]
	var settingsErr error
	group.Go(func() { settingsOf, settingsErr = c.readSettings(ctx, target) })
	declaredBy, err := c.readDeclared(ctx, target)
	group.Wait()

	of := func(index string) traits { return traits{declaredBy(index), settingsOf(index)} }
	return of, cmp.Or(err, settingsErr)
}

func (c *Client) readDeclared(ctx context.Context, target string) (traitsOf[declared], error) {
	const parts = "**.dynamic,**.enabled,**.copy_to,*.mappings.runtime,*.mappings.derived," + importMark

	var whole map[string]struct {
		Mappings struct {
			mappingNode
			Meta struct {
				Import any `json:"picket_import"`
			} `json:"_meta"`
		} `json:"mappings"`
	}
	path := "/" + wire.Escape(target) + "/_mapping?ignore_unavailable=true&filter_path=" + parts
	err := c.http.JSON(ctx, http.MethodGet, path, nil, &whole)
	if conn.Engine(err).Status == http.StatusForbidden {
		return c.readCopies(ctx, target)
	}

	of := func(index string) declared {
		d := declared{mapsAllBut: err == nil, runtime: map[string]string{}}
		d.imported = whole[index].Mappings.Meta.Import != nil
		d.note("", whole[index].Mappings.mappingNode)
		d.lenient = sortedSet(d.lenient)
		d.copied = sortedSet(d.copied)
		return d
	}
	return of, unlessDenied(err)
}

// readCopies learns what OpenSearch's action group read allows, in a slower way.
func (c *Client) readCopies(ctx context.Context, target string) (traitsOf[declared], error) {
	copying, err := c.fetchMappings(ctx, target, []string{"*"}, "&filter_path=**.copy_to")

	of := func(index string) declared {
		var copied []string
		for _, m := range copying[index] {
			copied = append(copied, m.CopyTo...)
		}
		return declared{copied: sortedSet(copied), runtime: map[string]string{}}
	}
	return of, unlessDenied(err)
}

func (c *Client) readSettings(ctx context.Context, target string) (traitsOf[settings], error) {
	const wanted = uuidSetting + "," + analyzerSetting + "*"

	var reply map[string]struct {
		Settings map[string]any `json:"settings"`
	}
	path := "/" + wire.Escape(target) + "/_settings/" + wanted + "?ignore_unavailable=true&flat_settings=true"
	err := c.http.JSON(ctx, http.MethodGet, path, nil, &reply)

	of := func(index string) settings {
		uuid, _ := reply[index].Settings[uuidSetting].(string)
		return settings{analyzers: ownAnalyzers(reply[index].Settings), uuid: uuid, settingsUnseen: err != nil}
	}
	return of, unlessDenied(err)
}

// unlessDenied passes over what a login may not ask, or a service does not offer.
func unlessDenied(err error) error {
	if slices.Contains([]int{http.StatusForbidden, http.StatusNotFound, http.StatusGone}, conn.Engine(err).Status) {
		return nil
	}
	return err
}

// A mappingNode is a field or an object in a whole mapping.
type mappingNode struct {
	Type       string                 `json:"type"`
	Dynamic    any                    `json:"dynamic"`
	Enabled    *bool                  `json:"enabled"`
	CopyTo     []string               `json:"copy_to"`
	Properties map[string]mappingNode `json:"properties"`
	Runtime    map[string]mappingNode `json:"runtime"`
	Derived    map[string]mappingNode `json:"derived"`
}

func (d *declared) note(name string, node mappingNode) {
	if isOff(node.Enabled) || strings.HasPrefix(fmt.Sprint(node.Dynamic), "false") {
		d.lenient = append(d.lenient, name)
	}
	d.copied = append(d.copied, node.CopyTo...)

	for _, computed := range []map[string]mappingNode{node.Runtime, node.Derived} {
		for field, m := range computed {
			d.runtime[field] = m.Type
		}
	}
	for child, inner := range node.Properties {
		d.note(strings.TrimPrefix(name+"."+child, "."), inner)
	}
}

const (
	analyzerSetting = "index.analysis.analyzer."
	uuidSetting     = "index.uuid"
)

// ownAnalyzers names the analyzers that some settings make anything but the plain standard one.
func ownAnalyzers(settings map[string]any) []string {
	var names []string
	for key, value := range settings {
		rest, isAnalyzer := strings.CutPrefix(key, analyzerSetting)
		name, parameter, _ := strings.Cut(rest, ".")
		if isAnalyzer && (parameter != "type" || value != "standard") {
			names = append(names, name)
		}
	}
	return sortedSet(names)
}

// isStandard reports whether a text field is indexed, and searched, with the standard analyzer.
func (t traits) isStandard(m mapping) bool {
	for _, name := range []string{m.Analyzer, m.SearchAnalyzer, m.SearchQuoteAnalyzer} {
		if name == "" {
			name = "default"
		}
		if (name != "default" && name != "standard") || slices.Contains(t.analyzers, name) {
			return false
		}
	}
	return true
}
