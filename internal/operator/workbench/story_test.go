package workbench_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func (b tab) count(selector string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

// pick fills in the picker of a parameter.
func (b tab) pick(name, field, value string) {
	b.t.Helper()
	b.fill(fmt.Sprintf(`[name="%s.subject"]`, name), field)
	b.fill(fmt.Sprintf(`[name="%s.value"]`, name), value)
}

func TestATracedValueLeadsToItsTimeline(t *testing.T) {
	b := open(t, Setup{OwnLogins: true})
	b.visit("/?incident=INC-0042&tz=%2B05:30&trace=203.0.113.77&as=" + L3)
	b.click("#trace a", "Timeline")
	Contains(t, b.text(".story"), "UTC+05:30", "1,500×", "08:01:12", "Accepted password for svc_backup")
	Equal(t, "marks", b.count(".lanes :is(rect, circle)"), b.count(".run"))
	Equal(t, "a run is a bar", b.count(".lanes rect") != "0", true)
	b.look("timeline")

	b.pin(".run:has(.list)")
	b.click(".run a.list", "")
	Equal(t, "the events of the first run", b.text("#total"), "1,500")
	b.back()
	b.click(".run a.open", "")
	Contains(t, b.text("#event"), "203.0.113.77", "+05:30")
	b.click("nav a", "Write-up")
	Contains(t, b.text("main"), "1,500× in auth")
}

func TestATimelineHasPagesAndLanes(t *testing.T) {
	x := NewIndexes(t)
	var documents []string
	for hour := range 60 {
		at := time.Date(2026, 3, 1, hour, 0, 0, 0, time.UTC).Format(time.RFC3339)
		documents = append(documents, fmt.Sprintf(`{"@timestamp":%q,"f":"<img src=x>%d"}`, at, hour))
	}
	x.Create("a", 1, `"f":{"type":"keyword"}`, documents...)

	b := open(t, Setup{Catalog: x.Catalog("f: {type: keyword}")})
	b.visit("/timeline?start=2026-03-01&end=2026-03-04")
	Contains(t, b.text("#events"), "60 events", "50 on this page", "<img src=x>0", "Monday 2026-03-02")
	Equal(t, "elements from the logs", b.count("main img"), "0")

	b.click("a[rel=next]", "")
	Equal(t, "marks on the second page", b.count(".lanes circle"), "10")

	b.pick("filters", "f", "<img src=x>7")
	b.click("button", "Add filter")
	Equal(t, "filtered", b.text("#total"), "1")
}

func TestAnEventLeadsToItsProcessTree(t *testing.T) {
	b := open(t, Setup{OwnLogins: true})
	Lacks(t, b.text("header nav"), "Processes")

	b.visit(`/?dataset=edr&start=now-7d&filters={"event.action":"lookup"}&as=` + L3)
	b.click("a.open", "")
	b.click("#event a", "Process tree")
	Contains(t, b.text(".tree"), "sshd", "known only from its child's event")
	Contains(t, b.text(".tree li li li li li .picked"), "perl /tmp/.cache-x/r.pl")
	Contains(t, b.text(".decoded"), "tar cz")
	b.look("processes")

	b.pin("#tree .heading")
	b.click(".picked a.open", "")
	Contains(t, b.text("#event"), "r.pl")
	b.click("nav a", "Write-up")
	Contains(t, b.text("main"), "Process tree of perl")
}

func TestASequenceIsBuiltByPicking(t *testing.T) {
	day := estatetest.Shared(t).Anchor.AddDate(0, 0, -2).Format(time.DateOnly)
	b := open(t, Setup{OwnLogins: true})
	b.visit("/sequences?incident=INC-0042&dataset=auth")
	b.look("sequences-blank")

	b.pick("first", "event.outcome", "failure")
	b.pick("then", "event.outcome", "success")
	b.fill("[name=by]", "source.ip")
	b.fill("[name=at_least]", "10")
	b.click("button", "Find")
	Contains(t, b.text("#first"), "event.outcome is failure")
	Contains(t, b.text(".finding"), "203.0.113.77", day+"T02:31:12Z", "svc_backup")
	b.look("sequences")

	count, _, _ := strings.Cut(b.text(".steps dt"), "×")
	b.pin(".finding")
	b.click(".finding a.list", "")
	Equal(t, "the events that it counts", b.text("#total"), count)
	b.back()
	b.click(".finding a.open", "")
	Contains(t, b.text("#event"), "Accepted password")
	b.back()

	b.fill("[name=at_least]", "99999")
	b.click("button", "Find")
	Contains(t, b.text(".empty"), "No source.ip has both 99999")
	b.click("nav a", "Write-up")
	Contains(t, b.text("main"), "event.outcome is failure, then event.outcome is success")
}

func TestAHuntLeadsToItsEvents(t *testing.T) {
	rules := filepath.Join(estatetest.Shared(t).Home(), "rules.yml")
	b := open(t, Setup{OwnLogins: true, Extra: fmt.Sprintf("sigma: {rules: [%q]}\n", rules)})
	b.visit("/hunt?start=now-7d")
	Contains(t, b.text(".finding"), "critical", "SSH login after many failures")
	Lacks(t, b.text("#leads"), "edr")
	b.click(".finding a.list", "auth")
	Contains(t, b.text("main"), "203.0.113.77")
	Equal(t, "refusals of a correlation's link", b.count(".refused"), "0")

	b.visit("/hunt?start=now-7d&as=" + L3)
	b.look("hunt")
	b.choose("[name=dataset]", "edr")
	title := b.text(".finding b")
	count := b.text(".finding .count")
	b.pin(".finding")
	b.click(".finding a.list", "edr")
	Equal(t, "the rule's events", b.text("#total"), count)
	Contains(t, b.text("#filter .chips"), "matches the rule")
	b.click("nav a", "Write-up")
	Contains(t, b.text("main"), title)

	b.visit("/hunt?start=now-1h&level=critical")
	Contains(t, b.text(".empty"), "None of the rules that ran matched")
}
