package intake_test

import (
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// A call is one that an analyst could make from the question and from earlier answers, and what it must show.
type call struct {
	tool, arguments string
	shows           []string
}

func ask(tool, arguments string, shows ...string) call { return call{tool, arguments, shows} }

type question struct {
	text  string
	calls []call
}

const (
	always     = `"start":"earliest",`
	windows    = always + `"dataset":"windows",`
	cloudtrail = always + `"dataset":"cloudtrail",`
	syslog     = always + `"dataset":"syslog",`
)

// realIntrusions has the questions on each of the corpus's cases. Learning a dataset's or a field's name is a call too.
var realIntrusions = map[string][]question{
	"cloudtrail": {
		{"Where is 192.168.10.20?", []call{
			ask("trace_indicator", always+`"value":"192.168.10.20"`, `"dataset":"cloudtrail","count":2154,`),
		}},
		{"How many events have the word AdministratorAccess?", []call{
			ask("count_events", cloudtrail+`"text":"AdministratorAccess"`, `"total":4,`),
		}},
		{"Who attached that policy to a user, to whom, and when?", []call{
			ask("timeline", always+`"text":"AdministratorAccess"`,
				`"2023-07-10T12:24:49Z","cloudtrail",1,"eventName=AttachUserPolicy eventSource=iam.amazonaws.com `+
					`userIdentity.userName=bert-jan sourceIPAddress=192.168.10.20 requestParameters.userName=malicious-iam-user`),
		}},
		{"Which access key is used most?", []call{
			ask("describe_dataset", `"name":"cloudtrail","match":"access key"`, `"userIdentity.accessKeyId"`),
			ask("top_values", cloudtrail+`"field":"userIdentity.accessKeyId","by":"userIdentity.userName","limit":1`,
				`20BJ","bert-jan",2104]`),
		}},
	},
	"otrf/lsass-dump.zip": {
		{"How many events have the word lsass, and how many comsvcs?", []call{
			ask("list_datasets", "", `"windows"`),
			ask("count_events", windows+`"text":"lsass"`, `"total":788,`),
			ask("count_events", windows+`"text":"comsvcs"`, `"total":7,`),
		}},
		{"How often does TargetImage end with lsass.exe?", []call{
			ask("count_events", windows+`"filters":{"TargetImage":{"suffix":"\\lsass.exe"}}`, `"total":295,`),
		}},
		{"Which CommandLine contains minidump?", []call{
			ask("search_events", windows+`"filters":{"CommandLine":{"contains":"minidump"}}`,
				`"total":2,`, ",4688,", ",1,", "09:00:03"),
		}},
		{"What are the rarest patterns of CommandLine?", []call{
			ask("log_patterns", windows+`"field":"CommandLine","order":"rare"`, "comsvcs.dll MiniDump"),
		}},
		{"Where is this hash, and what does its program connect to?", []call{
			ask("timeline", always+`"value":"DFC6459DCB77F4FB00574FF03338AE0C21013A1BCBD3B418F71EEC7B1137DDD7"`,
				`"total":6,`, "winx64_payload.exe"),
			ask("timeline", always+`"text":"winx64_payload.exe connection"`, "DestinationIp=10.0.5.13 DestinationPort=5678"),
		}},
	},
	"otrf/lsass-dump-zeek.zip": {
		{"How many connections are there?", []call{
			ask("list_datasets", "", `"zeek-conn"`),
			ask("count_events", always+`"dataset":"zeek-conn"`, `"total":126,`),
		}},
	},
	"otrf/remote-service.zip": {
		{"Where is WORKSTATION6?", []call{
			ask("trace_indicator", always+`"value":"WORKSTATION6"`, `"dataset":"windows","count":3083,`),
		}},
		{"Which service was installed, where, and by whom?", []call{
			ask("timeline", always+`"text":"service installed"`,
				"Hostname=WORKSTATION6.theshire.local SubjectUserName=pgustavo ServiceName=Updater"),
		}},
		{"What is above whoami.exe?", []call{
			ask("process_tree", windows+`"text":"whoami.exe","direction":"ancestors"`,
				"[-3,", "services.exe", "[-2,", "cmd.exe", "[-1,", "powershell.exe", "[0,"),
		}},
		{"What does the encoded PowerShell fetch?", []call{
			ask("search_events", windows+`"filters":{"CommandLine":{"contains":" -enc"}},"limit":1`,
				"/news.php", `"http://10.10.10.5"`),
		}},
	},
	"m365": {
		{"Where is this address, and who made the change that came from it?", []call{
			ask("timeline", always+`"value":"2a09:bac5:114:105::1a:9b"`,
				`"total":10,`, `"2023-07-23T12:32:53Z","m365",1,"Operation=Add-MailboxPermission UserId=stinger@`),
		}},
		{"Which browsers and systems signed in?", []call{
			ask("top_values", always+`"dataset":"m365","field":"DeviceProperties.Value"`, `"Chrome"`),
		}},
	},
	"loghub/OpenSSH_2k.log": {
		{"Which address has the most failed passwords?", []call{
			ask("list_datasets", "", `"syslog"`),
			ask("describe_dataset", `"name":"syslog"`, `"src_ip"`, `"outcome"`),
			ask("top_values", syslog+`"text":"\"Failed password\"","field":"src_ip","limit":1`,
				`"total":520,`, `["183.62.140.253",286]`),
		}},
		{"Did an address get in after three failures?", []call{
			ask("find_sequences",
				syslog+`"by":["src_ip"],"first":{"outcome":"failure"},"then":{"outcome":"success"},"at_least":3,"within":"24h"`,
				`"total":0,`, "then: 1."),
			ask("top_values", syslog+`"filters":{"outcome":"success"},"field":"src_ip"`, `"rows":[["119.137.62.142",1]]`),
		}},
	},
}

func TestRealIntrusionsAreAnsweredInFewCallsAndBytes(t *testing.T) {
	var calls, bytes int
	for path, questions := range realIntrusions {
		t.Run(path, func(t *testing.T) {
			c := openCase(t, CorpusPath(t, path))
			for _, q := range questions {
				size := answer(t, c, q)
				if len(q.calls) > 3 || size > 6000 {
					t.Errorf("%s takes %d calls and %d bytes", q.text, len(q.calls), size)
				}

				calls += len(q.calls)
				bytes += size
			}
		})
	}

	t.Logf("all questions take %d calls and %d bytes", calls, bytes)
	if calls > 30 || bytes > 40_000 {
		t.Error("that is over 30 calls or 40 kB")
	}
}

// answer makes a question's calls, and returns the size of their answers.
func answer(t *testing.T, c *Client, q question) (size int) {
	for _, call := range q.calls {
		text := c.Ask(call.tool, "{%s}", call.arguments).Text
		Contains(t, text, call.shows...)
		if strings.Contains(text, `"incomplete"`) {
			t.Errorf("%s: %s", q.text, text)
		}
		size += len(text)
	}
	return size
}
