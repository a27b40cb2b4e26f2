package importer

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"picket/internal/backend/conn"
)

// formatVersion covers the mark, the mapping, and how an event's id is made.
const formatVersion = 2

// A mark tells an imported index from any other, and holds what one import leaves for the next.
type mark struct {
	Version   int    `json:"picket_import"`
	TimeField string `json:"time_field"`
	// Shape names the fields of a log of no known kind.
	Shape    []string  `json:"shape,omitempty"`
	Versions []version `json:"files,omitempty"`
	// Paddings go by the name of a field.
	Paddings map[string]padding `json:"decimals,omitempty"`
	// Pending lists the files whose loading has begun and not ended.
	Pending []pendingFile `json:"unfinished,omitempty"`
	// Refilling is set while the index lacks events that its spare copy has.
	Refilling bool `json:"refilling,omitempty"`
	// Format1 is set if the index began in that format, so that some events have its ids.
	Format1 bool `json:"began_in_format_1,omitempty"`
}

type pendingFile struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Sum  string `json:"sum"`
}

// An index is where a dataset's events go.
type index struct {
	mark
	store  *conn.HTTP
	name   string
	exists bool
	fields map[string]*field
	// lengths has the number of rows of each known version of a file.
	lengths map[int]bool
}

type mapping struct {
	Meta        *mark              `json:"_meta,omitempty"`
	Type        string             `json:"type,omitempty"`
	Coerce      *bool              `json:"coerce,omitempty"`
	IgnoreAbove int                `json:"ignore_above,omitempty"`
	Fields      map[string]mapping `json:"fields,omitempty"`
	Properties  map[string]mapping `json:"properties,omitempty"`
}

type mappingsReply map[string]struct {
	Mappings mapping `json:"mappings"`
}

// openIndex reads what earlier imports left. It writes nothing.
func openIndex(ctx context.Context, store *conn.HTTP, name string) (*index, error) {
	x := &index{store: store, name: name, fields: map[string]*field{}, lengths: map[int]bool{}}
	var reply mappingsReply
	path := "/" + name + "," + x.spare() + "/_mapping?ignore_unavailable=true"
	if err := store.JSON(ctx, http.MethodGet, path, nil, &reply); err != nil {
		return nil, err
	}
	if len(reply) == 0 {
		return x, nil
	}

	found, exists := reply[name]
	if !exists {
		found = reply[x.spare()]
	}
	root := found.Mappings
	if root.Meta == nil || root.Meta.Version < 1 || root.Meta.Version > formatVersion {
		return nil, fmt.Errorf("%s exists, and was not made by this picket's import: choose another --index", name)
	}

	x.mark = *root.Meta
	x.exists = exists
	x.Refilling = x.Refilling || !exists
	x.Format1 = x.Format1 || x.Version == 1
	x.readFields("", root)
	for _, v := range x.Versions {
		x.lengths[v.Rows] = true
	}
	return x, nil
}

func (x *index) readFields(prefix string, object mapping) {
	for step, m := range object.Properties {
		name := prefix + step
		if m.Type != "" && m.Type != "object" {
			x.fields[name] = &field{
				name:        name,
				typeName:    m.Type,
				mapped:      m.Type,
				twin:        m.Fields != nil,
				mappedLimit: m.Fields["keyword"].IgnoreAbove > 0,
			}
		}
		x.readFields(name+".", m)
	}
}

// readShapes returns every index under a prefix, by the rest of its name, with its shape if it has one.
func readShapes(ctx context.Context, store *conn.HTTP, prefix string) (map[string][]string, error) {
	var indexes map[string]struct{}
	if err := store.JSON(ctx, http.MethodGet, "/"+prefix+"*/_alias", nil, &indexes); err != nil {
		return nil, err
	}

	var marks mappingsReply
	path := "/" + prefix + "*/_mapping?filter_path=**._meta.shape"
	if err := store.JSON(ctx, http.MethodGet, path, nil, &marks); err != nil {
		return nil, err
	}

	shapes := map[string][]string{}
	for index := range indexes {
		name := strings.TrimSuffix(strings.TrimPrefix(index, prefix), spareSuffix)
		shapes[name] = nil
		if mark := marks[index].Mappings.Meta; mark != nil {
			shapes[name] = mark.Shape
		}
	}
	return shapes, nil
}

