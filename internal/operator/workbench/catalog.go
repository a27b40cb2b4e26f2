package workbench

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/operator/check"
	"picket/internal/operator/eval"
	"picket/internal/operator/survey"
	"picket/internal/server/gate"
)

type catalogPage struct {
	state
	View    *catalog.View
	Dataset *catalog.Dataset
	Matrix  []matrixRow
	Profile *backend.Inventory
	Report  *check.Report
	// Copy is the text of the catalog, for an edit to be tried on.
	Copy string
}

// A matrixRow says how many of a dataset's fields each persona sees.
type matrixRow struct {
	Dataset string
	Fields  int
	Access  []personaAccess
}

type personaAccess struct {
	Persona      string
	Seen, Masked int
}

// IsOfDataset reports whether the tab is about one dataset.
func (p *catalogPage) IsOfDataset() bool { return p.Get("tab") == "" || p.Get("tab") == "profile" }

func showCatalog(r *http.Request, b eval.Bench, s state) (any, error) {
	ctx := r.Context()
	cfg := b.Config

	p := &catalogPage{state: s, View: b.View}
	tab := s.Get("tab")
	if p.IsOfDataset() && len(b.View.Datasets) > 0 {
		var err error
		if p.Dataset, err = b.View.Dataset(cmp.Or(s.Get("dataset"), b.View.Datasets[0].Name)); err != nil {
			return p, err
		}
	}
	if tab == "try" {
		return p, p.try(r, cfg)
	}

	c, err := gate.LoadCatalog(cfg)
	if err != nil {
		p.Report = check.Unloadable(err)
		return p, nil
	}

	switch {
	case tab == "matrix":
		p.Matrix = matrix(c, cfg.PersonaNames)
	case tab == "profile" && p.Dataset != nil:
		p.Profile, err = survey.Profile(ctx, cfg, c, b.View.Persona, survey.Subject{Name: p.Dataset.Name})
	case tab == "check":
		p.Report, err = check.Check(ctx, cfg, c, cfg.PersonaNames)
	case tab == "drift":
		p.Report, err = check.Drift(ctx, cfg, c, cfg.PersonaNames)
	}
	return p, err
}

func matrix(c *catalog.Catalog, personas []string) (rows []matrixRow) {
	for _, d := range c.Datasets {
		row := matrixRow{Dataset: d.Name, Fields: len(d.Fields)}
		for _, persona := range personas {
			s := personaAccess{Persona: persona}
			for _, f := range d.Fields {
				if !d.Grants(persona, f) {
					continue
				}
				s.Seen++
				if slices.Contains(f.MaskedFor, persona) {
					s.Masked++
				}
			}
			row.Access = append(row.Access, s)
		}
		rows = append(rows, row)
	}
	return rows
}

// try checks an edited copy. The catalog itself is never written.
func (p *catalogPage) try(r *http.Request, cfg *config.Config) (err error) {
	if r.Method != http.MethodPost {
		text, err := os.ReadFile(cfg.Catalog)
		p.Copy = string(text)
		return err
	}

	dir, err := os.MkdirTemp("", "picket-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	copied := *cfg
	p.Copy = r.PostFormValue("catalog")
	copied.Catalog = filepath.Join(dir, "copy")
	if err := os.WriteFile(copied.Catalog, []byte(p.Copy), 0o600); err != nil {
		return err
	}

	verify := check.Check
	if r.PostFormValue("do") == "drift" {
		verify = check.Drift
	}

	if c, loadErr := gate.LoadCatalog(&copied); loadErr != nil {
		p.Report = check.Unloadable(loadErr)
	} else {
		p.Report, err = verify(r.Context(), &copied, c, cfg.PersonaNames)
	}
	return err
}

// Place shortens a finding's position to the file's name and the line.
func (catalogPage) Place(f check.Finding) string { return filepath.Base(f.Position) }
