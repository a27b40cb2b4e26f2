// Package raw holds what a pass-through server offers: the back ends' own account of themselves,
// and, for evals only, free queries. They run as the persona's login, and know nothing of its view.
package raw

import (
	"context"
	"maps"
	"slices"
	"sync"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
	"picket/internal/operator/survey"
	"picket/internal/tools"
)

// The toolsets. Neither is ever served over HTTP, and the instrument is served only to an eval.
const (
	RawSet        = "raw"
	InstrumentSet = "instrument"
)

// A Set holds the tools' connections. It is safe for concurrent use.
type Set struct {
	cfg    *config.Config
	mu     sync.Mutex
	access map[string]*survey.Access
}

// New returns a set that connects at its first use.
func New(cfg *config.Config) *Set { return &Set{cfg: cfg, access: map[string]*survey.Access{}} }

// Access returns a persona's connections.
func (s *Set) Access(persona string) (*survey.Access, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.access[persona] == nil {
		a, err := survey.Open(s.cfg, persona)
		if err != nil {
			return nil, err
		}
		s.access[persona] = a
	}
	return s.access[persona], nil
}

// Close ends the connections.
func (s *Set) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, a := range s.access {
		a.Close()
	}
}

// WithDefaults returns the default tools, and both of these toolsets.
func (s *Set) WithDefaults() []tools.Tool {
	return append(tools.Default(),
		tool(s, "list_tables", RawSet, true, "List the database's tables.", listTables),
		tool(s, "describe_table", RawSet, true, "A table's columns, types and keys.", describeTable),
		tool(s, "list_indexes", RawSet, false, "List the log store's indexes.", s.listIndexes),
		tool(s, "describe_index", RawSet, false, "The mapping of an index or a pattern.", s.describeIndex),
		tool(s, "run_sql", InstrumentSet, true, "Run one read-only PostgreSQL statement on the CMDB.", runSQL),
		tool(s, "run_search", InstrumentSet, false, "Run one search, in the Query DSL, on the logs.", runSearch),
	)
}

func tool[A any](s *Set, name, toolset string, onDatabase bool, description string, run func(context.Context, *tools.Call, *survey.Access, A) (any, error)) tools.Tool {
	return tools.Tool{
		Name: name, Toolset: toolset, Description: description,
		Offered: func(v *catalog.View) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(s.cfg.Personas[v.Persona])), func(source string) bool {
				return (s.cfg.Sources[source].Type == config.Postgres) == onDatabase
			})
		},
		Handler: tools.Handle(func(ctx context.Context, c *tools.Call, args A) (any, error) {
			a, err := s.Access(c.View.Persona)
			if err != nil {
				return nil, err
			}
			c.Limits.AnswerBytes = c.Limits.RawBytes
			return run(ctx, c, a, args)
		}),
	}
}

type nameArgs struct {
	Name string `arg:"name,required"`
}

// A Table is rows of text. A null is empty.
type Table struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// More is set when rows were left out.
	More bool `json:"more,omitempty"`
}

// absent reads the same whether the thing is forbidden or not there.
func absent(forbidden bool, what, lister string) error {
	reason := refusal.Unknown
	if forbidden {
		reason = refusal.Forbidden
	}
	return refusal.New(reason, "No %s of that name is available to you. %s shows those that are.", what, lister)
}
