package windows

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"

	"picket/internal/operator/importer/record"
)

// The types of a template's arguments.
const (
	typeNull byte = iota
	typeString
	typeANSI
	typeInt8
	typeUint8
	typeInt16
	typeUint16
	typeInt32
	typeUint32
	typeInt64
	typeUint64
	typeFloat32
	typeFloat64
	typeBool
	typeBinary
	typeGUID
	typeSize
	typeFileTime
	typeSystemTime
	typeSID
	typeHex32
	typeHex64

	typeBinXML byte = 0x21
	flagArray  byte = 0x80
)

const timeLayout = "2006-01-02T15:04:05.0000000Z"

// decodeValue spells a value as Windows does in an event's XML.
func decodeValue(valueType byte, data []byte) (record.Value, error) {
	switch {
	case valueType == typeString:
		return text(utf16String(data)), nil
	case valueType == typeNull, len(data) == 0:
		return record.Value{}, nil
	case valueType&flagArray != 0:
		return decodeArray(valueType&^flagArray, data)
	}

	if size := sizeOf(valueType, data); size != 0 && size != len(data) {
		return record.Value{}, fmt.Errorf("a value of type %#02x has %d bytes", valueType, len(data))
	}

	switch valueType {
	case typeANSI:
		return text(strings.TrimRight(ansiString(data), "\x00")), nil
	case typeInt8, typeInt16, typeInt32, typeInt64:
		unused := 64 - 8*len(data)
		return number(strconv.FormatInt(int64(unsigned(data))<<unused>>unused, 10)), nil
	case typeUint8, typeUint16, typeUint32, typeUint64:
		return number(strconv.FormatUint(unsigned(data), 10)), nil
	case typeFloat32:
		return float(float64(math.Float32frombits(le.Uint32(data))), 32), nil
	case typeFloat64:
		return float(math.Float64frombits(le.Uint64(data)), 64), nil
	case typeBool:
		return record.Value{Kind: record.Bool, Text: strconv.FormatBool(unsigned(data) != 0)}, nil
	case typeHex32, typeHex64, typeSize:
		return text("0x" + strconv.FormatUint(unsigned(data), 16)), nil
	case typeGUID:
		return text(guid(data)), nil
	case typeFileTime:
		return text(fileTime(le.Uint64(data)).Format(timeLayout)), nil
	case typeSystemTime:
		return text(systemTime(data).Format(timeLayout)), nil
	case typeSID:
		return text(sid(data)), nil
	}
	return text(fmt.Sprintf("%X", data)), nil
}

// sizeOf returns the size of the value that data begins with, or 0 if its type has none.
func sizeOf(valueType byte, data []byte) int {
	switch valueType {
	case typeInt8, typeUint8:
		return 1
	case typeInt16, typeUint16:
		return 2
	case typeInt32, typeUint32, typeFloat32, typeHex32:
		return 4
	case typeInt64, typeUint64, typeFloat64, typeHex64, typeFileTime:
		return 8
	case typeGUID, typeSystemTime:
		return 16
	case typeBool:
		return min(4, len(data))
	case typeSize:
		return min(8, len(data))
	case typeSID:
		if len(data) < 2 {
			return 8
		}
		return 8 + 4*int(data[1])
	}
	return 0
}

func decodeArray(itemType byte, data []byte) (record.Value, error) {
	list := record.Value{Kind: record.List}
	if itemType == typeString || itemType == typeANSI {
		decode := utf16Units
		if itemType == typeANSI {
			decode = ansiString
		}
		for item := range strings.SplitSeq(strings.TrimSuffix(decode(data), "\x00"), "\x00") {
			list.Items = append(list.Items, text(item))
		}
		return list, nil
	}

	for len(data) > 0 {
		size := sizeOf(itemType, data)
		if size == 0 || size > len(data) {
			size = len(data)
		}

		item, err := decodeValue(itemType, data[:size])
		if err != nil {
			return record.Value{}, err
		}
		list.Items = append(list.Items, item)
		data = data[size:]
	}
	return list, nil
}

func number(digits string) record.Value {
	return record.Value{Kind: record.Number, Text: digits}
}

func float(f float64, bits int) record.Value {
	digits := strconv.FormatFloat(f, 'g', -1, bits)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return text(digits)
	}
	return number(digits)
}

// unsigned reads a little-endian integer of up to eight bytes.
func unsigned(data []byte) uint64 {
	var n uint64
	for i, b := range data {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func utf16String(data []byte) string {
	return strings.TrimRight(utf16Units(data), "\x00")
}

func utf16Units(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = le.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

// ansiString assumes the Western code page, since a log does not record its machine's.
func ansiString(data []byte) string {
	runes := make([]rune, len(data))
	for i, b := range data {
		runes[i] = charmap.Windows1252.DecodeByte(b)
	}
	return string(runes)
}

// fileTime converts a count of 100 ns since 1601.
func fileTime(ticks uint64) time.Time {
	const perSecond, secondsTo1970 = 10_000_000, 11_644_473_600
	return time.Unix(int64(ticks/perSecond)-secondsTo1970, int64(ticks%perSecond)*100).UTC()
}

// systemTime converts a year, month, weekday, day, hour, minute, second and millisecond.
func systemTime(data []byte) time.Time {
	part := func(i int) int { return int(le.Uint16(data[2*i:])) }
	return time.Date(part(0), time.Month(part(1)), part(3), part(4), part(5), part(6), part(7)*1e6, time.UTC)
}

func guid(data []byte) string {
	const layout = "{%08x-%04x-%04x-%x-%x}"
	return fmt.Sprintf(layout, le.Uint32(data), le.Uint16(data[4:]), le.Uint16(data[6:]), data[8:10], data[10:])
}

func sid(data []byte) string {
	authority := binary.BigEndian.Uint64(data) & (1<<48 - 1)
	spelled := fmt.Appendf(nil, "S-%d-%d", data[0], authority)
	for at := 8; at < len(data); at += 4 {
		spelled = fmt.Appendf(spelled, "-%d", le.Uint32(data[at:]))
	}
	return string(spelled)
}
