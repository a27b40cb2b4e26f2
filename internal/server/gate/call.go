package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"picket/internal/core/refusal"
	"picket/internal/server/audit"
	"picket/internal/tools"
)

// A Request is one call of a tool.
type Request struct {
	Tool      string
	Arguments json.RawMessage
	Trace     Trace

	replays *audit.Record
}

// Call answers a request. It never panics, and always writes one audit record.
func (s *Session) Call(ctx context.Context, req Request) Reply {
	i := slices.IndexFunc(s.tools, func(t tools.Tool) bool { return t.Name == req.Tool })
	reply := s.audited(ctx, req.Trace, func(ctx context.Context, record *audit.Record) ([]byte, error) {
		record.Tool = clip(req.Tool)
		args, err := s.arguments(req.Arguments, record)
		if i < 0 {
			return nil, s.noTool(req.Tool)
		}
		if record.Toolset = s.tools[i].Toolset; err != nil {
			return nil, err
		}
		done, err := s.admit()
		if err != nil {
			return nil, err
		}
		defer done()
		return s.run(ctx, s.tools[i], args, record, req.replays)
	})
	reply.Unknown = i < 0
	return reply
}

func (s *Session) arguments(raw json.RawMessage, record *audit.Record) (tools.Arguments, error) {
	if limit := s.gate.Config.Limits.ArgumentBytes; len(raw) > limit {
		return nil, refusal.New(refusal.OverLimit, "The arguments are %d bytes, over the limit of %d. Split the values over several calls.", len(raw), limit)
	}
	args, err := tools.ParseArguments(raw)
	for _, arg := range args[:min(len(args), mostKeys)] {
		record.ArgKeys = append(record.ArgKeys, clip(arg.Key))
	}
	if slices.Sort(record.ArgKeys); s.gate.Config.Audit.Arguments && json.Valid(raw) {
		record.Arguments = raw
	}
	return args, err
}

func (s *Session) run(ctx context.Context, tool tools.Tool, args tools.Arguments, record, replays *audit.Record) ([]byte, error) {
	g := s.gate
	// Some of the time is kept back for cancelling in the back end.
	timeout := g.Config.Limits.CallTimeout.Duration()
	ctx, cancel := context.WithTimeout(ctx, timeout-min(timeout/5, 500*time.Millisecond))
	defer cancel()
	call := &tools.Call{
		Caller: record.Caller, View: s.view, Backends: s.backends, Limits: g.Config.Limits,
		Cursors: g.cursors, PseudonymKey: g.key, KeepCredentials: g.Config.KeepCredentials, Now: record.Time.Truncate(time.Second),
	}
	if tool.Toolset != tools.CatalogSet {
		call.Receipt = cmp.Or(replays, record).Receipt
	}
	if replays != nil {
		record.ReplayOf, call.Caller, call.Now = replays.Receipt, replays.Caller, replays.Time.Truncate(time.Second)
	}
	text, err := tool.Run(ctx, call, args)
	record.Incomplete = call.Incomplete != nil
	return text, err
}

func (s *Session) noTool(name string) error {
	reason := refusal.Unknown
	if slices.ContainsFunc(s.gate.Tools, func(t tools.Tool) bool { return t.Name == name }) {
		reason = refusal.Forbidden
	}
	var names []string
	for _, t := range s.tools {
		names = append(names, t.Name)
	}
	return refusal.New(reason, "No tool %s is available to you. Use one of: %s.", refusal.Quote(name), refusal.List(names))
}
