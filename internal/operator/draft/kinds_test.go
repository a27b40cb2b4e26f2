package draft_test

import (
	"fmt"
	"strings"
	"testing"

	"picket/internal/operator/draft"
	. "picket/test/pickettest"
)

// draftOf drafts some events, under the mappings that the engine chooses or some given ones.
func draftOf(t *testing.T, properties string, events ...string) (c *Client, index, text string) {
	t.Helper()
	index = indexed(t, `{"properties":{`+properties+`}}`, events...)
	c, text = drafted(t, draft.Origin{Indexes: []string{index}})
	return c, index, text
}

const allTime = `"start":"2026-03-01","end":"2026-03-02"`

func TestOnlyTheCodesThatOccurAreExplainedEachByItsChannel(t *testing.T) {
	event := func(channel string, id int, more string) string {
		return fmt.Sprintf(`{"TimeCreated":"2026-03-01T10:00:00Z","Computer":"ws1","Channel":%q,"EventID":%d,`+
			`"evidence":{"file":"a.evtx","line":1}%s}`, channel, id, more)
	}
	events := []string{
		event("Microsoft-Windows-Sysmon/Operational", 1, `,"User":"CORP\\ann","Image":"C:\\a.exe","CommandLine":"a.exe /x"`),
		event("Microsoft-Windows-Sysmon/Operational", 9, `,"Device":"\\Device\\HarddiskVolume1"`),
		event("Security", 4624, `,"LogonType":10,"VirtualAccount":"%%1843","ElevatedToken":"%%1842"`),
		event("System", 10, ""),
	}
	for id := range 30 { // They are more frequent than the codes that matter.
		events = append(events, event("Application", 900+id, ""), event("Application", 900+id, ""))
	}
	c, index, text := draftOf(t, "", events...)

	described := c.Ask("describe_dataset", `{"name":%q}`, index).Text
	Contains(t, described, "Windows event logs",
		"EventID in Sysmon: 1 process started; 9 raw disk read.", "EventID in Security: 4624 logon.", "10 remote desktop")
	Lacks(t, described, "process opened", "failed logon")
	Contains(t, c.Ask("timeline", `{%s,"limit":4}`, allTime).Table(),
		"EventID=4624 (logon) Computer=ws1 LogonType=10 (remote desktop)", "EventID=10 Channel=System")

	Contains(t, text, "default_fields: [TimeCreated, Computer, EventID, Channel, User, Image, CommandLine]",
		"evidence.file: {type: keyword, use: origin, desc: File that")
	Lacks(t, text, "TODO:", "sensitivity")
}

func TestADraftSaysWhereLetterCaseVaries(t *testing.T) {
	const event = `{"TimeCreated":"2026-03-01T10:00:00Z","Computer":"ws1","Channel":%q,"EventID":4624}`
	_, _, text := draftOf(t, "", fmt.Sprintf(event, "Security"), fmt.Sprintf(event, "security"))

	Contains(t, text, "Log that it was written to. Case varies: use ignore_case.")
	Equal(t, "fields that say so", strings.Count(text, "Case varies"), 1)
}

func TestAnAccountStaysUsableAsAnEmailAddress(t *testing.T) {
	for name, event := range map[string]string{
		"UserId":            `"Operation":"Send","Workload":"Exchange","UserId":%[1]q,"MailboxOwnerUPN":%[1]q,"Sender":%[1]q`,
		"userPrincipalName": `"userPrincipalName":%q,"appDisplayName":"Mail","userDisplayName":"Maria Zxson"`,
		"username":          `"username":%[1]q,"contact_email":%[1]q,"first_name":"Ann"`,
		"user_id":           `"user_id":%q,"phone":"+44 20 7946 0001"`,
		"email":             `"email":%q,"action":"login"`,
	} {
		t.Run(name, func(t *testing.T) {
			const account = "ann@corp.example"
			c, index, text := draftOf(t, "", `{"time":"2026-03-01T10:00:00Z",`+fmt.Sprintf(event, account)+`}`)

			found := c.Ask("search_events", `{"dataset":%q,`+allTime+`,"filters":{%q:%q}}`, index, name, account)
			Equal(t, "the account", Column(name, found), []string{account})
			Lacks(t, text, account, "Zxson", "7946")
		})
	}
}

func TestPersonalDataIsCountedButNotShown(t *testing.T) {
	event := `{"time":"2026-03-01T10:00:00Z","user":"u%d","email":"zx%[1]d@example.org","password":"zxcv-%[1]d","hint":"is zxcv-%[1]d"}`
	c, index, text := draftOf(t, "", fmt.Sprintf(event, 1), fmt.Sprintf(event, 1), fmt.Sprintf(event, 2))

	top := c.Ask("top_values", `{"dataset":%q,`+allTime+`,"field":"email"}`, index)
	Equal(t, "counts", Column("count", top), []string{"2", "1"})
	Lacks(t, top.Text, "example.org")
	Contains(t, text, "password: {type: keyword, use: filter, sensitivity: secret}")
	Lacks(t, text, "zxcv", "example.org")
}

func TestAnUnknownLogGetsDefaultsThatTellWhatHappened(t *testing.T) {
	var events []string
	for i := range 10 {
		events = append(events, fmt.Sprintf(`{"time":"2026-03-01T10:00:00Z","build":"b1","action":"open","user":"u%d",`+
			`"message":"door %[1]d opened"}`, i))
	}
	events = append(events, `{"time":"2026-03-01T10:00:00Z","rare_host":"web-1"}`)
	c, index, text := draftOf(t, `"message":{"type":"keyword"}`, events...)

	Contains(t, text, "default_fields: [time, user, action, build, message]")
	Equal(t, "by text", c.Ask("count_events", `{"dataset":%q,`+allTime+`,"text":"opened"}`, index).Total, 10)
	Contains(t, c.Ask("log_patterns", `{"dataset":%q,`+allTime+`}`, index).Text, "opened")
}
