package windows

import (
	"cmp"
	"strings"

	"picket/internal/operator/importer/record"
)

// Flatten gives a Windows event flat names, and reports whether the members were one.
//
// System's parts are named as in EventID and Provider_Name. The values of EventData and UserData keep their
// own names, and those without one are Data. One whose name System has taken gets its section's before it,
// as in UserData_Channel.
func Flatten(members []record.Member) ([]record.Member, bool) {
	event := members
	var beside []record.Member
	if inner := member(members, "Event"); inner.Kind == record.Object {
		event = inner.Members
		beside = members
	}

	system := member(event, "System").Members
	if member(system, "EventID").Kind == record.Null {
		return nil, false
	}

	f := flat{fields: make([]record.Member, 0, 40), places: make(map[string]place, 40)}
	f.section = "System"
	f.all("", system)

	f.section = "EventData"
	f.data(member(event, f.section))

	f.section = "UserData"
	f.userData(member(event, f.section))

	f.section = "RenderingInfo"
	f.rendering(member(event, f.section))

	f.section = "Event"
	f.others(event)
	f.others(beside)
	return f.fields, true
}

// flat collects an event's fields, a section at a time.
type flat struct {
	fields  []record.Member
	places  map[string]place
	section string
}

type place struct {
	index   int
	section string
}

func (f *flat) all(prefix string, members []record.Member) {
	for _, m := range members {
		f.add(join(prefix, m.Name), m.Value)
	}
}

// join names a part of an element, in whichever way a tool has marked attributes and text.
func join(parent, name string) string {
	name = strings.TrimSuffix(strings.TrimPrefix(name, "@"), "_attributes")
	switch {
	case name == "#attributes",
		parent == "TimeCreated" && name == "SystemTime",
		parent == "EventID" && name == "Value":
		return parent
	case name == textName:
		return cmp.Or(parent, "Data")
	case parent == "":
		return name
	}
	return parent + "_" + name
}

func (f *flat) add(name string, value record.Value) {
	switch {
	case value.Kind == record.Null, strings.Contains(name, "xmlns"):
	case value.Kind == record.Object:
		f.all(name, value.Members)
	case value.Kind == record.List:
		for _, item := range value.Items {
			f.add(name, item)
		}
	default:
		f.put(name, braceGUID(name, value))
	}
}

// put adds a value. A name that comes again in its section makes a list.
func (f *flat) put(name string, value record.Value) {
	at, taken := f.places[name]
	switch {
	case !taken:
		f.places[name] = place{index: len(f.fields), section: f.section}
		f.fields = append(f.fields, record.Member{Name: name, Value: value})
	case at.section != f.section:
		f.put(f.section+"_"+name, value)
	default:
		list := &f.fields[at.index].Value
		if list.Kind != record.List {
			*list = record.Value{Kind: record.List, Items: []record.Value{*list}}
		}
		list.Items = append(list.Items, value)
	}
}

// braceGUID restores a GUID that a tool wrote bare and in capitals, so that it matches Windows' spelling.
func braceGUID(name string, value record.Value) record.Value {
	guid := value.Text
	if len(guid) != 36 || strings.Count(guid, "-") != 4 || strings.Trim(guid, "0123456789ABCDEF-") != "" {
		return value
	}

	name = strings.ToLower(name)
	if strings.HasSuffix(name, "guid") || strings.HasSuffix(name, "activityid") {
		value.Text = "{" + strings.ToLower(guid) + "}"
	}
	return value
}

func isAttribute(name string) bool {
	return strings.HasPrefix(name, "@") || name == "#attributes"
}

func (f *flat) data(section record.Value) {
	if section.Kind != record.Object && (section.Text != "" || section.Items != nil) {
		f.add("Data", section)
	}

	for _, m := range section.Members {
		switch {
		case isAttribute(m.Name):
			f.add(join(f.section, m.Name), m.Value)
		case m.Name == "Data" && m.Value.Kind == record.List:
			for _, item := range m.Value.Items {
				f.datum(item)
			}
		case m.Name == "Data":
			f.datum(m.Value)
		default:
			f.add(join("", m.Name), m.Value)
		}
	}
}

// datum adds a Data element under the name that it gives itself.
func (f *flat) datum(data record.Value) {
	name := cmp.Or(member(data.Members, "@Name").Text, member(data.Members, "Name").Text)
	if name == "" {
		f.add("Data", data)
		return
	}

	for _, m := range data.Members {
		switch m.Name {
		case "@Name", "Name":
		case "Value":
			f.add(name, m.Value)
		default:
			f.add(join(name, m.Name), m.Value)
		}
	}
}

// userData adds the values in UserData, which wraps them in an element of the provider's choosing.
func (f *flat) userData(section record.Value) {
	for _, m := range section.Members {
		if m.Value.Kind == record.Object {
			f.data(m.Value)
		} else {
			f.add(join("", m.Name), m.Value)
		}
	}
}

func (f *flat) rendering(section record.Value) {
	for _, m := range section.Members {
		if m.Name == "Message" {
			f.add(m.Name, m.Value)
		} else {
			f.add(join(f.section, m.Name), m.Value)
		}
	}
}

// others adds what an event, or a tool's wrapper for it, holds besides the usual sections.
func (f *flat) others(members []record.Member) {
	for _, m := range members {
		switch m.Name {
		case "Event", "System", "EventData", "UserData", "RenderingInfo":
		default:
			f.add(join("", m.Name), m.Value)
		}
	}
}
