package sigma

import (
	"fmt"
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/query/querytest"
)

const windowsFields = `
      Channel: {type: keyword}
      EventID: {type: long}
      Image: {type: keyword}
      ParentImage: {type: keyword}
      CommandLine: {type: text}
      TargetObject: {type: keyword}
      NewProcessName: {type: keyword}
      GrantedAccess: {type: keyword}
      Threat Name: {type: keyword}
      Port: {type: long}
      Port_text: {type: keyword}
      Peer: {type: ip}
      Signed: {type: boolean}
      Created: {type: date}
      Parameters.Name: {type: keyword}
      Parameters.Value: {type: keyword}
    logsource: windows`

func ruleText(logsource, detection string) string {
	return fmt.Sprintf("title: A rule\nlogsource: {%s}\ndetection: {%s}\n", logsource, detection)
}

func oneRule(t *testing.T, text string) *Rule {
	t.Helper()
	set := setOf("rule.yml", text)
	if len(set.Rules) != 1 || set.Problems != nil {
		t.Fatalf("%s: %v", text, set.Problems)
	}
	return set.Rules[0]
}

// matches takes the members of an event, which is Sysmon's 1 unless they say otherwise.
func matches(t *testing.T, c Compiled, members string) bool {
	t.Helper()
	values := map[string]query.Value{"Channel": "Microsoft-Windows-Sysmon/Operational", "EventID": "1"}
	if err := jsonobject.Unmarshal([]byte("{"+members+"}"), &values); err != nil {
		t.Fatal(err)
	}
	return c.Node().Eval(func(p catalog.Path) query.Value { return query.Normalize(p.Kind, values[p.Name]) })
}

// mappedTarget is for indexes that have a dataset's fields, and some more.
func mappedTarget(d *catalog.Dataset, mapped ...string) *Target {
	for _, f := range d.Fields {
		mapped = append(mapped, f.Name)
	}
	return NewTarget(d, mapped)
}

const sysmon = "product: windows, service: sysmon"

