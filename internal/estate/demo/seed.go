package demo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"picket/internal/estate"
	"picket/internal/estate/demo/synth"
)

const maxScale = 1000

// SeedOptions selects the data. Equal options give equal data.
type SeedOptions struct {
	Anchor time.Time // its date is the last day of the logs; zero means today, in UTC
	Seed   uint64    // zero means 1
	Scale  int       // multiplies the background events; zero means 1
}

func (o SeedOptions) resolve() (synth.Options, error) {
	if o.Scale < 0 || o.Scale > maxScale {
		return synth.Options{}, fmt.Errorf("scale %d is out of range: choose 1 to %d", o.Scale, maxScale)
	}

	if o.Anchor.IsZero() {
		o.Anchor = time.Now().UTC()
	}
	year, month, day := o.Anchor.Date()
	if year < 1971 || year > 2200 {
		return synth.Options{}, fmt.Errorf("anchor %s is out of range: choose a date from 1971 to 2200",
			o.Anchor.Format(time.DateOnly))
	}

	return synth.Options{
		Anchor: time.Date(year, month, day, 0, 0, 0, 0, time.UTC),
		Seed:   cmp.Or(o.Seed, 1),
		Scale:  cmp.Or(o.Scale, 1),
	}, nil
}

// Seed replaces the generated data and the personas' rights in a running estate.
// It leaves alone every index, schema and catalog entry that it did not make.
func (e *Estate) Seed(ctx context.Context, opts SeedOptions) error {
	return e.Change(ctx, func(l *estate.Locked) error { return e.seed(ctx, l, opts) })
}

// Refresh is Seed, unless the last seeding wrote just what this one would.
func (e *Estate) Refresh(ctx context.Context, opts SeedOptions) error {
	resolved, err := opts.resolve()
	if err != nil {
		return err
	}
	want, err := describeSeeding(resolved)
	if err != nil {
		return err
	}

	return e.Change(ctx, func(l *estate.Locked) error {
		if l.Seeded() == want {
			return nil
		}
		return e.seed(ctx, l, opts)
	})
}

func (e *Estate) seed(ctx context.Context, l *estate.Locked, opts SeedOptions) error {
	resolved, err := opts.resolve()
	if err != nil {
		return err
	}
	if err := e.awaitEngines(ctx, l); err != nil {
		return err
	}

	admin, err := e.ConnectOpenSearch(estate.Admin)
	if err != nil {
		return err
	}
	defer admin.Close()

	company := synth.New(resolved)
	indexes := company.Indexes()
	if err := refuseForeign(ctx, admin, indexes, l.SeededIndexes()); err != nil {
		return err
	}
	if err := e.checkCMDB(ctx, l); err != nil {
		return err
	}

	e.Announcef("Seeding the CMDB and %d days of logs, up to %s", synth.Days, resolved.Anchor.Format(time.DateOnly))
	if err := l.RecordSeeded(estate.Seeding{}); err != nil {
		return err
	}

	var done estate.Seeding
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return seedLogs(ctx, l, admin, indexes) })
	g.Go(func() error { return e.seedCMDB(ctx, company.CMDB) })
	g.Go(func() (err error) {
		done, err = describeSeeding(resolved)
		return err
	})
	if err := g.Wait(); err != nil {
		return fmt.Errorf("seed the estate (`picket estate seed` tries again): %w", err)
	}
	return l.RecordSeeded(done)
}

// renewLogs generates the logs again, for the same days, if they are not those that the catalog describes.
// It leaves the CMDB, whose rows its user may have edited.
func (e *Estate) renewLogs(ctx context.Context, l *estate.Locked) error {
	seeded := l.Seeded()
	anchor, err := time.Parse(time.DateOnly, seeded.Anchor)
	if err != nil {
		return fmt.Errorf("the estate's record of its data is damaged (`picket estate seed` renews it): %w", err)
	}

	opts := synth.Options{Anchor: anchor, Seed: seeded.Seed, Scale: seeded.Scale}
	want, err := describeSeeding(opts)
	if err != nil || want.LogsDigest == seeded.LogsDigest {
		return err
	}

	admin, err := e.ConnectOpenSearch(estate.Admin)
	if err != nil {
		return err
	}
	defer admin.Close()

	indexes := synth.New(opts).Indexes()
	if err := refuseForeign(ctx, admin, indexes, l.SeededIndexes()); err != nil {
		return err
	}

	e.Announcef("Renewing the demo's logs, which an earlier picket generated")
	if err := seedLogs(ctx, l, admin, indexes); err != nil {
		return fmt.Errorf("renew the demo's logs (`picket estate up` tries again): %w", err)
	}
	seeded.LogsDigest = want.LogsDigest
	return l.RecordSeeded(seeded)
}

// awaitEngines refuses engines that are down, and waits for those that an interrupted Up left starting.
func (e *Estate) awaitEngines(ctx context.Context, l *estate.Locked) error {
	status, err := e.Status(ctx)
	if err != nil {
		return err
	}
	if !status.OpenSearch.Running || !status.Postgres.Running {
		return errors.New("the demo estate is not running: run `picket estate up`")
	}
	return l.Start(ctx)
}

// describeSeeding digests all that seeding writes, at scale 1 to keep it quick.
func describeSeeding(opts synth.Options) (estate.Seeding, error) {
	company := synth.New(synth.Options{Anchor: opts.Anchor, Seed: opts.Seed, Scale: 1})

	digest := sha256.New()
	err := json.NewEncoder(digest).Encode([]any{company.CMDB, schemaSQL, accessSQL, logRoles()})

	logs := sha256.New()
	enc := json.NewEncoder(logs)
	for _, index := range company.Indexes() {
		err = errors.Join(err, enc.Encode(index.Name), enc.Encode(index.Mapping))
		for id, doc := range index.Documents {
			err = errors.Join(err, enc.Encode(id), enc.Encode(doc))
		}
	}

	return estate.Seeding{
		Anchor: opts.Anchor.Format(time.DateOnly),
		Seed:   opts.Seed,
		Scale:  opts.Scale,
		Digest: fmt.Sprintf("%x", digest.Sum(nil)),

		LogsDigest: fmt.Sprintf("%x", logs.Sum(nil)),
	}, err
}
