// Package gate is the one path to the data. Every call, from any transport, is served like this:
//
//  1. [Gate.Enter] gives the caller a [Session]: its persona's view of the current catalog, the tools
//     that have something behind them in that view, and connections that use the persona's own logins.
//     Callers of one persona share these, but where a login impersonates, what is learnt through it is each one's own.
//  2. [Session.Call] holds a remote caller to its rate and concurrency, whatever it asks, and bounds the arguments.
//  3. The tool runs under a deadline, with a toolkit.Call that can reach only the session's view.
//     Its requests take turns with those of other callers at each source.
//  4. The outcome becomes a [Reply]. Only a refusal's own words get through: any other error,
//     and a panic, becomes a fixed sentence with a receipt.
//  5. One audit record is written, whatever the outcome. If that fails, the answer is withheld.
//     Only a flood of throttled calls is counted instead.
//
// The record holds a hash of the answer, so [Gate.Replay] can tell whether the same call still gives it.
package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"picket/internal/analysis/hunt"
	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/cursor"
	"picket/internal/core/query"
	"picket/internal/core/watched"
	"picket/internal/server/audit"
	"picket/internal/tools/toolkit"
)

// Options say what a gate serves.
type Options struct {
	Config *config.Config
	Tools  []toolkit.Tool
	// Audit is closed with the gate.
	Audit *audit.Log
	// Observers see each record once it is written.
	Observers []func(audit.Record)
	// Hunts is told how each hunt goes.
	Hunts hunt.Observer
	// Now is the clock. Nil means the system's.
	Now func() time.Time
}

// A Gate serves any number of personas at once. It is safe for concurrent use.
type Gate struct {
	Options
	catalog *watched.File[*catalog.Catalog]
	// rules is nil without any.
	rules   *hunt.Library
	key     []byte
	cursors *cursor.Sealer

	allowances   allowances
	turnstiles   map[string]conn.Turnstile
	failedLogins *rate.Limiter
	unrecorded   atomic.Int64

	mu       sync.Mutex
	personas map[string]*persona
}

// A persona is what its callers share under one version of the catalog.
type persona struct {
	view  *catalog.View
	tools []toolkit.Tool
	*connections
}

// catalogRest is how long a changed catalog must stay as it is. Its first lines alone may lack a where.
const catalogRest = time.Second

// Open loads the catalog and the key, and follows changes to the catalog. It does not wait for a back end.
func Open(opts Options) (*Gate, error) {
	g := &Gate{
		Options:      opts,
		allowances:   allowances{limits: opts.Config.Limits, byName: map[string]*allowance{}},
		turnstiles:   map[string]conn.Turnstile{},
		failedLogins: rate.NewLimiter(10, 100),
		personas:     map[string]*persona{},
	}
	for source := range g.Config.Sources {
		g.turnstiles[source] = turnstile(g.Config.Limits)
	}
	if g.Now == nil {
		g.Now = time.Now
	}
	if paths := g.Config.Sigma.Rules; len(paths) > 0 {
		g.rules = &hunt.Library{Paths: paths, Rest: catalogRest, Observer: g.Hunts}
	}

	var err error
	load := func() (*catalog.Catalog, error) { return LoadCatalog(g.Config) }
	g.catalog, err = watched.LoadAtRest(catalogRest, load, g.Config.Catalog)
	if err != nil {
		return nil, err
	}

	g.key, err = g.Config.Key()
	if err != nil {
		return nil, err
	}
	g.cursors, err = cursor.NewSealer(g.key)
	return g, err
}

// LoadCatalog loads a catalog, and checks its fixed filters too.
func LoadCatalog(cfg *config.Config) (*catalog.Catalog, error) {
	c, err := catalog.Load(cfg)
	if err != nil {
		return nil, err
	}

	var problems []string
	for _, name := range cfg.PersonaNames {
		for _, d := range c.Filtered(name) {
			if err := query.CheckWhere(d); err != nil {
				problems = append(problems, fmt.Sprintf("%s: %s: where: %v", c.Position(d.Name, "where"), d.Name, err))
			}
			if err := query.CheckProcesses(d); err != nil {
				at := c.Position(d.Name, "process")
				problems = append(problems, fmt.Sprintf("%s: %s: process: %v", at, d.Name, err))
			}
		}
	}

	if problems != nil {
		slices.Sort(problems)
		return nil, errors.New(strings.Join(slices.Compact(problems), "\n"))
	}
	return c, nil
}

// A Caller is who is asking, and as which persona.
type Caller struct {
	Name, Persona string
	// User is whom the persona's logins run as, if they impersonate. They refuse a caller without one.
	User string
	// Remote is the address of one who came over the network, and is held to the limits for each caller.
	Remote string
}

// A Session is one caller's way through the gate, under the catalog as it was when the session began.
// It is safe for concurrent use.
type Session struct {
	gate   *Gate
	caller Caller
	*persona
}

// Enter returns a caller's session. It fails if the persona is unknown or its secrets cannot be read.
func (g *Gate) Enter(caller Caller) (*Session, error) {
	g.mu.Lock()
	defer g.mu.Unlock()

	if g.personas[caller.Persona] == nil {
		connections, err := g.connect(caller.Persona)
		if err != nil {
			return nil, err
		}
		g.personas[caller.Persona] = &persona{view: &catalog.View{}, connections: connections}
	}

	if !g.personas[caller.Persona].logins.Impersonates() {
		caller.User = ""
	}
	return g.session(caller), nil
}

// Current returns the same caller's session under the catalog as it is now.
func (s *Session) Current() *Session {
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	return s.gate.session(s.caller)
}

func (g *Gate) session(caller Caller) *Session {
	p := g.personas[caller.Persona]
	if c := g.catalog.Current(); c.Version != p.view.Version {
		p = &persona{view: c.View(caller.Persona), connections: p.connections}
		for _, tool := range g.Tools {
			if tool.Offered(p.view) && (g.rules != nil || !tool.NeedsRules) {
				p.tools = append(p.tools, tool)
			}
		}
		g.personas[caller.Persona] = p
	}
	return &Session{gate: g, caller: caller, persona: p}
}

// View returns what the caller may see.
func (s *Session) View() *catalog.View { return s.view }

// Persona returns the caller's.
func (s *Session) Persona() string { return s.caller.Persona }

// Close ends every persona's connections.
func (g *Gate) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, p := range g.personas {
		p.access.Close()
	}
	_ = g.Audit.Close() // Each record has reported its own failure.
}

// Tools returns the tools that have something behind them for this caller.
func (s *Session) Tools() []toolkit.Tool { return s.tools }

// Definitions returns what a model is told of those tools.
func (s *Session) Definitions() []toolkit.Definition {
	return toolkit.Define(s.tools, s.gate.Config.Limits)
}

// CatalogVersion returns the hash of the catalog that the session serves.
func (s *Session) CatalogVersion() string { return s.view.Version }
