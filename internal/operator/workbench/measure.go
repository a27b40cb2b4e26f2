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

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/operator/eval"
)

type measurePage struct {
	state
	Costs      []eval.CostTable
	Datasets   []string
	Evals      []string
	Conditions []string
	ModelName  string
	// Files are the results in the state folder, newest first.
	Files     []string
	Summaries []eval.Summary
	Verdicts  []string
	Shown     string
	// Arms names the models and personas behind the results, and LeftOut says what they lack.
	Arms, LeftOut []string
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
	p := &measurePage{state: s, Evals: eval.Evals, Conditions: eval.Conditions, ModelName: os.Getenv("OPENAI_MODEL")}
	if s.Get("tab") != "evals" {
		return p, p.measureCosts(r.Context(), b)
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
	plan, err := readPlan(dir, name)
	return p, errors.Join(err, p.show(name, text, plan))
}

func (p *measurePage) measureCosts(ctx context.Context, b eval.Bench) error {
	p.Datasets = catalog.DatasetNames(b.View.Logs())

	costs, err := b.Costs(ctx, eval.Search{Dataset: p.Get("dataset"), Day: p.Get("day")})
	switch {
	case errors.Is(err, eval.ErrNoBusyDay):
		return fmt.Errorf("%w: choose a day, or another dataset", err)
	case err == nil:
		p.Costs = costs
	}
	return err
}

// show sums up a file of results. Its plan is zero if that is not known.
func (p *measurePage) show(name string, text []byte, plan evalPlan) error {
	results, _, err := eval.ReadResults(name, text)
	p.Shown = name
	p.Summaries = eval.Summarize(jsonobject.Object[[]eval.Result]{{Key: name, Value: results}})
	p.Verdicts = eval.Compare(p.Summaries)
	p.Arms = plan.arms(p.Summaries)
	p.LeftOut = plan.leftOut(p.Summaries)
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
		err = w.startEval(r, b.View.Persona)
		if err == nil {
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
	return page, errors.Join(err, upload.Close(), page.(*measurePage).show(header.Filename, text, evalPlan{}))
}