func TestValuesAndModifiers(t *testing.T) {
	target := mappedTarget(querytest.Logs(t, windowsFields))

	for _, row := range []struct{ search, passes, fails string }{
		{`{Image: 'c:\A.exe'}`, `"Image":"C:\\a.EXE"`, `"Image":"C:\\a.exe2"`},
		{`{Image|cased: A}`, `"Image":"A"`, `"Image":"a"`},
		{`{Image: 'foo*bar'}`, `"Image":"FOO\nxbar"`, `"Image":"foobar!"`},
		{`{Image: 'a?c'}`, `"Image":"aéc"`, `"Image":"ac"`},
		{`{Image: 'a\*'}`, `"Image":"a*"`, `"Image":"ab"`},
		{`{Image: 'a\\*'}`, `"Image":"a\\b"`, `"Image":"a*"`},
		{`{Image: '\\\\a\\\?'}`, `"Image":"\\\\a\\?"`, `"Image":"\\a\\?"`},
		{`{Image|contains: '\tmp\'}`, `"Image":"c:\\tmp\\a"`, `"Image":"c:\\tmp*"`},
		{`{Image|startswith: a, Image|endswith: z}`, `"Image":"abz"`, `"Image":"zba"`},
		{`{Image|contains|all: [a, b]}`, `"Image":"ba"`, `"Image":"a"`},
		{`{Image|neq: [a, b]}`, `"Image":"c"`, `"Image":"B"`},
		{`{Image: null}`, ``, `"Image":"a"`},
		{`{Image: ''}`, `"Image":""`, `"Image":"a"`},
		{`{Image: '*'}`, `"Image":"a"`, ``},
		{`{Image|exists: false}`, ``, `"Image":""`},
		{`{Image|re: 'a\d+$'}`, `"Image":"xa12"`, `"Image":"xA12"`},
		{`{Image|re|i|m: '^ab$'}`, `"Image":"x\nAB"`, `"Image":"xAB"`},
		{`{Image|re|s: 'a.b'}`, `"Image":"a\nb"`, `"Image":"ab"`},
		{`{Image|contains|windash: ' -a x-y'}`, `"Image":"c —a x-y"`, `"Image":"c -a x/y"`},
		{`{Image|windash: '-a -b -c /d'}`, `"Image":"/a –b ―c -d"`, `"Image":"+a -b -c -d"`},
		{`{Image|base64: ping}`, `"Image":"cGluZw=="`, `"Image":"ping"`},
		{`{Image|base64offset|contains: http}`, `"Image":"eHhodHRweA=="`, `"Image":"eHhodHRx"`},
		{`{Image|wide|base64offset|contains: cmd}`, `"Image":"eABjAG0AZAB4AA=="`, `"Image":"Y21k"`},
		{`{Image|utf16be|base64: cmd}`, `"Image":"AGMAbQBk"`, `"Image":"YwBtAGQA"`},
		{`{Image|utf16|base64: cmd}`, `"Image":"//5jAG0AZAA="`, `"Image":"YwBtAGQA"`},
		{`{Image|expand: '\%a\%'}`, `"Image":"%a%"`, `"Image":"a"`},
		{`{Image|fieldref: ParentImage}`, `"Image":"a","ParentImage":"A"`, `"Image":"a"`},
		{`{CommandLine|fieldref|startswith: Image}`, `"Image":"a","CommandLine":"a b"`, `"Image":"b","CommandLine":"a b"`},
		{`{Image|fieldref|neq: ParentImage}`, `"Image":"a","ParentImage":"b"`, `"Image":"a","ParentImage":"a"`},
		{`{Peer|cidr: [10.0.0.0/8, '::1/128']}`, `"Peer":"10.1.1.1"`, `"Peer":"11.1.1.1"`},
		{`{Peer: '0:0:0:0:0:0:0:1'}`, `"Peer":"::1"`, `"Peer":"::2"`},
		{`{Peer|startswith: '10.'}`, `"Peer":"10.1.1.1"`, `"Peer":"110.1.1.1"`},
		{`{Port: '443'}`, `"Port":443`, `"Port":4430`},
		{`{Port: '0x10'}`, `"Port":16`, `"Port":10`},
		{`{Port|contains: 44}`, `"Port":8443`, `"Port":80`},
		{`{Port: '-'}`, `"Port_text":"-"`, `"Port":0`},
		{`{Port: null}`, ``, `"Port_text":"-"`},
		{`{Port|gt: 80, Port|lte: 90}`, `"Port":90`, `"Port":80`},
		{`{CommandLine|gte: 9}`, `"CommandLine":"10"`, `"CommandLine":"a"`},
		{`{GrantedAccess: 0x1F}`, `"GrantedAccess":"0x1f"`, `"GrantedAccess":"0x1"`},
		{`{GrantedAccess: 0x1F}`, `"GrantedAccess":"31"`, `"GrantedAccess":"1f"`},
		{`{Signed: 'True'}`, `"Signed":true`, `"Signed":false`},
		{`{Image: true}`, `"Image":"True"`, `"Image":"false"`},
		{`{Created|startswith: '2022-01-02 03'}`, `"Created":"2022-01-02T03:04:05Z"`, `"Created":"2023-01-02T03:04:05Z"`},
		{`{Created|hour|gte: 22}`, `"Created":"2022-01-02T23:00:00Z"`, `"Created":"2022-01-02T21:59:00Z"`},
		{`{ThreatName: a}`, `"Threat Name":"a"`, `"Threat Name":"b"`},
		{`{Parameters|contains|all: [a, b]}`, `"Parameters.Name":"a","Parameters.Value":"b"`, `"Parameters.Name":"a"`},
		{`[{Image: a}, {OriginalFileName: a}]`, `"Image":"a"`, `"Image":"b"`},
		{`[evil, 'b*d']`, `"CommandLine":"a Bad one"`, `"CommandLine":"good"`},
		{`{'|all': [evil, '8443']}`, `"Image":"devil","Port":8443`, `"Image":"devil"`},
	} {
		c := target.Compile(oneRule(t, ruleText(sysmon, "s: "+row.search+", condition: s")))
		if c.Outcome != Runs || !matches(t, c, row.passes) || matches(t, c, row.fails) {
			t.Errorf("%s: outcome %d, problem %v; it must match {%s}, and not {%s}", row.search, c.Outcome, c.Problem, row.passes, row.fails)
		}
	}
}

