// Package intake takes evidence in: it imports files onto a shelf of the local estate,
// drafts a dataset for each index, and merges the drafts into the shelf's catalog.
package intake

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/operator/draft"
	"picket/internal/operator/importer"
)

// salvageTime bounds the cataloguing of what an interrupted import has loaded.
const salvageTime = 20 * time.Second

// A Report is the importer's, and what the catalog now serves.
type Report struct {
	*importer.Report
	Catalog string          `json:"catalog"`
	Offers  []*estate.Offer `json:"served"`
	// Dataset is the only offer, if there is just one.
	Dataset *estate.Offer `json:"dataset,omitempty"`
}

type intake struct {
	shelf *estate.Shelf
	store *conn.HTTP
	// begun are the datasets that the import may have written to.
	begun []string
	// timeFields has, by index, those that the importer has reported.
	timeFields map[string]string
	// skipped says what the drafts left out.
	skipped []string
}

// Import loads files into an estate whose log store runs. It sets the options' Prefix, Scratch and Begin.
func Import(
	ctx context.Context, e *estate.Estate, shelf *estate.Shelf, paths []string, opts importer.Options,
) (report *Report, err error) {
	store, err := e.ConnectOpenSearch(estate.Admin)
	if err != nil {
		return nil, err
	}
	defer store.Close()

	in := &intake{shelf: shelf, store: store, timeFields: map[string]string{}}
	opts.Prefix = shelf.Prefix
	opts.Begin = func(datasets []importer.Dataset) error { return in.begin(ctx, datasets) }

	err = shelf.Hold(ctx, func(scratch string) error {
		opts.Scratch = scratch
		loaded, err := importer.Import(ctx, store, paths, opts)
		if err != nil {
			in.salvage(ctx)
			return err
		}

		report, err = in.offer(ctx, loaded)
		return err
	})
	return report, err
}

func (in *intake) begin(ctx context.Context, datasets []importer.Dataset) error {
	var arrivals []estate.Arrival
	for _, d := range datasets {
		in.timeFields[d.Index] = d.TimeField
		arrivals = append(arrivals, estate.Arrival{Name: d.Name, TimeField: d.TimeField})
	}
	if err := in.shelf.Begin(ctx, arrivals, in.draft); err != nil {
		return err
	}

	for _, d := range datasets {
		in.begun = append(in.begun, d.Name)
	}
	return nil
}

// offer catalogues every dataset that it can.
func (in *intake) offer(ctx context.Context, loaded *importer.Report) (*Report, error) {
	var unfinished []string
	for _, d := range loaded.Datasets {
		if len(d.Unfinished) > 0 {
			unfinished = append(unfinished, d.Name)
		}
	}

	in.skipped = nil
	report := &Report{Report: loaded, Catalog: in.shelf.CatalogPath()}
	var failures []error
	for _, name := range in.begun {
		offer, err := in.shelf.Offer(ctx, name, !slices.Contains(unfinished, name), in.draft)
		failures = append(failures, err)
		if offer != nil {
			report.Offers = append(report.Offers, offer)
		}
	}

	report.Notes = append(report.Notes, in.skipped...)
	if len(report.Offers) == 1 {
		report.Dataset = report.Offers[0]
	}
	return report, errors.Join(failures...)
}

// salvage serves what a failed import has loaded, as incomplete.
func (in *intake) salvage(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), salvageTime)
	defer cancel()

	for _, name := range in.begun {
		_, _ = in.shelf.Offer(ctx, name, false, in.draft) // If it fails, the dataset is marked already.
	}
}

// draft is an [estate.Drafter].
func (in *intake) draft(ctx context.Context, index string) ([]byte, error) {
	if empty, err := in.isEmpty(ctx, index); err != nil || empty {
		return nil, err
	}

	drafted := &draft.Draft{Persona: in.shelf.Persona}
	logs := opensearch.NewCluster(in.store, config.DefaultLimits())
	if err := drafted.AddPattern(ctx, estate.LogSource, logs, index, in.timeFields[index]); err != nil {
		return nil, err
	}
	in.skipped = append(in.skipped, drafted.Skipped...)

	dataset := drafted.Datasets[0]
	dataset.Name = index
	dataset.Description = strings.ReplaceAll(dataset.Description, index, strings.TrimPrefix(index, in.shelf.Prefix))

	text, err := drafted.Encode()
	return []byte(text), err
}

func (in *intake) isEmpty(ctx context.Context, index string) (bool, error) {
	const orMissing = "?ignore_unavailable=true"
	if err := estate.Call(ctx, in.store, http.MethodPost, "/"+index+"/_refresh"+orMissing, nil, nil); err != nil {
		return false, err
	}

	var reply struct {
		Count int `json:"count"`
	}
	err := estate.Call(ctx, in.store, http.MethodGet, "/"+index+"/_count"+orMissing, nil, &reply)
	return reply.Count == 0, err
}
