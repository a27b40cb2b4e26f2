package faults

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

func editing(name string, edit func(*config.Source)) Setup {
	return Setup{Edit: func(cfg *config.Config) {
		source := cfg.Sources[name]
		edit(&source)
		cfg.Sources[name] = source
	}}
}

func replacing(name, old, replacement string) Setup {
	return editing(name, func(s *config.Source) { s.URL = strings.Replace(s.URL, old, replacement, 1) })
}

func TestAWrongPasswordIsNamed(t *testing.T) {
	NeedsSecurity(t)
	t.Setenv("WRONG", "not the password")
	r := newRig(t, Setup{Edit: func(cfg *config.Config) {
		login := config.Login{User: L1, PasswordEnv: "WRONG"}
		cfg.Personas[L1] = config.Persona{"siem": login, "cmdb": login}
	}})
	r.fails(logs, "password or credentials are wrong")
	r.fails(cmdb, "password or credentials are wrong")
	Lacks(t, r.AuditText(), "not the password")
}

func TestAWrongAddressIsNamed(t *testing.T) {
	newRig(t, replacing("cmdb", "sslmode=disable", "sslmode=require")).fails(cmdb, "does not offer TLS")
	newRig(t, replacing("cmdb", "?", "_typo?")).fails(cmdb, "no such database")
	NeedsSecurity(t)
	newRig(t, replacing("siem", "https:", "http:")).fails(logs, "should say https://")
	newRig(t, editing("siem", func(s *config.Source) { s.CAFile = "" })).fails(logs, "ca_file is missing or wrong")
}

func TestAnExpiredCertificateIsNamed(t *testing.T) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(-time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	ca := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(nil)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	newRig(t, editing("siem", func(s *config.Source) { s.URL, s.CAFile = server.URL, ca })).fails(logs, "certificate that has expired")
}
