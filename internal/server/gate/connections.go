package gate

import (
	"fmt"
	"maps"
	"sync"
	"time"

	"picket/internal/analysis"
	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/core/config"
)

const (
	// mostUsers bounds how many users' sources a persona keeps. One who is dropped only has to learn again.
	mostUsers = 256
	// userLifetime is that of the longest cache in a source, so an idle user has nothing worth keeping.
	userLifetime = time.Minute
)

// connections are one persona's, each with that persona's own login. They are safe for concurrent use.
//
// A source holds all that has been learnt through it. So where a login impersonates, each user has a source
// of their own, on the same pool of connections, and no cache has to know of users.
type connections struct {
	logins config.Persona
	access *backend.Access

	mu     sync.Mutex
	byUser map[string]userBackends
}

// userBackends are the sides of one user's sources that answer queries. Tools get no more.
type userBackends struct {
	analysis.Backends
	used time.Time
}

func (g *Gate) connect(persona string) (*connections, error) {
	logins, err := g.Config.Persona(persona)
	if err != nil {
		return nil, err
	}

	access, err := drivers.OpenAll(g.Config, persona, g.turnstiles)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.Config.Path, err)
	}
	return &connections{logins: logins, access: access, byUser: map[string]userBackends{}}, nil
}

// backendsOf returns a user's back ends.
func (c *connections) backendsOf(user string) analysis.Backends {
	c.mu.Lock()
	defer c.mu.Unlock()

	own, known := c.byUser[user]
	if !known {
		c.makeRoom()
		own.Backends = c.newBackends(user)
	}

	own.used = time.Now()
	c.byUser[user] = own
	return own.Backends
}

func (c *connections) newBackends(user string) analysis.Backends {
	backends := analysis.Backends{Logs: map[string]backend.Logs{}, Tables: map[string]backend.Tables{}}
	for name, source := range c.access.Sources {
		if c.logins[name].Impersonate {
			source = source.As(user)
		}

		backends.Tables[name] = source
		if logs, ok := source.(backend.LogSource); ok {
			backends.Logs[name] = logs
		}
	}
	return backends
}

// makeRoom drops the idle users, and if that is not enough the one who has been so longest.
func (c *connections) makeRoom() {
	maps.DeleteFunc(c.byUser, func(_ string, b userBackends) bool { return time.Since(b.used) > userLifetime })
	if len(c.byUser) < mostUsers {
		return
	}

	var idlest string
	since := time.Now()
	for user, b := range c.byUser {
		if !b.used.After(since) {
			idlest = user
			since = b.used
		}
	}
	delete(c.byUser, idlest)
}
