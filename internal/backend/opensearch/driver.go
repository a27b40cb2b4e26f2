package opensearch

import (
	"context"
	"fmt"
	"net/http"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// Driver drives OpenSearch and Elasticsearch.
type Driver struct{}

// Shape implements [backend.Driver].
func (Driver) Shape() catalog.Shape { return catalog.Indexes }

// Kind implements [backend.Driver]. The two engines give no name different meanings.
func (Driver) Kind(typeName string) catalog.Kind { return catalog.KindOf(config.OpenSearch, typeName) }

// Open implements [backend.Driver].
func (Driver) Open(source config.Source, login config.Login, opts backend.Options) (backend.Source, error) {
	connection, err := conn.NewHTTP(source, login)
	if err != nil {
		return nil, err
	}

	connection.Turnstile = opts.Turnstile
	return NewCluster(connection, opts.Limits), nil
}

// A Cluster is one login on one cluster: a Client for callers, and a survey for operators.
type Cluster struct {
	*Client
	connection *conn.HTTP
}

var _ backend.LogSource = (*Cluster)(nil)

// NewCluster returns a source on a connection, and closes that with it.
func NewCluster(connection *conn.HTTP, limits config.Limits) *Cluster {
	return &Cluster{Client: New(connection, limits), connection: connection}
}

// Conn implements [backend.LogSource].
func (c *Cluster) Conn() *conn.HTTP { return c.connection }

// As implements [backend.Source].
func (c *Cluster) As(user string) backend.Source {
	as := NewCluster(c.connection.As(user), c.limits)
	as.leases = c.leases
	return as
}

// Close implements [backend.Source].
func (c *Cluster) Close() { c.connection.Close() }

// CheckLogin implements [backend.Surveyor].
func (c *Cluster) CheckLogin(ctx context.Context) (warnings []string, err error) {
	err = c.connection.JSON(ctx, http.MethodGet, "/", nil, &struct{}{})
	if lacksAPI(err) { // Amazon's serverless engine has no front page.
		_, err = c.resolve(ctx, "picket-probe*")
	}

	// Being told by the engine itself that / is forbidden proves the login too.
	if cause := conn.Engine(err); cause.Status == http.StatusForbidden && cause.Types != nil {
		return nil, nil
	}
	return nil, err
}

// CheckDataset implements [backend.Surveyor].
func (c *Cluster) CheckDataset(ctx context.Context, d *catalog.Dataset) (problems, warnings []string) {
	// A probe spans all time, so limits that are set for a caller's window do not apply.
	needed, paging := New(c.connection, config.DefaultLimits()).Probe(ctx, d)
	subject := fmt.Sprintf("%s (%s): ", d.Name, d.Index)

	for _, err := range needed {
		problems = append(problems, subject+backend.Explain(err))
	}
	if paging != nil && len(needed) == 0 {
		const effect = "paging cannot hold a point in time, and counts again on every page: "
		warnings = append(warnings, subject+effect+backend.Explain(paging))
	}
	for _, lack := range c.probeLacks(ctx, d) {
		warnings = append(warnings, subject+lack)
	}
	return problems, warnings
}
