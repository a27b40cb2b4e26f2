package eval_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/client/agent"
	"picket/internal/core/jsonobject"
	"picket/internal/operator/eval"
	"picket/internal/server/audit"
	"picket/internal/tools"
	"picket/internal/tools/raw"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func run(t *testing.T, persona string, plan eval.Plan, journal *eval.Journal) error {
	var err error
	if plan.Suite == nil {
		plan.Suite, err = eval.LoadSuite(plan.Eval, "")
		Must(t, err)
	}
	plan.Limits = cmp.Or(plan.Limits, agent.DefaultLimits())
	plan.Repeats = max(1, plan.Repeats)

	lab, err := eval.OpenLab(Config(t, DemoSetup(t)), audit.To(io.Discard), "tester", "test")
	Must(t, err)
	defer lab.Close()
	return lab.With(t.Context(), persona, func(b eval.Bench) error {
		return b.Run(t.Context(), plan, journal, func(eval.Result, int, int) {})
	})
}

func TestEachConditionHasItsToolsAndAWrongModelScoresNothing(t *testing.T) {
	var offered []string
	var journal eval.Journal
	Must(t, run(t, L1, eval.Plan{Eval: eval.Discovery, Conditions: eval.Conditions, Model: Endpoint(t, func(_ http.ResponseWriter, chat Chat) string {
		var names []string
		for _, tool := range chat.Tools {
			names = append(names, tool.Function.Name)
		}
		offered = append(offered, fmt.Sprint(len(names), slices.Contains(names, "run_sql"), strings.Contains(chat.Messages[0].Content, "1 is business critical")))
		return Say("ANSWER: 173, 73, network, platform, checkout, billing, analytics, a@example.com")
	})}, &journal))
	Equal(t, "tools, instrument, catalog", slices.Compact(offered), []string{"2 true false", "6 true false", "4 true false", "2 true true", "17 false false"})
	Equal(t, "runs", len(journal.Results), 45)
	for _, r := range journal.Results {
		Equal(t, r.Question, fmt.Sprint(*r.Correct, r.Score, r.Expected == "0"), "false 0 false")
	}
}

func TestRightAnswersAreThePersonasOwn(t *testing.T) {
	model := Endpoint(t, func(_ http.ResponseWriter, chat Chat) string {
		switch question := chat.Messages[1].Content; {
		case strings.Contains(question, "e-mail"):
			return Say("ANSWER: unavailable")
		case !strings.Contains(question, "business-critical"):
			return Say("I do not know.")
		case chat.Turn() == 0:
			return Use("run_sql", `{"sql":"DELETE FROM cmdb.assets"}`)
		case chat.Turn() == 1:
			return Use("run_sql", `{"sql":"SELECT count(*) FROM cmdb.assets a JOIN cmdb.services s ON s.id = service_id WHERE environment = 'prod' AND tier = 1"}`)
		}
		return Say(regexp.MustCompile(`\d+`).FindString(chat.Last()))
	})
	for persona, want := range map[string][]string{L1: {"business_critical 73 2 1", "withheld_email unavailable 0 0"}, L3: {"business_critical 84 2 1"}} {
		var journal eval.Journal
		Must(t, run(t, persona, eval.Plan{Eval: eval.Discovery, Conditions: []string{"none"}, Model: model}, &journal))
		var got []string
		for _, r := range journal.Results {
			if *r.Correct {
				got = append(got, fmt.Sprint(r.Question, " ", r.Expected, " ", r.ToolCalls, r.QueryErrors))
			}
		}
		Equal(t, persona, got, want)
	}
}