// field returns the field of a name, and adds it if it is new.
func (x *index) field(name string) *field {
	if x.fields[name] == nil {
		x.fields[name] = &field{name: name}
	}
	return x.fields[name]
}

func (x *index) mapping() mapping {
	root := mapping{Meta: &x.mark, Properties: map[string]mapping{}}
	for name, f := range x.fields {
		m := mapping{Type: f.typeName}
		switch {
		case f.needsLimit():
			m.Fields = map[string]mapping{"keyword": {Type: keywordType, IgnoreAbove: longestKeyword}}
		case f.typeName == textType && f.twin:
			m.Fields = map[string]mapping{"keyword": {Type: keywordType}}
		case f.typeName == wholeType:
			m.Coerce = new(false) // Or 1.5 would be counted as 1.
		case f.typeName == decimalType:
			m.Coerce = new(true) // For those that are quoted to keep their zeros.
		}
		root.Properties[name] = m
	}
	return root
}

// settings are those that change in an index's life. Nil is the engine's default.
type settings struct {
	Refresh  *string `json:"index.refresh_interval"`
	ReadOnly *bool   `json:"index.blocks.write"`
}

func (x *index) do(ctx context.Context, method, path string, body any) error {
	return x.store.JSON(ctx, method, "/"+path, body, &struct{}{})
}

func (x *index) set(ctx context.Context, s settings) error {
	return x.do(ctx, http.MethodPut, x.name+"/_settings", s)
}

// prepare makes the index hold its fields and its mark.
func (x *index) prepare(ctx context.Context) error {
	x.Version = formatVersion
	switch {
	case x.Refilling || x.isOutgrown():
		return x.rebuild(ctx)
	case !x.exists:
		return x.create(ctx)
	}

	if err := x.dropSpare(ctx); err != nil {
		return err
	}
	return x.do(ctx, http.MethodPut, x.name+"/_mapping", x.mapping())
}

func (x *index) create(ctx context.Context) error {
	return x.do(ctx, http.MethodPut, x.name, struct {
		Settings map[string]int `json:"settings"`
		Mappings mapping        `json:"mappings"`
	}{
		map[string]int{
			"number_of_replicas":         0,
			"mapping.total_fields.limit": 10 * mostFields,
			"mapping.depth.limit":        100,
		},
		x.mapping(),
	})
}

func (x *index) saveMark(ctx context.Context) error {
	return x.do(ctx, http.MethodPut, x.name+"/_mapping", mapping{Meta: &x.mark})
}

// publish makes what was written searchable, even if the import was interrupted.
func (x *index) publish(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()

	if err := x.set(ctx, settings{}); err != nil {
		return err
	}
	return x.do(ctx, http.MethodPost, x.name+"/_refresh", nil)
}

// describe fills in what the whole index holds.
func (x *index) describe(ctx context.Context, d *Dataset) error {
	for _, p := range x.Pending {
		d.Unfinished = append(d.Unfinished, p.Name)
	}

	for order, end := range map[string]*time.Time{"asc": &d.First, "desc": &d.Last} {
		var reply struct {
			Hits struct {
				Total struct{ Value int }
				Hits  []struct{ Sort []int64 }
			}
		}
		request := struct {
			Sort map[string]string `json:"sort"`
		}{map[string]string{x.TimeField: order}}

		path := "/" + x.name + "/_search?size=1&_source=false&track_total_hits=true"
		if err := x.store.JSON(ctx, http.MethodPost, path, request, &reply); err != nil {
			return err
		}

		d.Events = reply.Hits.Total.Value
		for _, hit := range reply.Hits.Hits {
			*end = time.Unix(0, hit.Sort[0]).UTC()
		}
	}
	return nil
}
