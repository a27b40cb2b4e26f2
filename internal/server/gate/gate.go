// Package gate is the one path to the data: it finds the caller's view, applies
// the limits, asks the back ends as that persona, and writes one audit record.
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

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/cursor"
	"picket/internal/core/query"
	"picket/internal/core/watched"
	"picket/internal/server/audit"
	"picket/internal/tools"
)

// Options say what a gate serves.
type Options struct {
	Config *config.Config
	Tools  []tools.Tool
	// Audit is closed with the gate.
	Audit audit.Log
	// Observers see each record once it is written.
	Observers []func(audit.Record)
	// Now is the clock. Nil means the system's.
	Now func() time.Time
}

// A Gate serves any number of personas at once. It is safe for concurrent use.
type Gate struct {
	Options
	catalog *watched.File[*catalog.Catalog]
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
	tools []tools.Tool
	*connections
}

// Open loads the catalog and the key, and follows changes to the catalog. It does not wait for a back end.
func Open(opts Options) (*Gate, error) {
	g := &Gate{Options: opts, personas: map[string]*persona{}}
	g.allowances.limits, g.allowances.byName = g.Config.Limits, map[string]*allowance{}
	g.turnstiles, g.failedLogins = map[string]conn.Turnstile{}, rate.NewLimiter(10, 100)
	for source := range g.Config.Sources {
		g.turnstiles[source] = turnstile(g.Config.Limits)
	}
	if g.Now == nil {
		g.Now = time.Now
	}
	var err error
	if g.catalog, err = watched.Load(func() (*catalog.Catalog, error) { return LoadCatalog(g.Config) }, g.Config.Catalog); err != nil {
		return nil, err
	}
	if g.key, err = g.Config.Key(); err != nil {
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
		for _, d := range c.View(name).Datasets {
			if err := query.CheckWhere(d); err != nil {
				problems = append(problems, fmt.Sprintf("%s: %s: where: %v", c.Position(d.Name, "where"), d.Name, err))
			}
		}
	}
	if slices.Sort(problems); problems != nil {
		return nil, errors.New(strings.Join(slices.Compact(problems), "\n"))
	}
	return c, nil
}

// A Caller is who is asking, and as which persona.
type Caller struct {
	Name, Persona string
	// Remote is the address of one who came over the network, and is held to the limits for each caller.
	Remote string
}

// A Session is one caller's way through the gate, under the catalog as it was when the session began. It is safe for concurrent use.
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
		p.tools = slices.DeleteFunc(slices.Clone(g.Tools), func(t tools.Tool) bool { return !t.Offered(p.view) })
		g.personas[caller.Persona] = p
	}
	return &Session{g, caller, p}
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
		p.close()
	}
	_ = g.Audit.Close() // Each record has reported its own failure.
}

// Tools returns the tools that have something behind them for this caller.
func (s *Session) Tools() []tools.Tool { return s.tools }

// CatalogVersion returns the hash of the catalog that the session serves.
func (s *Session) CatalogVersion() string { return s.view.Version }
