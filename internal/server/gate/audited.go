package gate

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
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
	"picket/internal/tools/toolkit"
)

const (
	receiptLength = 10
	// labelledName leaves room for the receipt in the 63 bytes that PostgreSQL keeps of application_name.
	labelledName = 45
	// A caller chooses some of a record's text, but not its size.
	longestName = 128
	mostKeys    = 32

	// A record waits for the log as long as its call has left, within these bounds.
	shortestAuditWait = 100 * time.Millisecond
	longestAuditWait  = 5 * time.Second
)

// Internal is the reason of a call on which picket itself failed.
const Internal refusal.Reason = "internal"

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
	// Reasons say why the call was refused, and why each part that an answer goes without was.
	// They are not for the caller, to whom a forbidden name must read like an unknown one.
	Reasons []refusal.Reason

	// These are as in the audit record.
	answerHash, contentHash string
}

// An answerFunc answers a call, and fills in what it learns of it in the record.
type answerFunc func(context.Context, *audit.Record) (toolkit.Output, error)

// audited admits a call, runs answer, turns its outcome into a reply, and records it.
// describe first notes what was asked, which even the record of a throttled call holds.
// An answer that cannot be recorded is withheld.
func (s *Session) audited(ctx context.Context, trace Trace, describe func(*audit.Record), answer answerFunc) Reply {
	started := time.Now()
	record := s.gate.newRecord(s.caller, trace)
	record.User = clip(s.caller.User)
	record.Catalog = s.view.Version
	usage := &meter.Meter{
		Caller: s.caller.Name,
		Label:  fmt.Sprintf("picket/%.*s/%s", labelledName, url.PathEscape(s.caller.Name), record.Receipt),
	}
	defer usage.Forget() // A cache may hold the meter for long after.

	throttled := false
	admitted := func(ctx context.Context, record *audit.Record) (toolkit.Output, error) {
		describe(record)

		done, err := s.admit()
		if err != nil {
			throttled = true
			return toolkit.Output{}, err
		}
		defer done()
		return answer(ctx, record)
	}

	output, err := recovered(meter.With(ctx, usage), &record, admitted)
	reply := conclude(&record, output, err)

	if throttled {
		unrecorded, ok := s.gate.allowances.recordsRefusal(s.caller.Name)
		if !ok {
			return reply
		}
		record.Unrecorded = unrecorded
	}

	record.Cost = usage.Cost()
	record.Bytes = len(reply.Text)
	record.MS = float64(time.Since(started).Microseconds()) / 1000
	record.AnswerHash = hash([]byte(reply.Text))
	if err := s.gate.record(ctx, record); err != nil {
		slog.Error("an answer was withheld, because its audit record could not be written", "error", err)
		return Reply{
			Text:    "picket could not write its audit record, so the answer is withheld. Tell picket's operator.",
			Refused: true,
			Reasons: []refusal.Reason{Internal},
		}
	}

	reply.answerHash = record.AnswerHash
	reply.contentHash = record.ContentHash
	return reply
}

func (g *Gate) newRecord(caller Caller, trace Trace) audit.Record {
	return audit.Record{
		Time:        g.Now().UTC(),
		Receipt:     strings.ToLower(rand.Text()[:receiptLength]),
		SessionID:   clip(trace.SessionID),
		TraceID:     clip(trace.TraceID),
		TraceParent: trace.Parent,
		Step:        trace.Step,
		Caller:      clip(caller.Name),
		Persona:     caller.Persona,
		Remote:      caller.Remote,
		ArgKeys:     []string{},
	}
}

// record writes even the record of a call that was cancelled.
func (g *Gate) record(ctx context.Context, r audit.Record) error {
	left := g.Config.Limits.CallTimeout.Duration() - time.Duration(r.MS)*time.Millisecond - shortestAuditWait
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(max(left, shortestAuditWait), longestAuditWait))
	defer cancel()

	err := g.Audit.Write(ctx, r)
	if err != nil {
		r.Outcome = audit.Failed
		r.Reason = "audit_failed"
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

// recovered turns a panic into an error.
func recovered(ctx context.Context, record *audit.Record, answer answerFunc) (_ toolkit.Output, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return answer(ctx, record)
}

// conclude lets only a refusal's own words through. All else becomes a fixed sentence.
func conclude(record *audit.Record, output toolkit.Output, err error) Reply {
	r, isRefusal := errors.AsType[*refusal.Refusal](err)
	switch {
	case err == nil:
		record.Outcome = audit.OK
		if output.Content != nil {
			record.ContentHash = hash(output.Content)
		}
		return Reply{Text: string(output.Text)}

	case isRefusal:
		record.Outcome = audit.Refused
		if r.Reason.IsFault() {
			record.Outcome = audit.Failed
		}
		record.Reason = string(r.Reason)
		if r.Cause != nil {
			record.Cause = r.Cause.Error()
		}
		return Reply{Text: r.Message, Refused: true, Reasons: []refusal.Reason{r.Reason}}

	case errors.Is(err, context.Canceled):
		record.Outcome = audit.Cancelled
		return Reply{Text: "The call was cancelled.", Refused: true}

	default:
		record.Outcome = audit.Failed
		record.Reason = string(Internal)
		record.Cause = err.Error()
		text := "picket failed on this call; this is not an empty result. " +
			"Give its operator the receipt " + record.Receipt + "."
		return Reply{Text: text, Refused: true, Reasons: []refusal.Reason{Internal}}
	}
}

func hash(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), longestName)], "") }
