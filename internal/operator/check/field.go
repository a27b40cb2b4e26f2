package check

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"picket/internal/analysis"
	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
)

const (
	// maskTries is how many stored values must go unfound before a field counts as masked.
	maskTries = 3
	// longestTried keeps clear of the values that an index leaves out as too long.
	longestTried = 128
)

var digest = lazyregexp.New(`^[0-9a-f]{32,128}$`)

// field tests a field that the persona is told it can use.
func (c *datasetCheck) field(ctx context.Context, f *catalog.Field) {
	c.report.Checked++

	switch source := c.source.(type) {
	case backend.TableSource:
		c.column(ctx, f)
	case backend.LogSource:
		c.indexField(ctx, source, f)
	default:
		c.fail(f.Name, "cannot be tested: its source holds neither tables nor indexes")
	}
}

func (c *datasetCheck) column(ctx context.Context, f *catalog.Field) {
	held := c.inv.ByName[f.Name]
	if held == nil {
		c.fail(f.Name, "%s has no such column", c.inv.Target)
		return
	}
	if held.Unreadable {
		c.fail(f.Name, "is offered, but the login lacks the SELECT permission on that column")
		return
	}

	if !c.source.HasType(ctx, held, f) {
		c.fail(f.Name, "is of type %s, not %s", held.Type, f.Type)
	}
	if f.Masked {
		c.enforced(f.Name, "the field is masked", false)
	}
	if f.As != "" {
		c.join(ctx, f)
	}
}

// join requires the key that a field refers to to be unique, among the rows that the persona can see.
func (c *datasetCheck) join(ctx context.Context, f *catalog.Field) {
	key := f.References
	name := key.Dataset.Name + "." + key.Name

	rows, err := c.mostRowsAlike(ctx, key)
	switch {
	case err != nil:
		c.undecided(f.Name, "whether %s is unique is unknown: %s", name, backend.Explain(err))
	case rows > 1:
		c.fail(f.Name, "references %s, which is not unique, so a join would take only one of up to %d rows", name, rows)
	}
}

// mostRowsAlike counts the rows that have a field's most frequent value.
func (c *datasetCheck) mostRowsAlike(ctx context.Context, f *catalog.Field) (int64, error) {
	scope, err := c.builder().Scope(f.Dataset)
	if err != nil {
		return 0, err
	}
	q, err := scope.Top(f.Name, 1)
	if err != nil {
		return 0, err
	}

	values, err := c.source.Top(ctx, q)
	if err != nil || len(values.Top) == 0 {
		return 0, err
	}
	return values.Top[0].Count, nil
}

func (c *datasetCheck) indexField(ctx context.Context, logs backend.LogSource, f *catalog.Field) {
	held := c.inv.ByName[f.Name]
	if f.Name == catalog.EventID || (held == nil && c.liesInFlatObject(f.Name)) {
		return
	}
	if held == nil {
		c.fail(f.Name, "no index of %s maps it for this login: it is misspelt, or the log store hides it", c.spec.Index)
		return
	}

	// Events store a multi-field under its parent's name.
	stored := cmp.Or(held.Parent, held)
	switch {
	case !logs.HasType(ctx, held, f):
		types := append([]string{held.Type}, held.OtherTypes...)
		c.fail(f.Name, "is mapped as %s, not %s", strings.Join(types, " and "), f.Type)
	case f.Kind == catalog.Object:
	case !held.Indexed() && f.Use != catalog.UseDisplay:
		c.fail(f.Name, "is not indexed, so it can only be read: set use: display")
	case stored.Filled > 0 && stored.Stored == nil && !c.readsAValue(ctx, f):
		c.fail(f.Name, "is indexed, but events do not store it, so it would read as absent")
	case held.Indexed():
		c.masking(c.trials[f])
	}
}

// liesInFlatObject reports whether a field is inside one whose mapping does not list what it holds.
func (c *datasetCheck) liesInFlatObject(name string) bool {
	return slices.ContainsFunc(catalog.Parents(name), func(parent string) bool {
		outer := c.inv.ByName[parent]
		return outer != nil && (outer.Type == "flat_object" || outer.Type == "flattened")
	})
}

// readsAValue covers aliases and constants, which events do not store under their own name.
func (c *datasetCheck) readsAValue(ctx context.Context, f *catalog.Field) bool {
	scope, err := c.builder().Scope(c.unfiltered())
	if err != nil {
		return false
	}

	scope = scope.And(query.Has(f))
	rows, err := scope.Rows([]string{f.Name}, 1, 0)
	if err != nil {
		return false
	}

	found, err := c.source.Rows(ctx, rows)
	return err == nil && len(found.Rows) > 0 && found.Rows[0][0] != nil
}

// A maskTrial finds a mask by its effect, since no mapping shows one: the login reads values that it cannot
// then find.
type maskTrial struct {
	field *catalog.Field
	tried int
	found bool
}

// tryMasks makes a trial of each field of a log. They take a request each, and so run together.
func (c *datasetCheck) tryMasks(ctx context.Context, logs backend.LogSource) {
	c.trials = map[*catalog.Field]*maskTrial{}

	var tries []func() error
	for _, f := range c.view.Fields {
		trial := &maskTrial{field: f}
		c.trials[f] = trial
		tries = append(tries, func() error {
			c.tryMask(ctx, logs, trial)
			return nil
		})
	}
	if err := analysis.Concurrently(tries); err != nil {
		c.fail("", "its masks could not be checked: %v", err)
	}
}

func (c *datasetCheck) tryMask(ctx context.Context, logs backend.LogSource, t *maskTrial) {
	held := c.inv.ByName[t.field.Name]
	if held == nil || !held.Indexed() || t.field.Kind == catalog.Instant {
		return
	}

	stored := cmp.Or(held.Parent, held).Stored
	for _, value := range slices.Compact(slices.Clone(stored)) {
		if t.found || t.tried == maskTries {
			return
		}
		if isFound, conclusive := c.findsValue(ctx, logs, t.field, value); conclusive {
			t.found = isFound
			t.tried++
		}
	}
}

func (c *datasetCheck) masking(t *maskTrial) {
	f := t.field

	masked := t.tried > 0 && !t.found
	switch {
	case f.Masked && t.tried == 0:
		c.undecided(f.Name, "no event has a value, so whether the back end masks it is unknown")
	case f.Masked:
		c.enforced(f.Name, "the field is masked", masked)
	case masked:
		c.fail(f.Name,
			"the back end masks it, so every filter on it would find nothing: add this persona to masked_for")
	}
}

// findsValue searches for a stored value. Some values can prove nothing, and are not conclusive.
func (c *datasetCheck) findsValue(
	ctx context.Context, logs backend.LogSource, f *catalog.Field, value string,
) (found, conclusive bool) {
	if f.Kind != catalog.Keyword && f.Kind != catalog.Text {
		return !digest().MatchString(value), true // A hash is no number or address.
	}

	hasWord := strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	if !hasWord || len(value) > longestTried {
		return false, false
	}

	n, err := logs.CountPhrase(ctx, c.inv, c.inv.ByName[f.Name], value)
	return n > 0, err == nil
}
