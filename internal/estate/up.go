package estate

import (
	"context"
	"errors"
	"fmt"
	"os"

	"picket/internal/estate/daemon"
	"picket/internal/estate/install"
)

// Options chooses what Up installs.
type Options struct {
	// OpenSearch is "2.19.1", which has the security plugin, or "3.5.0", which
	// has none. Empty means what the estate already runs, or else 2.19.1.
	OpenSearch string
	// Elasticsearch is a version for a new estate to run in OpenSearch's place. It is meant for tests.
	Elasticsearch string
	// LogsOnly leaves PostgreSQL as it is.
	LogsOnly bool
}

// Up installs and starts whatever is missing. The engines keep running after
// the process ends. If Up is interrupted, the next one carries on.
func (e *Estate) Up(ctx context.Context, opts Options) error {
	if !daemon.Supported {
		return daemon.ErrUnsupported
	}
	release, err := install.FindRelease(opts.OpenSearch, opts.Elasticsearch)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(e.home, 0o700); err != nil {
		return fmt.Errorf("set PICKET_HOME to a folder that you can write to: %w", err)
	}

	return e.withLock(ctx, func() error {
		st, err := e.loadState()
		if errors.Is(err, ErrNotSetUp) {
			st, err = e.setUp(ctx, release)
		}
		if err != nil {
			return err
		}

		if opts.OpenSearch != "" && opts.OpenSearch != st.OpenSearch {
			return fmt.Errorf("the estate in %s runs OpenSearch %s: set PICKET_HOME to another folder for %s",
				e.home, st.OpenSearch, opts.OpenSearch)
		}
		if opts.LogsOnly {
			return e.start(ctx, st, logStore)
		}
		return e.start(ctx, st, engines...)
	})
}

// setUp begins a new estate. An earlier one in the same home may have been
// deleted while its engines ran; its passwords are gone, so its data goes too.
func (e *Estate) setUp(ctx context.Context, release install.Release) (*state, error) {
	for _, name := range []string{configFile, catalogFile} {
		if exists(e.path(name)) && !exists(e.path(nodeCert)) {
			return nil, fmt.Errorf("the estate would overwrite %s: set PICKET_HOME to a folder of its own",
				e.path(name))
		}
	}

	dirs, err := e.folders()
	if err != nil {
		return nil, err
	}
	if err := e.stop(ctx, engines...); err != nil {
		return nil, err
	}
	for _, eng := range engines {
		if err := os.RemoveAll(eng.dataDir(dirs)); err != nil {
			return nil, err
		}
	}

	if err := e.createSecrets(); err != nil {
		return nil, err
	}
	st := newState()
	st.OpenSearch = release.OpenSearch
	st.Elasticsearch = release.Elasticsearch
	return st, e.saveState(st)
}

// Down stops the engines that Up started, and keeps their data. It does nothing
// to an estate that is down or was never set up.
func (e *Estate) Down(ctx context.Context) error {
	if !exists(e.path(lockFile)) {
		return nil
	}
	return e.withLock(ctx, func() error { return e.stop(ctx, engines...) })
}

// StartEngine starts OpenSearch or Postgres alone, and waits until it answers.
func (e *Estate) StartEngine(ctx context.Context, name string) error {
	eng, err := findEngine(name)
	if err != nil {
		return err
	}
	return e.Change(ctx, func(l *Locked) error { return e.start(ctx, l.state, eng) })
}

// StopEngine stops OpenSearch or Postgres alone.
func (e *Estate) StopEngine(ctx context.Context, name string) error {
	eng, err := findEngine(name)
	if err != nil {
		return err
	}
	return e.Change(ctx, func(*Locked) error { return e.stop(ctx, eng) })
}
