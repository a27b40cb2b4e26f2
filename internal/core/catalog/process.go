package catalog

import (
	"encoding/json"
	"slices"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/yamlfile"
)

// A ProcessSpec is one entry of a dataset's `process`: one way in which its events tell of processes.
type ProcessSpec struct {
	// Start and End are filters. Without Start, every event starts a process.
	Start yaml.Node `yaml:"start,omitempty"`
	End   yaml.Node `yaml:"end,omitempty"`
	Host  Names     `yaml:"host,omitempty"`

	ProcessNames `yaml:",inline"`
	Parent       ProcessNames `yaml:"parent,omitempty"`
	// Actor is the process behind an event that is no start. Without it, such events are read as starts are.
	Actor ProcessNames `yaml:"actor,omitempty"`
}

// ProcessNames are the fields that describe one process.
type ProcessNames struct {
	GUID    Names `yaml:"guid,omitempty"`
	PID     Names `yaml:"pid,omitempty"`
	Image   Names `yaml:"image,omitempty"`
	Command Names `yaml:"command,omitempty"`
	User    Names `yaml:"user,omitempty"`
}

// Names is a field's name, or a list of names of which the first that an event fills counts.
type Names []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (n *Names) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*n = Names{node.Value}
		return nil
	}
	return node.Load((*[]string)(n))
}

func (n ProcessNames) all() []string { return slices.Concat(n.GUID, n.PID, n.Image, n.Command, n.User) }

// A ProcessLog is a ProcessSpec as one persona sees it.
type ProcessLog struct {
	// Start and End are filters on fields that the persona reads unmasked. Either may be nil.
	Start, End          json.RawMessage
	Host                []*Field
	Self, Parent, Actor ProcessFields
}

// ProcessFields are those ProcessNames that the persona may use. GUID and PID are never masked.
type ProcessFields struct {
	GUID, PID, Image, Command, User []*Field
}

// Identifies reports whether the fields can tell one process from another.
func (f ProcessFields) Identifies() bool { return len(f.GUID)+len(f.PID) > 0 }

// All returns every field.
func (f ProcessFields) All() []*Field {
	return slices.Concat(f.GUID, f.PID, f.Image, f.Command, f.User)
}

func (d *Dataset) addProcesses() {
	for i := range d.spec.Process {
		if log, ok := d.processLog(&d.spec.Process[i]); ok {
			d.Processes = append(d.Processes, log)
		} else {
			d.ProcessesWithheld++
		}
	}
}

// processLog reports false if the persona cannot tell starts from other events, or link them.
func (d *Dataset) processLog(spec *ProcessSpec) (ProcessLog, bool) {
	log := ProcessLog{Host: d.granted(spec.Host)}

	// A process id means nothing without its host.
	hasHosts := len(log.Host) == len(spec.Host)
	log.Self = d.processFields(spec.ProcessNames, hasHosts)
	log.Parent = d.processFields(spec.Parent, hasHosts)
	log.Actor = d.processFields(spec.Actor, hasHosts)

	var mayStart bool
	log.Start, mayStart = d.processFilter(&spec.Start)
	log.End, _ = d.processFilter(&spec.End)

	return log, mayStart && (both(log.Self.GUID, log.Parent.GUID) || both(log.Self.PID, log.Parent.PID))
}

// both reports whether a process and its parent each have fields for an id.
func both[T any](own, parents []T) bool { return len(own) > 0 && len(parents) > 0 }

func (d *Dataset) processFields(names ProcessNames, withPID bool) ProcessFields {
	fields := ProcessFields{
		GUID:    d.unmasked(names.GUID),
		Image:   d.granted(names.Image),
		Command: d.granted(names.Command),
		User:    d.granted(names.User),
	}
	if withPID {
		fields.PID = d.unmasked(names.PID)
	}
	return fields
}

// processFilter reports false for a filter that would give away a withheld or masked field.
func (d *Dataset) processFilter(filter *yaml.Node) (json.RawMessage, bool) {
	if len(yamlfile.Entries(filter)) == 0 {
		return nil, true
	}

	names := FilterFields(filter)
	if len(d.unmasked(names)) < len(names) {
		return nil, false
	}
	return yamlfile.JSON(filter), true
}

func (d *Dataset) granted(names []string) []*Field {
	var fields []*Field
	for _, name := range names {
		if f := d.byName[name]; f != nil {
			fields = append(fields, f)
		}
	}
	return fields
}

func (d *Dataset) unmasked(names []string) []*Field {
	var fields []*Field
	for _, f := range d.granted(names) {
		if !f.Masked {
			fields = append(fields, f)
		}
	}
	return fields
}

// FilterFields returns the names of the fields that a filter tests.
func FilterFields(filter *yaml.Node) []string {
	var names []string
	if filter.Kind == yaml.SequenceNode {
		for _, item := range filter.Content {
			names = append(names, FilterFields(item)...)
		}
	}

	for _, e := range yamlfile.Entries(filter) {
		if slices.Contains(Groups, e.Key.Value) {
			names = append(names, FilterFields(e.Value)...)
		} else {
			names = append(names, e.Key.Value)
		}
	}
	return names
}

// Links reports whether a start can be tied to its parent's.
func (p *ProcessSpec) Links() bool {
	return both(p.GUID, p.Parent.GUID) || both(p.PID, p.Parent.PID)
}

func (k checker) processes() {
	if len(k.d.Process) > 0 && ShapeOf(k.d.Backend) == Tables {
		k.problem("process", "process is for logs, and this is a table")
		return
	}

	for i := range k.d.Process {
		k.process(&k.d.Process[i])
	}
}

func (k checker) process(p *ProcessSpec) {
	if !p.Links() {
		k.problem("process", "process needs guid and parent's guid, or pid and parent's pid, "+
			"such as {pid: process.pid, parent: {pid: process.parent.pid}}")
	}

	for _, filter := range []*yaml.Node{&p.Start, &p.End} {
		if !filter.IsZero() && len(yamlfile.Entries(filter)) == 0 {
			k.problem("process", "start and end of process must be filters, such as {event.action: exec}")
		}
	}

	named := slices.Concat(FilterFields(&p.Start), FilterFields(&p.End), p.Host, p.all(), p.Parent.all(), p.Actor.all())
	for _, name := range named {
		if k.d.FieldsByName[name] == nil {
			k.problem("process", "process names %q, which is not under fields", name)
		}
	}
}
