package contract

import (
	"fmt"
	"testing"
	"time"

	"picket/internal/core/config"
	"picket/internal/core/window"
	. "picket/test/pickettest"
)

const impactCatalog = `version: 1
datasets:
  services: {source: cmdb, select: "SELECT 'a' AS name", allowed: [l1_analyst], fields: {name: {type: text}}}
  needs: {source: cmdb, select: %q, allowed: [l1_analyst], fields: {a: {type: integer}, b: {type: integer}}}
roles:
  services: {dataset: services, name: name}
  dependencies: {dataset: needs, service: a, depends_on: b}
`

func TestServiceImpactAdvisesOnlyWhatItTakes(t *testing.T) {
	many := Setup{Catalog: fmt.Sprintf(impactCatalog, "SELECT n AS a, n AS b FROM generate_series(0, 500000) n")}
	slow := Setup{
		Catalog: fmt.Sprintf(impactCatalog, "SELECT 1 AS a, 2 AS b FROM pg_sleep(5)"),
		Edit:    func(cfg *config.Config) { cfg.Limits.CallTimeout = window.Span(time.Second) },
	}

	for says, setup := range map[string]Setup{"Call query_table": many, "timed out": slow} {
		refused := Serve(t, setup).As(t, L1).Refusal("service_impact", `{"name":"a"}`)
		Contains(t, refused, says)
		Lacks(t, refused, "filters", "window", "fields", "Narrow")
	}
}
