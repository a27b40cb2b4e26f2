package processes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// A Description is what is known of a process. Any part may be missing.
type Description struct {
	Host, User, Image, Command Cell
	// PID is in decimal, however it was logged.
	PID Cell

	guid string
	// names are those of its program, without their folders. Masked fields give none.
	names []string
}

// describe reads a process from an event.
func describe(e query.Event, host []*catalog.Field, fields catalog.ProcessFields) Description {
	d := Description{
		Host:    firstFilled(e, host),
		User:    firstFilled(e, fields.User),
		Image:   firstFilled(e, fields.Image),
		Command: firstFilled(e, fields.Command),
		PID:     firstFilled(e, fields.PID),
		guid:    plainGUID(firstFilled(e, fields.GUID).text()),
	}
	if d.PID.Value != nil {
		d.PID.Value = plainPID(d.PID.text())
	}

	// One marker stands for many values, and would tie strangers together.
	if hasMarker(d.guid) {
		d.guid = ""
	}
	if hasMarker(d.PID.text()) || hasMarker(d.Host.text()) {
		d.PID = Cell{}
	}

	for _, f := range fields.Image {
		if image := filled(e, f); image.Value != nil && !f.Masked {
			path := image.text()
			d.names = append(d.names, query.Fold(path[strings.LastIndexAny(path, `\/`)+1:]))
		}
	}
	return d
}

// hasMarker reports whether some of a text is withheld or redacted.
func hasMarker(text string) bool { return veil.Seal(text) != text }

func firstFilled(e query.Event, fields []*catalog.Field) Cell {
	for _, f := range fields {
		if cell := filled(e, f); cell.Value != nil {
			return cell
		}
	}
	return Cell{}
}

// filled takes a list of one for its item, and Windows' dash for no value.
func filled(e query.Event, f *catalog.Field) Cell {
	v := e(catalog.Path{Field: f})
	if list, ok := v.([]query.Value); ok && len(list) == 1 {
		v = list[0]
	}

	cell := Cell{f, v}
	if slices.Contains([]string{"", "-", "?", "[]", "<unknown process>"}, cell.text()) {
		return Cell{}
	}
	return cell
}

func (c Cell) text() string {
	if c.Value == nil {
		return ""
	}
	return query.Spell(c.Value)
}

func (d *Description) hasID() bool { return d.guid != "" || d.PID.Value != nil }

// A slot is a process id on a host. One process holds it at a time.
type slot struct{ host, pid string }

func (d *Description) slot() slot {
	name, _ := d.hostName()
	return slot{name, d.PID.text()}
}

// hostName takes a masked name whole: the caller is not to learn that two spellings are one host.
func (d *Description) hostName() (short, domain string) {
	if d.Host.Value == nil || d.Host.Field.Masked {
		return d.Host.text(), ""
	}
	return query.SplitHost(d.Host.text())
}

// sharesSlot also tells apart hosts of one name in two domains.
func (d *Description) sharesSlot(other *Description) bool {
	_, domain := d.hostName()
	_, otherDomain := other.hostName()
	return d.PID.Value != nil && d.slot() == other.slot() && agree(domain, otherDomain)
}

// mayBe reports whether neither the GUIDs nor the programs of two descriptions differ.
func (d *Description) mayBe(other *Description) bool {
	return d.mayRunSame(other) && agree(d.guid, other.guid)
}

func (d *Description) mayRunSame(other *Description) bool {
	isShared := func(name string) bool { return slices.Contains(other.names, name) }
	return d.names == nil || other.names == nil || slices.ContainsFunc(d.names, isShared)
}

// agree reports whether two values are equal, or one is not known.
func agree(a, b string) bool { return a == b || a == "" || b == "" }

// completedBy returns the description with what it lacks taken from another.
func (d Description) completedBy(other Description) Description {
	if d.guid == "" {
		d.guid = other.guid
	}
	if d.names == nil {
		d.names = other.names
	}

	d.Host = d.Host.or(other.Host)
	d.User = d.User.or(other.User)
	d.Image = d.Image.or(other.Image)
	d.Command = d.Command.or(other.Command)
	d.PID = d.PID.or(other.PID)
	return d
}

func (c Cell) or(other Cell) Cell {
	if c.Value == nil {
		return other
	}
	return c
}

var guidForm = lazyregexp.New(`^\{?[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}?$`)

// plainGUID gives a GUID one spelling, and none to the zeros of an unknown one. Other ids stay as they are.
func plainGUID(id string) string {
	if !guidForm().MatchString(id) {
		return id
	}
	if strings.Trim(id, "{}0-") == "" {
		return ""
	}
	return strings.ToLower(strings.Trim(id, "{}"))
}

func guidSpellings(guid string) []string {
	if !guidForm().MatchString(guid) {
		return []string{guid}
	}
	upper := strings.ToUpper(guid)
	return []string{guid, upper, "{" + guid + "}", "{" + upper + "}"}
}

func plainPID(pid string) string {
	digits, isHex := strings.CutPrefix(strings.ToLower(pid), "0x")
	if n, err := strconv.ParseUint(digits, 16, 64); isHex && err == nil {
		return strconv.FormatUint(n, 10)
	}
	return pid
}

func pidSpellings(pid string) []string {
	n, err := strconv.ParseUint(pid, 10, 64)
	if err != nil {
		return []string{pid}
	}

	spellings := []string{pid}
	for _, form := range []string{"0x%x", "0x%X", "0x%08x", "0x%016x"} {
		spellings = append(spellings, fmt.Sprintf(form, n))
	}
	return spellings
}
