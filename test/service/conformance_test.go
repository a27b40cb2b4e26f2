package service

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"picket/internal/server/identity"
	"picket/internal/server/mcpserver"
	. "picket/test/pickettest"
)

var conformance = flag.String("conformance", "", "the path of the official conformance tool; scripts/conformance installs it")

// The other scenarios need the suite's own tools on the server.
var scenarios = map[string]string{
	"2025-11-25": "server-initialize ping tools-list resources-list prompts-list completion-complete dns-rebinding-protection",
	"2026-07-28": "server-stateless caching http-header-validation sep-2164-resource-not-found tools-list resources-list prompts-list completion-complete dns-rebinding-protection",
}

func TestConformance(t *testing.T) {
	if *conformance == "" {
		t.Skip("scripts/conformance runs this")
	}
	s := Demo(t)
	verifier, err := identity.NewVerifier(s.Config)
	Must(t, err)
	service, token := mcpserver.NewService(s.Gate, verifier, "test"), Token(t, s.Config, "suite", L3)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", "Bearer "+token) // The tool cannot send one.
		service.ServeHTTP(w, r)
	}))
	defer server.Close()
	for version, names := range scenarios {
		for name := range strings.FieldsSeq(names) {
			t.Run(version+" "+name, func(t *testing.T) {
				output, err := exec.CommandContext(t.Context(), *conformance, "server", "--url", server.URL+"/mcp", "--scenario", name, "--spec-version", version,
					"--expected-failures", "testdata/untestable.yaml").CombinedOutput()
				if t.Logf("%s", regexp.MustCompile(`Passed: .*`).Find(output)); err != nil {
					t.Errorf("%v\n%s", err, output)
				}
			})
		}
	}
}
