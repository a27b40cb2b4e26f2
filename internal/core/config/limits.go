package config

import (
	"reflect"
	"time"

	"picket/internal/core/window"
)

// Limits bound what one call may ask for and get. Each refuses; none clamps.
type Limits struct {
	SearchWindow window.Span `yaml:"search_window"`
	// AggregationWindow applies to datasets without a retention.
	AggregationWindow window.Span `yaml:"aggregation_window"`
	Buckets           int         `yaml:"buckets"`
	Rows              int         `yaml:"rows"`
	ValueChars        int         `yaml:"value_chars"`
	MaxChars          int         `yaml:"max_chars"`
	AnswerBytes       int         `yaml:"answer_bytes"`
	ArgumentBytes     int         `yaml:"argument_bytes"`
	Filters           int         `yaml:"filters"`
	ListValues        int         `yaml:"list_values"`
	TextChars         int         `yaml:"text_chars"`
	CallTimeout       window.Span `yaml:"call_timeout"`
	CursorKeepAlive   window.Span `yaml:"cursor_keep_alive"`
	// ScanEvents bounds the events that picket reads to decide what the log store cannot.
	ScanEvents        int         `yaml:"scan_events"`
	RawBytes          int         `yaml:"raw_bytes"`
	Shards            int         `yaml:"shards"`
	OpenCursors       int         `yaml:"open_cursors"`
	SourceConcurrency int         `yaml:"source_concurrency"`
	QueueWait         window.Span `yaml:"queue_wait"`
	// These two bound each caller over HTTP.
	CallsPerMinute    int `yaml:"calls_per_minute"`
	CallerConcurrency int `yaml:"caller_concurrency"`
}

// DefaultLimits returns the limits that hold where picket.yaml is silent.
func DefaultLimits() Limits {
	return Limits{
		SearchWindow:      window.Day,
		AggregationWindow: 31 * window.Day,
		Buckets:           200,
		Rows:              50,
		ValueChars:        300,
		MaxChars:          8000,
		AnswerBytes:       24_000,
		ArgumentBytes:     64_000,
		Filters:           20,
		ListValues:        500,
		TextChars:         1000,
		CallTimeout:       window.Span(15 * time.Second),
		CursorKeepAlive:   window.Span(2 * time.Minute),
		ScanEvents:        100_000,
		RawBytes:          100_000,
		Shards:            1000,
		OpenCursors:       10,
		SourceConcurrency: 16,
		QueueWait:         window.Span(5 * time.Second),
		CallsPerMinute:    1200,
		CallerConcurrency: 16,
	}
}

func (l Limits) check(problem report) {
	for field, value := range reflect.ValueOf(l).Fields() {
		if value.Int() <= 0 {
			key := field.Tag.Get("yaml")
			problem(key, "%s must be above zero", key)
		}
	}
}
