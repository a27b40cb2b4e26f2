// Package estatetest gives tests a running, seeded estate of their own.
//
// PICKET_TEST_HOME moves the folder that holds the test estates, and
// PICKET_TEST_OPENSEARCH chooses the version of OpenSearch, or
// PICKET_TEST_ELASTICSEARCH one of Elasticsearch to run in its place. Each version
// has its own estate. PICKET_HOME, which is the user's demo, plays no part.
//
// Under go test -short, a test that asks for an estate is skipped.
package estatetest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/internal/estate/install"
)

// Estate is the estate that all test processes share. A test may add indexes,
// schemas and logins under names of its own, and must not stop or seed it.
type Estate struct {
	*demo.Estate
	Status estate.Status // as it was once seeded
	Anchor time.Time     // midnight UTC at the start of the last day of logs
}

var shared = sync.OnceValues(func() (*Estate, error) { return up("") })

func up(suffix string) (*Estate, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 9*time.Minute)
	defer cancel()

	release, err := install.FindRelease(os.Getenv("PICKET_TEST_OPENSEARCH"), os.Getenv("PICKET_TEST_ELASTICSEARCH"))
	if err != nil {
		return nil, err
	}
	dir, err := root()
	if err != nil {
		return nil, err
	}
	name := "opensearch-" + release.OpenSearch
	if release.Elasticsearch != "" {
		name = "elasticsearch-" + release.Elasticsearch
	}

	e := demo.Open(filepath.Join(dir, name+suffix), os.Stderr)
	opts := estate.Options{OpenSearch: release.OpenSearch, Elasticsearch: release.Elasticsearch}
	if err := e.Up(ctx, opts); err != nil {
		return nil, err
	}
	if err := e.Refresh(ctx, demo.SeedOptions{}); err != nil {
		return nil, err
	}

	status, err := e.Status(ctx)
	if err != nil {
		return nil, err
	}
	if release.Securable() && !status.Security {
		return nil, errors.New("the security plugin could not be installed: " +
			"get Maven working, stop the test estate and try again")
	}
	anchor, err := time.Parse(time.DateOnly, status.Anchor)
	return &Estate{Estate: e, Status: status, Anchor: anchor}, err
}

// Own returns a second estate, which the test may stop, start and seed. It is stopped when the test ends.
// Tests that run at the same time must pass different names.
func Own(t testing.TB, name string) *Estate {
	t.Helper()
	skipIfShort(t)

	e, err := up("-" + name)
	if err != nil {
		t.Fatalf("test estate %s: %v", name, err)
	}
	t.Cleanup(func() {
		if err := e.Down(context.Background()); err != nil {
			t.Error(err)
		}
	})
	return e
}

// Shared returns the test estate, anchored on today, and leaves it running. It
// fails the test if the engines cannot be had.
func Shared(t testing.TB) *Estate {
	t.Helper()
	skipIfShort(t)

	e, err := shared()
	if err != nil {
		t.Fatalf("test estate: %v", err)
	}
	return e
}

func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the engines, which -short leaves out")
	}
}

// OpenSearch sends one request as estate.Admin or as a persona. It returns the
// reply whatever its status, and may be called from a cleanup function.
func (e *Estate) OpenSearch(t testing.TB, login, method, path, body string) (status int, reply []byte) {
	t.Helper()
	client, err := e.ConnectOpenSearch(login)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	status, reply, err = estate.Send(ctx, client, method, path, []byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return status, reply
}

// Postgres connects to the CMDB as estate.Admin or as a persona, until the test ends.
func (e *Estate) Postgres(t testing.TB, login string) *pgx.Conn {
	t.Helper()
	conn, err := e.ConnectPostgres(t.Context(), login)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := conn.Close(context.Background()); err != nil {
			t.Error(err)
		}
	})
	return conn
}

// StopAll stops the test estate of every version, and keeps their data.
func StopAll(ctx context.Context) error {
	dir, err := root()
	if err != nil {
		return err
	}
	for _, pattern := range []string{"opensearch-*", "elasticsearch-*"} {
		homes, globErr := fs.Glob(os.DirFS(dir), pattern)
		err = errors.Join(err, globErr)
		for _, home := range homes {
			err = errors.Join(err, demo.Open(filepath.Join(dir, home), os.Stderr).Down(ctx))
		}
	}
	return err
}

func root() (string, error) {
	if dir := os.Getenv("PICKET_TEST_HOME"); dir != "" {
		if !filepath.IsAbs(dir) { // each package's tests run in a different folder
			return "", fmt.Errorf("PICKET_TEST_HOME is %q: make it an absolute path", dir)
		}
		return dir, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("set PICKET_TEST_HOME to a folder for the test estates: %w", err)
	}
	return filepath.Join(cache, "picket-test"), nil
}
