// Package windows reads Windows events from .evtx files, from XML, and from the JSON that evtx tools write.
//
// All three spell one XML document. Each is first brought to one tree of record values, in which an
// attribute's name begins with "@" and an element's own text is "#text". Flatten then gives the tree the flat
// names that Sigma rules use, so that an event has the same fields however it was saved.
//
// Binary XML is decoded here, because how Windows shows a value depends on a type that is lost in decoding:
// an access mask is 0x1fffff, not 2097151, and a time has seven decimals.
package windows

import (
	"bytes"

	"picket/internal/operator/importer/record"
)

// Detect recognises an .evtx file or event XML by its start. XML must come as UTF-8.
func Detect(f record.File, start []byte) (record.Log, bool) {
	log := record.Log{File: f}
	log.Kind = "windows"
	log.Unit = "record"
	log.TimeFields = []string{"TimeCreated"}
	log.UTC = true

	switch {
	case bytes.HasPrefix(start, []byte(fileMagic)), hasAt(start, fileHeaderSize, chunkMagic):
		log.Title = "Windows event log"
		log.Records = record.Read(f, evtxRecords)
	case isEventXML(start):
		log.Title = "Windows event XML"
		log.Records = record.Read(f, xmlRecords)
	default:
		return record.Log{}, false
	}
	return log, true
}

func hasAt(data []byte, offset int, magic string) bool {
	return offset <= len(data) && bytes.HasPrefix(data[offset:], []byte(magic))
}

const (
	textName = "#text"
	// maxDepth bounds the nesting of elements. Real events have about five levels.
	maxDepth = 32
)

func text(s string) record.Value {
	return record.Value{Kind: record.String, Text: s}
}

// element returns the value of an element: its text alone, unless it has attributes or children.
func element(members []record.Member, content record.Value) record.Value {
	if len(members) == 0 {
		return content
	}
	if content.Kind != record.Null {
		members = append(members, record.Member{Name: textName, Value: content})
	}
	return record.Value{Kind: record.Object, Members: members}
}

// member returns the value of that name, or null.
func member(members []record.Member, name string) record.Value {
	for _, m := range members {
		if m.Name == name {
			return m.Value
		}
	}
	return record.Value{}
}
