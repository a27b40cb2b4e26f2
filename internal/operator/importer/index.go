package importer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"picket/internal/backend/conn"
	"picket/internal/core/lazyregexp"
)

const batchBytes = 2 << 20

// An index is where an import goes.
type index struct {
	store  *conn.HTTP
	name   string
	exists bool
	// timeField is empty until the first import has chosen it.
	timeField string
	// mapped has the type of each field.
	mapped map[string]string
}

type mapping struct {
	Meta        *mark              `json:"_meta,omitempty"`
	Type        string             `json:"type,omitempty"`
	Coerce      *bool              `json:"coerce,omitempty"`
	IgnoreAbove int                `json:"ignore_above,omitempty"`
	Fields      map[string]mapping `json:"fields,omitempty"`
	Properties  map[string]mapping `json:"properties,omitempty"`
}

// A mark tells an imported index from any other.
type mark struct {
	Version   int    `json:"picket_import"`
	TimeField string `json:"time_field"`
}

// formatVersion covers the mark, the mapping, and how an event's id follows from its content.
const formatVersion = 1

func openIndex(ctx context.Context, store *conn.HTTP, name string) (*index, error) {
	x := &index{store: store, name: name, mapped: map[string]string{}}
	var reply map[string]struct {
		Mappings mapping `json:"mappings"`
	}
	err := store.JSON(ctx, http.MethodGet, "/"+name+"/_mapping", nil, &reply)
	if conn.Engine(err).Has("index_not_found_exception") {
		return x, nil
	} else if err != nil {
		return nil, err
	}
	root := reply[name].Mappings
	if root.Meta == nil || root.Meta.Version != formatVersion {
		return nil, fmt.Errorf("%s exists, and was not made by this picket's import: choose another --index", name)
	}
	x.exists, x.timeField = true, root.Meta.TimeField
	x.note("", root)
	return x, nil
}

func (x *index) note(prefix string, m mapping) {
	for name, field := range m.Properties {
		if field.Type != "" {
			x.mapped[prefix+name] = field.Type
		}
		x.note(prefix+name+".", field)
	}
}

// prepare creates the index, or adds the new fields to it.
func (x *index) prepare(ctx context.Context) error {
	root := mapping{Meta: &mark{formatVersion, x.timeField}, Properties: map[string]mapping{}}
	for name, typeName := range x.mapped {
		field := mapping{Type: typeName}
		switch typeName {
		case "text":
			field.Fields = map[string]mapping{"keyword": {Type: "keyword", IgnoreAbove: longestKeyword}}
		case "long", "double":
			field.Coerce = new(false) // Or 1.5 would be counted as 1.
		}
		root.Properties[name] = field
	}
	if x.exists {
		return x.store.JSON(ctx, http.MethodPut, "/"+x.name+"/_mapping", root, &struct{}{})
	}
	return x.store.JSON(ctx, http.MethodPut, "/"+x.name, struct {
		Settings map[string]int `json:"settings"`
		Mappings mapping        `json:"mappings"`
	}{map[string]int{"number_of_replicas": 0, "mapping.total_fields.limit": 10 * mostFields, "mapping.depth.limit": 100}, root}, &struct{}{})
}

// A batch sends one file's events, and counts in the report what became of each.
type batch struct {
	*index
	report *FileReport
	// seen counts equal events, so that each has an id of its own, and the same one in a second import.
	seen  map[[16]byte]int
	body  bytes.Buffer
	lines []int
}

func (b *batch) add(ctx context.Context, line int, event []byte) error {
	sum := sha256.Sum256(event)
	content := [16]byte(sum[:16])
	b.seen[content]++
	fmt.Fprintf(&b.body, `{"create":{"_id":"%s-%d"}}`+"\n%s\n", base64.RawURLEncoding.EncodeToString(content[:]), b.seen[content], event)
	if b.lines = append(b.lines, line); b.body.Len() < batchBytes {
		return nil
	}
	return b.flush(ctx)
}

var failedField = lazyregexp.New(`field \[(.*?)\] of type \[(\w+)\]`)

func (b *batch) flush(ctx context.Context) error {
	if b.lines == nil {
		return nil
	}
	var reply struct {
		Items []map[string]struct {
			Status int `json:"status"`
			Error  struct {
				Type   string `json:"type"`
				Reason string `json:"reason"`
			} `json:"error"`
		} `json:"items"`
	}
	text, err := b.store.Send(ctx, http.MethodPost, "/"+b.name+"/_bulk?filter_path=items.*.status,items.*.error", b.body.Bytes())
	if err != nil {
		return err
	}
	if json.Unmarshal(text, &reply) != nil || len(reply.Items) != len(b.lines) {
		return conn.NotTheEngine(errors.New("a bulk reply lacks its items"))
	}
	for i, item := range reply.Items {
		switch result, m := item["create"], failedField().FindStringSubmatch(item["create"].Error.Reason); {
		case result.Status == http.StatusCreated:
			b.report.Loaded++
		case result.Status == http.StatusConflict:
			b.report.Present++
		case m != nil:
			b.report.reject(b.lines[i], fmt.Sprintf("an earlier import made %s a field of type %s, which this value is not: import the files together, under a new --index", m[1], m[2]), "")
		default:
			b.report.reject(b.lines[i], "the log store turned it down: "+result.Error.Type, "")
		}
	}
	b.body.Reset()
	b.lines = nil
	return nil
}
