package workbench_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

func TestAnEvalOnOnesOwnData(t *testing.T) {
	var runs atomic.Int64
	release := make(chan struct{})
	t.Setenv("OPENAI_BASE_URL", Endpoint(t, func(http.ResponseWriter, Chat) string {
		if runs.Add(1) > 2 {
			<-release
		}
		return Say("ANSWER: 2")
	}).BaseURL)
	t.Cleanup(func() { close(release) })

	x := NewIndexes(t)
	x.Create("a", 1, `"host":{"type":"keyword"}`, `{"@timestamp":"2020-03-01T10:00:00Z","host":"web01"}`)
	onlyOwnIndex := Login(t, fmt.Sprintf(`{"index_patterns":[%q],"allowed_actions":["read"]}`, x.Pattern()))
	b := open(t, Setup{Catalog: x.Catalog("host: {type: keyword}"), Edit: func(cfg *config.Config) {
		onlyOwnIndex(cfg)
		withoutCMDB(cfg)
	}})

	b.visit("/measure?tab=evals")
	Contains(t, b.download("discovery"), "questions:")
	b.fill("[name=model]", "scripted")
	b.click("#run", "")
	b.await(`document.querySelector("#job .refused")`)
	Contains(t, b.text("#job"), "Failed", "scripted, as "+L1, "questions are the demo's")
	Lacks(t, b.text("#job"), "--")

	questions := filepath.Join(t.TempDir(), "own.yaml")
	suite := fmt.Sprintf(`{version: 1, questions: [{id: all, ask: "How many?", search: {index: %sa}}]}`, x.Prefix)
	Must(t, os.WriteFile(questions, []byte(suite), 0o600))
	Must(t, chromedp.Do(b.ctx, chromedp.SetUploadFiles("input[name=questions]", []string{questions})))
	b.click("#run", "")

	b.fill("[name=model]", "half-typ")
	b.eval(`window.samePage = document.querySelector("#job").dataset.old = "yes"`)
	b.await(`!document.querySelector("#job").dataset.old && document.querySelector("#job").textContent.includes("2 of 15")`)
	Equal(t, "the page was not reloaded", b.eval("window.samePage"), "yes")

	b.click("button", "Stop")
	Equal(t, "what was typed", b.value("[name=model]"), "half-typ")
	Contains(t, b.text("#job"), "Stopped", "after 2 of 15 runs")
	Contains(t, b.text("#results"), "scripted, as "+L1, "raw has 1 of 3 repeats", "curated has 0 of 3 repeats")
	Contains(t, strings.ToLower(b.text("#results")), "cut short", "left out", "bytes")
	b.look("stopped")
}
