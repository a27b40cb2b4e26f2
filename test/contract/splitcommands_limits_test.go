package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

const exeAndParams = `"exe":{"type":"keyword"},"params":{"type":"keyword"}`

var exeAndParamsFields = []string{"exe: {type: keyword}", "params: {type: keyword}"}

// ran returns n events of a program. Its parameters may take each event's number.
func ran(n int, exe, params string) []string {
	return events(n, atTen+`,"exe":"`+exe+`","params":"`+params+`"}`)
}

// amid puts some events where no first batch has them.
func amid(others func() []string, few []string) []string {
	return slices.Concat(others(), few, others())
}

func TestARankingHidesAPasswordAmongManyOtherCommands(t *testing.T) {
	x := NewIndexes(t)
	dotnet := func() []string { return ran(600, "/usr/bin/dotnet", "run a%d") }
	x.Create("a", 1, exeAndParams, amid(dotnet, ran(3, "/usr/bin/mysql", "-u root -pS3cr3tPw"))...)
	c := scanning(t, x, 40, exeAndParamsFields...)

	for _, arguments := range []string{`"field":"params"`, `"field":"exe","by":"params"`} {
		text := c.Ask("top_values", `{%s,%s,"limit":2}`, onDay, arguments).Text
		Contains(t, text, `"-u root -p[redacted password]",3]`)
		Lacks(t, text, "S3cr", "assumed")
	}
}

func TestARankingOfManyValuesMergesThoseThatDifferInAPassword(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, exeAndParams, slices.Concat(
		ran(1500, "ls", "a%d"), ran(5, "mysql", "-pS3cr3t%d"), ran(4, "mysql", "-p22"), ran(3, "ssh", "-p22"))...)

	text := scanning(t, x, 40, exeAndParamsFields...).Ask("top_values", `{%s,"field":"params","limit":3}`, onDay).Text
	Contains(t, text, `[["-p[redacted password]",9],["-p22",3],["a0",1]],"other_count":1499`)
}

func TestNoSampleVouchesForARankedArgument(t *testing.T) {
	x := NewIndexes(t)
	harmless := func(first int) (all []string) { // More commands than the engine lists at once.
		for i := range 5100 {
			all = append(all, ran(1, "net", fmt.Sprint("use a", first+i))...)
		}
		return all
	}
	x.Create("a", 1, exeAndParams, slices.Concat(harmless(0), ran(3, "net", "user eve S3cr3tPw"), harmless(5100))...)
	c := scanning(t, x, 40, exeAndParamsFields...)

	for _, arguments := range []string{`"field":"params"`, `"field":"exe","by":"params"`, `"field":"params","order":"rare"`} {
		Contains(t, c.Try("top_values", `{%s,%s,"limit":2}`, onDay, arguments).Text, "there are over 40")
	}

	a := c.Answer("top_values", `{%s,"field":"params","filters":{"params":{"not":"user eve [redacted password]"}},"limit":1}`, onDay)
	Contains(t, a.Why(), "counted apart")
}

func TestARankedItemOfAListIsReadDespiteACleanSample(t *testing.T) {
	x := NewIndexes(t)
	harmless := func() []string { return events(600, atTen+`,"args":["cat","token%d"]}`) }
	x.Create("a", 1, `"args":{"type":"keyword"}`, amid(harmless, events(3, atTen+`,"args":["tool","--password","S3cr3tPw"]}`))...)

	Contains(t, scanning(t, x, 40, "args: {type: keyword}").Try("top_values", `{%s,"field":"args"}`, onDay).Text, "there are over 40")
}

func TestAProgramCountsHoweverItIsMapped(t *testing.T) {
	for name, mapping := range map[string]string{
		"unmapped":   "",
		"late":       "",
		"unindexed":  `,"exe":{"type":"keyword","index":false,"doc_values":false}`,
		"text":       `,"exe":{"type":"text"}`,
		"normalized": `,"exe":{"type":"keyword","normalizer":"lowercase"}`,
	} {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 1, `"params":{"type":"keyword"}`+mapping, slices.Concat(ran(1, "mysql", "-pS3cr3tPw"), ran(60, "ssh", "-p22"))...)
			if name == "late" {
				Admin(t, "PUT", "/"+x.Prefix+"a/_mapping", `{"properties":{"exe":{"type":"keyword"}}}`)
			}

			for _, exe := range []string{"exe: {type: keyword}", "exe: {type: keyword, allowed: []}"} {
				clients := readingOrNot(t, x, exe, "params: {type: keyword}")
				Contains(t, clients[0].Ask("top_values", `{%s,"field":"params"}`, onDay).Text, "-p[redacted password]")

				for _, c := range clients {
					Equal(t, "a guess", totalOf(t, c, `"filters":{"params":"-pS3cr3tPw"}`), 0)
					Lacks(t, c.Try("top_values", `{%s,"field":"params"}`, onDay).Text, "S3cr")
				}
			}
		})
	}
}

