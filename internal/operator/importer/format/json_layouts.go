package format

import (
	"slices"

	"picket/internal/operator/importer/record"
)

// containerReader returns what reads the events in the object ahead, or nil if that is an event itself.
func (r *jsonReader) containerReader(object record.Value, alone, whole bool) func() error {
	if columns := gridColumns(object); columns != nil {
		readRow := func(bool) error { return r.readRow(columns) }
		return func() error { return r.readWrapper(object, []string{"rows"}, readRow) }
	}
	if isPlasoObject(object) {
		return func() error { return r.readInside('}', r.readMember) }
	}

	path := eventsPath(object, alone, whole)
	if tables := get(object.Members, "tables").Items; len(tables) > 0 && gridColumns(tables[0]) != nil {
		path = []string{"tables"}
	}
	if path == nil {
		return nil
	}
	return func() error { return r.readWrapper(object, path, r.readItem) }
}

// gridColumns returns the columns' names of a table as Log Analytics' API writes it, or nil for another object.
func gridColumns(object record.Value) []string {
	if get(object.Members, "rows").Kind != record.List || ownsTime(object) {
		return nil
	}

	var names []string
	for _, column := range get(object.Members, "columns").Items {
		names = append(names, get(column.Members, "name").Text)
	}
	if names == nil || slices.Contains(names, "") {
		return nil
	}
	return columnNames(names)
}

// readRow reads a list of values as an event. Those that are objects come as JSON in a string.
func (r *jsonReader) readRow(columns []string) error {
	event := record.Record{Place: r.line, Inherited: r.inherited}
	values, length, err := r.look()
	if err != nil {
		return r.broken()
	}
	r.pass(length)

	if len(values.Items) != len(columns) {
		event.Flaw = "it does not have a value for each column: export the table again"
		return r.emit(event)
	}

	for i, value := range values.Items {
		if !isProse(columns[i]) {
			value = unpack(value)
		}
		event.Fields = append(event.Fields, record.Member{Name: columns[i], Value: value})
	}
	return r.emit(event)
}

// isPlasoObject recognises `psort -o json`, which is one object with a member for each event.
func isPlasoObject(object record.Value) bool {
	return len(object.Members) > 0 &&
		object.Members[0].Name == "event_0" && object.Members[0].Value.Kind == record.Object
}

func (r *jsonReader) readMember(bool) error {
	if _, err := r.readName(); err != nil {
		return err
	}
	return r.readItem(false)
}
