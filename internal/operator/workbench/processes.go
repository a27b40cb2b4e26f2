package workbench

import (
	"errors"
	"net/http"
	"slices"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/chart"
	"picket/internal/operator/eval"
)

type processPage struct {
	*inquiry
	Tree  *panel[answer.Processes]
	Chart chart.Tree
}

func hasProcesses(b eval.Bench) bool { return len(b.View.ProcessLogs()) > 0 }

func (w *Workbench) showProcesses(r *http.Request, b eval.Bench, s state) (any, error) {
	if !hasProcesses(b) {
		return nil, errors.New("none of this persona's logs says which process started which")
	}

	p := &processPage{inquiry: w.inquire(r, b, s)}
	p.Datasets = catalog.DatasetNames(b.View.ProcessLogs())
	p.preset("dataset", p.Datasets[0])

	args := p.scope("direction", s.Get("direction"), "depth", s.Get("depth"))
	p.Tree = panelOf[answer.Processes](p.call("process_tree", args))
	p.Chart = chart.NewTree(p.Tree.Answer)

	dataset := p.Get("dataset")
	for i, process := range p.Chart.Rows {
		if process.Time == "" { // Its event is another process's, and cannot be found without a time.
			continue
		}

		id := p.Tree.Answer.Record(i).Get(catalog.EventID)
		process.Actions = rowActions{
			Open: p.EventURL(dataset, id, process.Time),
			Pin:  p.PinEvent(dataset, id, process.Time),
		}
	}
	return p, nil
}

// FirstPicked returns the first picked process that has a time, or else the zero one.
func (p *processPage) FirstPicked() *chart.Process {
	i := slices.IndexFunc(p.Chart.Rows, func(row *chart.Process) bool { return row.IsPicked && row.Time != "" })
	if i < 0 {
		return &chart.Process{}
	}
	return p.Chart.Rows[i]
}
