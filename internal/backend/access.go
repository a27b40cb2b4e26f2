package backend

import "picket/internal/backend/conn"

// Access is one persona's sources, by name. It reaches all that the persona's logins can, not just its view.
type Access struct {
	Persona string
	Sources map[string]Source
	// Logs and Databases hold the bare connections of the same sources, by their shape.
	Logs      map[string]*conn.HTTP
	Databases map[string]*conn.Postgres
}

// NewAccess returns an access without sources.
func NewAccess(persona string) *Access {
	return &Access{
		Persona:   persona,
		Sources:   map[string]Source{},
		Logs:      map[string]*conn.HTTP{},
		Databases: map[string]*conn.Postgres{},
	}
}

// Add takes over a source, which is then closed with the rest.
func (a *Access) Add(name string, source Source) {
	a.Sources[name] = source

	switch source := source.(type) {
	case LogSource:
		a.Logs[name] = source.Conn()
	case TableSource:
		a.Databases[name] = source.Conn()
	}
}

// As returns the same sources for one user. Closing either access closes both.
func (a *Access) As(user string) *Access {
	as := NewAccess(a.Persona)
	for name, source := range a.Sources {
		as.Add(name, source.As(user))
	}
	return as
}

// Close ends the connections.
func (a *Access) Close() {
	for _, source := range a.Sources {
		source.Close()
	}
}
