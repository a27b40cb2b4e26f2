// Package raw holds what a pass-through server offers: the back ends' own account of themselves,
// and, for evals only, free queries. They run as the persona's login, and know nothing of its view.
package raw

import (
	"context"
	"sync"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
	"picket/internal/tools"
	"picket/internal/tools/toolkit"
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
	access map[string]*backend.Access
}

// New returns a set that connects at its first use.
func New(cfg *config.Config) *Set { return &Set{cfg: cfg, access: map[string]*backend.Access{}} }

// Access returns a persona's connections.
func (s *Set) Access(persona string) (*backend.Access, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if s.access[persona] == nil {
		a, err := drivers.OpenLocal(s.cfg, persona)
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
func (s *Set) WithDefaults() []toolkit.Tool {
	const tables, indexes = catalog.Tables, catalog.Indexes

	return append(tools.Default(),
		tool(s, "list_tables", RawSet, tables, "List the database's tables.", listTables),
		tool(s, "describe_table", RawSet, tables, "A table's columns, types and keys.", describeTable),
		tool(s, "list_indexes", RawSet, indexes, "List the log store's indexes.", s.listIndexes),
		tool(s, "describe_index", RawSet, indexes, "The mapping of an index or a pattern.", s.describeIndex),
		tool(s, "run_sql", InstrumentSet, tables, "Run one read-only PostgreSQL statement on the CMDB.", runSQL),
		tool(s, "run_search", InstrumentSet, indexes, "Run one search, in the Query DSL, on the logs.", runSearch),
	)
}

// tool makes a tool that is offered to the personas who have a login for a source of some shape.
func tool[A any](
	s *Set, name, toolset string, shape catalog.Shape, description string,
	run func(context.Context, *toolkit.Call, *backend.Access, A) (answer.Answer, error),
) toolkit.Tool {
	handle := func(ctx context.Context, c *toolkit.Call, args A) (answer.Answer, error) {
		access, err := s.Access(c.View.Persona)
		if err != nil {
			return nil, err
		}

		c.Limits.AnswerBytes = c.Limits.RawBytes
		return run(ctx, c, access.As(c.User), args)
	}

	return toolkit.Tool{
		Name:        name,
		Toolset:     toolset,
		Description: description,
		Offered:     func(v *catalog.View) bool { return s.hasLogin(v.Persona, shape) },
		Handler:     toolkit.Handle(handle),
	}
}

func (s *Set) hasLogin(persona string, shape catalog.Shape) bool {
	for source := range s.cfg.Personas[persona] {
		if catalog.ShapeOf(s.cfg.Sources[source].Type) == shape {
			return true
		}
	}
	return false
}

type nameArgs struct {
	Name string `arg:"name,required"`
}

// A Table is rows of text. A null is empty.
type Table struct {
	answer.Caveats
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// More is set when rows were left out.
	More bool `json:"more,omitempty"`
	answer.Receipted
}

// absent reads the same whether the thing is forbidden or not there.
func absent(forbidden bool, what, lister string) error {
	reason := refusal.Unknown
	if forbidden {
		reason = refusal.Forbidden
	}
	return refusal.New(reason, "No %s of that name is available to you. %s shows those that are.", what, lister)
}
