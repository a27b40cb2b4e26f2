package estate

import (
	"cmp"
	"context"

	"picket/internal/estate/install"
)

// Status says where an estate is and whether it runs.
type Status struct {
	Config string `json:"config"`
	// Anchor is the last day of the logs, as YYYY-MM-DD. It is empty until seeding has finished.
	Anchor string `json:"anchor"`
	// Security is false when OpenSearch runs without its security plugin.
	Security   bool             `json:"security"`
	OpenSearch OpenSearchStatus `json:"opensearch"`
	Postgres   PostgresStatus   `json:"postgres"`
}

// OpenSearchStatus says how to reach OpenSearch. Without the security plugin
// the URL is plain HTTP, and the certificate and the login go unused.
type OpenSearchStatus struct {
	// Type is "opensearch", or "elasticsearch" where that runs in its place.
	Type              string `json:"-"`
	URL               string `json:"url"`
	CAFile            string `json:"ca_file"`
	AdminUser         string `json:"admin_user"`
	AdminPasswordFile string `json:"admin_password_file"`
	Running           bool   `json:"running"`
	Version           string `json:"version"`
}

// PostgresStatus says how to reach PostgreSQL.
type PostgresStatus struct {
	Host              string `json:"host"`
	Port              int    `json:"port"`
	Database          string `json:"database"`
	AdminUser         string `json:"admin_user"`
	AdminPasswordFile string `json:"admin_password_file"`
	Running           bool   `json:"running"`
	Version           string `json:"version"`
}

// URL is the database's address, without a login.
func (s PostgresStatus) URL() string { return postgresURL(s.Port, s.Database).String() }

// Status describes the estate, or returns ErrNotSetUp. It never waits for the lock.
func (e *Estate) Status(context.Context) (Status, error) {
	st, err := e.loadState()
	if err != nil {
		return Status{}, err
	}
	dirs, err := e.folders()
	if err != nil {
		return Status{}, err
	}

	running := map[string]bool{}
	for _, eng := range engines {
		running[eng.name], err = eng.daemon(dirs).Running()
		if err != nil {
			return Status{}, err
		}
	}

	status := e.describe(st)
	status.OpenSearch.Running = running[OpenSearch]
	status.Postgres.Running = running[Postgres]
	return status, nil
}

// describe is the status apart from what runs.
func (e *Estate) describe(st *state) Status {
	return Status{
		Config:   e.ConfigPath(),
		Anchor:   st.Seeded.Anchor,
		Security: st.Security,
		OpenSearch: OpenSearchStatus{
			Type:              string(st.sourceType()),
			URL:               st.openSearchURL(),
			CAFile:            e.path(caFile),
			AdminUser:         Admin,
			AdminPasswordFile: e.PasswordFile(OpenSearch, Admin),
			Version:           cmp.Or(st.Elasticsearch, st.OpenSearch),
		},
		Postgres: PostgresStatus{
			Host:              loopback,
			Port:              st.Ports[Postgres],
			Database:          e.contents.Database,
			AdminUser:         Admin,
			AdminPasswordFile: e.PasswordFile(Postgres, Admin),
			Version:           install.PostgreSQL,
		},
	}
}
