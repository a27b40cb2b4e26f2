package conn

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"picket/internal/core/config"
)

func newTransport(source config.Source, login config.Login) (*http.Transport, error) {
	tlsConfig, err := clientTLS(source, login)
	if err != nil {
		return nil, err
	}

	t := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:     tlsConfig,
		TLSHandshakeTimeout: connectTimeout,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     time.Minute,
		// Replies are small, and compressing them costs the node more than it saves.
		DisableCompression: true,
	}
	if source.Proxy != "" {
		proxy, _ := url.Parse(source.Proxy) // Loading has checked it.
		t.Proxy = http.ProxyURL(proxy)
	}
	return t, nil
}

func clientTLS(source config.Source, login config.Login) (*tls.Config, error) {
	roots, err := config.Authorities(source.CAFile)
	if err != nil {
		return nil, err
	}

	c := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		RootCAs:            roots,
		ServerName:         source.ServerName,
		InsecureSkipVerify: source.InsecureSkipVerify,
	}
	if login.CertFile != "" {
		cert, err := tls.LoadX509KeyPair(login.CertFile, login.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cert_file and key_file must be a PEM certificate and its unencrypted key: %w", err)
		}
		c.Certificates = []tls.Certificate{cert}
	}
	return c, nil
}
