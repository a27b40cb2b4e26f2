package yamlfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// JSON renders a node with its order and spelling kept: 007 stays "007".
func JSON(node *yaml.Node) json.RawMessage {
	var text bytes.Buffer
	out := jsonWriter{buffer: bufio.NewWriter(&text)}
	out.node(node)
	_ = out.buffer.Flush() // A buffer takes all.
	return text.Bytes()
}

// WriteJSON writes the whole file as JSON renders a node, without holding it.
func (f *File) WriteJSON(w io.Writer) error {
	out := jsonWriter{bufio.NewWriter(w), f.members}
	out.node(f.root)
	return out.buffer.Flush()
}

type jsonWriter struct {
	buffer  *bufio.Writer
	members map[*yaml.Node][][]byte
}

func (w jsonWriter) node(node *yaml.Node) {
	node = resolve(node)
	switch node.Kind {
	case yaml.MappingNode:
		w.raw("{")
		w.entries(node)
		w.raw("}")
	case yaml.SequenceNode:
		w.raw("[")
		for i, item := range node.Content {
			w.comma(i)
			w.node(item)
		}
		w.raw("]")
	default:
		w.scalar(node)
	}
}

func (w jsonWriter) entries(mapping *yaml.Node) {
	if pieces, ok := w.members[mapping]; ok {
		for i, piece := range pieces {
			w.comma(i)
			_, _ = w.buffer.Write(piece) // Flush has the error.
		}
		return
	}

	for i, e := range Entries(mapping) {
		w.comma(i)
		w.quoted(e.Key.Value)
		w.raw(":")
		w.node(e.Value)
	}
}

func (w jsonWriter) scalar(node *yaml.Node) {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		w.raw("null")
	case tag != "!!str" && json.Valid([]byte(node.Value)):
		w.raw(node.Value)
	default:
		w.quoted(node.Value)
	}
}

// quoted spells text as json.Marshal does, on which every catalog's version depends.
func (w jsonWriter) quoted(text string) {
	if strings.ContainsFunc(text, mayNeedEscape) {
		escaped, _ := json.Marshal(text) // A string always encodes.
		w.raw(string(escaped))
		return
	}

	w.raw(`"`)
	w.raw(text)
	w.raw(`"`)
}

func mayNeedEscape(r rune) bool {
	return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '<' || r == '>' || r == '&'
}

func (w jsonWriter) comma(i int) {
	if i > 0 {
		w.raw(",")
	}
}

func (w jsonWriter) raw(text string) {
	_, _ = w.buffer.WriteString(text) // Flush has the error.
}
