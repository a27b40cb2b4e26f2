package check

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/opensearch"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
	"picket/internal/operator/survey"
)

// offered tests a field that the persona is told it can use.
func (k *checkup) offered(ctx context.Context, f *catalog.Field) {
	k.report.Checked++
	held := k.inv.ByName[f.Name]
	for _, name := range catalog.Parents(f.Name) {
		if outer := k.inv.ByName[name]; held == nil && outer != nil && (outer.Type == "flat_object" || outer.Type == "flattened") {
			return // The mapping does not list what lies inside.
		}
	}
	switch {
	case f.Name == catalog.EventID && !k.inv.IsTable():
	case held == nil && k.inv.IsTable():
		k.fail(f.Name, "%s has no such column", k.inv.Target)
	case held == nil:
		k.fail(f.Name, "no index of %s maps it for this login: it is misspelt, or the log store hides it", k.spec.Index)
	case held.Unreadable:
		k.fail(f.Name, "is offered, but the login lacks the SELECT permission on that column")
	case k.inv.IsTable():
		k.column(ctx, f, held)
	default:
		k.indexed(ctx, f, held)
	}
}

func (k *checkup) column(ctx context.Context, f *catalog.Field, held *survey.Field) {
	// Any column that is compared as text may be called text.
	same := f.Type == held.Type || (f.Type == "text" && k.inv.Kind(held) == catalog.Keyword && !strings.HasSuffix(held.Type, "[]"))
	if !same {
		_ = k.Databases[k.spec.Source].Read(ctx, func(batch *pgx.Batch) { // A name that is no type is not the same one.
			batch.Queue("SELECT format_type($1::regtype, NULL) = $2", f.Type, held.Type).QueryRow(func(row pgx.Row) error { return row.Scan(&same) })
		})
	}
	if !same {
		k.fail(f.Name, "is of type %s, not %s", held.Type, f.Type)
	}
	if f.Masked {
		k.rule(f.Name, "the field is masked", false)
	}
}

func (k *checkup) indexed(ctx context.Context, f *catalog.Field, held *survey.Field) {
	origin := cmp.Or(held.Parent, held)
	types := append([]string{held.Type}, held.OtherTypes...)
	differs := slices.ContainsFunc(types, func(t string) bool {
		viaTwin := t == "text" && held.Twin != nil && f.Kind == catalog.Keyword && f.Use != catalog.UseSearch
		// Elasticsearch reports a type's family in its place.
		family := k.spec.Backend == config.Elasticsearch && (t == "keyword" || t == "text") && catalog.KindOf(k.spec.Backend, t) == f.Kind
		return t != f.Type && !viaTwin && !family
	})
	switch indexed := held.Searchable || held.Countable; {
	case held.Type != "" && differs:
		k.fail(f.Name, "is mapped as %s, not %s", strings.Join(types, " and "), f.Type)
	case f.Kind == catalog.Object:
	case !indexed && f.Use != catalog.UseDisplay:
		k.fail(f.Name, "is not indexed, so it can only be read: set use: display")
	case origin.Filled > 0 && origin.Stored == nil && !k.readsAValue(ctx, f):
		k.fail(f.Name, "is indexed, but events do not store it, so it would read as absent")
	case indexed:
		k.masking(ctx, f, origin)
	}
}

// readsAValue covers aliases and constants, which events do not store under their own name.
func (k *checkup) readsAValue(ctx context.Context, f *catalog.Field) bool {
	scope, err := k.builder().Scope(k.unfiltered())
	if err != nil {
		return false
	}
	rows, err := scope.And(query.Condition{Path: catalog.Path{Field: f}, Op: query.Exists}).Rows([]string{f.Name}, 1, 0)
	if err != nil {
		return false
	}
	found, err := opensearch.New(k.Logs[k.spec.Source], k.cfg.Limits).Rows(ctx, rows)
	return err == nil && len(found.Rows) > 0 && found.Rows[0][0] != nil
}

var digest = lazyregexp.New(`^[0-9a-f]{32,128}$`)

// masking finds a mask by its effect, since no mapping shows one: the login reads values that it cannot then find.
func (k *checkup) masking(ctx context.Context, f *catalog.Field, held *survey.Field) {
	const tries = 3
	found, tried := false, 0
	for _, value := range slices.Compact(slices.Clone(held.Stored)) {
		if found || tried == tries || f.Kind == catalog.Instant {
			break
		}
		if n, ok := k.countValue(ctx, f, value); ok {
			found, tried = n > 0, tried+1
		}
	}
	switch masked := tried > 0 && !found; {
	case f.Masked && tried == 0:
		k.note(&k.report.Notes, f.Name, "no event has a value, so whether the back end masks it is unknown")
	case f.Masked:
		k.rule(f.Name, "the field is masked", masked)
	case masked:
		k.fail(f.Name, "the back end masks it, so every filter on it would find nothing: add this persona to masked_for")
	}
}

// countValue searches for a stored value. It is not ok if that value can prove nothing.
func (k *checkup) countValue(ctx context.Context, f *catalog.Field, value string) (n int64, ok bool) {
	if f.Kind != catalog.Keyword && f.Kind != catalog.Text {
		if digest().MatchString(value) { // A hash is no number or address.
			return 0, true
		}
		return 1, true
	}
	n, err := survey.NewIndex(k.Logs[k.spec.Source], k.spec.Index).CountPhrase(ctx, k.inv.ByName[f.Name], value)
	return n, err == nil && len(value) <= 128 && strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
