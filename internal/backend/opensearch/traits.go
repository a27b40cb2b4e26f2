package opensearch

import (
	"context"
	"errors"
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
	// mapsAllBut is set if the login may know which objects are lenient: they store fields without mapping them.
	// The event itself is "".
	mapsAllBut bool
	lenient    []string
	// copied are the targets of copy_to.
	copied []string
	// runtime has the type of each field that is computed during a search.
	runtime map[string]string
	// analyzers are those that the index defines, perhaps under the name of the default.
	analyzers []string
	// settingsUnseen is set if the login may not know them.
	settingsUnseen bool
	// uuid tells the index from others that have had its name. It is among the settings.
	uuid string
}

// knownTraits are those of some indexes, as one call has read them.
type knownTraits struct {
	byIndex map[string]traits
	call    *meter.Meter
}

// A traitsOf returns the traits of one of a target's indexes.
type traitsOf func(index string) traits

// learnTraits completes the mappings that a layout has read. fresh is nil unless they were read meanwhile.
func (c *Client) learnTraits(ctx context.Context, l *layout, fresh traitsOf) error {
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

func (c *Client) readTraits(ctx context.Context, target string) (traitsOf, error) {
	const outline = "**.dynamic,**.enabled,**.copy_to,*.mappings.runtime,*.mappings.derived"

	var whole map[string]struct {
		Mappings mappingNode `json:"mappings"`
	}
	var settings map[string]struct {
		Settings map[string]any `json:"settings"`
	}

	var group sync.WaitGroup
	var wholeErr, settingsErr error
	path := "/" + wire.Escape(target)
	group.Go(func() {
		wholeErr = c.http.JSON(ctx, http.MethodGet, path+"/_mapping?ignore_unavailable=true&filter_path="+outline, nil, &whole)
	})
	group.Go(func() {
		const wanted = "/_settings/" + uuidSetting + "," + analyzerSetting + "*?ignore_unavailable=true&flat_settings=true"
		settingsErr = c.http.JSON(ctx, http.MethodGet, path+wanted, nil, &settings)
	})
	group.Wait()

	// OpenSearch's action group read allows only this slower way.
	var copying map[string]fieldMappings
	var copyingErr error
	if conn.Engine(wholeErr).Status == http.StatusForbidden {
		copying, copyingErr = c.fetchMappings(ctx, target, []string{"*"}, "&filter_path=**.copy_to")
	}

	of := func(index string) traits {
		t := traits{mapsAllBut: wholeErr == nil, settingsUnseen: settingsErr != nil, runtime: map[string]string{}}
		t.analyzers = ownAnalyzers(settings[index].Settings)
		t.uuid, _ = settings[index].Settings[uuidSetting].(string)

		t.note("", whole[index].Mappings)
		for _, m := range copying[index] {
			t.copied = append(t.copied, m.CopyTo...)
		}
		t.lenient = sortedSet(t.lenient)
		t.copied = sortedSet(t.copied)
		return t
	}
	return of, errors.Join(unlessDenied(wholeErr), unlessDenied(settingsErr), unlessDenied(copyingErr))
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

func (t *traits) note(name string, node mappingNode) {
	if isOff(node.Enabled) || strings.HasPrefix(fmt.Sprint(node.Dynamic), "false") {
		t.lenient = append(t.lenient, name)
	}
	t.copied = append(t.copied, node.CopyTo...)

	for _, computed := range []map[string]mappingNode{node.Runtime, node.Derived} {
		for field, m := range computed {
			t.runtime[field] = m.Type
		}
	}
	for child, inner := range node.Properties {
		t.note(strings.TrimPrefix(name+"."+child, "."), inner)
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
