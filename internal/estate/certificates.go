package estate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

// certificates are in PEM. The authority's key signs the node's certificate and
// is then dropped, so trusting the authority trusts nothing else.
type certificates struct{ ca, node, nodeKey []byte }

func newCertificates() (certificates, error) {
	from := time.Now().AddDate(0, 0, -1)
	until := time.Now().AddDate(10, 0, 0)

	ca, caKey, err := issue(&x509.Certificate{
		Subject:               pkix.Name{CommonName: "picket demo estate"},
		NotBefore:             from,
		NotAfter:              until,
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	}, nil, nil)
	if err != nil {
		return certificates{}, err
	}

	node, nodeKey, err := issue(&x509.Certificate{
		Subject:     pkix.Name{CommonName: "node"},
		NotBefore:   from,
		NotAfter:    until,
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.ParseIP(loopback)},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}, ca, caKey)
	if err != nil {
		return certificates{}, err
	}

	key, err := x509.MarshalPKCS8PrivateKey(nodeKey)
	return certificates{
		ca:      pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.Raw}),
		node:    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: node.Raw}),
		nodeKey: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	}, err
}

// issue makes a key and its certificate. Without a parent it is self-signed.
func issue(
	template, parent *x509.Certificate, parentKey *ecdsa.PrivateKey,
) (*x509.Certificate, *ecdsa.PrivateKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	if parent == nil {
		parent = template
		parentKey = key
	}

	der, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), parentKey)
	if err != nil {
		return nil, nil, err
	}
	cert, err := x509.ParseCertificate(der)
	return cert, key, err
}
