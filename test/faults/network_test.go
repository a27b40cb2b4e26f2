package faults

import (
	"net/url"
	"strings"
	"testing"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// behindProxy returns a rig whose source is reached through toxiproxy.
func behindProxy(t *testing.T, source string) (rig, *toxiproxy.Proxy) {
	var proxy *toxiproxy.Proxy
	r := newRig(t, Setup{Extra: "limits: {call_timeout: 4s}", Edit: func(cfg *config.Config) {
		s := cfg.Sources[source]
		u, err := url.Parse(s.URL)
		if err != nil {
			t.Fatal(err)
		}
		proxy = toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), source, "127.0.0.1:0", u.Host)
		if err := proxy.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(proxy.Stop)
		u.Host = proxy.Listen
		s.URL = u.String()
		cfg.Sources[source] = s
	}})
	return r, proxy
}

func TestABrokenNetworkIsNamedAndSurvived(t *testing.T) {
	for source, probes := range map[string][2]probe{"siem": {logs, cmdb}, "cmdb": {cmdb, logs}} {
		hit, other := probes[0], probes[1]
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			r, proxy := behindProxy(t, source)
			for _, fault := range []struct{ toxic, says string }{
				{`{"type":"timeout","attributes":{"timeout":0}}`, "timed out"},
				{`{"type":"limit_data","attributes":{"bytes":40}}`, "unavailable"},
				{`{"type":"reset_peer","attributes":{"timeout":0}}`, "unavailable"},
			} {
				r.works(hit)
				if _, err := proxy.Toxics.AddToxicJson(strings.NewReader(fault.toxic)); err != nil {
					t.Fatal(err)
				}
				r.fails(hit, fault.says)
				r.works(other)
				proxy.Toxics.ResetToxics(t.Context())
			}
			r.works(hit)
			proxy.Stop()
			r.fails(hit, "refused the connection")
			r.works(other)
			if err := proxy.Start(); err != nil {
				t.Fatal(err)
			}
			r.works(hit)
		})
	}
}
