package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"picket/internal/core/config"
	"picket/internal/core/watched"
	"picket/internal/server/audit"
	"picket/internal/server/gate"
	"picket/internal/server/identity"
	"picket/internal/server/mcpserver"
	"picket/internal/server/telemetry"
)

// serveHTTP serves every persona, until a signal. Calls that are under way then finish.
func serveHTTP(ctx context.Context, g *gate.Gate, address string) error {
	cfg := g.Config
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return usagef("--http must look like 127.0.0.1:8080")
	}
	if !config.IsLoopback(host) && cfg.HTTP.CertFile == "" && !cfg.HTTP.BehindProxy {
		return fmt.Errorf("%s is reachable from other machines, and tokens would cross the network in clear: "+
			"give TLS with --tls-cert and --tls-key, or --behind-proxy if a proxy ends it", address)
	}

	verifier, err := identity.NewVerifier(cfg)
	if err != nil {
		return err
	}
	if verifier.AdmitsNobody() {
		slog.Warn("nobody can log in yet: run `picket token create`, or configure auth.oidc")
	}
	for _, persona := range cfg.PersonaNames { // An unreadable secret shows now, not at someone's first call.
		if _, err := g.Enter(gate.Caller{Persona: persona}); err != nil {
			return err
		}
	}

	listener, err := listen(ctx, address, cfg.HTTP)
	if err != nil {
		return err
	}
	slog.Info("serving MCP at /mcp", "address", listener.Addr(), "tls", cfg.HTTP.CertFile != "")

	grace := cfg.Limits.CallTimeout.Duration() + time.Second
	return serveUntilDone(ctx, listener, mcpserver.NewService(g, verifier, Version()), grace)
}

// listen follows a certificate that is renewed.
func listen(ctx context.Context, address string, cfg config.HTTP) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil || cfg.CertFile+cfg.KeyFile == "" {
		return listener, err
	}

	load := func() (tls.Certificate, error) { return tls.LoadX509KeyPair(cfg.CertFile, cfg.KeyFile) }
	certificate, err := watched.Load(load, cfg.CertFile, cfg.KeyFile)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("TLS needs a PEM certificate and its key: %w", err), listener.Close())
	}
	return tls.NewListener(listener, &tls.Config{
		MinVersion: tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			return new(certificate.Current()), nil
		},
	}), nil
}

// serveUntilDone gives the requests that are under way some grace once ctx ends.
func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler, grace time.Duration) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}

// startTelemetry returns the observers that the configuration asks for, and a function that stops them.
func startTelemetry(ctx context.Context, cfg config.Telemetry) ([]func(audit.Record), func(), error) {
	var observers []func(audit.Record)
	if cfg.MetricsListen != "" {
		observe, err := serveMetrics(ctx, cfg.MetricsListen)
		if err != nil {
			return nil, nil, err
		}
		observers = append(observers, observe)
	}
	if cfg.TracesURL == "" {
		return observers, func() {}, nil
	}

	observe, flush, err := telemetry.Traces(ctx, cfg.TracesURL, Version())
	if err != nil {
		return nil, nil, err
	}
	stop := func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		if err := flush(ctx); err != nil {
			slog.Warn("the last spans were not exported", "error", err)
		}
	}
	return append(observers, observe), stop, nil
}

// serveMetrics serves, until ctx ends, the metrics of the records that it is shown.
func serveMetrics(ctx context.Context, address string) (observe func(audit.Record), err error) {
	listener, err := listen(ctx, address, config.HTTP{})
	if err != nil {
		return nil, fmt.Errorf("telemetry.metrics_listen: %w", err)
	}

	observe, handler := telemetry.Metrics()
	slog.Info("serving metrics", "address", listener.Addr())
	go func() {
		if err := serveUntilDone(ctx, listener, handler, time.Second); err != nil {
			slog.Error("metrics are no longer served", "error", err)
		}
	}()
	return observe, nil
}
