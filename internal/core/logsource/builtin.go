package logsource

import (
	"maps"
	"slices"
	"strings"
)

// Zeek names the mapping for all of Zeek's logs in one dataset. With a dash and a log's name, it is that log alone.
const Zeek = "zeek"

var builtIn = map[string]func() []Source{
	"windows":    flatWindows,
	"winlogbeat": winlogbeat,
	"wazuh":      wazuh,
	"ecs":        ecs,
	"syslog":     func() []Source { return syslog(nil) },
	"cloudtrail": func() []Source { return cloudTrail("", "detail.", "CloudTrailEvent.") },
	"m365":       func() []Source { return microsoft365("", "AuditData.", "o365.audit.") },
	"okta":       okta,
	Zeek:         allOfZeek,
}

// Named returns the sources of a built-in mapping, or nil.
func Named(name string) []Source {
	if log, isZeek := strings.CutPrefix(name, Zeek+"-"); isZeek && log != "" {
		return zeek(log, nil)
	}
	if sources := builtIn[name]; sources != nil {
		return sources()
	}
	return nil
}

// Names lists the built-in mappings.
func Names() []string { return append(slices.Sorted(maps.Keys(builtIn)), Zeek+"-LOG") }

func open(prefixes ...string) Naming { return Naming{Prefixes: prefixes, Open: true} }

func cloudTrail(prefixes ...string) []Source {
	when := []Selection{{"eventSource": {"*"}}}
	return []Source{{Name: Name{Product: "aws", Service: "cloudtrail"}, When: when, Naming: open(prefixes...)}}
}

func microsoft365(prefixes ...string) []Source {
	naming := open(prefixes...)
	naming.Always = []string{"Operation", "Workload"}

	when := []Selection{{"Operation": {"*"}}}
	return []Source{{Name: Name{Product: "m365", Service: "audit"}, When: when, Naming: naming}}
}

func okta() []Source {
	return []Source{{Name: Name{Product: "okta", Service: "okta"}, Naming: open("", "okta.")}}
}

// ZeekLogs are the logs that are told apart in a dataset which holds several.
var ZeekLogs = strings.Fields(`conn dce_rpc dhcp dns files ftp http kerberos ldap notice ntlm rdp smb_files smb_mapping
	smtp ssh ssl weird x509`)

func allOfZeek() []Source {
	var sources []Source
	for _, log := range ZeekLogs {
		sources = append(sources, zeek(log, []Selection{{"_path": {log}}})...)
	}
	return sources
}

func zeek(log string, when []Selection) []Source {
	own := Source{Name: Name{Product: Zeek, Service: log}, When: when, Naming: open("")}

	switch log {
	case "http":
		own.Fields = map[string]List{"c-uri": {"uri"}, "c-useragent": {"user_agent"}}
	case "dns":
		fields := map[string]List{"query": {"query"}, "record_type": {"qtype_name"}, "answer": {"answers"}}
		return []Source{own, {Name: Name{Category: "dns"}, When: when, Naming: Naming{Fields: fields}}}
	}
	return []Source{own}
}

// linuxPrograms gives the programs that write the log of each service.
var linuxPrograms = map[string]List{
	"sshd":      {"sshd", "sshd-session", "sshd-auth"},
	"sudo":      {"sudo"},
	"cron":      {"cron", "crond", "crontab", "anacron"},
	"vsftpd":    {"vsftpd"},
	"clamav":    {"clamd", "clamscan", "clamav*", "freshclam"},
	"guacamole": {"guacd"},
	"auth": {
		"sshd*", "sudo", "su", "login", "pkexec", "polkitd", "passwd", "chpasswd", "useradd", "usermod", "userdel",
		"groupadd", "groupmod", "groupdel", "systemd-logind", "unix_chkpwd",
	},
}

// syslog is for lines with a program and a message. when tells them from the dataset's other events.
func syslog(when []Selection) []Source {
	program := List{"program", "process.name", "SYSLOG_IDENTIFIER", "predecoder.program_name"}
	naming := Naming{
		Fields:   map[string]List{"program": program},
		Keywords: append(List{"message", "full_log"}, program...),
	}

	sources := []Source{
		{Name: Name{Product: "linux"}, When: when, Naming: naming},
		{Name: Name{Product: "linux", Service: "syslog"}, When: when, Naming: naming},
	}
	for _, service := range slices.Sorted(maps.Keys(linuxPrograms)) {
		written := []Selection{{"program": linuxPrograms[service]}}
		sources = append(sources, Source{Name: Name{Product: "linux", Service: service}, When: written, Naming: naming})
	}
	return sources
}

func wazuh() []Source {
	naming := windowsNaming("data.win.eventdata.").with(map[string]List{
		eventLog:        {"data.win.system.channel"},
		"Channel":       {"data.win.system.channel"},
		clearedLog:      {"data.win.logFileCleared.channel"},
		"EventID":       {"data.win.system.eventID"},
		"Provider_Name": {"data.win.system.providerName"},
		"Computer":      {"data.win.system.computer"},
		"Level":         {"data.win.system.level"},
		"Keywords":      {"data.win.system.keywords"},
		"Message":       {"data.win.system.message"},
		"Data":          {"data.win.eventdata.data"},
	})
	naming.Escaped = true

	return slices.Concat(
		windows(naming, nil),
		syslog([]Selection{{"program": {"*"}}}),
		cloudTrail("data.aws."),
		microsoft365("data.office365."),
	)
}
