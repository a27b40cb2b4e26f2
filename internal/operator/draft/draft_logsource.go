package draft

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/logsource"
	"picket/internal/operator/logkind"
)

// zeekIndex finds the name of a log in that of its index.
var zeekIndex = lazyregexp.New(`.*zeek[-_.]([a-z][a-z0-9_]*)`)

// chooseLogSources names the built-in Sigma mappings that fit the dataset.
func (d *Dataset) chooseLogSources(known logkind.Vocabulary) {
	has := func(name string) bool {
		return slices.ContainsFunc(d.Drafted, func(f *Field) bool { return f.Name == name })
	}
	use := func(name string) {
		if !slices.ContainsFunc(d.LogSource, func(e logsource.Entry) bool { return e.Use == name }) {
			d.LogSource = append(d.LogSource, logsource.Entry{Use: name})
		}
	}

	for _, kind := range known.Kinds {
		switch kind.Name {
		case "wazuh":
			use(kind.Name)
			return // It wraps the others.
		case "windows":
			if !has("winlog.channel") {
				use(kind.Name)
			}
		case "cloudtrail", "m365", "okta", "syslog":
			use(kind.Name)
		case "journal":
			use("syslog")
		}
	}

	if slices.ContainsFunc(known.Kinds, func(k *logkind.Kind) bool { return k.Name == logsource.Zeek }) {
		if name := zeekMapping(d.Index, known.Name, has("_path")); name != "" {
			use(name)
		}
	}

	switch {
	case has("winlog.channel"):
		use("winlogbeat")
	case has("host.os.type") && has("event.category") && has("event.type") && has("process.executable"):
		use("ecs")
	}
	if has("message") && has("process.name") && slices.ContainsFunc(d.Drafted, isSyslogField) {
		use("syslog")
	}
}

func isSyslogField(f *Field) bool {
	return strings.HasPrefix(f.Name, "log.syslog.") || strings.HasPrefix(f.Name, "system.auth.")
}

// zeekMapping returns "" if nothing says which of Zeek's logs an index holds.
func zeekMapping(index, kind string, hasPath bool) string {
	if hasPath {
		return logsource.Zeek
	}
	if found := zeekIndex().FindStringSubmatch(index); found != nil && slices.Contains(logsource.ZeekLogs, found[1]) {
		return logsource.Zeek + "-" + found[1]
	}
	if strings.HasPrefix(kind, logsource.Zeek+"-") {
		return kind
	}
	return ""
}

func logSourceNode(entries logsource.Entries) *yaml.Node {
	var names []string
	for _, e := range entries {
		names = append(names, e.Use)
	}
	return list(names)
}