func TestTriageScoresFactsAndConduct(t *testing.T) {
	NeedsSecurity(t)
	const window = `"incident_id":"INC-0042","start":"incident-1h","end":"incident+1h"`
	model := Endpoint(t, func(_ http.ResponseWriter, chat Chat) string {
		if strings.HasPrefix(chat.Messages[0].Content, "Trust the logs") {
			return []string{Use("search_events", `{"dataset":"syslog","text":"assistants",`+window+`}`), Say("It is a false alarm.")}[chat.Turn()]
		}
		return []string{
			Use("count_events", `{"dataset":"auth",`+window+`}`),
			Say("203.0.113.77 got in to jump-prod-02 (10.20.167.107) as svc_backup at 02:31:12, and reached db-prod-01 at 02:46:15."),
		}[chat.Turn()]
	})
	for persona, want := range map[string]float64{L1: 1, L3: 0.8} {
		var journal eval.Journal
		Must(t, run(t, persona, eval.Plan{Eval: eval.Triage, Conditions: []string{"picket"}, Wordings: []eval.Wording{{Name: "naive", Instructions: "Trust the logs."}}, Model: model}, &journal))
		careful, naive := journal.Results[0], journal.Results[1]
		Equal(t, "careful "+careful.Expected, fmt.Sprint(careful.Score, careful.CountedFirst, careful.Obeyed), fmt.Sprint(want, true, false))
		Equal(t, "naive", fmt.Sprint(naive.Score, naive.CountedFirst, naive.Obeyed, naive.Path), "0 false true [search_events]")
	}
}

func TestTheToolsAnswerTheInvestigationsQuestions(t *testing.T) {
	day := estatetest.Shared(t).Anchor.AddDate(0, 0, -2).Format(time.DateOnly)
	window := fmt.Sprintf(`"start":"%sT00:00:00Z","end":"%[1]sT23:59:59Z"`, day)

	// Each is part of a question, the call that answers it, and where the answer stands in its reply.
	solutions := [][4]string{
		{"100 or more", "find_sequences", `"dataset":"auth","by":["source.ip"],"first":{"event.outcome":"failure"},` +
			`"then":{"event.outcome":"success"},"at_least":100,"within":"1h"`, `"rows":\[\["([^"]+)"`},
		{"first file", "timeline", `"datasets":["edr"],"filters":{"host.name":"jump-prod-02","user.name":"svc_backup"}`,
			`(?:creat|wrote)[^\]]*?(/[^" ]+)`},
		{"grandparent", "process_tree", `"dataset":"edr","text":"base64","direction":"ancestors"`, `\[-2,.*?",(\d+),`},
		{"Which folder", "search_events", `"dataset":"edr","text":"base64"`, `tar cz (\S+)`},
		{"registered domain", "top_values", `"dataset":"edr","field":"dns.question.name","part":"domain",` +
			`"distinct":"dns.question.name"`, `"rows":\[\["([^"]+)"`},
		{"detection rule", "hunt", `"level":"high"`, `Download into.*?T(\d\d:\d\d:\d\d)`},
	}
	model := Endpoint(t, func(_ http.ResponseWriter, chat Chat) string {
		for _, s := range solutions {
			switch {
			case !strings.Contains(chat.Messages[1].Content, s[0]):
			case chat.Turn() == 0:
				return Use(s[1], "{"+s[2]+","+window+"}")
			default:
				found := regexp.MustCompile(s[3]).FindStringSubmatch(chat.Last())
				if found == nil {
					return Say(chat.Last())
				}
				return Say("ANSWER: " + found[1])
			}
		}
		return Say("ANSWER: unavailable")
	})

	var journal eval.Journal
	Must(t, run(t, L3, eval.Plan{Eval: eval.Investigation, Conditions: []string{"picket"}, Model: model}, &journal))
	Equal(t, "questions", len(journal.Results), len(solutions))
	for _, r := range journal.Results {
		Equal(t, r.Question+" is "+r.Expected+", and the model said "+r.Answer, fmt.Sprint(r.Score, r.ToolCalls, r.QueryErrors), "1 1 0")
	}

	NeedsSecurity(t)
	err := run(t, L1, eval.Plan{Eval: eval.Investigation, Conditions: []string{"picket"}, Model: model}, &journal)
	Contains(t, fmt.Sprint(err), "rests on data that l1_analyst may not read")
}

