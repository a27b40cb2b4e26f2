package estate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
	"picket/internal/estate/merge"
)

// LogSource is the log store's name in every configuration that an estate writes.
const LogSource = "siem"

const (
	// draftedFile has the last draft of each imported dataset. It tells the user's edits from a new draft's.
	draftedFile = "catalog.drafted.yaml"
	scratchDir  = "import.tmp"
)

// interrupted is what answers say of a dataset from the start of an import until its end.
const interrupted = "An import is still running or was interrupted, so events are missing. " +
	"Wait for it, or run the same `picket estate import` again."

var indexName = lazyregexp.New(`^[a-z0-9][a-z0-9._-]{0,99}$`)

// CheckIndexName says why an index and its dataset cannot have a name.
func CheckIndexName(name string) error {
	if !indexName().MatchString(name) {
		return fmt.Errorf("%q cannot name an index: "+
			"use up to 100 small letters, digits, dots, dashes and underscores", name)
	}
	return nil
}

// A Shelf is where imports go: some indexes, and the catalog that offers them to one persona.
type Shelf struct {
	Persona string
	// Prefix is put before a dataset's name to make its index's.
	Prefix string

	estate    *Estate
	dir, lock string
	// admit lets the persona read the datasets.
	admit func(ctx context.Context, st *state, datasets []string) error
}

// Shelf returns the shelf of the estate's own catalog.
func (e *Estate) Shelf(persona, prefix string) *Shelf {
	admit := func(ctx context.Context, st *state, datasets []string) error {
		for _, name := range datasets {
			index := prefix + name
			if err := e.grantIndexes(ctx, st, importedRole+index, persona, index); err != nil {
				return err
			}
		}
		return nil
	}
	return &Shelf{Persona: persona, Prefix: prefix, estate: e, dir: e.home, lock: e.path("import.lock"), admit: admit}
}

// CatalogPath is the shelf's catalog.yaml.
func (s *Shelf) CatalogPath() string { return filepath.Join(s.dir, catalogFile) }

// Hold runs an import while no other can run on the shelf, and lends it an empty folder.
func (s *Shelf) Hold(ctx context.Context, do func(scratch string) error) error {
	if err := os.MkdirAll(filepath.Dir(s.lock), 0o700); err != nil {
		return err
	}

	return s.estate.holding(ctx, s.lock, s.dir, func() error {
		scratch := filepath.Join(s.dir, scratchDir)
		if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o700)); err != nil {
			return err
		}

		err := errors.Join(do(scratch), os.RemoveAll(scratch))
		_ = os.Remove(s.dir) // It is empty only if a first import failed before it began.
		return err
	})
}

// A Drafter returns a catalog that has one dataset, named as an index and drafted from what that holds now.
// It returns nil if the index holds nothing.
type Drafter func(ctx context.Context, index string) ([]byte, error)

// An Arrival is a dataset that an import is about to write to.
type Arrival struct{ Name, TimeField string }

// Begin comes before an import's first write. Until Offer, answers on the datasets say that they are incomplete.
func (s *Shelf) Begin(ctx context.Context, arrivals []Arrival, draft Drafter) error {
	return s.edit(ctx, func(st *state, own, bases *merge.Catalog) error {
		var datasets []string
		for _, arrival := range arrivals {
			name := arrival.Name
			index := s.Prefix + name
			datasets = append(datasets, name)

			own.DropStandIn(name, index)
			isListed := own.Find(name, index) != ""
			if !isListed && own.Has(name) && own.Has(index) {
				return fmt.Errorf("%s has a dataset %s of another index: rename it, or choose another --index",
					s.CatalogPath(), name)
			}

			if isListed && !bases.Has(index) {
				before, err := parseDraft(ctx, draft, index)
				if err != nil {
					return err
				}
				if before != nil {
					own.AdoptBase(bases, before, name, index)
				}
			}
			if !isListed {
				standIn := merge.StandIn{
					Source:    LogSource,
					Index:     index,
					TimeField: arrival.TimeField,
					Persona:   s.Persona,
				}
				if err := own.AddStandIn(name, standIn); err != nil {
					return err
				}
			}
			own.MarkIncomplete(index, interrupted)
		}
		return s.admit(ctx, st, datasets)
	})
}

