package logs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"picket/internal/analysis/processes"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

const defaultTreeDepth, deepestTree = 10, 50

type processTreeArgs struct {
	toolkit.ScopeArgs
	Direction string `arg:"direction" enum:"ancestors,descendants,both"`
	Depth     *int   `arg:"depth"`
}

func processTreeTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "process_tree",
		Toolset:     toolkit.SIEMSet,
		Description: "What started the matching processes, and what they started.",
		Offered:     func(v *catalog.View) bool { return len(v.ProcessLogs()) > 0 },
		Handler:     toolkit.Handle(processTree),
	}
}

func processTree(ctx context.Context, c *toolkit.Call, a processTreeArgs) (answer.Answer, error) {
	request, err := treeRequest(ctx, c, a)
	if err != nil {
		return nil, err
	}
	tree, err := processes.Find(ctx, c.Reader, request)
	if err != nil {
		return nil, err
	}
	tally, err := c.Tally(ctx, request.Scope, tree.Matched)
	if err != nil {
		return nil, err
	}

	if request.Scope.Dataset.ProcessesWithheld > 0 {
		c.Note("Some kinds of process start in this dataset need fields that you may not read, and are left out.")
	}
	reasons := slices.Clip(c.Incomplete)

	return c.Fit(ctx, min(tree.Len(), request.Most), func(n int) answer.Answer {
		c.Incomplete = reasons
		if n < tree.Len() {
			c.Note(fmt.Sprintf("The tree is cut at %d processes: the first picked ones, and those nearest to them. "+
				"Pick fewer with filters, or choose a direction or depth.", n))
		}

		show := c.Display(request.Scope.Window.Start.Location())
		rows := unfolded(tree.Rows(n))
		if a.Depth == nil {
			show, rows = briefly(show, request.Scope.Dataset, tree.Rows(n))
		}
		return &answer.Processes{
			Tally:   tally,
			Picked:  tree.Picked,
			Table:   processTable(show, request.Scope.Dataset, rows),
			Decoded: decodedCommands(show, rows),
			Note:    treeNote(tree, rows),
		}
	})
}

func treeRequest(ctx context.Context, c *toolkit.Call, a processTreeArgs) (processes.Request, error) {
	depth, err := toolkit.Bounded("depth", a.Depth, defaultTreeDepth, 1, deepestTree)
	if err != nil {
		return processes.Request{}, err
	}
	d, err := c.LogDataset(a.Dataset)
	if err != nil {
		return processes.Request{}, err
	}
	if len(d.Processes) == 0 {
		return processes.Request{}, refusal.New(refusal.Invalid, "%s has no process ancestry for you. Use one of: %s.",
			d.Name, refusal.List(catalog.DatasetNames(c.View.ProcessLogs())))
	}

	request := processes.Request{Up: depth, Down: depth, Most: c.Limits.Rows}
	switch a.Direction {
	case "ancestors":
		request.Down = 0
	case "descendants":
		request.Up = 0
	}

	request.Scope, err = c.AggregationScope(ctx, a.ScopeArgs)
	return request, err
}

func treeNote(tree *processes.Tree, rows []treeRow) string {
	var notes []string
	if tree.Matched > 0 && tree.Picked == 0 {
		notes = append(notes, "None of these events gives the id of a process.")
	}
	if tree.Mentions > 0 {
		notes = append(notes, fmt.Sprintf(
			"text names a program: %d events of other processes only mention it, and picked none.", tree.Mentions))
	}
	if slices.ContainsFunc(rows, func(row treeRow) bool { return row.others != nil }) {
		notes = append(notes, "Like siblings share a row. Set depth to list each.")
	}
	if slices.ContainsFunc(rows, func(row treeRow) bool { return row.Evidence != processes.FromStart }) {
		notes = append(notes, fmt.Sprintf("No time: no start was found, looking back up to %s.", processes.Reach))
	}
	return strings.Join(notes, " ")
}