func TestConditions(t *testing.T) {
	target := mappedTarget(querytest.Logs(t, windowsFields))
	const searches = "s_a: {Image|contains: a}, s_b: {Image|contains: b}, _c: {Image|contains: c}, gone: {Company: x}"

	for condition, want := range map[string]string{
		"s_a or s_b and _c":       "a ab ac bc abc",
		"(s_a OR s_b) AND NOT _c": "a b ab",
		"not s_a and s_b":         "b bc",
		"all of s_*":              "ab abc",
		"1 of them":               "a b ab ac bc abc",
		"not 1 of *_*":            "x",
		"[_c, all of s*]":         "c ab ac bc abc",
		"_c and not gone":         "c ac bc abc",
	} {
		c := target.Compile(oneRule(t, ruleText(sysmon, searches+", condition: "+condition)))

		var got []string
		for image := range strings.FieldsSeq("x a b c ab ac bc abc") {
			if matches(t, c, `"Image":"`+image+`"`) {
				got = append(got, image)
			}
		}
		if strings.Join(got, " ") != want || c.Outcome != Runs {
			t.Errorf("%s: outcome %d, matches %v, want %s", condition, c.Outcome, got, want)
		}
	}
}

func TestOutcomes(t *testing.T) {
	const fields = `
      User: {type: keyword, masked_for: [analyst]}
      Hashes: {type: keyword, allowed: [other]}
      _UID: {type: keyword, allowed: []}
      Request.Key: {type: keyword, sensitivity: secret}` + windowsFields
	d := querytest.Logs(t, fields)
	target := mappedTarget(d, "Image.keyword", "Company")

	for _, row := range []struct {
		logsource, search string
		want              Outcome
	}{
		{sysmon, "{Image: a}", Runs},
		{sysmon, "{Product: a}", Runs},
		{"category: registry_set", "{Image: a}", Runs},
		{"product: windows, category: process_creation, service: sysmon", "{Product: a}", Runs},
		{"product: aws, service: cloudtrail", "{Image: a}", DoesNotApply},
		{"product: windows, category: file_access", "{Image: a}", DoesNotApply},
		{sysmon, "{User: a}", CannotRun},
		{sysmon, "{_UID: a}", CannotRun},
		{sysmon, "{Request.Key.Id: a}", CannotRun},
		{sysmon, "[{Image: a}, {hashes: a}]", CannotRun},
		{sysmon, "{Hashes: null}", CannotRun},
		{sysmon, "{Image|fieldref: Hashes}", CannotRun},
		{sysmon, "{Request|contains: a}", CannotRun},
		{sysmon, "{Company: a}", CannotRun},
		{sysmon, "{Provider_Name: a}", CannotRun},
		{sysmon, "[keyword]", CannotRun},
		{sysmon, "{Image|expand: '%a%'}", CannotRun},
	} {
		c := target.Compile(oneRule(t, ruleText(row.logsource, "s: "+row.search+", condition: s")))
		if c.Outcome != row.want || (c.Outcome != Runs && c.Parts != nil) {
			t.Errorf("%s %s: outcome %d with %d parts, want %d", row.logsource, row.search, c.Outcome, len(c.Parts), row.want)
		}
	}

	absent := oneRule(t, ruleText(sysmon, "s: {Product: a}, condition: s"))
	if NewTarget(d, nil).Compile(absent).Outcome != CannotRun {
		t.Error("a field counts as absent, though the indexes' fields are not known")
	}
}

func TestUnmappedFieldsCountAgainstAMatch(t *testing.T) {
	target := mappedTarget(querytest.Logs(t, windowsFields))
	const audited = `"Channel":"Security","EventID":4688,"NewProcessName":"a"`

	for condition, want := range map[string]bool{"s or f": true, "s and f": false, "s and not f": false, "not (not s and f)": true} {
		text := ruleText("product: windows, category: process_creation", "s: {Image: a}, f: {Company: b}, condition: "+condition)
		c := target.Compile(oneRule(t, text))
		if c.Outcome != CannotRun || matches(t, c, audited) != want {
			t.Errorf("%s: outcome %d, want a match to be %t", condition, c.Outcome, want)
		}
	}
}

