package windows

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// A chunkWriter writes events that have an EventID and one Data, sharing a template as Windows' do.
type chunkWriter struct {
	data     []byte
	template int
	starts   []int
}

func (w *chunkWriter) put(data ...byte) { w.data = append(w.data, data...) }
func (w *chunkWriter) put16(n int)      { w.data = le.AppendUint16(w.data, uint16(n)) }
func (w *chunkWriter) put32(n int)      { w.data = le.AppendUint32(w.data, uint32(n)) }

func wide(s string) []byte {
	var data []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		data = le.AppendUint16(data, unit)
	}
	return data
}

func (w *chunkWriter) name(name string) {
	w.put32(len(w.data) + 4)
	w.put(0, 0, 0, 0, 0, 0)
	w.put16(len(name))
	w.put(wide(name + "\x00")...)
}

func (w *chunkWriter) open(name string) {
	w.put(tokenElement, 0xff, 0xff, 0, 0, 0, 0)
	w.name(name)
	w.put(tokenCloseStart)
}

func (w *chunkWriter) define() {
	w.put(make([]byte, 24)...)
	body := len(w.data)

	w.put(tokenFragment, 1, 1, 0)
	w.open("Event")
	w.open("System")
	w.open("EventID")
	w.put(tokenSubstitution, 0, 0, typeUint16, tokenEndElement, tokenEndElement)
	w.open("EventData")
	w.put(tokenElement|flagMore, 0xff, 0xff, 0, 0, 0, 0)
	w.name("Data")
	w.put(0, 0, 0, 0, tokenAttribute)
	w.name("Name")
	w.put(tokenText, typeString, 7, 0)
	w.put(wide("A Value")...)
	w.put(tokenCloseStart, tokenOptional, 1, 0, typeString, tokenEndElement, tokenEndElement, tokenEndElement, tokenEnd)

	le.PutUint32(w.data[body-4:], uint32(len(w.data)-body))
}

func (w *chunkWriter) event(id int, valueType byte, value []byte) {
	if w.data == nil {
		w.data = make([]byte, chunkHeaderSize)
	}
	start := len(w.data)
	w.starts = append(w.starts, start)
	w.put([]byte(recordMagic)...)
	w.put32(0)
	w.put32(id)
	w.put(make([]byte, 12)...)

	w.put(tokenFragment, 1, 1, 0, tokenTemplate, 1, 0, 0, 0, 0)
	if w.template == 0 {
		w.template = len(w.data) + 4
	}
	w.put32(w.template)
	if w.template == len(w.data) {
		w.define()
	}

	w.put32(2)
	w.put(2, 0, typeUint16, 0)
	w.put16(len(value))
	w.put(valueType, 0)
	w.put16(id)
	w.put(value...)

	w.put32(len(w.data) + 4 - start)
	copy(w.data[start+4:], w.data[len(w.data)-4:])
}

// chunk returns what was written, under a header that covers it up to end.
func (w *chunkWriter) chunk(end int) []byte {
	data := make([]byte, chunkSize)
	copy(data, w.data)
	copy(data, chunkMagic)
	le.PutUint32(data[freeSpaceAt:], uint32(end))
	le.PutUint32(data[recordsSumAt:], crc32.ChecksumIEEE(data[chunkHeaderSize:end]))
	le.PutUint32(data[headerSumAt:], crc32.ChecksumIEEE(slices.Concat(data[:chunkFlagsAt], data[tablesAt:chunkHeaderSize])))
	return data
}

func evtxFile(declared int, chunks ...[]byte) []byte {
	header := make([]byte, fileHeaderSize)
	copy(header, fileMagic)
	le.PutUint16(header[chunkCountAt:], uint16(declared))
	return append(header, slices.Concat(chunks...)...)
}

func events(ids ...int) *chunkWriter {
	var w chunkWriter
	for _, id := range ids {
		w.event(id, typeString, wide("text"))
	}
	return &w
}

