package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"picket/internal/core/config"
	"picket/internal/server/audit"
	"picket/internal/server/gate"
	"picket/internal/server/mcpserver"
	"picket/internal/tools/raw"
)

func (a *app) serveCommand() *cobra.Command {
	var toolsets []string
	var address string
	var flags config.HTTP
	cmd := &cobra.Command{
		Use:   "serve --as PERSONA | --http HOST:PORT",
		Short: "Serve MCP: over stdio as one persona, or over HTTP to everyone with a token",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			load := a.configAsPersona
			if address != "" {
				load = a.config
			}
			if address != "" && slices.Contains(toolsets, raw.RawSet) {
				return usagef("the raw toolset shows more than the catalog grants, and is never served over HTTP")
			}

			cfg, err := load()
			if err != nil {
				return err
			}

			cfg.HTTP.CertFile = cmp.Or(flags.CertFile, cfg.HTTP.CertFile)
			cfg.HTTP.KeyFile = cmp.Or(flags.KeyFile, cfg.HTTP.KeyFile)
			cfg.HTTP.BehindProxy = flags.BehindProxy || cfg.HTTP.BehindProxy
			return a.serve(cmd, cfg, toolsets, address)
		},
	}

	a.personaFlag(cmd)
	a.userFlag(cmd)
	toolsetsFlag(cmd, &toolsets)
	cmd.Flags().StringVar(&address, "http", "",
		"serve Streamable HTTP at /mcp on this `address`; each caller's token gives the persona")
	cmd.Flags().StringVar(&flags.CertFile, "tls-cert", "", "the `file` of the server's certificate")
	cmd.Flags().StringVar(&flags.KeyFile, "tls-key", "", "the `file` of its key")
	cmd.Flags().BoolVar(&flags.BehindProxy, "behind-proxy", false,
		"allow plain HTTP beyond loopback, since a proxy ends TLS")
	cmd.MarkFlagsMutuallyExclusive("as", "http")
	cmd.MarkFlagsMutuallyExclusive("user", "http")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (a *app) serve(cmd *cobra.Command, cfg *config.Config, toolsets []string, address string) error {
	if address == "" {
		// Every client starts a process of its own, and they cannot share the port.
		cfg.Telemetry.MetricsListen = ""
	}
	observers, stop, err := startTelemetry(cmd.Context(), cfg.Telemetry)
	if err != nil {
		return err
	}
	defer stop()

	opts := gate.Options{Config: cfg, Observers: observers}
	if cfg.Audit.File == "" {
		opts.Audit = audit.To(cmd.ErrOrStderr())
	}
	return withGate(opts, toolsets, func(g *gate.Gate) error {
		if address != "" {
			return serveHTTP(cmd.Context(), g, address)
		}

		session, err := g.Enter(localCaller(cfg, a.persona))
		if err != nil {
			return err
		}
		stdio := mcpserver.Stdio(cmd.InOrStdin(), cmd.OutOrStdout())
		err = mcpserver.New(session, Version()).Run(cmd.Context(), stdio)
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	})
}
