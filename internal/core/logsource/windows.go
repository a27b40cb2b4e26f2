package logsource

import (
	"maps"
	"slices"
	"strings"
)

// categories gives, by service, the event ids of each category.
var categories = map[string]map[string]string{
	"sysmon": {
		"process_creation": "1", "file_change": "2", "network_connection": "3", "sysmon_status": "4 16",
		"process_termination": "5", "driver_load": "6", "image_load": "7", "create_remote_thread": "8",
		"raw_access_thread": "9", "process_access": "10", "file_event": "11", "registry_event": "12 13 14",
		"registry_add": "12", "registry_delete": "12", "registry_set": "13", "registry_rename": "14",
		"create_stream_hash": "15", "pipe_created": "17 18", "wmi_event": "19 20 21", "dns_query": "22",
		"file_delete": "23", "clipboard_capture": "24", "process_tampering": "25", "file_delete_detected": "26",
		"file_block_executable": "27", "file_block_shredding": "28", "file_executable_detected": "29",
		"sysmon_error": "255",
	},
	"powershell":         {"ps_module": "4103", "ps_script": "4104"},
	"powershell-classic": {"ps_classic_start": "400", "ps_classic_provider_start": "600", "ps_classic_script": "800"},
}

// providers tell a service's events in an export that lacks their channel.
var providers = map[string]List{
	"sysmon":             {"Microsoft-Windows-Sysmon"},
	"security":           {"Microsoft-Windows-Security-Auditing"},
	"system":             {"Service Control Manager"},
	"powershell":         {"Microsoft-Windows-PowerShell", "PowerShellCore"},
	"powershell-classic": {"PowerShell"},
	"windefend":          {"Microsoft-Windows-Windows Defender"},
}

// In System, rules mean by Channel the log that event 104 says was cleared.
// So a mapping gives both under other names too.
const eventLog, clearedLog = "EventLog", "ClearedLog"

func windowsNaming(prefixes ...string) Naming {
	naming := open(prefixes...)
	naming.Always = []string{"Channel", "EventID", "Provider_Name", "Computer", "Level", "Keywords", "Message"}
	return naming
}

// flatWindows is for events under their own names, as an import has them, and as NXLog and Splunk export them.
func flatWindows() []Source {
	return windows(windowsNaming("", "EventData.", "event_data.").with(map[string]List{
		eventLog:        {"Channel", "LogName"},
		"Channel":       {"Channel", "LogName"},
		clearedLog:      {"UserData_Channel"},
		"EventID":       {"EventID", "EventCode"},
		"Provider_Name": {"Provider_Name", "SourceName"},
		"Computer":      {"Computer", "Hostname", "ComputerName", "MachineName"},
		"Data":          {"Data", "Message"},
	}), nil)
}

// windows returns the sources of all channels. moved, which may be nil, gives the names that a category
// or a service has for itself.
func windows(naming Naming, moved func(name string) map[string]List) []Source {
	namingOf := func(name string) Naming {
		if name == "system" {
			return naming.with(map[string]List{"Channel": naming.Fields[clearedLog]})
		}
		if moved == nil {
			return naming
		}
		return naming.with(moved(name))
	}

	sources := []Source{{Name: Name{Product: "windows"}, When: []Selection{{"EventID": {"*"}}}, Naming: naming}}
	for _, service := range slices.Sorted(maps.Keys(channels)) {
		name := Name{Product: "windows", Service: service}
		sources = append(sources, Source{Name: name, When: eventsOf(service, ""), Naming: namingOf(service)})

		for _, category := range slices.Sorted(maps.Keys(categories[service])) {
			sources = append(sources, Source{
				Name:   Name{Product: "windows", Category: category},
				Within: service,
				When:   eventsOf(service, categories[service][category]),
				Naming: namingOf(category),
			})
		}
	}

	for _, category := range []string{"process_creation", "network_connection", "file_event"} {
		when := Selection{eventLog: {"Linux-Sysmon/Operational"}, "EventID": {categories["sysmon"][category]}}
		name := Name{Product: "linux", Category: category}
		sources = append(sources, Source{Name: name, When: []Selection{when}, Naming: namingOf(category)})
	}
	return append(sources, auditedProcesses(namingOf("security")))
}

// eventsOf selects a service's events with some ids, or with any.
func eventsOf(service, ids string) []Selection {
	when := []Selection{{eventLog: channels[service]}}
	if providers[service] != nil {
		when = append(when, Selection{"Provider_Name": providers[service]})
	}

	for _, selection := range when {
		if ids != "" {
			selection["EventID"] = strings.Fields(ids)
		}
	}
	return when
}

// auditedProcesses is Security's 4688, which has only a few of the fields of Sysmon's 1.
func auditedProcesses(security Naming) Source {
	logged := map[string]string{
		"Image": "NewProcessName", "ParentImage": "ParentProcessName", "CommandLine": "CommandLine",
		eventLog: eventLog, "Channel": "Channel", "EventID": "EventID", "Provider_Name": "Provider_Name",
		"Computer": "Computer",
	}

	fields := map[string]List{}
	for name, own := range logged {
		fields[name] = security.Candidates(own)
	}

	return Source{
		Name:    Name{Product: "windows", Category: "process_creation"},
		Within:  "security",
		When:    eventsOf("security", "4688"),
		StandIn: true,
		Naming:  Naming{Fields: fields, Escaped: security.Escaped},
	}
}
