package identity

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"picket/internal/core/config"
)

const (
	// rediscovery bounds how long a key that the provider has withdrawn is still trusted.
	// A new key is fetched at once.
	rediscovery = 10 * time.Minute
	// retryPause spares a provider that is down.
	retryPause = 2 * time.Second
)

type provider struct {
	config.OIDC
	client *http.Client

	mu       sync.Mutex
	verifier *oidc.IDTokenVerifier
	failure  error
	due      time.Time
}

func newProvider(cfg config.OIDC) (*provider, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	roots, err := config.Authorities(cfg.CAFile)
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return &provider{OIDC: cfg, client: &http.Client{Transport: transport, Timeout: 5 * time.Second}}, err
}

// discovered keeps the last verifier while the provider is down.
func (p *provider) discovered(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if time.Now().After(p.due) {
		found, err := oidc.NewProvider(oidc.ClientContext(context.WithoutCancel(ctx), p.client), p.Issuer)
		p.failure = err
		p.due = time.Now().Add(rediscovery)
		if err == nil {
			p.verifier = found.Verifier(&oidc.Config{ClientID: p.Audience})
		} else if p.verifier == nil {
			p.due = time.Now().Add(retryPause)
		}
	}
	if p.verifier == nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, p.failure)
	}
	return p.verifier, nil
}

// claims are whatever the provider chose to say.
type claims map[string]any

func (p *provider) verify(ctx context.Context, raw string) (Holder, error) {
	verifier, err := p.discovered(ctx)
	if err != nil {
		return Holder{}, err
	}

	var said claims
	token, err := verifier.Verify(ctx, raw)
	if err == nil {
		err = token.Claims(&said)
	}
	if err != nil {
		return Holder{}, fmt.Errorf("%w: %w", ErrInvalid, err)
	}

	holder := Holder{Name: cmp.Or(strings.Join(said.values(p.NameClaim), " "), token.Subject)}
	if holder.Name == "" {
		return holder, fmt.Errorf("%w: it names nobody", ErrInvalid)
	}

	for _, g := range p.Personas {
		if slices.Contains(said.values(cmp.Or(g.Claim, "groups")), g.Value) {
			holder.Persona = g.Persona
			return holder, nil
		}
	}
	return holder, fmt.Errorf("%w: no entry of auth.oidc.personas matches", ErrNoPersona)
}

// values returns what a claim holds. Its name may lead into objects: realm_access.roles.
func (c claims) values(name string) (values []string) {
	switch value := c[name].(type) {
	case nil:
		outer, rest, _ := strings.Cut(name, ".")
		if inner, ok := c[outer].(map[string]any); ok {
			return claims(inner).values(rest)
		}
	case []any:
		for _, item := range value {
			values = append(values, fmt.Sprint(item))
		}
	default:
		values = []string{fmt.Sprint(value)}
		if name == "scope" || name == "scp" {
			return strings.Fields(values[0])
		}
	}
	return values
}
