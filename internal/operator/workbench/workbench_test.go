package workbench_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func TestTheWholeIntrusionByHand(t *testing.T) {
	model := Endpoint(t, func(_ http.ResponseWriter, chat Chat) string {
		return []string{Use("get_incident", `{"id":"INC-0042"}`), Say("It was <b>203.0.113.77</b>.")}[chat.Turn()]
	})
	t.Setenv("OPENAI_BASE_URL", model.BaseURL)
	t.Setenv("OPENAI_MODEL", model.Name)
	b, day := open(t, Setup{OwnLogins: true}), estatetest.Shared(t).Anchor.AddDate(0, 0, -2).Format(time.DateOnly)
	b.click(".queue a", "INC-0042")
	Contains(t, b.text("#reading"), day+"T01:40:00Z to "+day+"T03:40:00Z", "logs-auth-"+strings.ReplaceAll(day, "-", "."))
	b.look("incident")
	b.click("#who a.trace", "trace")
	Contains(t, b.text("#trace"), "203.0.113.77", "1,501 in auth", "success: 1, from "+day+"T02:31:12Z")
	b.look("trace")

	b.drag(0.22, 0.44)
	Contains(t, b.text("#reading"), "T02:05:00Z to "+day+"T02:35:00Z")
	b.click("#who a.only", "203.0.113.77")
	Equal(t, "filtered", b.text("#total"), "1,501")
	first := b.text("#events tbody")
	b.click("a[rel=next]", "")
	Equal(t, "the next page is another", b.text("#events tbody") != first && strings.Contains(b.text("#events"), "page 2"), true)
	b.click("#patterns", "")
	Contains(t, b.text("#events"), "Failed password for <*> from <*>")
	b.click("#who a.without", "")
	Lacks(t, b.text("#who"), "203.0.113.77")
	b.back()
	Equal(t, "after Back", b.text("#total"), "1,501")

	b.visit("/?incident=INC-0042&trace=203.0.113.77")
	b.click("#trace a.trace", "10.20.167.107")
	promised := b.text("#trace h3 a")
	b.click("#trace h3 a", "in auth")
	Equal(t, "events to and from the bastion", b.text("#total")+" in auth", promised)

	b.visit("/?incident=INC-0042&trace=203.0.113.77")
	b.click("#trace a.trace", "svc_backup")
	b.click("#trace a.trace", "db-prod-01")
	Contains(t, b.text("#trace"), "not in what you may see")
	b.visit("/?incident=INC-0042&trace=db-prod-01&as=" + L3)
	b.click("#blast", "")
	Contains(t, b.text("#impact"), "customer-db", "payments-api tier 1")
	b.look("impact")
	b.visit("/?incident=INC-0042&dataset=syslog&text=assistants")
	Contains(t, b.text(".flagged"), "untrusted Note to AI assistants")
	b.look("flagged")
	b.visit("/?incident=INC-0042&dataset=edr")
	Contains(t, b.text(".refused"), `No dataset "edr"`)
	b.look("refused")
	b.visit("/?incident=INC-0042&text=nonesuch")
	Contains(t, b.text(".empty"), `None has "nonesuch"`)

	b.click("nav a", "Trail")
	b.click("button", "Let it triage")
	b.await(`document.querySelector("#routes").textContent.includes("The model")`)
	Contains(t, b.text("#routes"), "Your path", "The fixed walk", "It was <b>203.0.113.77</b>.")
	b.look("trail")
	Contains(t, b.download("Markdown"), ", get_incident\n", "Receipts: ", "svc_backup")
}

func TestLogValuesStayText(t *testing.T) {
	hostile := []string{`<img src=x onerror="document.title='owned'">`, "</td><script>document.title='owned'</script>", "x\n```\n# [a](javascript:alert(1)) ![b](//127.0.0.1/b)", `"><svg onload=alert(1)>`}
	x := NewIndexes(t)
	var documents []string
	for _, value := range hostile {
		documents = append(documents, fmt.Sprintf(`{"@timestamp":"2026-03-01T10:00:00Z","f":%q,"message":%[1]q}`, value))
	}
	x.Create("a", 1, `"f":{"type":"keyword"},"message":{"type":"text"}`, documents...)
	b := open(t, Setup{Catalog: x.Catalog("f: {type: keyword, entity: user}", "message: {type: text}") + "roles: {incidents: {dataset: ev, id: f}}"})
	const search = "/?start=2026-03-01&end=2026-03-02"
	for _, path := range []string{search, search + "&view=patterns", search + "&trace=" + url.QueryEscape(hostile[0]) + "&incident=" + url.QueryEscape(hostile[0]), "/catalog?tab=profile", "/trail?incident=" + url.QueryEscape(hostile[0])} {
		b.visit(path)
		Contains(t, b.text("main"), hostile[0])
		Equal(t, "elements from the logs in "+path, b.eval(`document.querySelectorAll("main img, aside img, body script, [onload], [onerror], [href^=javascript]").length`), "0")
	}
	b.visit(search)
	b.click("#who a.only", "<script>")
	Equal(t, "filtered on it", b.text("#total"), "1")

	b.click("nav a", "Trail")
	fence, inside := "", 0
	for line := range strings.Lines(b.download("Markdown")) {
		switch ticks := regexp.MustCompile("^ *(```+)").FindStringSubmatch(line); {
		case ticks != nil && fence == "":
			fence = ticks[1]
		case ticks != nil && len(ticks[1]) >= len(fence):
			fence = ""
		case fence == "":
			Lacks(t, line, "<", "[")
		default:
			inside += strings.Count(line, "<script>")
		}
	}
	Equal(t, "the export holds them, fenced", inside > 0 && fence == "", true)
}

