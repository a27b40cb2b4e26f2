package service

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/oauth2-proxy/mockoidc"

	"picket/internal/server/identity"
	. "picket/test/pickettest"
)

const lastDay = `{"dataset":"auth","start":"now-24h"}`

// post sends a call as a client of the old protocol does, and returns the status line, the challenge and the body.
func post(t *testing.T, url string, headers ...string) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url,
		strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"count_events","arguments":`+lastDay+`}}`))
	Must(t, err)
	for pair := range slices.Chunk(append(headers, "Content-Type", "application/json", "Accept", "application/json, text/event-stream"), 2) {
		req.Header.Set(pair[0], pair[1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	Must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	Must(t, err)
	return fmt.Sprintln(resp.Status, resp.Header.Get("WWW-Authenticate"), string(body))
}

func withToken(t *testing.T, url, token string) string {
	return post(t, url, "Authorization", "Bearer "+token)
}

func provider(t *testing.T) (*mockoidc.MockOIDC, *Server, string) {
	idp, err := mockoidc.Run()
	Must(t, err)
	t.Cleanup(func() { Must(t, idp.Shutdown()) })
	s := Serve(t, Setup{OwnLogins: true, Extra: fmt.Sprintf(`auth:
  oidc:
    issuer: %s
    audience: %q
    scopes: [openid]
    personas: [{persona: l3_responder, claim: realm.roles, value: ir}, {persona: l1_analyst, value: soc}, {persona: auditor, claim: sub, value: "1234567890"}]
