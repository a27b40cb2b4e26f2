package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"picket/internal/client/agent"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/operator/eval"
)

const mostRepeats = 100

type measurePage struct {
	state
	Costs      []eval.CostTable
	Conditions []string
	ModelName  string
	// Files are the results in the state folder, newest first.
	Files     []string
	Summaries []eval.Summary
	Verdicts  []string
	Shown     string
}

// Bar returns a bar's length in percent, on a logarithmic scale from 10 bytes to the table's largest.
func (measurePage) Bar(t eval.CostTable, bytes int) float64 {
	largest := slices.MaxFunc(t.Rows, func(a, b *eval.Cost) int { return a.Bytes - b.Bytes }).Bytes
	return 100 * math.Log10(max(1, float64(bytes)/10)) / math.Log10(max(10, float64(largest)/10))
}

// Scaled returns a measure in percent: of 1 for the score, else of the highest among the arms.
func (p measurePage) Scaled(s eval.Summary, measure string) eval.Spread {
	highest := 1.0
	for _, other := range p.Summaries {
		highest = max(highest, other.Measures.Get(measure).Max)
	}
	v := s.Measures.Get(measure)
	return eval.Spread{Mean: 100 * v.Mean / highest, Min: 100 * v.Min / highest, Max: 100 * v.Max / highest}
}

func resultsDir() (string, error) {
	dir, err := config.StateDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "evals")
	return dir, os.MkdirAll(dir, 0o700)
}

func (w *Workbench) showMeasures(r *http.Request, b eval.Bench, s state) (any, error) {
	p := &measurePage{state: s, Conditions: eval.Conditions, ModelName: os.Getenv("OPENAI_MODEL")}
	if s.Get("tab") != "evals" {
		var err error
		if p.Costs, err = b.Costs(r.Context(), eval.Search{}); err != nil {
			p.Costs = nil
		}
		return p, err
	}

	dir, err := resultsDir()
	if err != nil {
		return p, err
	}

	p.Files, err = fs.Glob(os.DirFS(dir), "*.jsonl")
	if err != nil || p.Files == nil {
		return p, err
	}
	slices.Reverse(p.Files)

	name := cmp.Or(s.Get("file"), p.Files[0])
	text, err := fs.ReadFile(os.DirFS(dir), name)
	if err != nil {
		return p, err
	}
	return p, p.show(name, text)
}

func (p *measurePage) show(name string, text []byte) error {
	results, _, err := eval.ReadResults(name, text)
	p.Shown = name
	p.Summaries = eval.Summarize(jsonobject.Object[[]eval.Result]{{Key: name, Value: results}})
	p.Verdicts = eval.Compare(p.Summaries)
	return err
}

// changeMeasures starts or stops an eval, or shows the results in an uploaded file.
func (w *Workbench) changeMeasures(r *http.Request, b eval.Bench, s state) (any, error) {
	var err error
	switch r.PostFormValue("do") {
	case "stop":
		w.jobs.stop()
		return redirect(s.With()), nil
	case "run":
		if err = w.startEval(r, b.View.Persona); err == nil {
			return redirect(s.With()), nil
		}
	}

	page, showErr := w.showMeasures(r, b, s)
	if err != nil {
		return page, err
	}

	upload, header, err := r.FormFile("results")
	if err != nil {
		return page, errors.Join(showErr, errors.New("choose a JSONL file that `picket eval` wrote"))
	}
	text, err := io.ReadAll(upload)
	return page, errors.Join(err, upload.Close(), page.(*measurePage).show(header.Filename, text))
}

func (w *Workbench) startEval(r *http.Request, persona string) (err error) {
	plan := eval.Plan{Eval: r.PostFormValue("eval"), Conditions: r.PostForm["condition"], Limits: agent.DefaultLimits()}
	plan.Repeats, _ = strconv.Atoi(r.PostFormValue("repeats")) // What is no number is out of range.

	known := plan.Eval == eval.Discovery || plan.Eval == eval.Triage
	if !known || plan.Conditions == nil || plan.Repeats < 1 || plan.Repeats > mostRepeats {
		return fmt.Errorf("choose an eval, at least one condition, and 1 to %d repeats", mostRepeats)
	}
	if plan.Model, err = agent.ModelFromEnvironment(r.PostFormValue("model")); err != nil {
		return err
	}
	if plan.Suite, err = eval.LoadSuite(plan.Eval, ""); err != nil {
		return err
	}

	dir, err := resultsDir()
	if err != nil {
		return err
	}

	title := "The " + plan.Eval + " eval of " + plan.Model.Name
	return w.start(title, persona, func(ctx context.Context, b eval.Bench) error {
		name := time.Now().UTC().Format("20060102-150405-") + plan.Eval + ".jsonl"
		journal, err := eval.OpenJournal(filepath.Join(dir, name))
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
