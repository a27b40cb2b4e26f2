package conn_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"picket/internal/backend/conn"
	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// echo answers with what it was sent.
var echo = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	_, _ = fmt.Fprint(w, r.Host, r.URL.Path, " ", r.Header.Get("Authorization"))
})

func serve(t *testing.T, h http.Handler) string {
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return s.URL
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// connect returns a function that sends a search, and returns the reply or the error.
func connect(t *testing.T, source config.Source, login config.Login) func() string {
	h, err := conn.NewHTTP(source, login)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return func() string {
		reply, err := h.Send(t.Context(), http.MethodPost, "/logs-*,a%2Bb/_search?z=1&fields=%40timestamp,a%20b", []byte("{}"))
		if err != nil {
			return err.Error()
		}
		return string(reply)
	}
}

func TestEachKindOfLoginIsSent(t *testing.T) {
	source := config.Source{URL: serve(t, echo) + "/prefix/"}
	t.Setenv("KEY", "id:key")
	for login, want := range map[config.Login]string{
		{User: "u", PasswordFile: file(t, "p\r\n")}: "Basic dTpw",
		{TokenFile: file(t, "t\n")}:                 "Bearer t",
		{APIKeyEnv: "KEY"}:                          "ApiKey aWQ6a2V5",
		{APIKeyFile: file(t, "aWQ6a2V5")}:           "ApiKey aWQ6a2V5",
	} {
		Contains(t, connect(t, source, login)(), "/prefix/logs-*,a+b/_search "+want)
	}
	token := file(t, "old")
	ask := connect(t, source, config.Login{TokenFile: token})
	if err := os.WriteFile(token, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	Contains(t, ask(), "Bearer new")
}

func TestAProxyGetsTheURLAsWritten(t *testing.T) {
	Contains(t, connect(t, config.Source{URL: "http://logs.invalid", Proxy: serve(t, echo)}, config.Login{})(), "logs.invalid/logs-*")
}

func TestTheNextHostAnswersForOneThatIsDown(t *testing.T) {
	down := httptest.NewServer(echo)
	down.Close()
	asked := 0
	gateway := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { asked++; w.WriteHeader(http.StatusBadGateway) }))
	up := serve(t, echo)
	ask := connect(t, config.Source{URL: down.URL, FallbackURLs: []string{gateway, up}}, config.Login{})
	Contains(t, ask()+ask(), strings.TrimPrefix(up, "http://"))
	Equal(t, "requests to the failing host", asked, 1)
}

func TestCertificatesAreVerifiedBothWays(t *testing.T) {
	s := httptest.NewUnstartedServer(echo)
	s.TLS, s.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	s.StartTLS()
	defer s.Close()
	key, err := x509.MarshalPKCS8PrivateKey(s.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	cert := file(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	login := config.Login{CertFile: cert, KeyFile: file(t, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))}
	Contains(t, connect(t, config.Source{URL: s.URL, CAFile: cert}, login)(), "/_search")
	Contains(t, connect(t, config.Source{URL: s.URL, InsecureSkipVerify: true}, login)(), "/_search")
	Contains(t, connect(t, config.Source{URL: s.URL}, login)(), "does not trust")
	Contains(t, connect(t, config.Source{URL: s.URL, CAFile: cert, ServerName: "other.invalid"}, login)(), "another host name")
	Contains(t, connect(t, config.Source{URL: s.URL, CAFile: cert}, config.Login{})(), "wants a client certificate")
}

// The signature is worked out again from AWS's specification, on what arrived.
func TestSigV4CoversPathQueryAndBody(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", file(t, ""))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file(t, "[l1]\naws_access_key_id = AKID\naws_secret_access_key = SECRET\n"))
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent := regexp.MustCompile(`Credential=AKID/(\d+/eu-west-1/es/aws4_request), SignedHeaders=(\S+), Signature=(\w+)`).FindStringSubmatch(r.Header.Get("Authorization"))
		r.Header.Set("Host", r.Host)
		headers := ""
		for name := range strings.SplitSeq(sent[2], ";") {
			headers += name + ":" + r.Header.Get(name) + "\n"
		}
		canonical := fmt.Sprintf("POST\n/logs-%%2A%%2Ca%%252Bb/_search\nfields=%%40timestamp%%2Ca%%20b&z=1\n%s\n%s\n%x", headers, sent[2], sha256.Sum256(body))
		key := []byte("AWS4SECRET")
		for _, part := range append(strings.Split(sent[1], "/"), fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", r.Header.Get("X-Amz-Date"), sent[1], sha256.Sum256([]byte(canonical)))) {
			mac := hmac.New(sha256.New, key)
			mac.Write([]byte(part))
			key = mac.Sum(nil)
		}
		_, _ = fmt.Fprint(w, r.RequestURI, " ", fmt.Sprintf("%x", key) == sent[3])
	}))
	got := connect(t, config.Source{URL: url, AWS: &config.AWS{Region: "eu-west-1"}}, config.Login{AWSProfile: "l1"})()
	Equal(t, "the request, and its signature", got, "/logs-*,a%2Bb/_search?fields=%40timestamp%2Ca%20b&z=1 true")
}
