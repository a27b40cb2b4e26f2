package config

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"
)

// HTTP says how `serve --http` is reached.
type HTTP struct {
	// PublicURL is where clients reach /mcp. Without a path, it is the server's own address.
	PublicURL string `yaml:"public_url"`
	CertFile  string `yaml:"cert_file"`
	KeyFile   string `yaml:"key_file"`
	// BehindProxy allows plain HTTP beyond loopback, since a proxy ends TLS.
	BehindProxy    bool     `yaml:"behind_proxy"`
	AllowedHosts   []string `yaml:"allowed_hosts"`
	AllowedOrigins []string `yaml:"allowed_origins"`
}

// Auth says how callers prove who they are.
type Auth struct {
	TokensFile string `yaml:"tokens_file"`
	OIDC       *OIDC  `yaml:"oidc"`
}

// OIDC is an identity provider whose access tokens picket accepts.
type OIDC struct {
	Issuer   string `yaml:"issuer"`
	Audience string `yaml:"audience"`
	CAFile   string `yaml:"ca_file"`
	// NameClaim holds the caller's name. Empty means sub.
	NameClaim string `yaml:"name_claim"`
	// Scopes are those that clients should ask for.
	Scopes []string `yaml:"scopes"`
	// Personas are tried in order.
	Personas []Grant `yaml:"personas"`

	// Audiences are those of which a token must have one.
	Audiences []string `yaml:"-"`
}

// A Grant gives a persona to those whose claim has a value. An empty claim means groups.
type Grant struct {
	Persona string `yaml:"persona"`
	Claim   string `yaml:"claim"`
	Value   string `yaml:"value"`
}

// Telemetry is off unless it names addresses.
type Telemetry struct {
	MetricsListen string `yaml:"metrics_listen"`
	TracesURL     string `yaml:"traces_url"`
}

// IsLoopback reports whether a host's name or address is this machine's own.
func IsLoopback(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return host == "localhost" || addr.IsLoopback()
}

// Resource returns the URL that picket advertises for /mcp, or nil without a public_url.
func (h HTTP) Resource() *url.URL {
	public, err := url.Parse(h.PublicURL)
	if err != nil || public.Host == "" {
		return nil
	}

	public.Path = cmp.Or(strings.TrimSuffix(public.Path, "/"), "/mcp")
	return public
}

func (h HTTP) check(problem report) {
	if h.PublicURL != "" && CheckURL(h.PublicURL) != nil {
		problem("public_url", "public_url must look like https://picket.example/mcp")
	}
	if (h.CertFile == "") != (h.KeyFile == "") {
		problem("cert_file", "TLS needs both cert_file and key_file")
	}
	for _, origin := range h.AllowedOrigins {
		if u, err := url.Parse(origin); err != nil || u.Host == "" || u.Path != "" {
			problem("allowed_origins", "%q must look like https://chat.example, without a path", origin)
		}
	}
}

// isSecureURL reports whether an address has TLS, or needs none because it never leaves the machine.
func isSecureURL(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	return u.Scheme == "https" || (u.Scheme == "http" && IsLoopback(u.Hostname()))
}

func (o *OIDC) check(c *Config, problem report) {
	if !isSecureURL(o.Issuer) {
		problem("issuer", "issuer must look like https://login.example/realms/soc")
	}

	switch resource := c.HTTP.Resource(); {
	case o.Audience != "":
		o.Audiences = []string{o.Audience}
	case resource != nil: // A client asks for the first. An operator may have given the provider the second.
		o.Audiences = []string{resource.String(), c.HTTP.PublicURL}
	default:
		problem("audience",
			"audience is missing: give what the provider puts in aud for picket, or set http.public_url")
	}
	if len(o.Personas) == 0 {
		problem("personas",
			"personas is missing: list entries such as {persona: l1_analyst, claim: groups, value: soc}")
	}

	for _, g := range o.Personas {
		if _, ok := c.Personas[g.Persona]; !ok || g.Value == "" {
			problem("personas", "each entry needs a value, and a persona that is one of %s",
				strings.Join(c.PersonaNames, ", "))
		}
		if o.NameClaim == "" && c.Personas[g.Persona].Impersonates() {
			problem("name_claim", "name_claim is missing, and %s impersonates: "+
				"name the claim that holds each caller's user in the back ends, and that callers cannot edit",
				g.Persona)
		}
	}
}
