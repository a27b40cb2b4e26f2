package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

const (
	windowsNames = "id host guid pid image cmd pguid ppid pimage pcmd newpid newimage target"
	// As in Windows, pid is the process itself in Sysmon's events, and the parent in the Security log's start.
	windowsProcess = `    process:
      - {start: {id: 1}, end: {id: 5}, host: host, guid: guid, pid: pid, image: image, command: cmd,
         parent: {guid: pguid, pid: ppid, image: pimage, command: pcmd}}
      - {start: {id: 4688}, end: {id: 4689}, host: host, pid: newpid, image: newimage, command: cmd,
         parent: {pid: pid, image: pimage}, actor: {pid: pid}}`
)

// windowsEvent reads "02T10:00:00 id=1 pid=4" as an event on that day of March, by default on ws1.
func windowsEvent(line string) string {
	words := strings.Fields(line)
	if !strings.Contains(line, "host=") {
		words = append(words, "host=ws1")
	}

	event := fmt.Sprintf(`{"@timestamp":"2026-03-%sZ"`, words[0])
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		event += fmt.Sprintf(",%q:%q", name, value)
	}
	return event + "}"
}

// windowsCatalog indexes some events. Each field is a keyword that all may read.
func windowsCatalog(t *testing.T, lines ...string) string {
	var properties, fields, documents []string
	for name := range strings.FieldsSeq(windowsNames) {
		properties = append(properties, fmt.Sprintf(`%q:{"type":"keyword"}`, name))
		fields = append(fields, name+": {type: keyword}")
	}
	for _, line := range lines {
		documents = append(documents, windowsEvent(line))
	}

	x := NewIndexes(t)
	x.Create("a", 1, strings.Join(properties, ","), documents...)
	return x.Catalog(append(fields, windowsProcess)...)
}

func windowsLog(t *testing.T, lines ...string) *Client {
	return Serve(t, Setup{Catalog: windowsCatalog(t, lines...)}).As(t, L1)
}

const secondOfMarch = `"dataset":"ev","start":"2026-03-02","end":"2026-03-03"`