func TestHarmlessCommandsAreLeftToTheIndex(t *testing.T) {
	for name, mapping := range map[string]string{
		"keyword": `{"type":"keyword"}`, "normalized": `{"type":"keyword","normalizer":"lowercase"}`, "text": `{"type":"text"}`,
	} {
		x := NewIndexes(t)
		x.Create("a", 1, `"params":{"type":"keyword"},"exe":`+mapping, slices.Concat(
			ran(60, "/usr/bin/dotnet", "run /tmp/a%d"),
			ran(60, "/opt/kubernetes/bin/kubelet", "run /tmp/b%d"),
			ran(60, "/usr/bin/curl", "-o /tmp/c%d"))...)
		c := scanning(t, x, 40, exeAndParamsFields...)

		Equal(t, name, totalOf(t, c, `"filters":{"params":{"contains":"/tmp/"}}`), 180)
		Lacks(t, c.Ask("top_values", `{%s,"field":"params"}`, onDay).Text, "assumed", "incomplete")
	}
}

func TestALeadIsFoundAmongTooManyValuesToList(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, exeAndParams, slices.Concat(ran(2100, "/a%d/dotnet", "-p22"), ran(1, "mysql", "-pS3cr3tPw"))...)
	c := scanning(t, x, 40, exeAndParamsFields...)

	Equal(t, "a guess", totalOf(t, c, `"filters":{"params":{"prefix":["-p2","-pS3"]}}`), 2100)
}

func TestEachEngineReadsTheFlagsOfEveryProgram(t *testing.T) {
	commands := []string{
		"mysql -pZq7", "7z a -hpZq7", "useradd -mp Zq7 eve", "curl -sSu eve:Zq7 h", "curl --user eve:Zq7", "psexec /P Zq7", "netdom /pd:Zq7",
		"net USER eve Zq7", "redis-cli auth Zq7", "htpasswd -cb f eve Zq7", "sqlplus eve/Zq7@db", "wmiexec.py eve:Zq7@h", "ldappasswd -s Zq7",
		"echo Zq7 | sudo -S id", "sudo -S id <<< Zq7", "setx MY_TOKEN Zq7", "reg add K /v Password /d Zq7", "rabbitmqctl add_user eve Zq7",
	}

	for i, command := range commands {
		exe, params, _ := strings.Cut(command, " ")

		x := NewIndexes(t)
		x.Create("a", 1, exeAndParams, ran(1, exe, params)...)
		Lacks(t, x.Client(exeAndParamsFields...).Ask("top_values", `{%s,"field":"params"}`, onDay).Text, "Zq7")
		commands[i] = fmt.Sprintf("(%d, '%s', '%s')", i, exe, params)
	}

	schema := Schema(t, `CREATE TABLE t (id integer, exe text, params text); INSERT INTO t VALUES `+strings.Join(commands, ","))
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", `exe: {type: text}, params: {type: text}`)}).As(t, L1)
	Lacks(t, c.Ask("query_table", `{"dataset":"t","group_by":["params"]}`).Text, "Zq7")
	Equal(t, "a guess", c.Ask("query_table", `{"dataset":"t","filters":{"params":{"contains":"Zq7"}}}`).Total, 0)
}

func TestHarmlessCommandsAreLeftToTheDatabase(t *testing.T) {
	schema := Schema(t, `CREATE TABLE t (id integer, exe text, params text);
	INSERT INTO t SELECT i, '/usr/bin/dotnet', 'run /tmp/a' || i FROM generate_series(1, 600) i;
	INSERT INTO t SELECT i, '/usr/bin/curl', '-o /tmp/b' || i FROM generate_series(601, 1200) i`)
	limit := func(c *config.Config) { c.Limits.ScanEvents = 40 }
	c := Serve(t, Setup{Catalog: tableCatalog(schema+".t", `exe: {type: text}, params: {type: text}`), Edit: limit}).As(t, L1)

	Equal(t, "rows", c.Ask("query_table", `{"dataset":"t","limit":1,"filters":{"params":{"contains":"/tmp/"}}}`).Total, 1200)
}

func TestAnObjectWithThousandsOfArgumentsIsStillRedacted(t *testing.T) {
	members := []string{`"exe":"mysql","args":"-pS3cr3tPw"`}
	for i := range 2000 {
		members = append(members, fmt.Sprintf(`"k%dArgs":"x"`, i))
	}

	x := NewIndexes(t)
	x.Create("a", 1, `"request":{"type":"object","enabled":false}`, atTen+`,"request":{`+strings.Join(members, ",")+`}}`)
	Contains(t, x.Client("request: {type: object}").Ask("search_events", `{%s,"fields":["request"]}`, onDay).Text, "-p[redacted password]")
}
