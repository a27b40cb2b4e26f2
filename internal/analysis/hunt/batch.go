package hunt

import (
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// These bound a batch, and so the memory of a pass.
const (
	batchEvents = 4096
	batchBytes  = 2 << 20
)

// A batch holds some events by column, with each distinct value once.
type batch struct {
	events  []query.Scanned
	columns []*column
	bytes   int
	// all has every row. verdicts is reused by each test in turn.
	all      []int32
	verdicts []verdict
}

// A column is the values of one field.
type column struct {
	// values are as tests see them, and folded is the same without letter case.
	values, folded []query.Value
	byText         map[string]int32
	// rows has the place in values of each event's.
	rows []int32
	// grams has the folded values, once they have been searched.
	grams *gramSet
}

type verdict uint8

const (
	undecided verdict = iota
	passes
	fails
)

// add reports whether the batch is now full.
func (b *batch) add(e query.Scanned) (isFull bool) {
	b.all = append(b.all, int32(len(b.events)))
	b.events = append(b.events, e)

	for i, c := range b.columns {
		if c != nil {
			b.bytes += c.add(e.Values[i])
		}
	}
	return len(b.events) >= batchEvents || b.bytes >= batchBytes
}

// add returns about how many bytes the value takes.
func (c *column) add(v query.Value) int {
	text, isText := v.(string)
	if !isText && v != nil {
		text = query.Identity([]query.Value{v})
	}
	if !isText {
		text = "\xff" + text // No text from JSON starts so.
	}

	at, isKnown := c.byText[text]
	if !isKnown {
		at = int32(len(c.values))
		c.byText[text] = at

		v = query.MapText(v, veil.Seal)
		c.values = append(c.values, v)
		c.folded = append(c.folded, folded(v))
	}

	c.rows = append(c.rows, at)
	return len(text)
}

// possible returns those of some folded texts that a value may hold. No value may be added after it.
func (c *column) possible(parts []string) []string {
	if c.grams == nil {
		c.grams = newGramSet(c.folded)
	}
	return c.grams.possible(parts)
}

func folded(v query.Value) query.Value {
	switch v := v.(type) {
	case nil:
		return nil
	case []query.Value:
		items := make([]query.Value, len(v))
		for i, item := range v {
			items[i] = folded(item)
		}
		return items
	}
	return query.Fold(query.Spell(v))
}

func (b *batch) reset() {
	for _, c := range b.columns {
		if c != nil {
			*c = column{byText: map[string]int32{}}
		}
	}

	b.events = nil
	b.all = nil
	b.bytes = 0
}