func TestValuesAreSpelledAsWindowsShowsThem(t *testing.T) {
	for _, c := range []struct {
		valueType byte
		data      string
		want      string
	}{
		{typeHex32, "\xff\xff\x1f\x00", "0x1fffff"},
		{typeHex64, "\xe7\x03\x00\x00\x00\x00\x00\x00", "0x3e7"},
		{typeUint64, "\xff\xff\xff\xff\xff\xff\xff\xff", "18446744073709551615"},
		{typeInt16, "\xfe\xff", "-2"},
		{typeFloat32, "\x00\x00\xc0\x3f", "1.5"},
		{typeBool, "\x01\x00\x00\x00", "true"},
		{typeBinary, "\x00\xab", "00AB"},
		{typeANSI, "caf\xe9\x00", "café"},
		{typeString, string(wide("a😀\x00")), "a😀"},
		{typeString | flagArray, string(wide("a\x00\x00b\x00")), "a||b"},
		{typeUint16 | flagArray, "\x01\x00\x02\x00", "1|2"},
		{typeSID, "\x01\x02\x00\x00\x00\x00\x00\x05\x20\x00\x00\x00\x20\x02\x00\x00", "S-1-5-32-544"},
		{typeGUID, "\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f", "{03020100-0504-0706-0809-0a0b0c0d0e0f}"},
		{typeFileTime, string(le.AppendUint64(nil, 134120808001234567)), "2026-01-05T10:00:00.1234567Z"},
		{typeSystemTime, "\xea\x07\x01\x00\x01\x00\x05\x00\x0a\x00\x00\x00\x00\x00\x07\x00", "2026-01-05T10:00:00.0070000Z"},
	} {
		var w chunkWriter
		w.event(1, c.valueType, []byte(c.data))
		records := read(t, evtxFile(1, w.chunk(len(w.data))))
		equal(t, spell(records[0]), map[string]string{"EventID": "1", "A Value": c.want})
	}
}

func TestDamageCostsOnlyWhatIsDamaged(t *testing.T) {
	w := events(1, 2, 3)
	whole := w.chunk(len(w.data))
	overwrite := func(at int, with string) []byte {
		data := bytes.Clone(whole)
		copy(data[at:], with)
		return data
	}
	second := w.starts[1]
	reused := events(7, 8, 3)
	loop := string(le.AppendUint32(nil, uint32(second)))

	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"whole":                  {evtxFile(1, whole, make([]byte, chunkSize)), "1 2 3"},
		"not closed":             {evtxFile(1, whole, w.chunk(second)), "1 2 3 1 2 3"},
		"older records remain":   {evtxFile(1, reused.chunk(reused.starts[2])), "7 8"},
		"a record's magic":       {evtxFile(1, overwrite(second, "??")), "1 ! 3"},
		"a record's size":        {evtxFile(1, overwrite(second+4, "\xff\xff\xff\xff")), "1 ! 3"},
		"a template within it":   {evtxFile(1, overwrite(second+34, loop)), "1 ! 3"},
		"four billion arguments": {evtxFile(1, overwrite(second+38, "\xff\xff\xff\xff")), "1 ! 3"},
		"altered text":           {evtxFile(1, overwrite(w.starts[2]-6, "X")), "1 2 3 !"},
		"a chunk's header":       {evtxFile(1, overwrite(0, strings.Repeat("?", 100))), "1 2 3"},
		"a wiped chunk":          {evtxFile(2, make([]byte, chunkSize), whole), "! 1 2 3"},
		"the file's header":      {append(make([]byte, fileHeaderSize), whole...), "1 2 3"},
		"cut within a record":    {evtxFile(1, whole[:second+30]), "1 !"},
		"cut between chunks":     {evtxFile(2, whole), "1 2 3 !"},
	} {
		t.Run(name, func(t *testing.T) { equal(t, outline(read(t, c.file)), c.want) })
	}
}

func TestATemplateThatUsesItselfEnds(t *testing.T) {
	w := events(1)
	use := le.AppendUint32([]byte{tokenTemplate, 1, 0, 0, 0, 0}, uint32(w.template))
	copy(w.data[w.template+24:], append(use, 0, 0, 0, 0))

	if flaw := read(t, evtxFile(1, w.chunk(len(w.data))))[0].Flaw; !strings.Contains(flaw, errTooDeep.Error()) {
		t.Errorf("the flaw is %q", flaw)
	}
}

func TestNoChangedByteGoesUnreported(t *testing.T) {
	w := events(1, 2, 3)
	whole := w.chunk(len(w.data))[:len(w.data)]
	for at := chunkHeaderSize; at < len(whole); at++ {
		data := bytes.Clone(whole)
		data[at] ^= 0xff
		if got := outline(read(t, evtxFile(1, data))); !strings.Contains(got, "!") {
			t.Errorf("with byte %d changed, the file reads as %s", at, got)
		}
	}
}

func FuzzChunk(f *testing.F) {
	w := events(1, 2, 3)
	f.Add(w.chunk(len(w.data))[:len(w.data)])
	f.Fuzz(func(t *testing.T, data []byte) {
		c := chunk{data: data[:min(len(data), chunkSize)], names: map[int]string{}}
		for _, r := range c.records() {
			if (r.Flaw == "") == (r.Fields == nil) {
				t.Errorf("a record is either an event or a flaw: %v", r)
			}
		}
	})
}

func BenchmarkEvtx(b *testing.B) {
	w := events(make([]int, 500)...)
	file := evtxFile(1, w.chunk(len(w.data)))
	b.SetBytes(int64(len(w.data)))
	for b.Loop() {
		read(b, file)
	}
}