// An Offer says what the catalog serves of an imported dataset.
type Offer struct {
	Name string `json:"name"`
	// Offered counts the fields that are served, masked or not.
	Offered  int      `json:"offered"`
	Masked   []string `json:"masked,omitempty"`
	Withheld []string `json:"withheld,omitempty"`
	// Deleted are the fields that stay out, because the user has taken them out of the catalog.
	Deleted []string `json:"deleted,omitempty"`
}

// Offer merges a fresh draft of a dataset into the catalog. It returns nil if the dataset holds nothing.
// Unless the dataset is whole, its answers go on saying that they are incomplete.
func (s *Shelf) Offer(ctx context.Context, name string, isWhole bool, draft Drafter) (*Offer, error) {
	index := s.Prefix + name
	fresh, err := parseDraft(ctx, draft, index)
	if err != nil || fresh == nil {
		return nil, err
	}

	offer := &Offer{}
	err = s.edit(ctx, func(_ *state, own, bases *merge.Catalog) error {
		own.DropStandIn(name, index)
		offer.Deleted = own.TakeDraft(bases, fresh, name, index)
		offer.Name = own.Find(name, index)

		reason := interrupted
		if isWhole {
			reason = ""
		}
		own.MarkIncomplete(index, reason)
		return nil
	})
	if err != nil {
		return nil, err
	}

	served, err := s.load(s.CatalogPath())
	if err != nil {
		return nil, err
	}
	offer.count(served, s.Persona)
	return offer, nil
}

// count goes by the catalog as it is served, so that it holds whatever the user has edited.
func (o *Offer) count(c *catalog.Catalog, persona string) {
	for _, dataset := range c.Datasets {
		if dataset.Name != o.Name {
			continue
		}
		for _, f := range dataset.Fields {
			if !dataset.Grants(persona, f) {
				o.Withheld = append(o.Withheld, f.Name)
				continue
			}

			o.Offered++
			if slices.Contains(f.MaskedFor, persona) {
				o.Masked = append(o.Masked, f.Name)
			}
		}
	}
}

func parseDraft(ctx context.Context, draft Drafter, index string) (*merge.Catalog, error) {
	text, err := draft(ctx, index)
	if err != nil || text == nil {
		return nil, err
	}
	return merge.Parse(text)
}

// edit changes the catalog and its drafts under the estate's lock. A change that would not load is not saved.
func (s *Shelf) edit(ctx context.Context, change func(st *state, own, bases *merge.Catalog) error) error {
	return s.estate.Change(ctx, func(l *Locked) error {
		own, err := readCatalog(s.CatalogPath())
		if err != nil {
			return err
		}
		bases, err := readCatalog(filepath.Join(s.dir, draftedFile))
		if err != nil {
			return err
		}

		if err := change(l.state, own, bases); err != nil || len(own.Names()) == 0 {
			return err
		}
		return s.save(own, bases)
	})
}

func (s *Shelf) save(own, bases *merge.Catalog) error {
	text, err := own.Encode()
	if err != nil {
		return err
	}
	drafts, err := bases.Encode()
	if err != nil {
		return err
	}

	trial := s.CatalogPath() + ".new"
	if err := replaceFile(trial, text); err != nil {
		return err
	}
	if _, err := s.load(trial); err != nil {
		return fmt.Errorf("repair %s, and import again. With this import it would read as %s does:\n%w",
			s.CatalogPath(), filepath.Base(trial), err)
	}

	if err := errors.Join(replaceFile(s.CatalogPath(), text), os.Remove(trial)); err != nil {
		return err
	}
	return replaceFile(filepath.Join(s.dir, draftedFile), drafts)
}

// load reads a catalog as the shelf's configuration would.
func (s *Shelf) load(path string) (*catalog.Catalog, error) {
	cfg, err := config.Load(filepath.Join(s.dir, configFile))
	if err != nil {
		return nil, err
	}
	cfg.Catalog = path
	return catalog.Load(cfg)
}
