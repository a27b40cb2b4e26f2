package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"picket/internal/client/agent"
	"picket/internal/core/atomicfile"
	"picket/internal/operator/eval"
)

const (
	mostRepeats = 100

	planVersion = 1
	planEnding  = ".plan"
)

// An evalPlan lies beside a file of results, so that a run which ended early never looks whole.
type evalPlan struct {
	Version    int      `json:"version"`
	Model      string   `json:"model"`
	Persona    string   `json:"persona"`
	Conditions []string `json:"conditions"`
	Repeats    int      `json:"repeats"`
}

// readPlan returns the zero plan for results that have none.
func readPlan(dir, results string) (plan evalPlan, err error) {
	text, err := fs.ReadFile(os.DirFS(dir), results+planEnding)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return plan, nil
	case err != nil || json.Unmarshal(text, &plan) != nil || plan.Version != planVersion:
		return evalPlan{}, fmt.Errorf("%s cannot be read, so it is not known whether the run is whole",
			results+planEnding)
	}
	return plan, nil
}

// arms names each model that ran, with its persona.
func (p evalPlan) arms(summaries []eval.Summary) (arms []string) {
	if p.Model != "" {
		arms = append(arms, p.Model+", as "+p.Persona)
	}
	for _, s := range summaries {
		if arm := s.Model + ", as " + s.Persona; !slices.Contains(arms, arm) {
			arms = append(arms, arm)
		}
	}
	return arms
}

// leftOut says which planned repeats are lacking, and which runs count for nothing.
func (p evalPlan) leftOut(summaries []eval.Summary) (gaps []string) {
	for _, condition := range p.Conditions {
		whole := 0
		if i := slices.IndexFunc(summaries, func(s eval.Summary) bool { return s.Condition == condition }); i >= 0 {
			whole = summaries[i].Repeats
		}
		if whole < p.Repeats {
			gaps = append(gaps, fmt.Sprintf("%s has %d of %d repeats", condition, whole, p.Repeats))
		}
	}

	for _, s := range summaries {
		gaps = append(gaps, s.Gaps()...)
	}
	return gaps
}

func exportQuestions(_ *http.Request, _ eval.Bench, s state) (any, error) {
	return download{"questions.yaml", "application/yaml", string(eval.Shipped(s.Get("eval")))}, nil
}

// requestedSuite reads the questions that were uploaded, or else the demo's.
func (w *Workbench) requestedSuite(r *http.Request, name string) (*eval.Suite, error) {
	upload, header, err := r.FormFile("questions")
	switch {
	case err != nil && w.options.Case != "":
		return nil, eval.ErrDemoQuestions
	case err != nil:
		return eval.LoadSuite(name, "")
	}

	text, err := io.ReadAll(upload)
	if err := errors.Join(err, upload.Close()); err != nil {
		return nil, err
	}
	return eval.ParseSuite(name, header.Filename, text)
}

func (w *Workbench) startEval(r *http.Request, persona string) (err error) {
	plan := eval.Plan{Eval: r.PostFormValue("eval"), Conditions: r.PostForm["condition"], Limits: agent.DefaultLimits()}
	plan.Repeats, _ = strconv.Atoi(r.PostFormValue("repeats")) // What is no number is out of range.

	known := slices.Contains(eval.Evals, plan.Eval)
	if !known || plan.Conditions == nil || plan.Repeats < 1 || plan.Repeats > mostRepeats {
		return fmt.Errorf("choose an eval, at least one condition, and 1 to %d repeats", mostRepeats)
	}
	if plan.Model, err = agent.ModelFromEnvironment(r.PostFormValue("model"), ""); err != nil {
		return err
	}
	if plan.Suite, err = w.requestedSuite(r, plan.Eval); err != nil {
		return err
	}

	dir, err := resultsDir()
	if err != nil {
		return err
	}

	title := "The " + plan.Eval + " eval of " + plan.Model.Name
	return w.start(title, persona, func(ctx context.Context, b eval.Bench) error {
		path := filepath.Join(dir, time.Now().UTC().Format("20060102-150405.000-")+plan.Eval+".jsonl")
		planned := evalPlan{planVersion, plan.Model.Name, persona, plan.Conditions, plan.Repeats}
		if err := atomicfile.Write(path+planEnding, encode(planned), 0o600); err != nil {
			return err
		}

		journal, err := eval.OpenJournal(path)
		if err != nil {
			return err
		}

		err = b.Run(ctx, plan, journal, func(_ eval.Result, done, total int) {
			w.jobs.update(func(j *job) {
				j.Done = done
				j.Total = total
			})
		})
		return errors.Join(err, journal.Close())
	})
}
