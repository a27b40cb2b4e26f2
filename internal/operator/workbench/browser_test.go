package workbench_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"picket/internal/operator/eval"
	"picket/internal/operator/workbench"
	"picket/internal/operator/writeup"
	"picket/internal/server/audit"
	. "picket/test/pickettest"
)

var screenshots = flag.String("screenshots", "", "a folder to save each page in, at each width, light and dark")

func serve(t *testing.T, setup Setup) (base, token string) {
	return serveWith(t, setup, workbench.Options{Persona: L1, WriteUps: writeup.Store(t.TempDir())})
}

func serveWith(t *testing.T, setup Setup, options workbench.Options) (base, token string) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	lab, err := eval.OpenLab(Config(t, setup), audit.To(io.Discard), "tester", "test")
	Must(t, err)
	bench := workbench.New(lab, options)
	server := httptest.NewServer(bench)
	t.Cleanup(func() { server.Close(); bench.Close(); lab.Close() })
	return server.URL, bench.Token
}

// A tab is a headless Chromium that has entered a workbench. Any error on its pages fails the test.
type tab struct {
	t           *testing.T
	ctx         context.Context
	base, token string
}

// browser is shared by all tests, each of which has a tab.
var browser context.Context

func TestMain(m *testing.M) {
	// chromedp's defaults keep the browser off the network, and drop its sandbox only for root.
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer stop()

	ctx, closeBrowser := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	defer closeBrowser()

	browser = ctx
	m.Run()
}

func open(t *testing.T, setup Setup) tab {
	base, token := serve(t, setup)
	return enter(t, base, token)
}

func enter(t *testing.T, base, token string) tab {
	Must(t, chromedp.Do(browser)) // The first call starts it.
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	t.Cleanup(func() { closeTab(); cancel() })

	b := tab{t: t, ctx: ctx, base: base, token: token}
	Must(t, chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Error(e.ExceptionDetails)
		case *log.EventEntryAdded:
			if e.Entry.Source == log.EntrySourceSecurity {
				t.Error(e.Entry.Text)
			}
		}
	}))
	b.visit("/?token=" + b.token)
	return b
}

type action = chromedp.Action[chromedp.Void]

// do runs actions that end in a new page.
func (b tab) do(actions ...action) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, actions...)
	Must(b.t, err)
}

func (b tab) visit(path string) { b.t.Helper(); b.do(chromedp.Navigate(b.base + path)) }

// click follows the first link or button, among some, whose text holds a word.
func (b tab) click(selector, text string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`void [...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q)).click()`, selector, text)))
}

func (b tab) eval(script string) string {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	Must(b.t, err)
	return result
}

func (b tab) text(selector string) string {
	b.t.Helper()
	return strings.Join(strings.Fields(b.eval(fmt.Sprintf(`document.querySelector(%q)?.textContent`, selector))), " ")
}

// drag moves the pointer across the histogram, between two shares of its width.
func (b tab) drag(from, to float64) {
	var box struct{ X, Y, Width float64 }
	Must(b.t, json.Unmarshal([]byte(b.eval(`JSON.stringify(document.querySelector("#histogram").getBoundingClientRect())`)), &box))
	at := func(kind input.DispatchMouseEventType, share float64) action {
		return chromedp.MouseEvent(kind, box.X+share*box.Width, box.Y+20, chromedp.ButtonLeft, chromedp.ClickCount(1))
	}
	b.do(at(chromedp.MousePressed, from), at(chromedp.MouseMoved, to), at(chromedp.MouseReleased, to))
}

// sideways lists the elements that scroll sideways or cut their content. A chart's axis hides what does not fit.
const sideways = `[...document.querySelectorAll("html, body *:not(input, select, svg, svg *, .ticks)")]
	.filter(e => e.scrollWidth > e.clientWidth + 1 && e.clientWidth > 0)
	.filter(e => e.matches("html, section") || getComputedStyle(e).overflowX != "visible")
	.map(e => e.localName + "#" + e.id + "." + e.className)`

// look requires that the page fits each width, and saves it if asked to.
func (b tab) look(name string) {
	b.t.Helper()
	for _, width := range []int64{400, 800, 1280} {
		Must(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 900)))
		b.eval(`dispatchEvent(new Event("resize"))`) // The browser's own comes only with its next frame.
		Equal(b.t, fmt.Sprint("too wide in ", name, " at ", width), b.eval(sideways), "")

		if *screenshots != "" {
			b.shoot(fmt.Sprint(name, "-", width))
		}
	}
}

func (b tab) shoot(name string) {
	for _, theme := range []string{"dark", "light"} {
		b.eval(fmt.Sprintf(`document.documentElement.dataset.theme = %q`, theme))
		image, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		Must(b.t, err)
		Must(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+theme+".png"), image, 0o600))
	}
}

// fill types a value into a control.
func (b tab) fill(selector, value string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`(e => { e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true})) })(document.querySelector(%q))`,
		value, selector))
}

// choose picks an option of a list that applies at once.
func (b tab) choose(selector, value string) {
	b.t.Helper()
	b.fill(selector, value)
	b.leave(fmt.Sprintf(`document.querySelector(%q).dispatchEvent(new Event("change", {bubbles: true}))`, selector))
}

func (b tab) value(selector string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf(`document.querySelector(%q)?.value`, selector))
}

// await waits until a script is true, on this page or a later one.
func (b tab) await(script string) {
	b.t.Helper()
	Eventually(b.t, script, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+script+")")) // The page may be going.
		return holds
	})
}

// leave runs a script that leads to another address. Unlike do, it copes with pages from the browser's cache.
func (b tab) leave(script string) {
	b.t.Helper()
	from := b.eval("location.href")
	b.eval(script)
	b.await(fmt.Sprintf(`location.href != %q && document.readyState == "complete"`, from))
}

func (b tab) back() { b.t.Helper(); b.leave("history.back()") }

// pin presses the first button within an element that is not pinned yet.
func (b tab) pin(within string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`(window.pressed = document.querySelector(%q)).click()`, within+" .pin button:enabled"))
	b.await(`pressed.textContent == "pinned"`)
}

// download returns what get does for the link with some text.
func (b tab) download(text string) string {
	b.t.Helper()
	url := b.eval(fmt.Sprintf(`[...document.querySelectorAll("a[download]")].find(a => a.textContent.includes(%q)).href`, text))
	return get(b.t, http.MethodGet, url+"&token="+b.token)
}

// get returns the status, the content policy and the body.
func get(t *testing.T, method, url string, headers ...string) string {
	req, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	Must(t, err)
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	req.Host = req.Header.Get("Host")
	jar, _ := cookiejar.New(nil)
	resp, err := (&http.Client{Jar: jar}).Do(req)
	Must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	Must(t, err)
	return fmt.Sprintf("%d %s\n%s", resp.StatusCode, resp.Header.Get("Content-Security-Policy"), body)
}
