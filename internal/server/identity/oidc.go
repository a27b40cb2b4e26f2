package identity

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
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

// unsignedByAnyone is a token that no key verifies: {"alg":"RS256"}, {} and one byte.
const unsignedByAnyone = "eyJhbGciOiJSUzI1NiJ9.e30.AA"

type provider struct {
	config.OIDC
	personas map[string]config.Persona
	client   *http.Client

	mu      sync.Mutex
	issuer  *issuer
	failure error
	due     time.Time
}

// An issuer is a provider whose keys have been fetched.
type issuer struct {
	keys     *oidc.RemoteKeySet
	verifier *oidc.IDTokenVerifier
}

func newProvider(cfg *config.Config) (*provider, error) {
	roots, err := config.Authorities(cfg.Auth.OIDC.CAFile)
	if err != nil {
		return nil, err
	}

	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	client := &http.Client{Transport: transport, Timeout: 5 * time.Second}
	return &provider{OIDC: *cfg.Auth.OIDC, personas: cfg.Personas, client: client}, nil
}

// discovered keeps the last keys while the provider is down.
func (p *provider) discovered(ctx context.Context) (*issuer, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if time.Now().After(p.due) {
		found, err := p.discover(oidc.ClientContext(context.WithoutCancel(ctx), p.client))
		p.failure = err
		p.due = time.Now().Add(rediscovery)
		if err == nil {
			p.issuer = found
		} else if p.issuer == nil {
			p.due = time.Now().Add(retryPause)
		}
	}
	if p.issuer == nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, p.failure)
	}
	return p.issuer, nil
}

func (p *provider) discover(ctx context.Context) (*issuer, error) {
	found, err := oidc.NewProvider(ctx, p.Issuer)
	if err != nil {
		return nil, err
	}
	var described oidc.ProviderConfig
	if err := found.Claims(&described); err != nil {
		return nil, err
	}

	// The library fetches keys only for a token that it cannot verify.
	keys := oidc.NewRemoteKeySet(ctx, described.JWKSURL)
	if _, err := keys.VerifySignature(ctx, unsignedByAnyone); isFetchFailure(err) {
		return nil, err
	}

	checks := &oidc.Config{SupportedSigningAlgs: described.Algorithms, SkipClientIDCheck: true} // There may be two.
	return &issuer{keys: keys, verifier: oidc.NewVerifier(p.Issuer, keys, checks)}, nil
}

// isFetchFailure reports whether a key set failed for want of keys. Only that error of its has a cause.
func isFetchFailure(err error) bool { return errors.Unwrap(err) != nil }

// verified returns the claims of a token that the provider made for picket, and that is still valid.
func (p *provider) verified(ctx context.Context, raw string) (claims, error) {
	issuer, err := p.discovered(ctx)
	if err != nil {
		return nil, err
	}

	// The verifier would do this too, but would not tell a bad token from keys that are out of reach.
	if _, err := issuer.keys.VerifySignature(ctx, raw); isFetchFailure(err) {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}

	var said claims
	token, err := issuer.verifier.Verify(ctx, raw)
	if err == nil {
		err = token.Claims(&said)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}

	if !slices.ContainsFunc(token.Audience, func(a string) bool { return slices.Contains(p.Audiences, a) }) {
		return nil, fmt.Errorf("%w: its audience is %q, not %q", ErrInvalid, token.Audience, p.Audiences[0])
	}
	return said, nil
}

func (p *provider) verify(ctx context.Context, raw string) (Holder, error) {
	said, err := p.verified(ctx, raw)
	if err != nil {
		return Holder{}, err
	}

	subject, _ := said["sub"].(string)
	holder := Holder{Name: cmp.Or(strings.Join(said.values(p.NameClaim), " "), subject)}
	if holder.Name == "" {
		return holder, fmt.Errorf("%w: it names nobody", ErrInvalid)
	}

	holder.Persona, err = p.personaOf(said)
	if err != nil || !p.personas[holder.Persona].Impersonates() {
		return holder, err
	}

	// Any name will do for a record, but not for a back end to go by.
	if err := said.checkUser(p.NameClaim); err != nil {
		return holder, fmt.Errorf("%w: %w", ErrNoUser, err)
	}
	return holder, nil
}

// personaOf stops at a grant that it cannot decide, since a later one may give more.
func (p *provider) personaOf(said claims) (string, error) {
	for _, g := range p.Personas {
		claim := cmp.Or(g.Claim, "groups")
		if slices.Contains(said.values(claim), g.Value) {
			return g.Persona, nil
		}
		if said.isLeftOut(claim) {
			return "", fmt.Errorf("%w: the provider left out the claim %s, which has too many values: "+
				"grant by roles, or have it send only the groups that are assigned to picket", ErrNoPersona, claim)
		}
	}
	return "", fmt.Errorf("%w: no entry of auth.oidc.personas matches", ErrNoPersona)
}
