package logsource

import "maps"

// ecsCommon has the names in ECS of the fields that mean the same in every category.
var ecsCommon = map[string]List{
	"Image":               {"process.executable"},
	"CommandLine":         {"process.command_line"},
	"CurrentDirectory":    {"process.working_directory"},
	"ProcessId":           {"process.pid"},
	"ProcessGuid":         {"process.entity_id"},
	"ParentImage":         {"process.parent.executable"},
	"ParentCommandLine":   {"process.parent.command_line"},
	"ParentProcessId":     {"process.parent.pid"},
	"ParentProcessGuid":   {"process.parent.entity_id"},
	"TargetFilename":      {"file.path"},
	"SourceIp":            {"source.ip"},
	"SourcePort":          {"source.port"},
	"SourceHostname":      {"source.domain"},
	"DestinationIp":       {"destination.ip"},
	"DestinationPort":     {"destination.port"},
	"DestinationHostname": {"destination.domain"},
	"Protocol":            {"network.transport"},
	"QueryName":           {"dns.question.name"},
	"OriginalFileName":    {"process.pe.original_file_name"},
	"Company":             {"process.pe.company"},
	"Description":         {"process.pe.description"},
	"Product":             {"process.pe.product"},
	"FileVersion":         {"process.pe.file_version"},
}

// ecs is for the events of an endpoint's agent.
func ecs() []Source {
	categories := []struct{ name, category, kind string }{
		{"process_creation", "process", "start"},
		{"file_event", "file", "creation"},
		{"file_delete", "file", "deletion"},
		{"network_connection", "network", "start"},
	}

	var sources []Source
	for _, product := range []string{"linux", "macos", "windows"} {
		naming := Naming{Fields: ecsCommon, Prefixes: []string{""}}.with(map[string]List{"Computer": {"host.name"}})
		if product != "windows" { // There, rules expect the domain before the name.
			naming = naming.with(map[string]List{"User": {"user.name"}})
		}

		for _, c := range categories {
			when := []Selection{{"host.os.type": {product}, "event.category": {c.category}, "event.type": {c.kind}}}
			name := Name{Product: product, Category: c.name}
			sources = append(sources, Source{Name: name, When: when, Naming: naming})
		}
	}
	return sources
}

// winlogbeatMoved has, by category or service, what Winlogbeat's pipelines move besides ecsCommon.
var winlogbeatMoved = map[string]map[string]List{
	"image_load":           loadedFile,
	"driver_load":          loadedFile,
	"process_access":       {"SourceImage": {"process.executable"}},
	"create_remote_thread": {"SourceImage": {"process.executable"}},
	"pipe_created":         {"PipeName": {"file.name"}},
	"raw_access_thread":    {"Device": {"file.path"}},
	"dns_query":            {"QueryStatus": {"sysmon.dns.status"}},
	"ps_script":            {"ScriptBlockText": {"powershell.file.script_block_text"}, "Path": {"file.path"}},
	"security": {
		"NewProcessName":    {"process.executable"},
		"ProcessName":       {"process.executable"},
		"ParentProcessName": {"process.parent.executable"},
		"IpAddress":         {"source.ip"},
		"IpPort":            {"source.port"},
		"WorkstationName":   {"source.domain"},
	},
}

var loadedFile = map[string]List{
	"ImageLoaded":      {"file.path"},
	"OriginalFileName": {"file.pe.original_file_name"},
	"Company":          {"file.pe.company"},
	"Description":      {"file.pe.description"},
	"Product":          {"file.pe.product"},
	"FileVersion":      {"file.pe.file_version"},
}

// winlogbeat finds a field where it was logged, and where Winlogbeat's pipelines move it.
func winlogbeat() []Source {
	naming := windowsNaming("winlog.event_data.", "winlog.user_data.").with(map[string]List{
		eventLog:        {"winlog.channel"},
		"Channel":       {"winlog.channel"},
		clearedLog:      {"winlog.user_data.Channel"},
		"EventID":       {"winlog.event_id"},
		"Provider_Name": {"winlog.provider_name"},
		"Computer":      {"winlog.computer_name"},
		"Message":       {"message"},
		"Data":          {"message", "winlog.event_data.param1", "winlog.event_data.param2", "winlog.event_data.param3"},
	})

	// The pipelines take these apart, so that no one field has what a rule looks for.
	naming.Always = append(naming.Always, "User", "Hashes", "Hash", "Initiated", "Payload", "ContextInfo", "Details")

	return windows(naming, func(name string) map[string]List {
		moved := map[string]List{"TargetObject": {"registry.path"}}
		maps.Copy(moved, ecsCommon)
		maps.Copy(moved, winlogbeatMoved[name])

		for field, names := range moved {
			moved[field] = append(List{"winlog.event_data." + field}, names...)
		}
		return moved
	})
}
