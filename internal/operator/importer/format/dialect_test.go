package format_test

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"picket/internal/operator/importer/format"
	"picket/internal/operator/importer/record"
)

// Each example is named by its format: the title, kind, time fields and whether times are in UTC.
var dialects = []example{
	{
		"CSV from Kibana,,[@timestamp],false",
		"@timestamp,_score,n,n.keyword,tags,env,ip,name,message\n" +
			`"Jan 5, 2026 @ 10:00:00.000",-,"1,204",1,"a b, c","vpn, prod","::1, 10.0.0.1","Ash, Al","no, prod"` + "\n" +
			`"Jan 5, 2026 @ 10:01:00.000",1,"80, 8,080",1,-,prod,-,(empty),prod`,
		[]string{
			"2 @timestamp=Jan 5, 2026 @ 10:00:00.000|n=1204|tags=[a b|c]|env=[vpn|prod]|ip=[::1|10.0.0.1]|" +
				"name=Ash, Al|message=no, prod",
			"3 @timestamp=Jan 5, 2026 @ 10:01:00.000|n=[80|8080]|env=prod|message=prod",
		},
	},
	{
		"JSON from a search,,[],false",
		`{"_index":"i","fields":{"t":["@T"],"n":[1,2]}}`, []string{`1 t="@T"|n=[1|2]|_index="i"`},
	},
	{"CSV,,[],false", "ts,a,b\n@T,-,\"1,204\"", []string{"2 ts=@T|a=-|b=1,204"}},
	{
		"CSV from Splunk,,[_time],false",
		"_indextime,_time,ip,__mv_ip,_raw\n1,@T,\"a\nb\",$a$;$b$,\"c\nd\"",
		[]string{"2 _indextime=1|_time=@T|ip=[a|b]|_raw=c\nd"},
	},
	{
		"JSON from Splunk,,[_time],false",
		`{"preview":true,"result":{"_time":"@T"}}` + "\n" + `{"preview":false,"offset":0,"result":{"_time":"@T"}}` +
			"\n" + `{"preview":false,"lastrow":true}`,
		[]string{"1 it is a preview, which Splunk repeats among the final results", `2 _time="@T"`},
	},
	{
		"CSV from Sentinel,,[TimeGenerated [UTC]],true",
		"Created [UTC],TimeGenerated [UTC]\n@T,@T", []string{"2 Created [UTC]=@T|TimeGenerated [UTC]=@T"},
	},
	{"CSV from Defender,,[Timestamp],false", "Timestamp,DeviceName\n@T,ws1", []string{"2 Timestamp=@T|DeviceName=ws1"}},
	{
		"CSV from Microsoft 365,m365,[CreationTime],true",
		"CreationDate,UserIds,AuditData,ResultIndex,Note\n" +
			`@T,al,"{""CreationTime"":""@T"",""UserId"":""al""}",1,odd` + "\n" + `@T,bo,"{""Creat",2,`,
		[]string{`2 CreationTime="@T"|UserId="al"|Note=odd`, `3 CreationTime=@T|UserId=bo|AuditData={"Creat`},
	},
	{
		"JSON from Microsoft 365,m365,[CreationTime],true",
		`{"CreationDate":"\/Date(1)\/","AuditData":{"CreationTime":"@T"}}`, []string{`1 CreationTime="@T"`},
	},
	{
		"CSV from Entra,entra-signins,[createdDateTime],true",
		"Date (UTC),Request ID,Username,Sign-in error code\n@T,r,al,50126",
		[]string{"2 createdDateTime=@T|id=r|userPrincipalName=al|status.errorCode=50126"},
	},
	{
		"CSV from Entra,entra-audit,[activityDateTime],true",
		"Date (UTC),CorrelationId,Service,Activity\n@T,c,s,Add user",
		[]string{"2 activityDateTime=@T|correlationId=c|loggedByService=s|activityDisplayName=Add user"},
	},
	{
		"CSV from Okta,okta,[published],true",
		"event_type,uuid,timestamp,actor.alternate_id\ne,u,@T,al",
		[]string{"2 eventType=e|uuid=u|published=@T|actor.alternateId=al"},
	},
	{
		"CSV from Event Viewer,windows,[TimeCreated],false",
		"Level,Date and Time,Source,Event ID,Task Category\nError,@T,s,7,None,\"a\n\nb\"",
		[]string{"2 LevelName=Error|TimeCreated=@T|Provider_Name=s|EventID=7|TaskCategory=None|Message=a\n\nb"},
	},
	{
		"CSV from Event Viewer,windows,[TimeCreated],false",
		"Ebene,Datum und Uhrzeit,Quelle,Ereignis-ID,Aufgabenkategorie\nFehler,15.01.2026 10:00:00,s,7,Keine,a",
		[]string{"2 LevelName=Fehler|TimeCreated=15.01.2026 10:00:00|Provider_Name=s|EventID=7|TaskCategory=Keine|Message=a"},
	},
	{
		"CSV from Plaso,plaso,[datetime],false",
		"date,time,timezone,MACB,user,desc\n01/02/2026,10:00:00,UTC,M...,-,ran",
		[]string{"2 MACB=M...|message=ran|datetime=2026-01-02 10:00:00 UTC"},
	},
	{
		"CSV from Plaso,plaso,[datetime],false",
		"datetime,timestamp_desc,tag\n@T,Created,-", []string{"2 datetime=@T|timestamp_desc=Created"},
	},
	{
		"JSON from Plaso,plaso,[datetime],false",
		`{"data_type":"fs","timestamp":1772359200000000,"timestamp_desc":"x"}`,
		[]string{`1 data_type="fs"|timestamp=1772359200000000|timestamp_desc="x"|datetime="@T"`},
	},
	{
		"JSON from the journal,journal,[__REALTIME_TIMESTAMP],false",
		`{"__REALTIME_TIMESTAMP":"1","MESSAGE":[27,91,49,109,104,105,233],"A":["x",[121]]}`,
		[]string{`1 __REALTIME_TIMESTAMP="1"|MESSAGE="hi\\xe9"|A=["x"|"y"]`},
	},
	{
		"JSON from CloudTrail,cloudtrail,[],false",
		`{"Events":[{"EventTime":"@T","CloudTrailEvent":"{\"eventTime\":\"@T\"}"}]}`, []string{`1 eventTime="@T"`},
	},
}