`, idp.Issuer(), idp.ClientID)})
	return idp, s, s.Listen(t)
}

func TestTheProvidersTokensAreCheckedAndMapped(t *testing.T) {
	idp, s, url := provider(t)
	claims := func(changes jwt.MapClaims) jwt.MapClaims {
		all := jwt.MapClaims{"iss": idp.Issuer(), "aud": idp.ClientID, "sub": "ana", "exp": time.Now().Add(time.Hour).Unix(), "groups": []string{"soc"}}
		maps.Copy(all, changes)
		return all
	}
	sign := func(keys *mockoidc.Keypair, changes jwt.MapClaims) string {
		token, err := keys.SignJWT(claims(changes))
		Must(t, err)
		return token
	}
	other, err := mockoidc.RandomKeypair(2048)
	Must(t, err)
	unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, claims(nil)).SignedString(jwt.UnsafeAllowNoneSignatureType)
	Must(t, err)
	for name, token := range map[string]string{
		"none": "", "made up": "picket_x", "unsigned": unsigned, "another key": sign(other, nil),
		"expired": sign(idp.Keypair, jwt.MapClaims{"exp": time.Now().Add(-time.Second).Unix()}), "endless": sign(idp.Keypair, jwt.MapClaims{"exp": 0}),
		"another audience": sign(idp.Keypair, jwt.MapClaims{"aud": "wiki"}), "another issuer": sign(idp.Keypair, jwt.MapClaims{"iss": "https://other.example"}),
	} {
		Contains(t, name+withToken(t, url, token), "401", "/.well-known/oauth-protected-resource/mcp", `scope="openid"`)
	}
	Contains(t, withToken(t, url, sign(idp.Keypair, jwt.MapClaims{"groups": []string{"sales"}})), "403", "insufficient_scope")
	Equal(t, "records", len(s.Records(t)), 9)
	for _, r := range s.Records(t) {
		Equal(t, "tool and back-end requests", fmt.Sprint(r.Tool, r.Requests), "login0")
	}

	for persona, changes := range map[string]jwt.MapClaims{L1: nil, L3: {"realm": map[string][]string{"roles": {"ir"}}}} {
		Contains(t, withToken(t, url, sign(idp.Keypair, changes)), "200", "total")
		Equal(t, "who", s.LastRecord(t).Caller+" "+s.LastRecord(t).Persona, "ana "+persona)
	}

	old := sign(idp.Keypair, nil)
	idp.Keypair = other
	Contains(t, withToken(t, url, sign(other, nil)), "200")
	Contains(t, withToken(t, url, old), "401")
}

func TestTheSDKsClientFindsTheProviderAndLogsIn(t *testing.T) {
	idp, s, endpoint := provider(t)
	browser := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	login, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{ClientID: idp.ClientID, ClientSecretAuth: &oauthex.ClientSecretAuth{ClientSecret: idp.ClientSecret}},
		RedirectURL:         "http://127.0.0.1/callback",
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			req, err := http.NewRequestWithContext(ctx, http.MethodGet, args.URL, nil)
			Must(t, err)
			resp, err := browser.Do(req)
			Must(t, err)
			defer resp.Body.Close()
			back, err := resp.Location()
			Must(t, err)
			return &auth.AuthorizationResult{Code: back.Query().Get("code"), State: back.Query().Get("state")}, nil
		},
	})
	Must(t, err)
	Equal(t, "incidents", Over(t, &mcp.StreamableClientTransport{Endpoint: endpoint, OAuthHandler: login}).Ask("list_incidents", `{}`).Total, 50)
	Equal(t, "persona", s.LastRecord(t).Persona, Auditor)
}

func TestOwnTokensExpireAndAreRevoked(t *testing.T) {
	s := Demo(t)
	url, list := s.Listen(t), identity.TokenList(s.Config.Auth.TokensFile)
	_, expired, err := list.Create(identity.Holder{Name: "old", Persona: L1}, -time.Second)
	Must(t, err)
	ana, bo := Token(t, s.Config, "ana", L1), Token(t, s.Config, "bo", L1)
	Contains(t, withToken(t, url, expired), "401")
	Contains(t, withToken(t, url, ana), "200")
	_, err = list.Revoke("ana")
	Must(t, err)
	Contains(t, withToken(t, url, ana)+s.LastRecord(t).Cause, "401", "revoked")

	stored, err := os.ReadFile(string(list))
	Must(t, err)
	Lacks(t, string(stored)+s.AuditText(), ana, bo)
	Must(t, os.WriteFile(string(list), stored[:len(stored)/2], 0o600))
	Contains(t, withToken(t, url, bo), "200")
	Contains(t, withToken(t, url, ana), "401")
}

func TestHostAndOriginAreChecked(t *testing.T) {
	s := Serve(t, Setup{Extra: "http: {public_url: https://picket.example/mcp, allowed_origins: [https://chat.example]}"})
	url, token := s.Listen(t), "Bearer "+Token(t, s.Config, "ana", L1)
	for header, want := range map[[2]string]string{
		{"Host", "picket.example"}: "200", {"Host", "localhost:1"}: "200", {"Host", "evil.example"}: "403",
		{"Origin", "https://chat.example"}: "200", {"Origin", "https://evil.example"}: "403", {"Origin", "null"}: "403",
	} {
		Equal(t, header[1], post(t, url, "Authorization", token, header[0], header[1])[:3], want)
	}
	Contains(t, post(t, url), `resource_metadata="https://picket.example/.well-known/oauth-protected-resource/mcp"`)
}

func TestTheBackEndsLearnTheCallersName(t *testing.T) {
	var opaque atomic.Value
	s := relayed(t, "", func(r *http.Request) { opaque.Store(r.Header.Get("X-Opaque-Id")) })
	receipt := Dial(t, s.Listen(t), Token(t, s.Config, "ana", L1)).Ask("count_events", lastDay).Receipt
	Equal(t, "X-Opaque-Id", opaque.Load(), any("picket/ana/"+receipt))

	s = Serve(t, Setup{Catalog: `{version: 1, datasets: {me: {source: cmdb, select: "SELECT current_setting('application_name') AS name", allowed: [l1_analyst], fields: {name: {type: text}}}}}`})
	me := Dial(t, s.Listen(t), Token(t, s.Config, "ana", L1)).Ask("query_table", `{"dataset":"me"}`)
	Equal(t, "application_name", me.Table(), "picket/ana/"+me.Receipt)
	me = Dial(t, s.Listen(t), Token(t, s.Config, strings.Repeat("a", 100), L1)).Ask("query_table", `{"dataset":"me"}`)
	Contains(t, me.Table(), "aaa/"+me.Receipt)
}
