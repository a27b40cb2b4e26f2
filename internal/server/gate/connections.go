package gate

import (
	"fmt"

	"picket/internal/analysis"
	"picket/internal/backend"
	"picket/internal/backend/drivers"
)

// connections are one persona's, each with that persona's own login.
type connections struct {
	// backends are the sides of the sources that answer queries. Tools get no more.
	backends analysis.Backends
	close    func()
}

func (g *Gate) connect(persona string) (*connections, error) {
	if _, err := g.Config.Persona(persona); err != nil {
		return nil, err
	}

	access, err := drivers.OpenAll(g.Config, persona, g.turnstiles)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.Config.Path, err)
	}

	backends := analysis.Backends{Logs: map[string]backend.Logs{}, Tables: map[string]backend.Tables{}}
	for name, source := range access.Sources {
		backends.Tables[name] = source
		if logs, ok := source.(backend.LogSource); ok {
			backends.Logs[name] = logs
		}
	}
	return &connections{backends: backends, close: access.Close}, nil
}