// outline writes a tree as "-1 a?, 0 b*": a star is picked, and a question mark has no start.
func outline(tree Answer) string {
	var rows []string
	for i, image := range Column("image", tree) {
		row := Column("depth", tree)[i] + " " + image
		if strings.Contains(Column("note", tree)[i], "picked") {
			row += "*"
		}
		if strings.Contains(Column("note", tree)[i], "known only") {
			row += "?"
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, ", ")
}

func TestAncestry(t *testing.T) {
	const whoami = "02T10:00:00 id=4688 newpid=0x30 newimage=whoami pid=0x20 pimage=cmd"
	for name, test := range map[string]struct {
		events []string
		want   string
	}{
		"both logs, and a parent from before the window": {[]string{
			"01T09:00:00 id=1 guid=c pid=32 image=cmd pguid=s ppid=16 pimage=services",
			"01T09:00:01 id=4688 newpid=0x20 newimage=CMD pid=0x10 pimage=services host=WS1.corp.example",
			"02T10:00:01 id=1 guid=w pid=48 image=whoami pguid=c ppid=32 pimage=cmd", whoami,
		}, "-2 services?, -1 cmd, 0 whoami*"},
		"a shipper that loses Sysmon's process id": {[]string{
			"02T09:00:00 id=1 guid=c image=cmd pguid=s ppid=16 pimage=services",
			"02T09:00:01 id=4688 newpid=0x20 newimage=cmd pid=0x10 pimage=services",
			"02T09:59:59 id=1 guid=w image=whoami pguid=c ppid=32 pimage=cmd", whoami,
			"02T10:00:05 id=4688 newpid=0x40 newimage=conhost pid=0x30",
		}, "-2 services?, -1 cmd, 0 whoami*, 1 conhost"},
		"the latest holder of the id, on that host": {[]string{
			"02T08:00:00 id=4688 newpid=0x20 newimage=cmd pid=0x1 pimage=early",
			"02T09:00:00 id=4688 newpid=0x20 newimage=cmd pid=0x2 pimage=right",
			"02T09:30:00 id=4688 newpid=0x20 newimage=cmd pid=0x3 pimage=elsewhere host=ws2", whoami,
			"02T11:00:00 id=4688 newpid=0x20 newimage=cmd pid=0x4 pimage=late",
		}, "-2 right?, -1 cmd, 0 whoami*"},
		"a holder that is another program": {[]string{
			"02T09:00:00 id=4688 newpid=0x20 newimage=notepad pid=0x2 pimage=wrong", whoami,
		}, "-1 cmd?, 0 whoami*"},
		"a holder that has ended": {[]string{
			"02T09:00:00 id=4688 newpid=0x20 newimage=cmd pid=0x2 pimage=wrong", "02T09:10:00 id=4689 pid=0x20", whoami,
		}, "-1 cmd?, 0 whoami*"},
		"a holder with another GUID": {[]string{
			"02T09:00:00 id=1 guid=other pid=32 image=cmd pguid=s ppid=16 pimage=wrong",
			"02T10:00:00 id=1 guid=w pid=48 image=whoami pguid=c ppid=32 pimage=cmd",
		}, "-1 cmd?, 0 whoami*"},
		"children, also after the window, and not those of the next holder": {[]string{
			whoami, "03T10:00:00 id=4688 newpid=0x40 newimage=mine pid=0x30",
			"04T10:00:00 id=4688 newpid=0x30 newimage=next pid=0x1", "04T11:00:00 id=4688 newpid=0x50 newimage=theirs pid=0x30",
		}, "-1 cmd?, 0 whoami*, 1 mine"},
		"a circle": {[]string{
			"02T10:00:00 id=1 guid=w image=whoami pguid=c", "02T10:00:00 id=1 guid=c image=cmd pguid=w",
		}, "-1 cmd, 0 whoami*"},
		"a process that replaces its command, and keeps its ids": {[]string{
			"02T09:00:00 id=1 guid=c pid=32 image=sh cmd=login pguid=s ppid=16 pimage=sshd",
			"02T10:00:00 id=1 guid=c pid=32 image=sh cmd=whoami pguid=s ppid=16 pimage=sshd",
			"02T10:00:00 id=1 guid=c pid=32 image=sh cmd=whoami;id pguid=s ppid=16 pimage=sshd",
		}, "-1 sshd?, 0 sh*, 0 sh*"},
		"shared ancestors": {[]string{
			whoami, "02T10:05:00 id=4688 newpid=0x40 newimage=whoami pid=0x20 pimage=cmd",
		}, "-1 cmd?, 0 whoami*, 0 whoami*"},
		"text in a child's event, and in a bystander's": {[]string{
			"01T10:00:00 id=1 guid=w image=whoami pguid=c pimage=cmd",
			"02T10:00:00 id=1 guid=k image=conhost pguid=w pimage=whoami",
			"02T10:00:00 id=10 guid=v image=antivirus target=whoami",
		}, "-1 cmd?, 0 whoami*, 1 conhost"},
		"the process behind an event that is no start": {[]string{
			"01T10:00:00 id=1 guid=b image=beacon pguid=c pimage=cmd", "02T10:00:00 id=3 guid=b target=whoami.example",
			"02T11:00:00 id=3 guid=o image=old target=whoami.example",
		}, "-1 cmd?, 0 beacon*, 0 old*?"},
	} {
		t.Run(name, func(t *testing.T) {
			tree := windowsLog(t, test.events...).Ask("process_tree", `{%s,"text":"whoami"}`, secondOfMarch)
			Equal(t, "the tree", outline(tree), test.want)
		})
	}
}

func TestAnIDThatMayBeASiblingsSaysSo(t *testing.T) {
	c := windowsLog(t,
		"02T10:00:00 id=1 guid=a image=whoami pguid=c ppid=32 pimage=cmd", "02T10:00:01 id=4688 newpid=0x30 newimage=whoami pid=0x20",
		"02T10:00:02 id=1 guid=b image=whoami pguid=c ppid=32 pimage=cmd", "02T10:00:03 id=4688 newpid=0x40 newimage=whoami pid=0x20",
		"02T10:05:00 id=1 guid=d image=whoami pguid=c ppid=32 pimage=cmd", "02T10:05:01 id=4688 newpid=0x50 newimage=whoami pid=0x20")

	const unsure = "picked; pid may be a like sibling's"
	notes := Column("note", c.Ask("process_tree", `{%s,"text":"whoami","depth":1}`, secondOfMarch))
	Equal(t, "notes", notes[1:], []string{unsure, unsure, "picked"})
}

func TestATreeSaysWhereItIsCut(t *testing.T) {
	lines := []string{"02T09:00:00 id=1 guid=a image=top pguid=boot pimage=boot", "02T09:01:00 id=1 guid=b image=shell pguid=a",
		"02T09:02:00 id=1 guid=c image=loop pguid=b"}
	for i := range 600 {
		lines = append(lines, fmt.Sprintf("02T10:00:00 id=1 guid=k%d image=kid pguid=c", i))
	}
	c := windowsLog(t, lines...)

	near := c.Ask("process_tree", `{%s,"filters":{"guid":"a"},"direction":"descendants","depth":1}`, secondOfMarch)
	Equal(t, "below", Column("note", near), []string{"picked", "more below"})
	near = c.Ask("process_tree", `{%s,"filters":{"guid":"c"},"direction":"ancestors","depth":1}`, secondOfMarch)
	Equal(t, "above", Column("note", near), []string{"more above", "picked"})

	wide := c.Answer("process_tree", `{%s,"text":"shell","depth":10}`, secondOfMarch)
	Equal(t, "rows", len(wide.Rows), 50)
	Contains(t, outline(wide), "-2 boot?, -1 top, 0 shell*, 1 loop, 2 kid, 2 kid")
	Contains(t, wide.Why(), "600 start events", "cut at 50 processes")

	small := func(cfg *config.Config) { cfg.Limits.AnswerBytes = 2000 }
	many := Serve(t, Setup{Catalog: windowsCatalog(t, lines...), Edit: small}).As(t, L1).
		Answer("process_tree", `{%s,"text":"kid","depth":10}`, secondOfMarch)
	Contains(t, many.Why(), "500 of the 600", fmt.Sprintf("cut at %d processes", len(many.Rows)))
	Contains(t, outline(many), "-4 boot?, -3 top, -2 shell, -1 loop, 0 kid*")
}

func TestALongTreeFoldsLikeSiblings(t *testing.T) {
	lines := []string{"02T09:00:00 id=1 guid=b image=browser cmd=open", "02T09:30:00 id=1 guid=x image=shell pguid=w7"}
	for i := range 20 {
		lines = append(lines, fmt.Sprintf("02T09:01:%02d id=1 guid=w%[1]d image=browser pguid=b cmd=tab%[1]d%s", i, strings.Repeat("-x", 150)))
	}
	for i, command := range strings.Fields("user group view ping ping ping") {
		lines = append(lines, fmt.Sprintf("02T09:02:%02d id=1 guid=n%[1]d image=net pguid=b cmd=%s", i, command))
	}
	c := windowsLog(t, lines...)

	brief := c.Ask("process_tree", `{%s,"filters":{"guid":"b"}}`, secondOfMarch)
	Equal(t, "the tree", outline(brief), "0 browser*, 1 browser, 1 browser, 2 shell, 1 net, 1 net, 1 net, 1 net")
	Contains(t, brief.Text, "and 18 more of this program, with 19 commands in all", "and 2 more like it", "Set depth")

	whole := c.Ask("process_tree", `{%s,"filters":{"guid":"b"},"depth":10}`, secondOfMarch)
	Equal(t, "rows", len(whole.Rows), len(lines))
}

func TestATreeUsesOnlyWhatThePersonaMayRead(t *testing.T) {
	catalog := windowsCatalog(t,
		"02T09:00:00 id=1 guid=c pid=32 image=cmd cmd=zqone pguid=s ppid=16 pimage=services host=zqhost",
		"02T09:30:00 id=1 guid=x pid=32 image=cmd cmd=zqtwo pguid=y ppid=17 pimage=elsewhere host=zqother",
		"02T10:00:00 id=1 guid=w pid=48 image=whoami pguid=c ppid=32 pimage=cmd host=zqhost")
	restricted := func(rule string, names ...string) *Client {
		text := catalog
		for _, name := range names {
			text = strings.Replace(text, " "+name+": {type: keyword", " "+name+": {type: keyword, "+rule, 1)
		}
		return Serve(t, Setup{Catalog: text}).As(t, L1)
	}
	const masked, withheld = "masked_for: [l1_analyst]", "allowed: []"
	const whole = "-2 services?, -1 cmd, 0 whoami*"

	byPID := restricted(masked, "guid", "host", "cmd").Ask("process_tree", `{%s,"text":"whoami"}`, secondOfMarch)
	Equal(t, "by process id, on a masked host", outline(byPID), whole)
	Contains(t, Column("host", byPID)[0], "anon-")

	byGUID := restricted(withheld, "host", "cmd").Answer("process_tree", `{%s,"text":"whoami"}`, secondOfMarch)
	Equal(t, "by GUID, without hosts", outline(byGUID), whole)
	Contains(t, byGUID.Why(), "need fields that you may not read")
	Lacks(t, byPID.Text+byGUID.Text, "zq")

	for _, c := range []*Client{restricted(masked, "id"), restricted(withheld, "host", "pguid")} {
		Equal(t, "listed", offers(t, c, "process_tree"), false)
	}
	Equal(t, "listed", offers(t, restricted(masked), "process_tree"), true)
}

func TestAncestryByAnIdThatOnlyTheEngineMasksIsRefused(t *testing.T) {
	// Sysmon's events are the fuller, and outnumber a sample.
	lines := slices.Repeat([]string{"02T09:00:00 id=1 guid=x pid=9 image=other pguid=y ppid=8"}, 30)
	catalog := windowsCatalog(t, append(lines,
		"02T09:30:00 id=4688 newpid=0x20 newimage=cmd pid=0x10 pimage=services",
		"02T10:00:00 id=1 guid=w pid=48 image=whoami pguid=c ppid=32 pimage=cmd")...)

	pattern := regexp.MustCompile(`index: "?([^\s",]+)`).FindStringSubmatch(catalog)[1]
	login := Login(t, `{"index_patterns":["`+pattern+`"],"allowed_actions":["read"],"masked_fields":["newpid"]}`)
	c := Serve(t, Setup{Catalog: catalog, Edit: login}).As(t, L1)

	Contains(t, c.Refusal("process_tree", `{%s,"text":"whoami"}`, secondOfMarch), "masks newpid")
}

func TestHostsThatAreShownAsWithheldAreNotTakenForOne(t *testing.T) {
	catalog := windowsCatalog(t,
		"02T09:00:00 id=4688 newpid=0x20 newimage=stranger pid=0x1 host=server-one target=server-one",
		"02T10:00:00 id=4688 newpid=0x30 newimage=whoami pid=0x20 host=server-two target=server-two")
	catalog = strings.Replace(catalog, "target: {type: keyword", "target: {allowed: [], type: keyword", 1)

	tree := Serve(t, Setup{Catalog: catalog}).As(t, L1).Ask("process_tree", `{%s,"text":"whoami"}`, secondOfMarch)
	Lacks(t, tree.Text, "stranger", "server-")
	Contains(t, tree.Text, "None of these events gives the id of a process")
}

func offers(t *testing.T, c *Client, tool string) bool {
	listed, err := c.ListTools(t.Context(), nil)
	Must(t, err)

	var names []string
	for _, one := range listed.Tools {
		names = append(names, one.Name)
	}
	return slices.Contains(names, tool)
}

func TestTheDemosTunnelLeadsBackToTheLogin(t *testing.T) {
	c := Demo(t).As(t, L3)

	tree := c.Ask("process_tree", `{"dataset":"edr","start":"now-4d","filters":{"event.action":"lookup"}}`)
	Equal(t, "the tree", outline(tree), "-4 sshd?, -3 bash, -2 sh, -1 bash, 0 perl*")
	Contains(t, tree.Text, `"decoded":[{"rows":[3],"fields":["command"],"text":"tar cz /etc/backup | perl`)
	Contains(t, c.Refusal("process_tree", `{"dataset":"auth","start":"now-1h"}`), "Use one of: edr")
}

func TestATreeShortensItsReachPastTheShardLimit(t *testing.T) {
	var properties, fields []string
	for name := range strings.FieldsSeq(windowsNames) {
		properties = append(properties, fmt.Sprintf(`%q:{"type":"keyword"}`, name))
		fields = append(fields, name+": {type: keyword}")
	}
	x := NewIndexes(t)
	for _, day := range []string{"10", "15", "20"} {
		x.Create(day, 1, strings.Join(properties, ","), windowsEvent(day+"T09:00:00 id=1 guid=x"+day+" pid=9 image=other pguid=y ppid=8"))
	}
	x.Create("02", 1, strings.Join(properties, ","),
		windowsEvent("02T09:30:00 id=1 guid=c pid=32 image=cmd pguid=s ppid=4 pimage=services"),
		windowsEvent("02T10:00:00 id=1 guid=w pid=48 image=whoami pguid=c ppid=32 pimage=cmd"))

	limit := func(c *config.Config) { c.Limits.Shards = 2 }
	c := Serve(t, Setup{Catalog: x.Catalog(append(fields, windowsProcess)...), Edit: limit}).As(t, L1)
	Contains(t, c.Answer("process_tree", `{%s,"text":"whoami"}`, secondOfMarch).Text, "services", "cmd", "whoami")
}
