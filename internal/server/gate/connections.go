package gate

import (
	"fmt"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch"
	"picket/internal/backend/postgres"
	"picket/internal/core/config"
	"picket/internal/tools"
)

// connections are one persona's, each with that persona's own login.
type connections struct {
	backends tools.Backends
	closers  []func()
}

func (g *Gate) connect(name string) (*connections, error) {
	cfg := g.Config
	logins, err := cfg.Persona(name)
	if err != nil {
		return nil, err
	}
	c := &connections{backends: tools.Backends{Logs: map[string]tools.Logs{}, Tables: map[string]tools.Tables{}}}
	for source, login := range logins {
		if err := c.add(cfg, source, login, g.turnstiles[source]); err != nil {
			c.close()
			return nil, fmt.Errorf("%s: persona %s, source %s: %w", cfg.Path, name, source, err)
		}
	}
	return c, nil
}

func (c *connections) add(cfg *config.Config, name string, login config.Login, turnstile conn.Turnstile) error {
	source := cfg.Sources[name]
	if source.Type == config.Postgres {
		db, err := conn.NewPostgres(source, login)
		if err != nil {
			return err
		}
		db.Turnstile = turnstile
		c.backends.Tables[name], c.closers = postgres.New(db), append(c.closers, db.Close)
		return nil
	}
	http, err := conn.NewHTTP(source, login)
	if err != nil {
		return err
	}
	http.Turnstile = turnstile
	client := opensearch.New(http, cfg.Limits)
	c.backends.Logs[name], c.backends.Tables[name], c.closers = client, client, append(c.closers, http.Close)
	return nil
}

func (c *connections) close() {
	for _, closeOne := range c.closers {
		closeOne()
	}
}
