package estate

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"picket/internal/estate/daemon"
	"picket/internal/estate/install"
)

// The names of the engines, for StartEngine and StopEngine.
const (
	OpenSearch = "opensearch"
	Postgres   = "postgres"
)

const startTimeout = 3 * time.Minute

// engine is one of the estate's two servers.
type engine struct {
	name, title string
	stopSignal  syscall.Signal
	// prepare lays out what the server needs, and returns its command.
	prepare func(*Estate, context.Context, launch) (*exec.Cmd, error)
	// ping returns nil once the server can do work.
	ping func(*Estate, context.Context, *state) error
}

var (
	logStore = engine{
		name:       OpenSearch,
		title:      "OpenSearch",
		stopSignal: syscall.SIGTERM,
		prepare:    (*Estate).prepareOpenSearch,
		ping:       (*Estate).pingOpenSearch,
	}
	database = engine{
		name:       Postgres,
		title:      "PostgreSQL",
		stopSignal: syscall.SIGINT,
		prepare:    (*Estate).preparePostgres,
		ping:       (*Estate).pingPostgres,
	}

	// engines has the slower starter first.
	engines = []engine{logStore, database}
)

// launch is what an engine needs to know in order to start.
type launch struct {
	software install.Software
	account  daemon.Account
	run      string // a folder that only the caller can write to
	data     string // in run; missing at the first start
	port     int
	security bool
}

func findEngine(name string) (engine, error) {
	for _, eng := range engines {
		if eng.name == name {
			return eng, nil
		}
	}
	return engine{}, fmt.Errorf("the estate has no engine %q: choose %s or %s", name, OpenSearch, Postgres)
}

func (eng engine) dataDir(dirs folders) string { return filepath.Join(dirs.run, eng.name+"-data") }

func (eng engine) daemon(dirs folders) daemon.Daemon {
	base := filepath.Join(dirs.run, eng.name)
	return daemon.Daemon{PIDFile: base + ".pid", LogFile: base + ".log", StopSignal: eng.stopSignal}
}

// start launches those of the engines that are not running, brings the
// generated files up to date, and waits until every one answers.
func (e *Estate) start(ctx context.Context, st *state, which ...engine) error {
	dirs, err := e.folders()
	if err != nil {
		return err
	}

	for _, eng := range which {
		running, err := eng.daemon(dirs).Running()
		if err == nil && !running {
			err = e.launch(ctx, st, dirs, eng)
		}
		if err != nil {
			return fmt.Errorf("start %s: %w", eng.title, err)
		}
	}

	if st.Ports[Postgres] != 0 { // Until then, the estate has only served cases.
		if err := errors.Join(e.writeConfig(st), e.writeCatalog(st), e.writeRules(st)); err != nil {
			return err
		}
	}

	for _, eng := range which {
		if err := e.await(ctx, st, dirs, eng); err != nil {
			return err
		}
		if eng.name == OpenSearch {
			e.renewCases(ctx, st)
			err = e.upgradeRoles(ctx, st)
		}
	}
	return err
}

func (e *Estate) launch(ctx context.Context, st *state, dirs folders, eng engine) error {
	account, err := daemon.Unprivileged()
	if err != nil {
		return err
	}
	if err := dirs.create(); err != nil {
		return err
	}
	software, err := e.install(ctx, st, dirs, eng)
	if err != nil {
		return err
	}

	port, err := freePort(ctx, st.Ports[eng.name])
	if err != nil {
		return err
	}
	st.movePort(eng.name, port)
	if !exists(eng.dataDir(dirs)) {
		st.Seeded = Seeding{}
	}
	if err := e.saveState(st); err != nil {
		return err
	}

	e.Announcef("Starting %s on %s", eng.title, address(port))
	cmd, err := eng.prepare(e, ctx, launch{
		software: software,
		account:  account,
		run:      dirs.run,
		data:     eng.dataDir(dirs),
		port:     port,
		security: st.Security,
	})
	if err != nil {
		return err
	}
	return eng.daemon(dirs).Start(cmd)
}

// install fetches the software. A missing security plugin is no error, and is
// tried again whenever OpenSearch starts.
func (e *Estate) install(ctx context.Context, st *state, dirs folders, eng engine) (install.Software, error) {
	release, err := install.FindRelease(st.OpenSearch, st.Elasticsearch)
	if err != nil {
		return install.Software{}, err
	}

	installer := install.Installer{Dir: dirs.software, Progress: e.progress}
	software, err := installer.Engines(ctx, release)
	if err != nil || eng.name != OpenSearch {
		return software, err
	}
	if release.Elasticsearch != "" {
		return software, installer.Elasticsearch(ctx, software)
	}

	err = installer.SecurityPlugin(ctx, software)
	if ctx.Err() != nil {
		return software, ctx.Err()
	}
	if err != nil {
		e.Announcef("Going on without the security plugin, so only picket enforces access to the logs: %v", err)
	}
	if st.Security != software.Secured() {
		st.Security = software.Secured()
		st.Seeded = Seeding{} // seeding creates the personas' logins
	}
	return software, nil
}

func (e *Estate) await(ctx context.Context, st *state, dirs folders, eng engine) error {
	d := eng.daemon(dirs)
	deadline := time.Now().Add(startTimeout)
	for {
		attempt, cancel := context.WithTimeout(ctx, 10*time.Second)
		pingErr := eng.ping(e, attempt, st)
		cancel()
		if pingErr == nil {
			return nil
		}

		running, err := d.Running()
		switch {
		case err != nil:
			return err
		case !running:
			return fmt.Errorf("%s stopped while starting; its log, %s, ends:\n%s", eng.title, d.LogFile, d.LogTail())
		case time.Now().After(deadline):
			return fmt.Errorf("%s does not answer: read %s, or run `picket estate down` and try again: %w",
				eng.title, d.LogFile, pingErr)
		}

		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func (e *Estate) stop(ctx context.Context, which ...engine) error {
	dirs, err := e.folders()
	if err != nil {
		return err
	}

	var failures []error
	for _, eng := range which {
		if err := eng.daemon(dirs).Stop(ctx); err != nil {
			failures = append(failures, fmt.Errorf("stop %s: %w", eng.title, err))
		}
	}
	return errors.Join(failures...)
}
