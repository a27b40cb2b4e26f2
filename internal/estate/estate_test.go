package estate_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/test/estatetest"
)

func TestEstateThatWasNeverSetUp(t *testing.T) {
	e := demo.Open(filepath.Join(t.TempDir(), "missing"), nil)
	if _, err := e.Status(t.Context()); !errors.Is(err, estate.ErrNotSetUp) {
		t.Errorf("Status: %v", err)
	}
	if err := e.Seed(t.Context(), demo.SeedOptions{}); !errors.Is(err, estate.ErrNotSetUp) {
		t.Errorf("Seed: %v", err)
	}
	if err := e.Down(t.Context()); err != nil {
		t.Errorf("Down: %v", err)
	}
	if err := e.Up(t.Context(), estate.Options{OpenSearch: "1.0"}); err == nil || !strings.Contains(err.Error(), "2.19.1 or 3.5.0") {
		t.Errorf("Up with an unknown version: %v", err)
	}
	if _, err := os.Stat(e.Home()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the home was created: %v", err)
	}
}

func TestUpSparesAForeignConfiguration(t *testing.T) {
	e := estate.Open(t.TempDir(), estate.Contents{}, nil)
	if err := os.WriteFile(e.ConfigPath(), []byte("version: 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := e.Up(t.Context(), estate.Options{}); err == nil || !strings.Contains(err.Error(), "would overwrite") {
		t.Errorf("Up: %v", err)
	}
}

func TestUpAgainHasNothingToDo(t *testing.T) {
	shared := estatetest.Shared(t)
	var progress strings.Builder
	e := demo.Open(shared.Home(), &progress)
	if err := errors.Join(e.Up(t.Context(), estate.Options{}), e.Refresh(t.Context(), demo.SeedOptions{Anchor: shared.Anchor})); err != nil {
		t.Fatal(err)
	}
	if said := progress.String(); strings.Contains(said, "ing OpenSearch") || strings.Contains(said, "Seeding") {
		t.Errorf("Up did work again:\n%s", said)
	}
	if status, err := e.Status(t.Context()); status != shared.Status || !status.OpenSearch.Running || !status.Postgres.Running {
		t.Errorf("the status went from %+v to %+v: %v", shared.Status, status, err)
	}
}

func TestSecretsArePrivate(t *testing.T) {
	home := estatetest.Shared(t).Home()
	secrets, err := fs.Glob(os.DirFS(home), "secrets/*")
	if err != nil || len(secrets) == 0 {
		t.Fatalf("no secrets in %s: %v", home, err)
	}
	for _, name := range append(secrets, "key", "ca.pem") {
		if info, err := os.Stat(filepath.Join(home, name)); err != nil {
			t.Error(err)
		} else if info.Mode() != 0o600 {
			t.Errorf("%s has mode %s", name, info.Mode())
		}
	}
}

func TestUpSparesALaterReleasesEstate(t *testing.T) {
	e := estate.Open(t.TempDir(), estate.Contents{}, nil)
	if err := os.WriteFile(filepath.Join(e.Home(), "estate.json"), []byte(`{"version":2}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := e.Up(t.Context(), estate.Options{}); err == nil || !strings.Contains(err.Error(), "upgrade picket") {
		t.Errorf("Up: %v", err)
	}
}
