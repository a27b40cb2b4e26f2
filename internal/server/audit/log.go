package audit

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"
	"time"
)

var errStalled = errors.New("the audit log took too long: " +
	"another process holds its lock, or its disk or reader has stalled")

// A Log keeps records, one at a time. It is safe for concurrent use, and makes nobody wait beyond their context.
type Log struct {
	sink sink
	// turn is held while the sink is in use.
	turn chan struct{}
	// lost counts the records that could not be written, since the last that told of such.
	lost atomic.Int64
}

// A sink is where records end up. Only one of its methods runs at a time, but for Close.
type sink interface {
	write(context.Context, Record) error
	// probe fails if it finds, without adding to the log, that a write would.
	probe(context.Context) error
	io.Closer
}

func newLog(s sink) *Log { return &Log{sink: s, turn: make(chan struct{}, 1)} }

// To returns a log that writes JSON lines to w, without a chain.
func To(w io.Writer) *Log { return newLog(stream{Writer: w, Closer: io.NopCloser(nil)}) }

// Write returns once the record is with the operating system.
func (l *Log) Write(ctx context.Context, r Record) error {
	r.Version = Version
	err := l.inTurn(ctx, func() error { return l.sink.write(ctx, r) })
	if err != nil {
		l.lost.Add(1)
	}
	return err
}

// Ready reports whether a record could be written now.
// After a failure only a record proves that, so it writes one which says how many were lost.
func (l *Log) Ready(ctx context.Context) error {
	return l.inTurn(ctx, func() error {
		lost := l.lost.Load()
		if err := l.sink.probe(ctx); err != nil || lost == 0 {
			return err
		}

		err := l.sink.write(ctx, Record{
			Version:    Version,
			Time:       time.Now().UTC(),
			Tool:       "audit",
			ArgKeys:    []string{},
			Outcome:    Failed,
			Reason:     "audit_failed",
			Unrecorded: lost,
		})
		if err == nil {
			l.lost.Add(-lost)
		}
		return err
	})
}

// Close closes the log's files.
func (l *Log) Close() error { return l.sink.Close() }

// inTurn stops waiting when the context ends, since a write to a full pipe or a lost mount cannot be interrupted.
func (l *Log) inTurn(ctx context.Context, use func() error) error {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return errStalled
	}

	done := make(chan error, 1)
	go func() {
		done <- use()
		<-l.turn
	}()

	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errStalled
	}
}

type stream struct {
	io.Writer
	io.Closer
}

func (s stream) probe(context.Context) error {
	_, err := s.Write(nil)
	return err
}

func (s stream) write(_ context.Context, r Record) error {
	line, err := json.Marshal(r)
	if err == nil {
		_, err = s.Write(append(line, '\n'))
	}
	return err
}
