// Package pickettest runs picket for a test: on the real engines of the test estate, through MCP.
package pickettest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"picket/internal/client/mcpclient"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/server/audit"
	"picket/internal/server/gate"
	"picket/internal/server/mcpserver"
	"picket/internal/tools"
	"picket/internal/tools/toolkit"
	"picket/test/estatetest"
)

// The estate's personas.
const (
	L1      = "l1_analyst"
	L3      = "l3_responder"
	Auditor = "auditor"
)

// Personas lists them all.
var Personas = []string{L1, L3, Auditor}

// A Setup says how a server differs from the demo's.
type Setup struct {
	// Catalog replaces the estate's catalog.yaml.
	Catalog string
	// OwnLogins gives each persona its login on the estate. Otherwise all share the administrator's.
	OwnLogins bool
	// Extra is appended to picket.yaml.
	Extra string
	// Edit changes the configuration once it is loaded.
	Edit  func(*config.Config)
	Tools []toolkit.Tool
	Now   time.Time
	// Audit replaces the log that the server's Records reads.
	Audit *audit.Log
	// Estate replaces the shared one.
	Estate *estatetest.Estate
}

// A Server is a gate, and the records that it wrote.
type Server struct {
	*gate.Gate
	audit lockedBuffer
}

// Demo serves the estate as its users get it.
func Demo(t testing.TB) *Server { return Serve(t, DemoSetup(t)) }

// DemoSetup has each persona's login, and the demo's rules.
func DemoSetup(t testing.TB) Setup {
	rules := filepath.Join(estatetest.Shared(t).Home(), "rules.yml")
	return Setup{OwnLogins: true, Extra: fmt.Sprintf("sigma: {rules: [%q]}\n", rules)}
}

// Serve opens a gate until the test ends.
func Serve(t testing.TB, setup Setup) *Server {
	t.Helper()
	s := &Server{}
	opts := gate.Options{
		Config: Config(t, setup),
		Tools:  append(tools.Default(), setup.Tools...),
		Audit:  audit.To(&s.audit),
	}
	if setup.Audit != nil {
		opts.Audit = setup.Audit
	}
	if !setup.Now.IsZero() {
		opts.Now = func() time.Time { return setup.Now }
	}

	var err error
	s.Gate, err = gate.Open(opts)
	Must(t, err)
	t.Cleanup(s.Close)
	return s
}

const configHead = `version: 1
catalog: %q
key_file: %q
sources:
  siem: {type: %s, url: %q, ca_file: %q}
  cmdb: {type: postgres, url: "postgres://%s:%d/%s?sslmode=disable"}
personas:
`

const configPersona = `  %s:
    siem: {user: %s, password_file: %q}
    cmdb: {user: %[2]s, password_file: %[4]q}
`

// Config writes a setup's files to a temporary folder, and loads them.
func Config(t testing.TB, setup Setup) *config.Config {
	t.Helper()
	e, dir := setup.Estate, t.TempDir()
	if e == nil {
		e = estatetest.Shared(t)
	}

	catalog := filepath.Join(e.Home(), "catalog.yaml")
	if setup.Catalog != "" {
		catalog = filepath.Join(dir, "catalog.yaml")
		Must(t, os.WriteFile(catalog, []byte(setup.Catalog), 0o600))
	}

	logs, db := e.Status.OpenSearch, e.Status.Postgres
	text := fmt.Sprintf(configHead,
		catalog, filepath.Join(e.Home(), "key"), logs.Type, logs.URL, logs.CAFile, db.Host, db.Port, db.Database)
	for _, persona := range Personas {
		login := estate.Admin
		if setup.OwnLogins {
			login = persona
		}
		text += fmt.Sprintf(configPersona,
			persona, login, e.PasswordFile(estate.OpenSearch, login), e.PasswordFile(estate.Postgres, login))
	}

	path := filepath.Join(dir, "picket.yaml")
	Must(t, os.WriteFile(path, []byte(text+setup.Extra), 0o600))
	cfg, err := config.Load(path)
	Must(t, err)
	if setup.Edit != nil {
		setup.Edit(cfg)
	}
	return cfg
}

// As connects an MCP client as a persona, until the test ends.
func (s *Server) As(t testing.TB, persona string) *Client {
	t.Helper()
	session, err := s.Enter(gate.Caller{Name: "tester", Persona: persona})
	Must(t, err)
	client, err := mcpclient.InMemory(t.Context(), mcpserver.New(session, "test"))
	Must(t, err)
	t.Cleanup(func() { Must(t, client.Close()) })
	return &Client{Client: client, t: t}
}

// Records returns the audit records so far.
func (s *Server) Records(t testing.TB) []audit.Record {
	t.Helper()
	var records []audit.Record
	for line := range strings.Lines(s.AuditText()) {
		var r audit.Record
		Must(t, json.Unmarshal([]byte(line), &r))
		records = append(records, r)
	}
	return records
}

// LastRecord returns the latest audit record.
func (s *Server) LastRecord(t testing.TB) audit.Record {
	t.Helper()
	records := s.Records(t)
	if len(records) == 0 {
		t.Fatal("no audit record was written")
	}
	return records[len(records)-1]
}

// AuditText returns the audit log as written.
func (s *Server) AuditText() string {
	s.audit.mu.Lock()
	defer s.audit.mu.Unlock()
	return s.audit.buf.String()
}

type lockedBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
