package opensearch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// logsIgnoreAbove is the default of ignore_above in Elasticsearch's index modes for logs.
const logsIgnoreAbove = "8191"

// lacksAPI reports whether a request went to an API that is not there:
// Elastic Serverless says 410, Amazon a bare 404, and an engine without the module 405.
func lacksAPI(err error) bool {
	e := conn.Engine(err)
	if e.Status == http.StatusNotFound {
		return !e.Has("index_not_found_exception")
	}
	return e.Status == http.StatusGone || e.Status == http.StatusMethodNotAllowed
}

// A declaration is a field or an object in an index's whole mapping.
type declaration struct {
	Type       string                     `json:"type"`
	Properties map[string]json.RawMessage `json:"properties"`
	Fields     map[string]json.RawMessage `json:"fields"`
	Source     *mapping                   `json:"_source"`
}

func (d declaration) isObject() bool {
	return slices.Contains([]string{"", "object", "nested", "passthrough"}, d.Type)
}

// mappingDefaults are the settings of an index that stand in for what its fields leave unsaid.
type mappingDefaults struct {
	Mode    string `json:"mode"`
	Mapping struct {
		IgnoreAbove     string `json:"ignore_above"`
		IgnoreMalformed string `json:"ignore_malformed"`
	} `json:"mapping"`
}

// readWholeMappings picks some fields from all that the indexes say of themselves.
func (c *Client) readWholeMappings(ctx context.Context, l *layout, indexes string, names []string) error {
	var reply map[string]struct {
		Mappings declaration `json:"mappings"`
		Settings struct {
			Index mappingDefaults `json:"index"`
		} `json:"settings"`
	}
	path := "/" + wire.Escape(indexes) + "?ignore_unavailable=true"
	if err := c.http.JSON(ctx, http.MethodGet, path, nil, &reply); err != nil {
		return err
	}

	for index, whole := range reply {
		p := picker{names: names, engine: c.engine, defaults: whole.Settings.Index, found: fieldMappings{}}
		if err := p.pick("", whole.Mappings.Properties); err != nil {
			return conn.NotTheEngine(fmt.Errorf("a mapping cannot be read: %w", err))
		}
		if source := whole.Mappings.Source; source != nil {
			p.found[sourceField] = *source
		}
		l.mappings[index] = p.found
	}
	return nil
}

// A picker finds named fields in one index's mapping.
type picker struct {
	names    []string
	engine   config.SourceType
	defaults mappingDefaults
	found    fieldMappings
}

func (p picker) pick(prefix string, declared map[string]json.RawMessage) error {
	for leaf, text := range declared {
		name := prefix + leaf
		isWanted := slices.Contains(p.names, name)
		if !slices.ContainsFunc(p.names, func(n string) bool { return isWithin(n, name) }) {
			continue
		}

		var d declaration
		if err := json.Unmarshal(text, &d); err != nil {
			return err
		}

		inner := d.Fields
		if d.isObject() {
			inner = d.Properties
		} else if isWanted {
			m, err := p.withDefaults(d.Type, text)
			if err != nil {
				return err
			}
			m.dotted = strings.Contains(leaf, ".")
			p.found[name] = m
		}

		if err := p.pick(name+".", inner); err != nil {
			return err
		}
	}
	return nil
}

// withDefaults reads a field's mapping as include_defaults would give it.
func (p picker) withDefaults(typeName string, text json.RawMessage) (m mapping, err error) {
	above := p.defaults.Mapping.IgnoreAbove
	if strings.Contains(p.defaults.Mode, "logs") {
		above = cmp.Or(above, logsIgnoreAbove)
	}

	parameters := map[string]json.RawMessage{}
	switch kind := catalog.KindOf(p.engine, typeName); {
	case typeName == "wildcard" && p.engine == config.OpenSearch:
		parameters["doc_values"] = json.RawMessage("false")
	case kind == catalog.Keyword && above != "":
		parameters["ignore_above"] = json.RawMessage(above)
	case kind != catalog.Keyword && kind != catalog.Text && p.defaults.Mapping.IgnoreMalformed == "true":
		parameters["ignore_malformed"] = json.RawMessage("true")
	}

	if err := json.Unmarshal(text, &parameters); err != nil {
		return m, err
	}
	merged, err := json.Marshal(parameters)
	if err != nil {
		return m, err
	}
	err = json.Unmarshal(merged, &m)
	return m, err
}
