package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"picket/internal/core/config"
	"picket/internal/server/gate"
	"picket/internal/server/identity"
)

const (
	metadataPath = "/.well-known/oauth-protected-resource"
	// auditPatience is how long /readyz waits for the audit log.
	auditPatience = time.Second
)

// A Service serves MCP at /mcp to those who hold a token. It keeps nothing between requests.
type Service struct {
	http.Handler
	gate     *gate.Gate
	verifier *identity.Verifier
	version  string

	mu      sync.Mutex
	servers map[string]personaServer
}

// A personaServer is a persona's server for one version of the catalog.
type personaServer struct {
	catalog string
	server  *mcp.Server
}

// A verifiedRequest is what a request's context holds once its token is verified.
type verifiedRequest struct {
	session *gate.Session
	// ended is the request's own context. The SDK does not follow it for older clients.
	ended context.Context
	// showsApps is set for an older client that declared MCP Apps.
	showsApps bool
}

type requestKey struct{}

// NewService returns the handler of every path.
func NewService(g *gate.Gate, verifier *identity.Verifier, version string) *Service {
	s := &Service{gate: g, verifier: verifier, version: version, servers: map[string]personaServer{}}
	streamable := mcp.NewStreamableHTTPHandler(s.serverFor, &mcp.StreamableHTTPOptions{
		Stateless:                    true,
		JSONResponse:                 true,
		PropagateRequestCancellation: true,
		DisableLocalhostProtection:   true, // guard does it, with an allow-list.
		MaxRequestBodyBytes:          int64(max(1<<20, 2*g.Config.Limits.ArgumentBytes)),
	})

	mux := http.NewServeMux()
	mux.Handle("/mcp", guard(g.Config.HTTP, s.authenticated(streamable)))
	mux.Handle(metadataPath, guard(g.Config.HTTP, http.HandlerFunc(s.metadata)))
	mux.Handle(metadataPath+"/", guard(g.Config.HTTP, http.HandlerFunc(s.metadata)))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "ok", http.StatusOK)
	})
	mux.HandleFunc("GET /readyz", s.ready)
	s.Handler = mux
	return s
}

// ready does not ask the back ends: they are the same for every replica, and a caller is told when one is down.
func (s *Service) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), auditPatience)
	defer cancel()

	switch {
	case s.gate.Audit.Ready(ctx) != nil:
		http.Error(w, "the audit log cannot be written", http.StatusServiceUnavailable)
	case s.verifier.Ready(r.Context()) != nil:
		http.Error(w, identity.ErrUnavailable.Error(), http.StatusServiceUnavailable)
	default:
		http.Error(w, "ok", http.StatusOK)
	}
}

// resource is the URL by which the client reached /mcp.
func (s *Service) resource(r *http.Request) *url.URL {
	cfg := s.gate.Config.HTTP
	if public := cfg.Resource(); public != nil {
		return public
	}

	if r.TLS == nil && !cfg.BehindProxy {
		return &url.URL{Scheme: "http", Host: r.Host, Path: "/mcp"}
	}
	return &url.URL{Scheme: "https", Host: r.Host, Path: "/mcp"}
}

func (s *Service) metadata(w http.ResponseWriter, r *http.Request) {
	described := &oauthex.ProtectedResourceMetadata{
		Resource:               s.resource(r).String(),
		ResourceName:           "picket",
		BearerMethodsSupported: []string{"header"},
	}
	if provider := s.gate.Config.Auth.OIDC; provider != nil {
		described.AuthorizationServers = []string{provider.Issuer}
		described.ScopesSupported = provider.Scopes
	}
	auth.ProtectedResourceMetadataHandler(described).ServeHTTP(w, r)
}