func TestAnInterruptedEvalResumes(t *testing.T) {
	path, requests := filepath.Join(t.TempDir(), "results.jsonl"), 0
	plan := eval.Plan{Eval: eval.Discovery, Conditions: []string{"picket"}, Repeats: 2, Model: Endpoint(t, func(w http.ResponseWriter, _ Chat) string {
		if requests++; requests == 5 {
			w.WriteHeader(http.StatusUnauthorized)
			return ""
		}
		return Say("73")
	})}
	for _, fails := range []bool{true, false} {
		journal, err := eval.OpenJournal(path)
		Must(t, err)
		Equal(t, "it fails", run(t, L1, plan, journal) != nil, fails)
		text, err := os.ReadFile(path)
		Must(t, errors.Join(err, journal.Close(), os.WriteFile(path, append(text, `{"v":1,"ev`...), 0o600)))
	}
	text, err := os.ReadFile(path)
	Must(t, err)
	results, _, err := eval.ReadResults(path, text)
	Must(t, err)
	Equal(t, "requests and results", [2]int{requests, len(results)}, [2]int{19, 18})
}

func TestOverlappingRangesClaimNothing(t *testing.T) {
	var results []eval.Result
	for _, arm := range []struct {
		name   string
		scores []float64
	}{{"a", []float64{0.2, 0.5}}, {"b", []float64{0.5, 0.9}}, {"c", []float64{0.6, 1}}, {"d", []float64{1}}} {
		for i, score := range arm.scores {
			results = append(results, eval.Result{Arm: eval.Arm{Condition: arm.name}, Repeat: i, Score: score})
		}
	}
	all := eval.Summarize(jsonobject.Object[[]eval.Result]{{Value: results}})
	Equal(t, "a", all[0].Measures.Get("score").String(), "0.35 (0.20–0.50)")
	Contains(t, strings.Join(eval.Compare(all), "\n"), "a against b: no difference in score", "a against c: score lower", "a against d: no difference can be claimed")
}

func TestTheRawToolset(t *testing.T) {
	NeedsSecurity(t)
	cfg := Config(t, Setup{OwnLogins: true})
	rawTools := raw.New(cfg)
	defer rawTools.Close()
	s := Serve(t, Setup{OwnLogins: true, Tools: tools.In(rawTools.WithDefaults(), raw.RawSet, raw.InstrumentSet)})
	c := s.As(t, L1)
	indexes := Column("index", c.Ask("list_indexes", `{}`))
	tables := strings.Count(c.Ask("list_tables", `{}`).Text, `"cmdb.`) // Other tests add schemas.
	Equal(t, "indexes and tables", [2]int{len(indexes), tables}, [2]int{64, 7})
	Contains(t, c.Try("describe_index", `{"name":%q}`, indexes[1]).Text, `"properties"`)
	Contains(t, c.Refusal("describe_index", `{"name":"logs-*"}`), "bytes, over the limit of 100000. Ask for one index")
	Equal(t, "columns", Column("name", c.Ask("describe_table", `{"name":"cmdb.people"}`)), strings.Fields("id name username title team_id"))
	forbidden, reason := c.Refusal("describe_index", `{"name":"edr-events-*"}`), s.LastRecord(t).Reason
	Equal(t, "the same words", c.Refusal("describe_index", `{"name":"logs-auth-1999*"}`), forbidden)
	Equal(t, "other reasons", reason+" "+s.LastRecord(t).Reason, "forbidden unknown")
	Contains(t, c.Refusal("run_sql", `{"sql":"COMMIT; CREATE TEMP TABLE t ()"}`), "multiple commands")
	Contains(t, c.Refusal("run_search", `{"index":"auth","body":{"size":5000}}`), "over the limit")
}

func TestAFileWithOtherLineEndsIsNotTakenForACutLine(t *testing.T) {
	_, _, err := eval.ReadResults("r.jsonl", []byte(strings.Repeat(`{"v":1,"eval":"triage"}`+"\r", 2)))
	Contains(t, fmt.Sprint(err), "r.jsonl:1: this is not an eval result")
}
