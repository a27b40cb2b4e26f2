package estate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

const lockFile = "estate.lock"

// Locked is an estate that no other caller can change. It is valid only during the Change that made it.
// Of the methods that record something, only one may run at a time.
type Locked struct {
	estate *Estate
	state  *state
}

// Change runs do under the lock of an estate that is set up, or returns ErrNotSetUp.
func (e *Estate) Change(ctx context.Context, do func(*Locked) error) error {
	if _, err := e.loadState(); err != nil {
		return err
	}

	return e.withLock(ctx, func() error {
		st, err := e.loadState()
		if err != nil {
			return err
		}
		return do(&Locked{estate: e, state: st})
	})
}

func (e *Estate) withLock(ctx context.Context, do func() error) error {
	return e.holding(ctx, e.path(lockFile), "this estate", do)
}

// holding runs do under the lock in a file. what names the thing that it guards.
func (e *Estate) holding(ctx context.Context, file, what string, do func() error) (err error) {
	lock := flock.New(file)
	got, err := lock.TryLock()
	if err == nil && !got {
		e.Announcef("Waiting for another picket to finish with %s", what)
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("lock %s: %w", what, err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	return do()
}

// Start launches the engines that are not running, and waits until every one answers.
func (l *Locked) Start(ctx context.Context) error { return l.estate.start(ctx, l.state, engines...) }

// Seeded returns what was last recorded. It is zero again once an engine has lost its data or its logins.
func (l *Locked) Seeded() Seeding { return l.state.Seeded }

// RecordSeeded notes what the engines now hold. The zero Seeding says that they hold nothing whole.
func (l *Locked) RecordSeeded(s Seeding) error {
	l.state.Seeded = s
	return l.estate.saveState(l.state)
}

// SeededIndexes returns the indexes that seeding made, which are the only ones that it may delete.
func (l *Locked) SeededIndexes() []string { return l.state.Indexes }

// RecordSeededIndexes replaces the list that SeededIndexes returns.
func (l *Locked) RecordSeededIndexes(names []string) error {
	l.state.Indexes = names
	return l.estate.saveState(l.state)
}
