package service

import (
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// A standIn is an identity provider that signs any claims.
type standIn struct {
	*mockoidc.MockOIDC
	keysDown *atomic.Bool
}

func newStandIn(t *testing.T) standIn {
	idp, err := mockoidc.NewServer(nil)
	Must(t, err)

	keysDown := &atomic.Bool{}
	Must(t, idp.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if keysDown.Load() && r.URL.Path == mockoidc.JWKSEndpoint {
				http.Error(w, "down", http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}))

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, idp.Start(listener, nil))
	t.Cleanup(func() { Must(t, idp.Shutdown()) })
	return standIn{idp, keysDown}
}

// serve takes the keys of auth.oidc beside the issuer, and more of picket.yaml.
func (p standIn) serve(t *testing.T, keys, more string, edit func(*config.Config)) (*Server, string) {
	s := Serve(t, Setup{Extra: fmt.Sprintf("auth: {oidc: {issuer: %q, %s}}\n%s", p.Issuer(), keys, more), Edit: edit})
	return s, s.Listen(t)
}

func (p standIn) sign(t *testing.T, claims ...jwt.MapClaims) string {
	all := jwt.MapClaims{"iss": p.Issuer(), "sub": "00u1", "exp": time.Now().Add(time.Hour).Unix()}
	for _, more := range claims {
		maps.Copy(all, more)
	}
	token, err := p.Keypair.SignJWT(all)
	Must(t, err)
	return token
}

func TestEachProvidersShapeOfToken(t *testing.T) {
	const guid = "6f1c2a9e-0b7d-4c55-9a10-3e8f5d2b7c41"
	const entra = `audience: ` + guid + `, name_claim: preferred_username, personas: [
  {persona: l3_responder, claim: roles, value: Responder}, {persona: l1_analyst, value: ` + guid + `}, {persona: l3_responder, claim: scp, value: read}]`
	const okta = `audience: "api://picket", personas: [{persona: l1_analyst, value: SOC Analysts}]`
	const keycloak = `audience: picket.example, name_claim: preferred_username, personas: [
  {persona: l3_responder, claim: resource_access.picket.example.roles, value: responder}, {persona: l1_analyst, value: /soc/l1}]`

	type claims = jwt.MapClaims
	ana := claims{"aud": guid, "preferred_username": "ana@corp.example", "scp": "openid read"}
	overage := claims{"_claim_names": claims{"groups": "src1"}, "_claim_sources": claims{"src1": claims{"endpoint": "https://graph.example"}}}
	bo := claims{"aud": []string{"account", "picket.example"}, "preferred_username": "bo"}
	roles := claims{"picket": claims{"roles": []string{"other"}}, "picket.example": claims{"roles": []string{"responder"}}}

	idp := newStandIn(t)
	for name, c := range map[string]struct {
		keys   string
		claims []claims
		want   string
	}{
		"Entra ID, a group":         {entra, []claims{ana, {"groups": []string{guid}}}, "200 ana@corp.example l1_analyst"},
		"Entra ID, too many groups": {entra, []claims{ana, overage}, "403 ana@corp.example  no persona: the provider left out"},
		"Entra ID, a role as well":  {entra, []claims{ana, overage, {"roles": []string{"Responder"}}}, "200 ana@corp.example l3_responder"},
		"Entra ID, version 1":       {entra, []claims{ana, {"aud": "api://" + guid}}, "401   invalid token: its audience is"},
		"Okta":                      {okta, []claims{{"aud": "api://picket", "groups": []string{"SOC Analysts"}}}, "200 00u1 l1_analyst"},
		"Keycloak, a client's role": {keycloak, []claims{bo, {"resource_access": roles}}, "200 bo l3_responder"},
		"Keycloak, a group's path":  {keycloak, []claims{bo, {"groups": []string{"/soc/l1"}}}, "200 bo l1_analyst"},
		"Keycloak, its parent":      {keycloak, []claims{bo, {"groups": []string{"/soc"}}}, "403 bo"},
	} {
		s, url := idp.serve(t, c.keys, "", nil)
		status := withToken(t, url, idp.sign(t, c.claims...))[:3]
		r := s.LastRecord(t)
		Contains(t, strings.Join([]string{name + ":", status, r.Caller, r.Persona, r.Cause}, " "), c.want)
	}
}

const everyone = `personas: [{persona: l1_analyst, claim: sub, value: 00u1}]`

func TestATokenForTheAdvertisedResourceIsGood(t *testing.T) {
	idp := newStandIn(t)
	for _, public := range []string{"https://picket.example", "https://picket.example/", "https://picket.example/mcp/"} {
		_, url := idp.serve(t, everyone, "http: {public_url: "+public+"}", nil)
		Contains(t, get(t, url, "/.well-known/oauth-protected-resource/mcp"), `"resource":"https://picket.example/mcp"`)

		for audience, want := range map[string]string{"https://picket.example/mcp": "200", public: "200", "https://picket.example/x": "401"} {
			Equal(t, public+" "+audience, withToken(t, url, idp.sign(t, jwt.MapClaims{"aud": audience}))[:3], want)
		}
	}
}

// get returns the status and the body of another path of the server whose /mcp is at url.
func get(t *testing.T, url, path string) string {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.TrimSuffix(url, "/mcp")+path, nil)
	Must(t, err)
	resp, err := http.DefaultClient.Do(req)
	Must(t, err)
	defer resp.Body.Close()

	body, err := io.ReadAll(resp.Body)
	Must(t, err)
	return fmt.Sprintln(resp.Status, string(body))
}

func TestKeysOutOfReachAreNotTheTokensFault(t *testing.T) {
	idp := newStandIn(t)
	_, url := idp.serve(t, "audience: picket, "+everyone, "", nil)
	token := idp.sign(t, jwt.MapClaims{"aud": "picket"})

	idp.keysDown.Store(true)
	Equal(t, "a good token, and readiness", withToken(t, url, token)[:3]+get(t, url, "/readyz")[:3], "503503")

	idp.keysDown.Store(false)
	Eventually(t, "readiness", func() bool { return get(t, url, "/readyz")[:3] == "200" })

	idp.keysDown.Store(true)
	Equal(t, "a known key, and readiness", withToken(t, url, token)[:3]+get(t, url, "/readyz")[:3], "200200")
	Equal(t, "no token at all", withToken(t, url, "a.b.c")[:3], "401")

	var err error
	idp.Keypair, err = mockoidc.RandomKeypair(2048)
	Must(t, err)
	Equal(t, "a new key", withToken(t, url, idp.sign(t, jwt.MapClaims{"aud": "picket"}))[:3], "503")
}

func TestOnlyTheChosenClaimNamesAUser(t *testing.T) {
	idp := newStandIn(t)
	s, url := idp.serve(t, "audience: picket, name_claim: email, "+everyone, "", func(cfg *config.Config) {
		login := cfg.Personas[L1]["cmdb"]
		login.Impersonate = true
		cfg.Personas[L1]["cmdb"] = login
	})
	with := func(claims jwt.MapClaims) string {
		return withToken(t, url, idp.sign(t, claims, jwt.MapClaims{"aud": "picket"}))
	}

	for _, claims := range []jwt.MapClaims{
		nil, {"email": ""}, {"email": []string{"ana", "bo"}}, {"email": 7}, {"email": "ana@corp.example", "email_verified": false},
	} {
		Contains(t, with(claims), "403", "does not say who you are")
	}
	Contains(t, with(jwt.MapClaims{"email": "ana@corp.example"}), "200")
	Equal(t, "user", s.LastRecord(t).User, "ana@corp.example")
}
