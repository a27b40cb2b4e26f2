// Package drivers picks the driver for each type of source. Only it knows all the engines.
package drivers

import (
	"fmt"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch"
	"picket/internal/backend/postgres"
	"picket/internal/core/config"
)

// For returns the driver for a type of source.
func For(sourceType config.SourceType) (backend.Driver, error) {
	switch sourceType {
	case config.OpenSearch, config.Elasticsearch:
		return opensearch.Driver{}, nil
	case config.Postgres:
		return postgres.Driver{}, nil
	}
	return nil, fmt.Errorf("picket has no driver for the type %q: use opensearch, elasticsearch or postgres",
		sourceType)
}

// Open opens a source with the driver for its type. It does not connect.
func Open(source config.Source, login config.Login, opts backend.Options) (backend.Source, error) {
	driver, err := For(source.Type)
	if err != nil {
		return nil, err
	}
	return driver.Open(source, login, opts)
}

// OpenAll opens every source for which a persona has a login. The turnstiles, by source, may be nil.
// The logins that impersonate have no user yet.
func OpenAll(cfg *config.Config, persona string, turnstiles map[string]conn.Turnstile) (*backend.Access, error) {
	logins, err := cfg.Persona(persona)
	if err != nil {
		return nil, err
	}

	access := backend.NewAccess(persona)
	for name, login := range logins {
		opts := backend.Options{Limits: cfg.Limits, Turnstile: turnstiles[name]}
		source, err := Open(cfg.Sources[name], login, opts)
		if err != nil {
			access.Close()
			return nil, fmt.Errorf("persona %s, source %s: %w", persona, name, err)
		}
		access.Add(name, source)
	}
	return access, nil
}

// OpenLocal is OpenAll for a command, which runs as the configuration's LocalUser.
func OpenLocal(cfg *config.Config, persona string) (*backend.Access, error) {
	access, err := OpenAll(cfg, persona, nil)
	if err != nil {
		return nil, err
	}
	return access.As(cfg.LocalUser), nil
}
