package query

import (
	"slices"
	"strings"
	"sync"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// Echoes are the fields of a dataset whose credentials others may repeat bare (see veil.MayEcho).
type Echoes struct {
	Sources []*catalog.Field
	// Read has the sources and their kin.
	Read []*catalog.Field

	kin map[*catalog.Field]*Kin
}

// EchoesIn finds the sources among the fields that the caller reads, and some that it may not.
func EchoesIn(d *catalog.Dataset, hidden []*catalog.Field, by veil.Veil) *Echoes {
	e := &Echoes{kin: map[*catalog.Field]*Kin{}}
	if by.KeepCredentials {
		return e
	}

	for _, f := range slices.Concat(d.Fields, hidden) {
		if !veil.MayBeEchoed(f) || slices.Contains(e.Sources, f) {
			continue
		}

		e.Sources = append(e.Sources, f)
		e.Read = append(e.Read, f)
		if k := KinOf(f, hidden, by); k != nil {
			e.kin[f] = k
			e.Read = append(e.Read, k.Others...)
		}
	}
	return e
}

// Reach reports whether a field may show an echo.
func (e *Echoes) Reach(f *catalog.Field) bool {
	isOther := func(source *catalog.Field) bool { return source != f }
	return slices.ContainsFunc(e.Sources, isOther) && IsVeiled(f) && veil.MayEcho(f)
}

// Hide returns a field's value without its echoes, and whether it had any. It reads the event as it was logged.
func (e *Echoes) Hide(f *catalog.Field, v Value, logged func(*catalog.Field) Value) (Value, bool) {
	if !anyString(v, veil.MayHaveEcho) {
		return v, false
	}

	sources := e.textsBeside(f, logged)
	isCredential := func(piece string) bool {
		return slices.ContainsFunc(sources, func(t sourceText) bool { return t.hides(piece) })
	}
	hide := func(text string) string { return veil.WithoutEchoes(text, isCredential) }
	hasEcho := func(text string) bool { return hide(text) != text }
	if !anyString(v, hasEcho) {
		return v, false
	}

	// Its own credentials go first, since an echo may be the very word by which one is known.
	own := Redacted(v, veil.Veil{})
	if !anyString(own, hasEcho) {
		return v, false
	}
	return MapText(own, hide), true
}

func anyString(v Value, meets func(string) bool) bool {
	return slices.ContainsFunc(Scalars(v), func(scalar Value) bool {
		text, isText := scalar.(string)
		return isText && meets(text)
	})
}

// A sourceText is what one event has in a source. Redaction is slow, so shown is made only if it is needed.
type sourceText struct {
	logged string
	shown  func() string
}

// hides reports whether the source has a piece only within its credentials.
func (t sourceText) hides(piece string) bool {
	return strings.Contains(t.logged, piece) && !strings.Contains(t.shown(), piece)
}

func (e *Echoes) textsBeside(f *catalog.Field, logged func(*catalog.Field) Value) []sourceText {
	var texts []sourceText
	for _, source := range e.Sources {
		v := logged(source)
		if source == f || v == nil {
			continue
		}

		shown := sync.OnceValue(func() string {
			if k := e.kin[source]; k != nil {
				v = k.Redacted(logged)
			}
			return allText(Redacted(RedactedArguments(source, v, veil.Veil{}), veil.Veil{}))
		})
		texts = append(texts, sourceText{allText(v), shown})
	}
	return texts
}

// allText also has what a value's payloads decode to.
func allText(v Value) string {
	var lines []string
	for _, scalar := range Scalars(v) {
		text := Spell(scalar)
		lines = append(lines, text)

		for _, decoded := range (veil.Veil{KeepCredentials: true}).Decode(text) {
			lines = append(lines, decoded.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// MaySeeEcho reports whether hiding an echo could make a value fail the test.
func (t Test) MaySeeEcho() bool {
	switch p := t.Predicate.(type) {
	case Equals:
		return p.IgnoreCase || slices.ContainsFunc(p.Values, veil.MayHaveEcho)
	case Substring:
		return slices.ContainsFunc(p.Values, veil.MayTouchEcho)
	case Sighted:
		return slices.ContainsFunc(p.Needles(), veil.MayTouchEcho)
	case Words, Pattern, LikeField:
		return true
	default:
		return false
	}
}
