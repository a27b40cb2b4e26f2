package windows

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"

	"picket/internal/operator/importer/record"
)

// An .evtx file is a header and then chunks. A chunk is a header and then records, and refers to nothing
// outside itself.
const (
	fileMagic      = "ElfFile\x00"
	fileHeaderSize = 4096
	chunkCountAt   = 42

	chunkMagic      = "ElfChnk\x00"
	chunkSize       = 64 << 10
	chunkHeaderSize = 512
	freeSpaceAt     = 48
	recordsSumAt    = 52
	chunkFlagsAt    = 120
	headerSumAt     = 124
	tablesAt        = 128

	// A record is its magic, size, number and time, then binary XML, then its size again.
	recordMagic      = "**\x00\x00"
	recordHeaderSize = 24
	minRecordSize    = recordHeaderSize + 4
)

const copyAgain = "; copy or export the log again if you can"

var le = binary.LittleEndian

// evtxRecords reads every chunk that is there: in a log that was not closed, the header counts too few.
func evtxRecords(content io.Reader) iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		place := 0
		for next, err := range readChunks(content) {
			place++
			next.Place = place
			if !yield(next, err) {
				return
			}
		}
	}
}

func readChunks(content io.Reader) iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		header := make([]byte, fileHeaderSize)
		if _, err := io.ReadFull(content, header); err != nil {
			yield(record.Record{}, fmt.Errorf("its header cannot be read (%w)"+copyAgain, err))
			return
		}
		declared := 0
		if hasAt(header, 0, fileMagic) {
			declared = int(le.Uint16(header[chunkCountAt:]))
		}

		data := make([]byte, chunkSize)
		for index := 0; ; index++ {
			n, err := io.ReadFull(content, data)
			if errors.Is(err, io.EOF) {
				if index < declared {
					yield(flawf("the file is cut short after %d of its %d chunks", index, declared), nil)
				}
				return
			}
			if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
				yield(record.Record{}, err)
				return
			}

			// Past the chunks in use lies space that Windows has only reserved.
			if index >= declared && !hasAt(data[:n], 0, chunkMagic) {
				continue
			}
			c := chunk{data: data[:n], offset: fileHeaderSize + index*chunkSize, names: map[int]string{}}
			for _, next := range c.records() {
				if !yield(next, nil) {
					return
				}
			}
		}
	}
}

func flawf(format string, args ...any) record.Record {
	return record.Record{Flaw: fmt.Sprintf(format, args...) + copyAgain}
}

type chunk struct {
	data   []byte
	offset int            // in the file
	names  map[int]string // by offset in the chunk
}

// records returns the chunk's events, with a flaw in the place of each stretch that is damaged.
func (c *chunk) records() []record.Record {
	end, trusted := c.end()

	var found []record.Record
	var last uint64
	flawed := false
	at := chunkHeaderSize
	for {
		// Past the end lie the remains of older records. In a log that was not closed, newer ones come first.
		size, number := c.frame(at)
		if size == 0 || at >= end && number != last+1 {
			if at >= end {
				break
			}

			next := c.nextFrame(at, end)
			found = append(found, flawf("bytes %d to %d are damaged or missing, with the events in them",
				c.offset+at, c.offset+next))
			flawed = true
			at = next
			continue
		}

		fields, err := c.event(at+recordHeaderSize, at+size-4)
		if err != nil {
			found = append(found, flawf("the event at byte %d is damaged (%v)", c.offset+at, err))
			flawed = true
		} else {
			found = append(found, record.Record{Fields: fields})
		}
		last = number
		at += size
	}

	if trusted && !flawed && !c.intact(end) {
		const flaw = "the %d events before this were read, but fail their checksum, so one may have been altered"
		found = append(found, flawf(flaw, len(found)))
	}
	return found
}

// end returns where the records end, and whether the header that says so can be trusted.
func (c *chunk) end() (end int, trusted bool) {
	if len(c.data) < chunkHeaderSize {
		return chunkSize, false
	}

	end = int(le.Uint32(c.data[freeSpaceAt:]))
	sum := crc32.ChecksumIEEE(c.data[:chunkFlagsAt])
	sum = crc32.Update(sum, crc32.IEEETable, c.data[tablesAt:chunkHeaderSize])
	stated := le.Uint32(c.data[headerSumAt:])
	if hasAt(c.data, 0, chunkMagic) && end <= chunkSize && (stated == sum || stated == 0) {
		return end, true
	}

	// Without a header, the records end with the last that is numbered above those before it.
	end = chunkSize
	var last uint64
	for at := c.nextFrame(chunkHeaderSize, chunkSize); at < chunkSize; {
		size, number := c.frame(at)
		if number > last {
			last = number
			end = at + size
		}
		at = c.nextFrame(at+size, chunkSize)
	}
	return end, false
}

// intact checks the records' checksum, where the writer gave one.
func (c *chunk) intact(end int) bool {
	stated := le.Uint32(c.data[recordsSumAt:])
	return stated == 0 || end <= chunkHeaderSize || stated == crc32.ChecksumIEEE(c.data[chunkHeaderSize:end])
}

// frame returns the size and number of the record at an offset, or zeros if there is no whole one.
func (c *chunk) frame(at int) (size int, number uint64) {
	if at+minRecordSize > len(c.data) || !hasAt(c.data, at, recordMagic) {
		return 0, 0
	}

	size = int(le.Uint32(c.data[at+4:]))
	if size < minRecordSize || size > len(c.data)-at || int(le.Uint32(c.data[at+size-4:])) != size {
		return 0, 0
	}
	return size, le.Uint64(c.data[at+8:])
}

// nextFrame returns the offset of the first whole record from at on, or end.
func (c *chunk) nextFrame(at, end int) int {
	for limit := min(end, len(c.data)); at < limit; at++ {
		skipped := bytes.Index(c.data[at:limit], []byte(recordMagic))
		if skipped < 0 {
			break
		}

		at += skipped
		if size, _ := c.frame(at); size > 0 {
			return at
		}
	}
	return end
}

func (c *chunk) event(from, to int) ([]record.Member, error) {
	d := decoder{chunk: c, allowance: recordAllowance}
	tree := d.fragment(&cursor{at: from, end: to})
	if d.err != nil {
		return nil, d.err
	}

	fields, ok := Flatten(tree)
	if !ok {
		return nil, errNoEvent
	}
	return fields, nil
}
