package format

import (
	"strconv"
	"strings"
	"time"

	"picket/internal/operator/importer/record"
)

// plaso is a timeline from psort. Each of its outputs gets the time and the main names of the dynamic one.
func plaso() dialect {
	return dialect{product: "Plaso", kind: "plaso", timeFields: []string{"datetime"}}
}

func plasoTable(t table) (dialect, bool) {
	d := plaso()
	d.read = func(_, text string) record.Value {
		if text == "-" {
			return record.Value{}
		}
		return cell(text)
	}

	if !t.has("date", "time", "timezone", "MACB") {
		d.rename = renaming(map[string]string{"datetime": "datetime"})
		return d, t.has("datetime", "timestamp_desc")
	}

	d.rename = renaming(map[string]string{
		"date": "date", "time": "time", "timezone": "timezone",
		"type": "timestamp_desc", "desc": "message", "sourcetype": "source_long", "format": "parser",
	})
	d.restore = joinL2TTime
	return d, true
}

// joinL2TTime joins the three columns of l2tcsv, where the month always comes first.
func joinL2TTime(fields []record.Member) []record.Member {
	date := get(fields, "date").Text
	if day, err := time.Parse("1/2/2006", date); err == nil {
		date = day.Format(time.DateOnly)
	}

	joined := strings.TrimSpace(date + " " + get(fields, "time").Text + " " + get(fields, "timezone").Text)
	return append(without(fields, "date", "time", "timezone"), record.Member{Name: "datetime", Value: cell(joined)})
}

func plasoEvent(fields []record.Member) (dialect, bool) {
	d := plaso()
	d.restore = func(fields []record.Member) []record.Member {
		micros, err := strconv.ParseInt(get(fields, "timestamp").Text, 10, 64)
		if err != nil || has(fields, "datetime") {
			return fields
		}

		at := record.Value{Kind: record.String, Text: time.UnixMicro(micros).UTC().Format(time.RFC3339Nano)}
		return append(fields, record.Member{Name: "datetime", Value: at})
	}
	return d, has(fields, "timestamp_desc") && (has(fields, "datetime") || has(fields, "data_type"))
}
