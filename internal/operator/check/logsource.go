package check

import (
	"slices"

	"picket/internal/analysis/sigma"
)

// logSources notes a logsource whose events the persona cannot tell from the dataset's others.
func (c *datasetCheck) logSources() {
	if len(c.spec.LogSource) == 0 {
		return
	}

	switch sources := sigma.NewTarget(c.view, nil).Sources; {
	case sources == nil:
		c.undecided("",
			"no Sigma rule applies: the fields that select the events of its logsource are not under fields")
	case slices.ContainsFunc(sources, (*sigma.Source).IsWithheld):
		c.undecided("", "some Sigma rules cannot be run: "+
			"a field that selects the events of its logsource is withheld or masked")
	}
}
