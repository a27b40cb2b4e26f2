package opensearch

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/jsonobject"
)

// sourceField is the name under which an index says what it keeps of each event.
const sourceField = "_source"

// fieldMappings are one index's, by the field's full name.
type fieldMappings map[string]mapping

type mapping struct {
	Type                string `json:"type"`
	Path                string `json:"path"`
	IgnoreAbove         int    `json:"ignore_above"`
	IgnoreMalformed     bool   `json:"ignore_malformed"`
	Index               *bool  `json:"index"`
	Analyzer            string `json:"analyzer"`
	SearchAnalyzer      string `json:"search_analyzer"`
	SearchQuoteAnalyzer string `json:"search_quote_analyzer"`
	IndexOptions        string `json:"index_options"`
	PositionGap         *int   `json:"position_increment_gap"`
	DocValues           *bool  `json:"doc_values"`
	Store               bool   `json:"store"`
	Coerce              *bool  `json:"coerce"`
	Normalizer          string `json:"normalizer"`
	NullValue           any    `json:"null_value"`
	Value               any    `json:"value"`
	Script              any    `json:"script"`

	ScalingFactor float64  `json:"scaling_factor"`
	CopyTo        []string `json:"copy_to"`

	// Only sourceField has these.
	Enabled  *bool    `json:"enabled"`
	Includes []string `json:"includes"`
	Excludes []string `json:"excludes"`

	// unknown names a parameter that is not among knownParameters.
	unknown string
	// dotted is set when the field's own name has a dot (subobjects: false), so that it is no multi-field.
	dotted bool
	// computed is set for a runtime field or a passthrough name, of which only the type is known.
	computed bool
	// shadows is set when such a field hides a mapped one.
	shadows bool
}

// knownParameters is an allow list: the index is not trusted with a field that sets any other.
var knownParameters = strings.Fields(
	// These are allowed for.
	`type path ignore_above ignore_malformed index analyzer search_analyzer search_quote_analyzer index_options
	position_increment_gap doc_values store coerce normalizer null_value value script scaling_factor copy_to fields ` +
		// Dates are asked for, and read, in a format of picket's own.
		`format print_format locale ` +
		// These bear on scores, speed, storage, or kinds of query that picket does not send.
		`boost meta norms similarity term_vector eager_global_ordinals fielddata fielddata_frequency_filter index_prefixes
		index_phrases max_shingle_size split_queries_on_whitespace use_similarity skip_list on_script_error depth_limit
		enable_position_increments time_series_dimension time_series_dimensions time_series_metric synthetic_source_keep`)

// UnmarshalJSON also notes a parameter that picket does not know.
func (m *mapping) UnmarshalJSON(text []byte) error {
	var parameters map[string]json.RawMessage
	if err := json.Unmarshal(text, &parameters); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if !slices.Contains(knownParameters, name) {
			m.unknown = name
		}
	}

	type plain mapping
	if jsonobject.Unmarshal(text, (*plain)(m)) != nil {
		m.unknown = "a parameter in a new form"
	}
	return nil
}

// fetchMappings returns each index's mappings of some fields. options follow the request's own.
func (c *Client) fetchMappings(ctx context.Context, target string, names []string, options string) (map[string]fieldMappings, error) {
	all := map[string]fieldMappings{}
	parsed := map[string]mapping{} // Most indexes and fields are mapped alike.

	names = sortedSet(names)
	isAsked := func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return found || names[0] == "*"
	}

	err := askInLists(names, func(list string) (int, error) {
		var reply map[string]struct {
			Mappings map[string]struct {
				Mapping map[string]json.RawMessage `json:"mapping"`
			} `json:"mappings"`
		}

		path := "/" + wire.Escape(target) + "/_mapping/field/" + list + "?ignore_unavailable=true" + options
		if err := c.http.JSON(ctx, http.MethodGet, path, nil, &reply); err != nil {
			return 0, err
		}

		for index, fields := range reply {
			if all[index] == nil {
				all[index] = fieldMappings{}
			}
			for name, field := range fields.Mappings {
				if !isAsked(name) {
					continue
				}
				for leaf, text := range field.Mapping {
					m, known := parsed[string(text)]
					if !known {
						if err := json.Unmarshal(text, &m); err != nil {
							return 0, conn.NotTheEngine(err)
						}
						parsed[string(text)] = m
					}

					m.dotted = strings.Contains(leaf, ".")
					all[index][name] = m
				}
			}
		}
		return len(reply), nil
	})
	return all, err
}

// dropDefaults forgets the unknown parameters that nobody set, as a new version of an engine will have.
func (c *Client) dropDefaults(ctx context.Context, l *layout, target string) error {
	var names []string
	for _, fields := range l.mappings {
		for name, m := range fields {
			if m.unknown != "" && name != sourceField {
				names = append(names, name)
			}
		}
	}

	explicit, err := c.fetchMappings(ctx, target, names, "")
	for index, fields := range explicit {
		for name, set := range fields {
			if m, ok := l.mappings[index][name]; ok {
				m.unknown = set.unknown
				l.mappings[index][name] = m
			}
		}
	}
	return unlessDenied(err)
}
