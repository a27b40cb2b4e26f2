package gate

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
	"picket/internal/server/audit"
	"picket/internal/tools/toolkit"
)

// A Request is one call of a tool.
type Request struct {
	Tool      string
	Arguments json.RawMessage
	Trace     Trace

	replays *audit.Record
}

// Call answers a request. It never panics, and audits the call however it ends.
func (s *Session) Call(ctx context.Context, req Request) Reply {
	tool, offered := toolNamed(s.tools, req.Tool)
	var tolerated []refusal.Reason

	var args toolkit.Arguments
	var badArguments error
	describe := func(record *audit.Record) {
		record.Tool = clip(req.Tool)
		record.Toolset = tool.Toolset
		args, badArguments = s.arguments(req.Arguments, record) // Those of an unknown tool are recorded too.
	}

	unknown := false
	reply := s.audited(ctx, req.Trace, describe, func(ctx context.Context, record *audit.Record) (toolkit.Output, error) {
		if !offered {
			unknown = true
			return toolkit.Output{}, s.noTool(req.Tool)
		}
		if badArguments != nil {
			return toolkit.Output{}, badArguments
		}

		ctx, cancel := s.gate.withDeadline(ctx)
		defer cancel()

		call := s.newCall(tool, record, req.replays)
		output, err := tool.Run(ctx, call, args)
		record.Incomplete = call.Incomplete != nil
		tolerated = call.Tolerated()
		return output, err
	})

	reply.Unknown = unknown
	reply.Reasons = append(reply.Reasons, tolerated...)
	return reply
}

func toolNamed(tools []toolkit.Tool, name string) (toolkit.Tool, bool) {
	i := slices.IndexFunc(tools, func(t toolkit.Tool) bool { return t.Name == name })
	if i < 0 {
		return toolkit.Tool{}, false
	}
	return tools[i], true
}

// arguments parses what the caller sent, and notes it in the record.
func (s *Session) arguments(raw json.RawMessage, record *audit.Record) (toolkit.Arguments, error) {
	if limit := s.gate.Config.Limits.ArgumentBytes; len(raw) > limit {
		return nil, refusal.New(refusal.OverLimit,
			"The arguments are %d bytes, over the limit of %d. Split the values over several calls.",
			len(raw), limit)
	}

	args, err := toolkit.ParseArguments(raw)
	for _, arg := range args[:min(len(args), mostKeys)] {
		record.ArgKeys = append(record.ArgKeys, clip(arg.Key))
	}
	slices.Sort(record.ArgKeys)
	if s.gate.Config.Audit.Arguments && json.Valid(raw) {
		record.Arguments = raw
	}
	return args, err
}

// withDeadline keeps back some of a call's time for cancelling in the back end.
func (g *Gate) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := g.Config.Limits.CallTimeout.Duration()
	return context.WithTimeout(ctx, timeout-min(timeout/5, 500*time.Millisecond))
}

// newCall returns what a tool may use. A replay takes the caller, the time and the receipt
// of the record that it replays, so that its answer can be the same.
func (s *Session) newCall(tool toolkit.Tool, record, replays *audit.Record) *toolkit.Call {
	original := record
	if replays != nil {
		original = replays
		record.ReplayOf = replays.Receipt
	}

	g := s.gate
	backends := s.backendsOf(s.caller.User)
	call := &toolkit.Call{
		Reader:  analysis.NewReader(backends, g.Config.Limits, g.veil(), original.Time.Truncate(time.Second)),
		Caller:  original.Caller,
		User:    s.caller.User,
		View:    s.view,
		Cursors: g.cursors,
		Rules:   g.rules,
	}
	if tool.Toolset != toolkit.CatalogSet {
		call.Receipt = original.Receipt
	}
	return call
}

func (s *Session) noTool(name string) error {
	reason := refusal.Unknown
	if _, exists := toolNamed(s.gate.Tools, name); exists {
		reason = refusal.Forbidden
	}

	var names []string
	for _, t := range s.tools {
		names = append(names, t.Name)
	}
	return refusal.New(reason, "No tool %s is available to you. Use one of: %s.",
		refusal.Quote(name), refusal.List(names))
}

func (g *Gate) veil() veil.Veil {
	return veil.Veil{Key: g.key, KeepCredentials: g.Config.KeepCredentials}
}