func (s *Service) authenticated(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			token = ""
		}

		holder, err := s.verifier.Verify(r.Context(), strings.TrimSpace(token))
		caller := gate.Caller{Name: holder.Name, Persona: holder.Persona, User: holder.Name, Remote: r.RemoteAddr}
		var session *gate.Session
		if err == nil {
			session, err = s.gate.Enter(caller)
		}
		if err != nil {
			s.gate.RecordFailedLogin(r.Context(), caller, err)
			s.turnAway(w, r, token != "", err)
			return
		}

		verified := verifiedRequest{session: session, ended: r.Context(), showsApps: recallApps(w, r)}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), requestKey{}, verified)))
	})
}

// turnAway says nothing of why a token is invalid. The audit record does.
func (s *Service) turnAway(w http.ResponseWriter, r *http.Request, hadToken bool, err error) {
	metadata := s.resource(r)
	metadata.Path = metadataPath + metadata.Path
	challenge := fmt.Sprintf("Bearer resource_metadata=%q", metadata)
	if provider := s.gate.Config.Auth.OIDC; provider != nil && len(provider.Scopes) > 0 {
		challenge += fmt.Sprintf(", scope=%q", strings.Join(provider.Scopes, " "))
	}

	switch {
	case errors.Is(err, identity.ErrInvalid):
		if hadToken {
			challenge += `, error="invalid_token"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
		http.Error(w, "Send a valid bearer token.", http.StatusUnauthorized)
	case errors.Is(err, identity.ErrNoPersona):
		w.Header().Set("WWW-Authenticate", challenge+`, error="insufficient_scope"`)
		http.Error(w, "Your token is valid, but gives you no persona. Ask picket's operator.", http.StatusForbidden)
	case errors.Is(err, identity.ErrNoUser):
		http.Error(w, "Your token is valid, but does not say who you are in the back ends. Ask picket's operator.",
			http.StatusForbidden)
	default:
		w.Header().Set("Retry-After", "5")
		http.Error(w, "picket cannot verify tokens now. Retry in 5 s.", http.StatusServiceUnavailable)
	}
}

func (s *Service) serverFor(r *http.Request) *mcp.Server {
	v, _ := r.Context().Value(requestKey{}).(verifiedRequest)
	s.mu.Lock()
	defer s.mu.Unlock()

	e := s.servers[v.session.Persona()]
	if e.catalog != v.session.CatalogVersion() {
		e = personaServer{
			catalog: v.session.CatalogVersion(),
			server:  newServer(v.session, s.version, requestSession),
		}
		s.servers[v.session.Persona()] = e
	}
	return e.server
}

// requestSession is the sessionFinder of a Service.
func requestSession(ctx context.Context, _ *mcp.Server) (*gate.Session, context.Context, context.CancelFunc) {
	v, _ := ctx.Value(requestKey{}).(verifiedRequest)
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(v.ended, cancel)
	return v.session, ctx, func() {
		stop()
		cancel()
	}
}

// guard turns away the requests that a web page could make a browser send.
func guard(cfg config.HTTP, next http.Handler) http.Handler {
	hosts := append([]string{"localhost"}, cfg.AllowedHosts...)
	if public := cfg.Resource(); public != nil {
		hosts = append(hosts, public.Hostname())
	}
	listed := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		// An address cannot be rebound as a name can.
		if _, err := netip.ParseAddr(host); err != nil && !listed(hosts, host) && !listed(hosts, r.Host) {
			http.Error(w, "This Host is not allowed: picket's operator can add it to http.allowed_hosts.",
				http.StatusForbidden)
			return
		}

		origin := r.Header.Get("Origin")
		if listed(cfg.AllowedOrigins, origin) {
			maps.Copy(w.Header(), http.Header{
				"Access-Control-Allow-Origin":   {origin},
				"Vary":                          {"Origin"},
				"Access-Control-Allow-Headers":  {"Authorization, *"},
				"Access-Control-Expose-Headers": {"WWW-Authenticate"},
			})
			if r.Method == http.MethodOptions {
				return
			}
		} else if !listed([]string{"", "http://" + r.Host, "https://" + r.Host}, origin) {
			http.Error(w, "This Origin is not allowed: picket's operator can add it to http.allowed_origins.",
				http.StatusForbidden)
			return
		}

		next.ServeHTTP(w, r)
	})
}
