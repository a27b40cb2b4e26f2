// Package identity finds who holds a bearer token, and which persona they have.
package identity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"picket/internal/core/config"
	"picket/internal/core/watched"
)

// A Holder is a person or a service, and the persona that they act as.
type Holder struct{ Name, Persona string }

// The ways in which a token fails. An error wraps one of them, and its text is for the operator.
var (
	ErrInvalid     = errors.New("invalid token")
	ErrNoPersona   = errors.New("no persona")
	ErrNoUser      = errors.New("no user to impersonate")
	ErrUnavailable = errors.New("the identity provider is unavailable")
)

// A Verifier knows picket's own tokens, and an identity provider's if one is configured.
// It is safe for concurrent use.
type Verifier struct {
	cfg      *config.Config
	tokens   *watched.File[[]Token]
	provider *provider
}

// NewVerifier reads the token list, and follows its changes. It does not wait for the provider.
func NewVerifier(cfg *config.Config) (*Verifier, error) {
	tokens, err := watched.Load(TokenList(cfg.Auth.TokensFile).Read, cfg.Auth.TokensFile)
	v := &Verifier{cfg: cfg, tokens: tokens}
	if err == nil && cfg.Auth.OIDC != nil {
		v.provider, err = newProvider(cfg)
	}
	return v, err
}

// Verify returns a token's holder. With an error, it still names a holder that is known for sure.
func (v *Verifier) Verify(ctx context.Context, token string) (Holder, error) {
	if v.provider != nil && strings.Count(token, ".") == 2 {
		return v.provider.verify(ctx, token)
	}

	tokens := v.tokens.Current()
	hash := hashOf(token)
	i := slices.IndexFunc(tokens, func(t Token) bool { return t.SHA256 == hash })
	if i < 0 {
		return Holder{}, fmt.Errorf("%w: it is missing or unknown", ErrInvalid)
	}

	t := tokens[i]
	holder := Holder{t.Name, t.Persona}
	if state := t.State(time.Now()); state != Active {
		return holder, fmt.Errorf("%w: %s is %s", ErrInvalid, t.ID, state)
	}
	if _, ok := v.cfg.Personas[t.Persona]; !ok {
		return holder, fmt.Errorf("%w: the configuration lacks that of %s", ErrNoPersona, t.ID)
	}
	return holder, nil
}

// Ready reports whether tokens can be verified.
func (v *Verifier) Ready(ctx context.Context) (err error) {
	if v.provider != nil {
		_, err = v.provider.discovered(ctx)
	}
	return err
}

// AdmitsNobody reports whether there is neither a provider nor a token.
func (v *Verifier) AdmitsNobody() bool { return v.provider == nil && len(v.tokens.Current()) == 0 }
