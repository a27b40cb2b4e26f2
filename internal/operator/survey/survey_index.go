package survey

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
)

// filtersAtOnce bounds what one request holds in a node's memory.
const filtersAtOnce = 500

// Fields lists what the indexes map.
func (x index) Fields(ctx context.Context) (*Inventory, error) {
	var reply struct {
		Indexes []string `json:"indices"`
		Fields  map[string]map[string]struct {
			Searchable   bool     `json:"searchable"`
			Aggregatable bool     `json:"aggregatable"`
			Metadata     bool     `json:"metadata_field"`
			Indexes      []string `json:"indices"`
		} `json:"fields"`
	}
	err := x.store.JSON(ctx, http.MethodGet, x.path("/_field_caps?fields=*"), nil, &reply)
	if conn.Engine(err).Has("index_not_found_exception") || (err == nil && len(reply.Indexes) == 0) {
		return nil, x.noIndex()
	} else if err != nil {
		return nil, err
	}
	inv := &Inventory{Target: x.pattern, Backend: x.store.Type, Indexes: len(reply.Indexes), ByName: map[string]*Field{}}
	for _, name := range slices.Sorted(maps.Keys(reply.Fields)) {
		held := reply.Fields[name]
		types := slices.Sorted(maps.Keys(held))
		slices.SortStableFunc(types, func(a, b string) int { return len(held[b].Indexes) - len(held[a].Indexes) })
		usual := held[types[0]]
		if usual.Metadata || strings.HasPrefix(types[0], "_") || name == "_doc_count" {
			continue
		}
		inv.place(&Field{Name: name, Type: types[0], OtherTypes: types[1:], Searchable: usual.Searchable, Countable: usual.Aggregatable})
	}
	return inv, nil
}

// place adds a mapped field. Its parents must be there already.
func (inv *Inventory) place(f *Field) {
	for _, name := range catalog.Parents(f.Name) {
		switch outer := inv.ByName[name]; {
		case outer == nil || outer.Type == "object":
		case outer.Type == "nested":
			f.nestedIn = name
		default:
			f.Parent = outer
		}
	}
	if f.Parent != nil && f.Name == f.Parent.Name+".keyword" && inv.Kind(f) == catalog.Keyword && f.Countable {
		f.Parent.Twin = f
	}
	if inv.ByName[f.Name] = f; f.Parent == nil && f.Type != "object" && f.Type != "nested" {
		inv.add(f)
	}
}

// countFilled counts the events that have each field. One aggregation does it for many, in one pass over the events.
func (x index) countFilled(ctx context.Context, inv *Inventory) error {
	indexed := slices.DeleteFunc(slices.Clone(inv.Fields), func(f *Field) bool { return !f.Searchable && !f.Countable })
	for fields := range slices.Chunk(indexed, filtersAtOnce) {
		r, err := x.Search(ctx, 0, map[string]Aggregation{"filled": {Filters: existence(fields)}})
		if err != nil {
			return err
		}
		inv.Total = r.Hits.Total.Value
		for i, b := range r.Aggregations["filled"].Buckets {
			fields[i].Filled = b.DocCount
		}
	}
	return nil
}

func existence(fields []*Field) *filtersAgg {
	var agg filtersAgg
	for _, f := range fields {
		agg.Filters = append(agg.Filters, f.exists())
	}
	return &agg
}

// survey finds what the indexes map, how often each field is filled, and some stored values.
func (x index) survey(ctx context.Context, inv *Inventory) error {
	if err := x.countFilled(ctx, inv); err != nil {
		return err
	}
	return x.sample(ctx, inv)
}

// SurveyIndex is fields and survey together.
func SurveyIndex(ctx context.Context, store *conn.HTTP, pattern string) (*Inventory, error) {
	x := NewIndex(store, pattern)
	inv, err := x.Fields(ctx)
	if err != nil {
		return nil, err
	}
	return inv, x.survey(ctx, inv)
}
