package windows

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"picket/internal/operator/importer/record"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func detect(content []byte) (record.Log, bool) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
	return Detect(record.File{Open: open}, content)
}

func read(t testing.TB, content []byte) []record.Record {
	t.Helper()
	log, ok := detect(content)
	if !ok {
		t.Fatal("the file was not recognised")
	}

	var records []record.Record
	for r, err := range log.Records {
		must(t, err)
		records = append(records, r)
	}
	return records
}

// spell returns a record's fields, with a bar between a list's items.
func spell(r record.Record) map[string]string {
	fields := map[string]string{}
	for name, value := range r.Leaves() {
		if before, ok := fields[name]; ok {
			value.Text = before + "|" + value.Text
		}
		fields[name] = value.Text
	}
	if r.Flaw != "" {
		fields["flaw"] = r.Flaw
	}
	return fields
}

// outline returns each record's EventID, or "!" for a flaw.
func outline(records []record.Record) string {
	var parts []string
	for _, r := range records {
		if r.Flaw != "" {
			parts = append(parts, "!")
		} else {
			parts = append(parts, member(r.Fields, "EventID").Text)
		}
	}
	return strings.Join(parts, " ")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestXMLFields(t *testing.T) {
	const event = `<Event xmlns='http://schemas.microsoft.com/win/2004/08/events/event'>
	  <System>
	    <Provider Name='Defender'/><EventID Qualifiers='0'>1116</EventID><Level>3</Level>
	    <TimeCreated SystemTime='2026-01-05T10:00:00.1234567Z'/><Correlation/><Security UserID='S-1-5-18'/>
	  </System>
	  <EventData Name='Found'>
	    <Data Name='Threat Name'>a &lt;/Event&gt; b</Data><Data Name='Level'>high</Data><Data Name='Empty'/>
	    <Data Name='Odd'>` + "\x02" + `&#x1;&#10;</Data><Data>one</Data><Data>two</Data><Binary>00FF</Binary>
	  </EventData>
	  <RenderingInfo Culture='en-US'><Message>It was found.</Message><Level>Warning</Level></RenderingInfo>
	</Event>`
	want := map[string]string{
		"Provider_Name": "Defender", "EventID": "1116", "EventID_Qualifiers": "0", "Level": "3",
		"TimeCreated": "2026-01-05T10:00:00.1234567Z", "Security_UserID": "S-1-5-18",
		"EventData_Name": "Found", "Threat Name": "a </Event> b", "EventData_Level": "high", "Empty": "",
		"Odd": "\x02\x01\n", "Data": "one|two", "Binary": "00FF",
		"Message": "It was found.", "RenderingInfo_Culture": "en-US", "RenderingInfo_Level": "Warning",
	}

	const declaration = `<?xml version="1.0" encoding="UTF-16"?>`
	for _, file := range []string{event + event, declaration + "\n<Events>" + event + "\n" + event + "</Events>\n"} {
		records := read(t, []byte(file))
		equal(t, outline(records), "1116 1116")
		equal(t, spell(records[1]), want)
	}
}

func TestBrokenXMLCostsOneEvent(t *testing.T) {
	const good = "<Event><System><EventID>1</EventID></System></Event>"
	for _, broken := range []string{
		"<Event><System><EventID>2</Eve",
		"<Event><System><EventID>caf\xe9</EventID></System></Event>",
		"ID>2</EventID></System></Event>",
		"<Event><System><EventID>2 & 3</EventID></System></Event>",
		"<Event><System>" + strings.Repeat("<a>", 1000) + "</Event>",
	} {
		equal(t, outline(read(t, []byte(good+broken+good))), "1 ! 1")
		equal(t, outline(read(t, []byte(good+broken))), "1 !")
	}
}

func TestFlattenKnowsEachToolsJSON(t *testing.T) {
	want := map[string]string{
		"EventID": "104", "Provider_Name": "Eventlog", "TimeCreated": "T", "Channel": "System",
		"LogonGuid": "{0a000000-0000-0000-0000-00000000000b}",
	}
	for _, event := range []string{
		`{"Event": {"#attributes": {"xmlns": "x"}, "System": {"EventID": 104, "Channel": "System", "Correlation": null,
		  "Provider": {"#attributes": {"Name": "Eventlog"}}, "TimeCreated": {"#attributes": {"SystemTime": "T"}}},
		  "UserData": {"Cleared": {"#attributes": {"xmlns": "x"}, "LogonGuid": "0A000000-0000-0000-0000-00000000000B"}}}}`,
		`{"Event_attributes": {"xmlns": "x"}, "Event": {"System": {"EventID": 104, "Channel": "System",
		  "Provider_attributes": {"Name": "Eventlog"}, "TimeCreated_attributes": {"SystemTime": "T"}},
		  "EventData": {"LogonGuid": "0A000000-0000-0000-0000-00000000000B"}}}`,
		`{"System": {"EventID": {"Value": 104}, "Channel": "System", "Provider": {"Name": "Eventlog"},
		  "TimeCreated": {"SystemTime": "T"}}, "EventData": {"LogonGuid": "0A000000-0000-0000-0000-00000000000B"}}`,
		`{"Event": {"@xmlns": "x", "System": {"EventID": {"#text": "104"}, "Channel": "System",
		  "Provider": {"@Name": "Eventlog"}, "TimeCreated": {"@SystemTime": "T"}},
		  "EventData": {"Data": [{"@Name": "LogonGuid", "#text": "{0a000000-0000-0000-0000-00000000000b}"}]}}}`,
	} {
		equal(t, spell(flattenJSON(t, []byte(event))[0]), want)
	}

	if _, ok := Flatten([]record.Member{{Name: "System", Value: text("billing")}}); ok {
		t.Error("a record with a field called System was taken for a Windows event")
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	const event = "<Event><System><EventID>1</EventID></System></Event>"
	for _, file := range []string{"", "<html></html>", "<13>Jan  5 10:00:00 a sysmon: " + event, `{"xml": "` + event + `"}`} {
		if _, ok := detect([]byte(file)); ok {
			t.Errorf("%q was taken for Windows events", file)
		}
	}
}
