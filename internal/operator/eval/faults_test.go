package eval_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"picket/internal/client/agent"
	"picket/internal/core/jsonobject"
	"picket/internal/operator/eval"
	. "picket/test/pickettest"
)

const threeQuestions = `
version: 1
questions:
  - {ask: "First?", answer: 73}
  - {ask: "Second?", answer: 73}
  - {ask: "Third?", answer: 73}`

// resume runs some questions on what a file holds, and sums up the file.
func resume(t *testing.T, path, questions string, plan eval.Plan) (eval.Summary, error) {
	var err error
	plan.Eval = eval.Discovery
	plan.Conditions = []string{"none"}
	plan.Suite, err = eval.ParseSuite(plan.Eval, "questions.yaml", []byte(questions))
	Must(t, err)

	journal, err := eval.OpenJournal(path)
	Must(t, err)
	runErr := run(t, L1, plan, journal)
	Must(t, journal.Close())

	text, err := os.ReadFile(path)
	Must(t, err)
	return summarize(t, string(text))[0], runErr
}

func summarize(t *testing.T, text string) []eval.Summary {
	results, _, err := eval.ReadResults("results.jsonl", []byte(text))
	Must(t, err)
	return eval.Summarize(jsonobject.Object[[]eval.Result]{{Value: results}})
}

func tally(s eval.Summary) string {
	return fmt.Sprintf("%.2f of %d, %d cut short, %d left out", s.Measures.Get("score").Mean, s.Scored, s.CutShort, s.LeftOut)
}

func failWith(status int, text string) func(http.ResponseWriter) {
	return func(w http.ResponseWriter) {
		w.Header().Set("Retry-After", "3600")
		http.Error(w, text, status)
	}
}

func TestAnEndpointsFaultIsLeftOutAndPutAgain(t *testing.T) {
	limits := agent.Limits{Steps: 3, Tokens: 99_999, Time: 2 * time.Second}
	for name, fault := range map[string]func(http.ResponseWriter){
		"a hang":               func(http.ResponseWriter) { time.Sleep(limits.Time + time.Second) },
		"throttling":           failWith(http.StatusTooManyRequests, "too many tokens"),
		"a server error":       failWith(http.StatusBadGateway, "context window service is down"),
		"a dropped connection": func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"half a reply": func(w http.ResponseWriter) {
			w.Header().Set("Content-Length", "999")
			_, _ = io.WriteString(w, `{"choices":[`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var mended atomic.Bool
			var answers atomic.Int64
			plan := eval.Plan{Limits: limits, Model: Endpoint(t, func(w http.ResponseWriter, chat Chat) string {
				if chat.Last() == "Second?" && !mended.Load() {
					fault(w)
					return ""
				}
				answers.Add(1)
				return Say("ANSWER: 73")
			})}

			path := filepath.Join(t.TempDir(), "results.jsonl")
			s, err := resume(t, path, threeQuestions, plan)
			Must(t, err)
			Equal(t, "with the fault", tally(s), "1.00 of 2, 0 cut short, 1 left out")
			Contains(t, eval.Compare([]eval.Summary{s, s})[0], "while runs are left out")

			mended.Store(true)
			s, err = resume(t, path, threeQuestions, plan)
			Must(t, err)
			Equal(t, "resumed", tally(s), "1.00 of 3, 0 cut short, 0 left out")
			Equal(t, "answers and gaps", fmt.Sprint(answers.Load(), s.Gaps()), "3 []")
		})
	}
}

func TestAFullContextIsScoredAndCountedAsCutShort(t *testing.T) {
	model := Endpoint(t, func(w http.ResponseWriter, chat Chat) string {
		if chat.Last() != "Second?" {
			return Say("73")
		}
		failWith(http.StatusBadRequest, "maximum context length exceeded")(w)
		return ""
	})
	s, err := resume(t, filepath.Join(t.TempDir(), "results.jsonl"), threeQuestions, eval.Plan{Model: model})
	Must(t, err)
	Equal(t, "tally", tally(s), "0.67 of 3, 1 cut short, 0 left out")
}

func TestARunStopsWhenTheEndpointIsDown(t *testing.T) {
	plan := eval.Plan{Repeats: 5, Model: Endpoint(t, func(w http.ResponseWriter, _ Chat) string {
		failWith(http.StatusServiceUnavailable, "loading")(w)
		return ""
	})}
	s, err := resume(t, filepath.Join(t.TempDir(), "results.jsonl"), threeQuestions, plan)
	Contains(t, fmt.Sprint(err), "3 conversations in a row", "503: loading")
	Equal(t, "repeats, measures and runs left out", [3]int{s.Repeats, len(s.Measures), s.LeftOut}, [3]int{0, 0, 3})
}

func TestAnEditedQuestionIsPutAgain(t *testing.T) {
	var asked []string
	plan := eval.Plan{Model: Endpoint(t, func(_ http.ResponseWriter, chat Chat) string {
		asked = append(asked, chat.Last())
		return Say("73")
	})}

	path := filepath.Join(t.TempDir(), "results.jsonl")
	for _, c := range []struct{ questions, want string }{
		{strings.Replace(threeQuestions, "73", "37", 1), "0.67 of 3"},
		{threeQuestions, "1.00 of 3"},
	} {
		s, err := resume(t, path, c.questions, plan)
		Must(t, err)
		Contains(t, tally(s), c.want)
	}
	Equal(t, "asked", asked, []string{"First?", "Second?", "Third?", "First?"})
}

func TestRepeatedLinesMakeNoWholeRepeat(t *testing.T) {
	line := func(question string, score int) string {
		return fmt.Sprintf(`{"v":2,"eval":"discovery","condition":"raw","question":%q,"questions":2,"repeat":1,"score":%d}`+"\n",
			question, score)
	}

	s := summarize(t, line("a", 1)+line("a", 1))[0]
	Equal(t, "repeats, unfinished and repeated", [3]int{s.Repeats, s.Unfinished, s.Repeated}, [3]int{0, 1, 1})

	s = summarize(t, strings.Repeat(line("a", 1), 3)+line("b", 0))[0]
	Equal(t, "score", s.Measures.Get("score").Mean, 0.5)
	Equal(t, "gaps", s.Gaps(), []string{"2 lines of raw repeat a run, which counts once"})
}
