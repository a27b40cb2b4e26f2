package pickettest

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/client/mcpclient"
	"picket/internal/core/config"
	"picket/internal/server/identity"
	"picket/internal/server/mcpserver"
)

// Token creates a token that lasts an hour.
func Token(t testing.TB, cfg *config.Config, name, persona string) string {
	t.Helper()
	holder := identity.Holder{Name: name, Persona: persona}
	_, secret, err := identity.TokenList(cfg.Auth.TokensFile).Create(holder, time.Hour)
	Must(t, err)
	return secret
}

// Listen serves the gate over HTTP until the test ends, and returns the URL of /mcp.
func (s *Server) Listen(t testing.TB) string {
	t.Helper()
	verifier, err := identity.NewVerifier(s.Config)
	Must(t, err)
	server := httptest.NewServer(mcpserver.NewService(s.Gate, verifier, "test"))
	t.Cleanup(server.Close)
	return server.URL + "/mcp"
}

type bearer struct {
	token string
	*http.Transport
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.token)
	return b.Transport.RoundTrip(r)
}

// Dial connects the SDK's own client over HTTP, until the test ends.
func Dial(t testing.TB, url, token string) *Client {
	t.Helper()
	transport := bearer{token, &http.Transport{}}
	t.Cleanup(transport.CloseIdleConnections)
	return Over(t, &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: transport}})
}

// Over connects over any transport, until the test ends.
func Over(t testing.TB, transport mcp.Transport) *Client {
	t.Helper()
	client, err := mcpclient.Connect(t.Context(), transport)
	Must(t, err)
	t.Cleanup(func() { _ = client.Close() }) // Some tests end the server first.
	return &Client{Client: client, t: t}
}

// A Process is a running `picket serve --http`.
type Process struct {
	*exec.Cmd
	// Address is where it listens.
	Address string
}

// Start runs a picket binary on a free port, until the test ends. The configuration must name an audit file.
func Start(t testing.TB, binary string, cfg *config.Config, flags ...string) Process {
	t.Helper()
	log := filepath.Join(t.TempDir(), "stderr")
	stderr, err := os.Create(log)
	Must(t, err)
	args := append([]string{"serve", "--config", cfg.Path, "--http", "127.0.0.1:0"}, flags...)
	p := Process{Cmd: exec.CommandContext(t.Context(), binary, args...)}
	p.Stderr = stderr
	Must(t, errors.Join(p.Start(), stderr.Close()))
	t.Cleanup(func() { _ = p.Wait() }) // It is killed, unless the test has ended it.
	Eventually(t, "picket to listen", func() bool {
		text, _ := os.ReadFile(log)
		if m := listening.FindSubmatch(text); m != nil {
			p.Address = string(m[1])
		}
		return p.Address != ""
	})
	return p
}

var listening = regexp.MustCompile(`/mcp address=(\S+) `)
