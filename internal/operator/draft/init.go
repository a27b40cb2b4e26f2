package draft

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/core/config"
	"picket/internal/core/yamlfile"
)

const catalogFile = "catalog.yaml"

// Made is what Init wrote.
type Made struct {
	Config   string    `json:"config"`
	Catalog  string    `json:"catalog"`
	Datasets []Outline `json:"datasets"`
	Skipped  []string  `json:"skipped,omitempty"`
}

// Init drafts a configuration and a catalog. It writes both or neither, and replaces no file.
func Init(ctx context.Context, origin Origin, progress func(string)) (*Made, error) {
	made := &Made{Config: filepath.Join(origin.Dir, "picket.yaml"), Catalog: filepath.Join(origin.Dir, catalogFile)}
	for _, path := range []string{made.Config, made.Catalog} {
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s exists, and is never overwritten: choose another folder with --out", path)
		}
	}
	if err := origin.anchorPaths(); err != nil {
		return nil, err
	}

	var files newFiles
	if err := made.write(ctx, origin, &files, progress); err != nil {
		return nil, errors.Join(err, files.remove())
	}
	return made, nil
}

func (m *Made) write(ctx context.Context, origin Origin, files *newFiles, progress func(string)) error {
	cfg, err := origin.config(files)
	if err != nil {
		return err
	}

	draft, err := draftAll(ctx, cfg, origin, progress)
	if err != nil {
		return err
	}
	m.Datasets = draft.Outlines()
	m.Skipped = draft.Skipped

	// A secret that the draft found is one that this login can read.
	for _, dataset := range draft.Datasets {
		if dataset.Secrets() != nil {
			source := cfg.Sources[dataset.Source]
			source.EnforcedBy = "picket"
			cfg.Sources[dataset.Source] = source
		}
	}

	catalogText, err := draft.Encode()
	if err != nil {
		return err
	}
	configText, err := configYAML(cfg)
	if err != nil {
		return err
	}

	if err := files.create(m.Catalog, catalogText); err != nil {
		return err
	}
	return files.create(m.Config, configText)
}

func draftAll(ctx context.Context, cfg *config.Config, origin Origin, progress func(string)) (*Draft, error) {
	access, err := drivers.OpenLocal(cfg, origin.Persona)
	if err != nil {
		return nil, err
	}
	defer access.Close()

	draft := &Draft{Persona: origin.Persona}
	if logs, ok := access.Sources[logSource].(backend.LogSource); ok {
		if err := draft.AddIndexes(ctx, logSource, logs, origin.Indexes, progress); err != nil {
			return nil, err
		}
	}
	if db, ok := access.Sources[databaseSource].(backend.TableSource); ok {
		if err := draft.AddTables(ctx, databaseSource, db, origin.Tables, progress); err != nil {
			return nil, err
		}
	}

	if len(draft.Datasets) == 0 {
		problem := []string{"this login can read no events and no rows, so there is nothing to draft"}
		return nil, errors.New(strings.Join(append(problem, draft.Skipped...), "\n"))
	}
	return draft, nil
}

// configYAML writes a configuration's sources and personas.
func configYAML(cfg *config.Config) (string, error) {
	var sources, personas yaml.Node
	if err := errors.Join(sources.Encode(cfg.Sources), personas.Encode(cfg.Personas)); err != nil {
		return "", err
	}

	for _, source := range yamlfile.Entries(&sources) {
		for _, setting := range yamlfile.Entries(source.Value) {
			if setting.Key.Value == "enforced_by" {
				setting.Value.LineComment = todoComment(
					"this login can read secrets; hide them in the back end, then remove this line")
			}
		}
	}

	return encode(block(
		entry{"version", number(config.Version)},
		entry{"catalog", text(catalogFile)},
		entry{"sources", &sources},
		entry{"personas", &personas},
	))
}

// newFiles are the files that were created so far.
type newFiles []string

func (n *newFiles) create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}

	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	*n = append(*n, path)

	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}

func (n newFiles) remove() (err error) {
	for _, path := range n {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
