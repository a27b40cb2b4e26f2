package workbench_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	. "picket/test/pickettest"
)

var hostPackages = []string{
	"@modelcontextprotocol/ext-apps@2.2.0", "@modelcontextprotocol/client@2.6.0", "@modelcontextprotocol/core@2.6.0",
	"zod@4.6.7", "esbuild@0.28.2",
}

// bundleHost installs the protocol's own bridge, and returns the path of a script that holds it.
func bundleHost(t *testing.T) string {
	dir := t.TempDir()
	Must(t, os.CopyFS(dir, os.DirFS("testdata")))

	for _, args := range [][]string{
		append([]string{"npm", "install", "--prefix", ".", "--prefer-offline", "--ignore-scripts", "--no-audit"}, hostPackages...),
		{"npx", "--no-install", "esbuild", "host.js", "--bundle", "--format=esm", "--outfile=bundle.js"},
	} {
		command := exec.CommandContext(t.Context(), args[0], args[1:]...)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, output)
		}
	}
	return filepath.Join(dir, "bundle.js")
}

// A chat is a tab with a host of MCP Apps, which reaches picket over HTTP.
type chat struct{ tab }

func openChat(t *testing.T, script string, setup Setup) chat {
	s := Serve(t, setup)
	token := Token(t, s.Config, "tester", L3)
	picket, err := url.Parse(s.Listen(t))
	Must(t, err)

	mux := http.NewServeMux()
	mux.Handle("/mcp", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		// A server closes a request's body once the reply starts, which would cut off a proxy that still reads it.
		body, _ := io.ReadAll(r.In.Body)
		r.Out.Body = io.NopCloser(bytes.NewReader(body))
		r.Out.URL = picket
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	mux.HandleFunc("/host.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, script) })
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><body style="margin: 0"><script type="module" src="/host.js"></script>`)
	})

	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return chat{enter(t, server.URL, "")}
}

// inView makes a script run on the view's document.
func inView(script string) string { return "(document => " + script + ")(frames[0].document)" }

// show calls a tool, requires that its view fits each width, and returns the view's text.
func (c chat) show(tool, input string) string {
	c.t.Helper()
	c.visit("/?" + url.Values{"tool": {tool}, "input": {input}}.Encode())
	c.await(inView(`document.querySelector("h2, .notice")`))

	for _, width := range []int64{400, 800} {
		Must(c.t, chromedp.Do(c.ctx, chromedp.EmulateViewport(width, 900)))
		c.await(inView(fmt.Sprintf(`frames[0].innerWidth == %d && `+
			`frames[0].innerHeight == Math.ceil(document.body.getBoundingClientRect().height)`, width)))
		Equal(c.t, fmt.Sprint("too wide in ", tool, " at ", width), c.eval(inView(sideways)), "")
		if *screenshots != "" {
			c.shoot(fmt.Sprint("app-", filepath.Base(c.t.Name()), "-", tool, "-", width))
		}
	}
	return strings.Join(strings.Fields(c.eval(inView("document.body.textContent"))), " ")
}

func (c chat) countInView(selector string) string {
	c.t.Helper()
	return c.eval(inView(fmt.Sprintf(`document.querySelectorAll(%q).length`, selector)))
}

func TestChartsInAChat(t *testing.T) {
	script := bundleHost(t)

	t.Run("demo", func(t *testing.T) {
		const incident = `"incident_id":"INC-0042","start":"incident-1h","end":"incident+1h"`
		c := openChat(t, script, Setup{OwnLogins: true})

		Contains(t, c.show("event_histogram", `{"dataset":"auth","interval":"10m",`+incident+`}`), "events in auth", "in 10m")
		Equal(t, "bars", c.countInView(".bar"), "12")
		Contains(t, c.show("top_values", `{"dataset":"auth","field":"source.ip",`+incident+`}`), "203.0.113.77 1,501")
		Contains(t, c.show("top_values", `{"dataset":"auth","field":"source.ip","by":"event.outcome","distinct":"user.name",`+incident+`}`),
			"source.ip and event.outcome", "203.0.113.77 failure 1,500 distinct user.name 30")
		Contains(t, c.show("timeline", `{"value":"203.0.113.77",`+incident+`}`), "1,500×", "Accepted password for svc_backup")
		Contains(t, c.show("process_tree", `{"dataset":"edr","start":"now-7d","filters":{"event.action":"lookup"}}`),
			"sshd", "decoded tar cz", "perl picked")
		Equal(t, "links and buttons", c.countInView("[href], button"), "0")

		const background = `getComputedStyle(document.body).backgroundColor`
		Equal(t, "the dark theme", c.eval(inView(background)), "rgb(26, 30, 37)")
		c.eval(`void bridge.setHostContext({theme: "light"})`)
		c.await(inView(background + `== "rgb(255, 255, 255)"`))
		c.eval(`void bridge.setHostContext({theme: "light", styles: {variables: {"--color-background-primary": "#010203"}}})`)
		c.await(inView(background + `== "rgb(1, 2, 3)"`))

		c.eval(`void bridge.teardownResource({}).then(() => window.isTornDown = true)`)
		c.await("window.isTornDown")
	})

	t.Run("caveats", func(t *testing.T) {
		const hostile = `</script><img src=x onerror=alert(1)>`
		const march = `"start":"2026-03-01","end":"2026-03-02"`
		x := NewIndexes(t)
		x.Create("a", 1, `"f":{"type":"keyword"}`, fmt.Sprintf(`{"@timestamp":"2026-03-01T10:00:00Z","f":%q}`, hostile))

		const catalog = `{version: 1, datasets: {ev: {source: siem, index: %sa, time_field: "@timestamp", allowed: [%s],
  incomplete: Half of it was lost., fields: {"@timestamp": {type: date}, f: {type: keyword}}}}}`
		c := openChat(t, script, Setup{Catalog: fmt.Sprintf(catalog, x.Prefix, L3)})

		for tool, input := range map[string]string{"top_values": `"dataset":"ev","field":"f",`, "timeline": ""} {
			Contains(t, c.show(tool, "{"+input+march+"}"), hostile, "Incomplete", "Half of it was lost.")
			Equal(t, "elements from the logs", c.countInView("main :is(img, script)"), "0")
		}
		Contains(t, c.show("event_histogram", `{"dataset":"ev","filters":{"f":"none"},`+march+`}`), "0 events", "Empty")
		Contains(t, c.show("event_histogram", `{"dataset":"<b>x</b>",`+march+`}`), `Refused No dataset "<b>x</b>"`)
	})
}
