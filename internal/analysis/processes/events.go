package processes

import (
	"context"
	"math"
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A role is what an event means for its process.
type role int

const (
	acts role = iota
	starts
	ends
)

// An event is what one logged event says of a process.
type event struct {
	id           string
	time         time.Time
	role         role
	source       source
	self, parent Description
}

// A source logs each start once. Two that share their fields, as in ECS, differ in whether they give GUIDs.
type source struct {
	log       int
	lacksGUID bool
}

// A log is an entry of the catalog's process, with its filters read.
type log struct {
	catalog.ProcessLog
	isStart, isEnd query.Node
}

// actor returns where events other than starts describe their process, and its parent.
func (l *log) actor() (self, parent catalog.ProcessFields) {
	if l.Actor.Identifies() {
		return l.Actor, catalog.ProcessFields{}
	}
	return l.Self, l.Parent
}

// An eventReader reads a dataset's events as those of processes.
type eventReader struct {
	*analysis.Reader
	dataset *catalog.Dataset
	logs    []log
	columns []string
}

func newEventReader(r *analysis.Reader, d *catalog.Dataset) (*eventReader, error) {
	reader := &eventReader{Reader: r, dataset: d}
	for _, entry := range d.Processes {
		isStart, isEnd, err := query.ProcessFilters(d, entry, r.Now)
		if err != nil {
			return nil, err
		}
		reader.logs = append(reader.logs, log{entry, isStart, isEnd})

		for _, f := range slices.Concat(entry.Host, entry.Self.All(), entry.Parent.All(), entry.Actor.All()) {
			reader.columns = append(reader.columns, f.Name)
		}
		for test := range query.Tests(query.And{isStart, isEnd}) {
			reader.columns = append(reader.columns, test.Name)
		}
	}
	return reader, nil
}

// A bound says how many events to read, and whether a scope with more is refused or cut short.
type bound struct {
	most   int
	refuse bool
}

// read returns the first events in scope, and how many there are in all.
func (r *eventReader) read(ctx context.Context, scope query.Scope, b bound) ([]event, int64, error) {
	q, err := scope.Scan(math.MaxInt, r.columns...)
	if err != nil {
		return nil, 0, err
	}
	if b.refuse {
		q.Most = b.most
	}

	stream, err := r.Stream(ctx, q)
	if err != nil {
		return nil, 0, err
	}

	position := map[*catalog.Field]int{}
	for i, column := range q.Columns {
		position[column.Field] = i
	}

	var events []event
	for scanned, err := range stream.Events {
		if err != nil {
			return nil, 0, err
		}

		e := r.interpret(func(p catalog.Path) query.Value { return scanned.Values[position[p.Field]] })
		e.id = scanned.ID
		e.time = scanned.Time
		events = append(events, e)
		if len(events) == b.most {
			break
		}
	}
	return events, stream.Total, nil
}

// interpret reads a start by the first log that it belongs to, and any other event by all of them.
func (r *eventReader) interpret(values query.Event) event {
	for i, l := range r.logs {
		if !l.isStart.Eval(values) {
			continue
		}
		if self := describe(values, l.Host, l.Self); self.hasID() {
			parent := describe(values, l.Host, l.Parent)
			return event{role: starts, source: source{i, self.guid == ""}, self: self, parent: parent}
		}
	}

	var e event
	for _, l := range r.logs {
		self, parent := l.actor()
		e.self = e.self.completedBy(describe(values, l.Host, self))
		e.parent = e.parent.completedBy(describe(values, l.Host, parent))
		if l.isEnd.Eval(values) {
			e.role = ends
		}
	}
	return e
}
