package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"picket/internal/core/meter"
	"picket/internal/core/refusal"
	"picket/internal/server/audit"
)

const (
	receiptLength = 10
	// labelledName leaves room for the receipt in the 63 bytes that PostgreSQL keeps of application_name.
	labelledName = 45
	// A caller chooses some of a record's text, but not its size.
	longestName = 128
	mostKeys    = 32
)

// A Trace places a call within a conversation. The caller supplies it, so it proves nothing.
type Trace struct {
	SessionID, TraceID string
	// Parent is a W3C traceparent.
	Parent string
	Step   int
}

// A Reply is the text that the caller gets.
type Reply struct {
	Text string
	// Refused is set when the text is a refusal or a failure, not an answer.
	Refused bool
	// Unknown is set when the caller has no such tool or resource.
	Unknown bool
}

// audited runs answer, turns its outcome into a reply, and records it. An answer that cannot be recorded is withheld.
func (s *Session) audited(ctx context.Context, trace Trace, answer func(context.Context, *audit.Record) ([]byte, error)) Reply {
	started := time.Now()
	record := s.gate.newRecord(s.caller, trace)
	record.Catalog = s.view.Version
	usage := &meter.Meter{Caller: s.caller.Name, Label: fmt.Sprintf("picket/%.*s/%s", labelledName, url.PathEscape(s.caller.Name), record.Receipt)}
	text, err := recovered(func() ([]byte, error) { return answer(meter.With(ctx, usage), &record) })
	reply := conclude(&record, string(text), err)
	record.Cost, record.Bytes, record.MS = usage.Cost(), len(reply.Text), float64(time.Since(started).Microseconds())/1000
	if record.AnswerHash = hash(reply.Text); strings.Contains(reply.Text, `"next_cursor":`) {
		record.ContentHash = contentHash(reply.Text)
	}
	if err := s.gate.record(record); err != nil {
		slog.Error("an answer was withheld, because its audit record could not be written", "error", err)
		return Reply{Text: "picket could not write its audit record, so the answer is withheld. Tell picket's operator.", Refused: true}
	}
	return reply
}

func (g *Gate) newRecord(caller Caller, trace Trace) audit.Record {
	return audit.Record{
		Time: g.Now().UTC(), Receipt: strings.ToLower(rand.Text()[:receiptLength]),
		SessionID: clip(trace.SessionID), TraceID: clip(trace.TraceID), TraceParent: trace.Parent, Step: trace.Step,
		Caller: clip(caller.Name), Persona: caller.Persona, Remote: caller.Remote, ArgKeys: []string{},
	}
}

func (g *Gate) record(r audit.Record) error {
	err := g.Audit.Write(r)
	if err != nil {
		r.Outcome, r.Reason = audit.Failed, "audit_failed"
	}
	for _, observe := range g.Observers {
		observe(r)
	}
	return err
}

// admit applies the limits for each remote caller. Unless it refuses, call done when the call ends.
func (s *Session) admit() (done func(), err error) {
	if s.caller.Remote == "" {
		return func() {}, nil
	}
	return s.gate.allowances.admit(s.caller.Name)
}

func recovered(answer func() ([]byte, error)) (text []byte, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return answer()
}

// conclude lets only a refusal's own words through. All else becomes a fixed sentence.
func conclude(record *audit.Record, text string, err error) Reply {
	r, isRefusal := errors.AsType[*refusal.Refusal](err)
	switch {
	case err == nil:
		record.Outcome = audit.OK
		return Reply{Text: text}
	case isRefusal:
		record.Outcome, record.Reason, text = audit.Refused, string(r.Reason), r.Message
		if r.Reason.IsFault() {
			record.Outcome = audit.Failed
		}
		if r.Cause != nil {
			record.Cause = r.Cause.Error()
		}
	case errors.Is(err, context.Canceled):
		record.Outcome, text = audit.Cancelled, "The call was cancelled."
	default:
		record.Outcome, record.Reason, record.Cause = audit.Failed, "internal", err.Error()
		text = fmt.Sprintf("picket failed on this call; this is not an empty result. Give its operator the receipt %s.", record.Receipt)
	}
	return Reply{Text: text, Refused: true}
}

func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), longestName)], "") }