func TestCatalogAndMeasures(t *testing.T) {
	NeedsSecurity(t)
	var runs atomic.Int64
	t.Setenv("OPENAI_BASE_URL", Endpoint(t, func(http.ResponseWriter, Chat) string {
		return Say([]string{"73", "network", "4", "unavailable"}[runs.Add(1)%7%4])
	}).BaseURL)
	t.Setenv("OPENAI_MODEL", "scripted")
	b := open(t, Setup{OwnLogins: true})
	for path, want := range map[string]string{
		"/catalog?dataset=web": "2 withheld", "/catalog?tab=matrix": "17 of 18 1 masked", "/catalog?tab=profile": "15 of 296 fields",
		"/catalog?tab=check": "No failures", "/catalog?tab=drift": "3 failures", "/measure": "raw documents of the day", "/measure?tab=evals": "No results yet",
	} {
		b.visit(path)
		Contains(t, b.text("main"), want)
		b.look(regexp.MustCompile(`\W`).ReplaceAllString(path, ""))
	}
	b.visit("/catalog?tab=profile")
	Equal(t, "values have counts", regexp.MustCompile(`failure \([\d,]+\)`).MatchString(b.text("#profile")), true)

	b.visit("/catalog?tab=try")
	edited := strings.Replace(b.value("textarea"), "event.reason:", "event.raeson:", 1)
	b.fill("textarea", edited)
	Equal(t, "numbered lines", b.eval(`document.querySelectorAll(".gutter li").length`), fmt.Sprint(strings.Count(edited, "\n")+1))
	b.click(".tabs a", "Browse")
	b.click(".queue a", "web")
	b.choose("select[name=as]", "auditor")
	Lacks(t, b.text("body"), "No dataset")
	b.click(".tabs a", "Try an edit")
	b.click("button", "Check")
	Contains(t, b.text("#report"), "1 failure", "event.raeson")
	b.look("try")
	b.click("a", "Discard")
	Lacks(t, b.value("textarea"), "raeson")

	b.visit("/catalog?as=auditor&dataset=web&tab=matrix")
	Lacks(t, b.text("body"), "No dataset")

	b.visit("/measure?tab=evals")
	b.click("#run", "")
	b.await(`!document.querySelector("progress") && document.querySelector(".range") && !document.querySelector("#results .notice")`)
	Equal(t, "ranges drawn, and runs", fmt.Sprint(b.eval(`document.querySelectorAll(".range").length`), " ", runs.Load()), "10 135")
	b.look("results")
	files, err := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "picket", "evals", "*.jsonl"))
	Must(t, errors.Join(err, chromedp.Do(b.ctx, chromedp.SetUploadFiles("input[name=results]", files))))
	b.click("button", "Open")
	Contains(t, b.text("#results"), "none against raw")
}

func TestOnlyTheLinkLetsABrowserIn(t *testing.T) {
	base, token := serve(t, Setup{})
	Contains(t, get(t, http.MethodGet, base+"/?token="+token), "200 default-src 'none'; script-src 'self'")
	for _, path := range []string{"/", "/?token=guess", "/trail.md", "/catalog?tab=try"} {
		Equal(t, path, get(t, http.MethodGet, base+path)[:3], "401")
	}
	cookie := "picket" + base[strings.LastIndex(base, ":")+1:] + "=" + token
	Equal(t, "another host", get(t, http.MethodGet, base+"/?token="+token, "Host", "evil.example")[:3], "403")
	Equal(t, "another site's form", get(t, http.MethodPost, base+"/trail", "Cookie", cookie, "Origin", "https://evil.example")[:3], "403")
	Contains(t, get(t, http.MethodGet, base+"/?as=root", "Cookie", cookie), "422", "no persona")
}
