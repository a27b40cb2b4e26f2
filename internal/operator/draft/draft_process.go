package draft

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/logkind"
	"picket/internal/operator/survey"
)

// These find the starts and ends of processes in a log of no known kind.
var (
	eventKindName = lazyregexp.New(`(^| )(action|type|event|event name|operation|activity|syscall)$`)
	startAction   = lazyregexp.New(`(?i)^(proc(ess)?\W?_?(start|creat|exec|launch|spawn)[a-z]*|exec|execve|executed|start)$`)
	endAction     = lazyregexp.New(`(?i)^(proc(ess)?\W?_?(end|exit|stop|terminat)[a-z]*|exit)$`)
)

// addProcesses drafts the dataset's process, if its fields tie processes to their parents.
func (d *Dataset) addProcesses(known logkind.Vocabulary) {
	var served []string
	for _, f := range d.Drafted {
		kind := d.inv.Kind(d.inv.ByName[f.Name])
		if !f.Withheld() && (kind == catalog.Keyword || kind == catalog.Text || kind == catalog.Integer) {
			served = append(served, f.Name)
		}
	}

	entries := &yaml.Node{Kind: yaml.SequenceNode}
	for _, p := range known.Processes(served) {
		if p.Start == nil {
			p.Start = d.actionsLike(startAction().MatchString)
			p.End = d.actionsLike(endAction().MatchString)
		}
		if p.Start == nil {
			d.todo = append(d.todo, "unless every event starts a process, say under process which do, with start")
		}
		if !slices.ContainsFunc(slices.Concat(p.Start, p.End), d.cannotTest) {
			entries.Content = append(entries.Content, processNode(p))
		}
	}

	if entries.Content != nil {
		d.process = entries
	}
}

// actionsLike returns the condition for those of a log's actions that pass a test, or nil.
func (d *Dataset) actionsLike(test func(string) bool) []logkind.Condition {
	for _, f := range d.Drafted {
		if !f.isClear() || !eventKindName().MatchString(survey.Words(f.Name)) {
			continue
		}

		values := slices.DeleteFunc(d.inv.ByName[f.Name].Values(), func(value string) bool { return !test(value) })
		if len(values) > 0 {
			return []logkind.Condition{{Fields: []string{f.Name}, Values: values}}
		}
	}
	return nil
}

// cannotTest reports whether a condition seeks a word in a field of numbers, which would make the catalog invalid.
func (d *Dataset) cannotTest(c logkind.Condition) bool {
	_, err := strconv.Atoi(c.Values[0])
	isWord := err != nil && c.Values[0] != logkind.AnyValue

	return isWord && slices.ContainsFunc(c.Fields, func(name string) bool {
		return d.inv.Kind(d.inv.ByName[name]) == catalog.Integer
	})
}

func processNode(p logkind.Process) *yaml.Node {
	return block(slices.Concat(
		[]entry{{"start", filterNode(p.Start)}, {"end", filterNode(p.End)}, {"host", oneOrList(p.Host)}},
		processEntries(p.Self),
		[]entry{{"parent", relativeNode(p.Parent)}, {"actor", relativeNode(p.Actor)}},
	)...)
}

func processEntries(names catalog.ProcessNames) []entry {
	return []entry{
		{"guid", oneOrList(names.GUID)},
		{"pid", oneOrList(names.PID)},
		{"image", oneOrList(names.Image)},
		{"command", oneOrList(names.Command)},
		{"user", oneOrList(names.User)},
	}
}

// relativeNode returns nil for fields that give no id.
func relativeNode(names catalog.ProcessNames) *yaml.Node {
	if names.GUID == nil && names.PID == nil {
		return nil
	}
	return inline(processEntries(names)...)
}

// filterNode returns nil for no conditions.
func filterNode(conditions []logkind.Condition) *yaml.Node {
	if conditions == nil {
		return nil
	}

	var tests []entry
	groups := &yaml.Node{Kind: yaml.SequenceNode}
	for _, c := range conditions {
		value := oneOrList(c.Values)
		if c.Values[0] == logkind.AnyValue {
			value = inline(entry{"exists", &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: "true"}})
		}
		if len(c.Fields) == 1 {
			tests = append(tests, entry{c.Fields[0], value})
			continue
		}

		either := &yaml.Node{Kind: yaml.SequenceNode}
		for _, field := range c.Fields {
			either.Content = append(either.Content, inline(entry{field, value}))
		}
		groups.Content = append(groups.Content, inline(entry{"$or", either}))
	}

	if groups.Content != nil {
		tests = append(tests, entry{"$and", groups})
	}
	return inline(tests...)
}

// oneOrList returns nil for nil.
func oneOrList(items []string) *yaml.Node {
	if len(items) == 1 {
		return scalar(items[0])
	}
	return list(items)
}
