package eval

import (
	"context"
	"errors"
	"slices"
	"sync"

	"picket/internal/client/mcpclient"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
	"picket/internal/server/audit"
	"picket/internal/server/gate"
	"picket/internal/server/mcpserver"
	"picket/internal/tools/raw"
)

// rememberedCalls bounds the records that a lab keeps at hand.
const rememberedCalls = 4096

// A Lab is a gate in this process that has every toolset, and remembers what its calls cost.
// It is safe for concurrent use.
type Lab struct {
	*gate.Gate
	raw               *raw.Set
	operator, version string

	mu     sync.Mutex
	recent []audit.Record
}

// OpenLab takes over the log. Its calls are recorded as the operator's.
func OpenLab(cfg *config.Config, log *audit.Log, operator, version string) (*Lab, error) {
	l := &Lab{raw: raw.New(cfg), operator: operator, version: version}
	var err error
	l.Gate, err = gate.Open(gate.Options{
		Config:    cfg,
		Tools:     l.raw.WithDefaults(),
		Audit:     log,
		Observers: []func(audit.Record){l.remember},
	})
	return l, err
}

// Close ends the connections.
func (l *Lab) Close() {
	l.Gate.Close()
	l.raw.Close()
}

func (l *Lab) remember(r audit.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recent = append(l.recent[max(0, len(l.recent)-rememberedCalls):], r)
}

// recall returns the recent record that matches, or else the zero one.
func (l *Lab) recall(matches func(audit.Record) bool) audit.Record {
	l.mu.Lock()
	defer l.mu.Unlock()

	if i := slices.IndexFunc(l.recent, matches); i >= 0 {
		return l.recent[i]
	}
	return audit.Record{}
}

// Cost returns what a recent call asked of the back ends.
func (l *Lab) Cost(receipt string) meter.Cost {
	return l.recall(func(r audit.Record) bool { return r.Receipt == receipt }).Cost
}

// Reason returns why a recent call was refused.
func (l *Lab) Reason(call mcpclient.Trace) refusal.Reason {
	record := l.recall(func(r audit.Record) bool { return r.TraceID == call.TraceID && r.Step == call.Step })
	return refusal.Reason(record.Reason)
}

// A Bench is a lab as one persona uses it.
type Bench struct {
	*Lab
	View   *catalog.View
	Client *mcpclient.Client
}

// With runs use on a bench, under the catalog as it is now.
func (l *Lab) With(ctx context.Context, persona string, use func(Bench) error) error {
	session, err := l.Enter(gate.Caller{Name: l.operator, Persona: persona, User: l.Config.LocalUser})
	if err != nil {
		return err
	}
	client, err := mcpclient.InMemory(ctx, mcpserver.New(session, l.version))
	if err != nil {
		return err
	}
	return errors.Join(use(Bench{l, session.View(), client}), client.Close())
}