func TestMappings(t *testing.T) {
	const process = "product: windows, category: process_creation"

	for _, row := range []struct{ mapping, logsource, search, event string }{
		{"winlogbeat", process, `{Image|endswith: '\a.exe', IntegrityLevel: high}`, `"winlog.channel":"Microsoft-Windows-Sysmon/Operational",
			"winlog.event_id":"1","process.executable":"c:\\a.exe","winlog.event_data.IntegrityLevel":"High"`},
		{"wazuh", process, `{Image: 'c:\tmp\\*.exe'}`, `"data.win.system.channel":"Microsoft-Windows-Sysmon/Operational",
			"data.win.system.eventID":"1","data.win.eventdata.image":"c:\\\\tmp\\\\a.exe"`},
		{"windows", process, `{Image: a}`, `"SourceName":"Microsoft-Windows-Sysmon","EventID":"1","Image":"a"`},
		{"windows", "product: windows, service: system", `{Channel: Security}`, `"Channel":"System","UserData_Channel":"Security"`},
		{"ecs", "product: linux, category: process_creation", `{User: root}`,
			`"host.os.type":"linux","event.category":"process","event.type":"start","user.name":"root"`},
		{"syslog", "product: linux, service: cron", `[REPLACE]`, `"program":"crontab","message":"(a) REPLACE (a)"`},
		{"cloudtrail", "product: aws, service: cloudtrail", `{eventName: a}`, `"eventSource":"s3","eventName":"a"`},
		{"m365", "product: m365, service: audit", `{Operation: a}`, `"AuditData.Operation":"a"`},
		{"okta", "product: okta, service: okta", `{eventtype: a}`, `"eventType":"a"`},
		{"zeek", "product: zeek, service: http", `{c-uri: /a}`, `"_path":"http","uri":"/a"`},
		{"zeek-dns", "category: dns", `{record_type: TXT}`, `"qtype_name":"TXT"`},
		{"{use: okta, fields: {eventType: kind}}", "product: okta, service: okta", `{eventType: a}`, `"kind":"a"`},
		{"[okta, {product: okta, service: okta, when: {kind: 'a*'}, fields: {eventType: [kind]}}]",
			"product: okta, service: okta", `{eventType: ab}`, `"kind":"ab"`},
	} {
		var members map[string]string
		if err := jsonobject.Unmarshal([]byte("{"+row.event+"}"), &members); err != nil {
			t.Fatal(err)
		}

		var fields strings.Builder
		for name := range members {
			fields.WriteString("\n      " + name + ": {type: keyword}")
		}

		target := mappedTarget(querytest.Logs(t, fields.String()+"\n    logsource: "+row.mapping))
		c := target.Compile(oneRule(t, ruleText(row.logsource, "s: "+row.search+", condition: s")))
		if !matches(t, c, row.event) || matches(t, c, "") {
			t.Errorf("%s: outcome %d, and %s does not match just its event", row.mapping, c.Outcome, row.search)
		}
	}
}

func TestFilters(t *testing.T) {
	target := mappedTarget(querytest.Logs(t, windowsFields))
	filter := "---\ntitle: F\nlogsource: {product: %s}\nfilter: {rules: %s, s: {ParentImage: p}, condition: not s}\n"

	for text, want := range map[string]bool{
		fmt.Sprintf(filter, "windows", "[mine]"): false,
		fmt.Sprintf(filter, "windows", "any"):    false,
		fmt.Sprintf(filter, "linux", "any"):      true,
	} {
		c := target.Compile(oneRule(t, "name: mine\n"+ruleText(sysmon, "s: {Image: a}, condition: s")+text))
		if !matches(t, c, `"Image":"a"`) || matches(t, c, `"Image":"a","ParentImage":"p"`) != want {
			t.Errorf("%s: want a match under p to be %t", text, want)
		}
	}
}
