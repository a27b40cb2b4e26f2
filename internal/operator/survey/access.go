package survey

import (
	"errors"
	"fmt"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
)

// Access is one persona's connections, by source.
type Access struct {
	Persona   string
	Logs      map[string]*conn.HTTP
	Databases map[string]*conn.Postgres
}

// Open reads a persona's secrets. It does not connect.
func Open(cfg *config.Config, persona string) (*Access, error) {
	logins, err := cfg.Persona(persona)
	if err != nil {
		return nil, err
	}
	a := &Access{Persona: persona, Logs: map[string]*conn.HTTP{}, Databases: map[string]*conn.Postgres{}}
	for name, login := range logins {
		if err := a.Add(name, cfg.Sources[name], login); err != nil {
			a.Close()
			return nil, fmt.Errorf("persona %s, source %s: %w", persona, name, err)
		}
	}
	return a, nil
}

func (a *Access) Add(name string, source config.Source, login config.Login) error {
	if source.Type == config.Postgres {
		db, err := conn.NewPostgres(source, login)
		if err == nil {
			a.Databases[name] = db
		}
		return err
	}
	store, err := conn.NewHTTP(source, login)
	if err == nil {
		a.Logs[name] = store
	}
	return err
}

// Close ends the connections.
func (a *Access) Close() {
	for _, store := range a.Logs {
		store.Close()
	}
	for _, db := range a.Databases {
		db.Close()
	}
}

// Explain words an error for the operator, who unlike a caller may know its cause and needs no advice.
func Explain(err error) string {
	r, ok := errors.AsType[*refusal.Refusal](err)
	if permission := conn.Engine(err).Permission; permission != "" {
		return "the login lacks the permission " + permission
	} else if !ok {
		return err.Error()
	}
	what, _, _ := strings.Cut(r.Message, ". ")
	what = strings.NewReplacer(", although the catalog grants it", "", " for you", "").Replace(strings.TrimSuffix(what, "."))
	if r.Cause != nil {
		what += " (" + r.Cause.Error() + ")"
	}
	return strings.Replace(err.Error(), r.Message, what, 1)
}
