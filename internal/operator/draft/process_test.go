package draft_test

import (
	"fmt"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestADraftLinksProcesses(t *testing.T) {
	// Each form takes a process id, a program, and its parent's id and program.
	for name, form := range map[string]string{
		"Sysmon": `"EventID":1,"Computer":"ws1","ProcessGuid":"g%[1]d","ProcessId":%[1]d,"Image":%[2]q,` +
			`"ParentProcessGuid":"g%[3]d","ParentProcessId":%[3]d,"ParentImage":%[4]q`,
		"Security": `"EventID":4688,"Channel":"Security","Hostname":"ws1","NewProcessId":"%#[1]x","NewProcessName":%[2]q,` +
			`"ProcessId":"%#[3]x","ParentProcessName":%[4]q`,
		"Winlogbeat": `"winlog":{"event_id":"4688","channel":"Security","computer_name":"ws1","event_data":` +
			`{"NewProcessId":"%#[1]x","NewProcessName":%[2]q,"ProcessId":"%#[3]x","ParentProcessName":%[4]q}}`,
		"Wazuh": `"rule":{"level":3},"agent":{"name":"ws1"},"data":{"win":{"system":{"eventID":"1","computer":"ws1","processID":"9"},` +
			`"eventdata":{"processId":"%[1]d","image":%[2]q,"parentProcessId":"%[3]d","parentImage":%[4]q}}}`,
		"ECS": `"host":{"name":"ws1"},"event":{"category":["process"],"type":["start"]},` +
			`"process":{"pid":%[1]d,"executable":%[2]q,"parent":{"pid":%[3]d,"name":%[4]q}}`,
		"Defender": `"DeviceName":"ws1","ActionType":"ProcessCreated","ProcessId":%[1]d,"FileName":%[2]q,` +
			`"InitiatingProcessId":%[3]d,"InitiatingProcessFileName":%[4]q`,
		"OCSF": `"class_uid":1007,"activity_id":1,"device":{"hostname":"ws1"},` +
			`"process":{"pid":%[1]d,"name":%[2]q,"parent_process":{"pid":%[3]d,"name":%[4]q}}`,
		"plain": `"hostname":"ws1","action":"process_start","pid":%[1]d,"exe":%[2]q,"ppid":%[3]d,"parent_name":%[4]q`,
	} {
		t.Run(name, func(t *testing.T) {
			start := func(minute int, process ...any) string {
				return fmt.Sprintf(`{"@timestamp":"2026-03-01T10:0%d:00Z",%s}`, minute, fmt.Sprintf(form, process...))
			}
			c, index, text := draftOf(t, "", start(1, 200, "shell", 100, "logon"), start(2, 300, "whoami", 200, "shell"))

			tree := c.Ask("process_tree", `{"dataset":%q,`+allTime+`,"text":"whoami"}`, index)
			Equal(t, "the tree", strings.Join(Column("image", tree), " "), "logon shell whoami")
			Equal(t, "hosts", Column("host", tree), []string{"ws1", "ws1", "ws1"})
			Lacks(t, text, "say under process")
		})
	}
}

func TestADraftHasNoProcessWithoutAParent(t *testing.T) {
	_, _, text := draftOf(t, "", `{"@timestamp":"2026-03-01T10:00:00Z","host":{"name":"a"},"process":{"pid":7,"name":"sshd"}}`)
	Lacks(t, text, "process:")
}