func TestDialects(t *testing.T) {
	for _, e := range dialects {
		t.Run(e.name, func(t *testing.T) {
			log := e.check(t)
			if got := fmt.Sprintf("%s,%s,%v,%t", log.Title, log.Kind, log.TimeFields, log.UTC); got != e.name {
				t.Errorf("got the format %s", got)
			}
		})
	}
}

func TestRealMicrosoft365ExportsShareTheirNames(t *testing.T) {
	corpus := os.Getenv("PICKET_CORPUS")
	if corpus == "" {
		t.Skip("PICKET_CORPUS is not set")
	}
	archive, err := zip.OpenReader(filepath.Join(corpus, "m365", "audit.zip"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = archive.Close() })

	for _, entry := range archive.File {
		log := detect(t, record.File{Open: func() (io.ReadCloser, error) { return entry.Open() }})
		events := 0
		for r, err := range log.Records {
			events++
			for _, name := range []string{"CreationTime", "Id", "Operation", "UserId", "Workload"} {
				if !slices.ContainsFunc(r.Fields, func(m record.Member) bool { return m.Name == name }) {
					t.Errorf("%s, line %d has no %s: %v %s", entry.Name, r.Place, name, err, r.Flaw)
				}
			}
		}
		if log.Kind != "m365" || events == 0 {
			t.Errorf("%s: got %d events of the kind %q", entry.Name, events, log.Kind)
		}
	}
}

func TestSentinelMaySayThatItsTimesAreLocal(t *testing.T) {
	log := detect(t, fileOf("TimeGenerated [Local Time],UserPrincipalName\n2026-03-01 10:00:00,al"))
	if log.UTC || !log.Local {
		t.Errorf("got %+v", log.Format)
	}
}

func TestOtherLayouts(t *testing.T) {
	checkAll(t, []example{
		{
			"Plaso's json", `{"event_0": {"datetime":"@T"}` + "\n" + `, "event_1": {"datetime":"@T","n":1}` + "\n}",
			[]string{`1 datetime="@T"`, `2 datetime="@T"|n=1`},
		},
		{
			"Log Analytics", `{"tables":[{"name":"PrimaryResult","columns":[{"name":"t"},{"name":"d"}],` +
				`"rows":[["@T","{\"k\":1}"],["@T"],["@T",2]]}]}`,
			[]string{`1 t="@T"|d={k=1}`, "1 it does not have a value for each column", `1 t="@T"|d=2`},
		},
		{
			"the journal's export", "__CURSOR=a\nMESSAGE\n\x04\x00\x00\x00\x00\x00\x00\x00a\n\nb\n\n__CURSOR=b=c\n\nA\n\x04",
			[]string{
				`1 __CURSOR="a"|MESSAGE="a\n\nb"`, `2 __CURSOR="b=c"`,
				"error: the next event is cut short or too large: export it again with journalctl -o json",
			},
		},
		{
			"Okta's targets", "event_type,uuid,timestamp,actor.alternate_id,target0.id,target0.type,target1.id\ne,u,@T,a,1,User,2\n",
			[]string{"2 eventType=e|uuid=u|published=@T|actor.alternateId=a|target=[{id=1|type=User}|{id=2}]"},
		},
	})
}

func TestJoinedZeekFilesGiveALogForEachPath(t *testing.T) {
	const conn = "#path\tconn\n#fields\tts\tuid\n1.5\tC\n"
	logs, err := format.Logs(fileOf(conn+"#path\tdns\n#fields\tts\tquery\n2.5\tq\n"+conn), nil)
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, log := range logs {
		got = append(got, log.Name, log.Kind)
		got = append(got, spell(log)...)
	}
	want := []string{"export", "zeek-conn", "3 ts=1.5|uid=C", "9 ts=1.5|uid=C", "export/dns", "zeek-dns", "6 ts=2.5|query=q"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
