package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/logkind"
	"picket/internal/operator/survey"
)

// alertLevel is where Wazuh's rules start to mean repeated or deliberate acts.
const alertLevel = 10

// patternCharacters cannot be in the name of a catalogued field.
const patternCharacters = "*,^"

var (
	queueName    = lazyregexp.New(`(?i)incident|\bcases?\b|ticket`)
	closedStatus = lazyregexp.New(`(?i)^(resolved|closed|done|complete|cancel|false.?positive|duplicate|` +
		`dismissed|archived|suppressed|rejected)`)
)

// AddIndexes drafts the named patterns, each of which must work. Without any, it drafts all that it can find.
func (d *Draft) AddIndexes(
	ctx context.Context, source string, logs backend.LogSource, patterns []string, progress func(string),
) error {
	named := patterns != nil
	if !named {
		found, err := logs.Discover(ctx)
		if conn.Engine(err).Status == http.StatusForbidden {
			return errors.New(
				"this login may not list the indexes: name those that it can read, such as --index 'logs-*'")
		}
		if err != nil {
			return err
		}
		patterns = found
	}

	for _, pattern := range patterns {
		progress(pattern)
		err := d.AddPattern(ctx, source, logs, pattern, "")
		if err == nil {
			continue
		}
		if named || ctx.Err() != nil {
			return fmt.Errorf("%s: %w", pattern, err)
		}
		d.skip(pattern, err)
	}
	return nil
}

// AddPattern drafts a dataset for an index pattern, alias or data stream. timeField may be empty.
func (d *Draft) AddPattern(
	ctx context.Context, source string, logs backend.LogSource, pattern, timeField string,
) error {
	inv, err := logs.Describe(ctx, backend.Location{Index: pattern})
	if err != nil {
		return err
	}
	if err := logs.Survey(ctx, inv, backend.Values); err != nil {
		return err
	}
	if inv.Total == 0 {
		return errors.New("it holds no events")
	}

	when := cmp.Or(inv.ByName[timeField], survey.TimeField(inv))
	if when == nil {
		return survey.ErrNoTime
	}

	known := survey.VocabularyOf(inv)
	dataset := &Dataset{
		DatasetSpec: catalog.DatasetSpec{
			Name:        backend.SeriesName(pattern),
			Source:      source,
			Index:       pattern,
			TimeField:   when.Name,
			Description: cmp.Or(known.About, "Events in "+pattern+"."),
			Grain:       known.Grain,
			Notes:       timeNotes(inv, when),
		},
		inv: inv,
	}
	if known.About == "" {
		dataset.todo = []string{"say in description what these events are"}
	}

	d.addIndexFields(dataset, known)
	dataset.protect(d.Persona)
	dataset.chooseDefaults(&known.Kind)
	dataset.chooseSummary(&known.Kind)
	if err := dataset.explainCodes(ctx, logs, known); err != nil {
		d.skip(pattern+": the meanings of its codes", err)
	}
	dataset.addProcesses(known)
	dataset.chooseLogSources(known)
	dataset.addTwins()
	d.add(dataset)

	if known.Name == "wazuh" {
		d.addAlertQueue(dataset)
	} else if queueName().MatchString(dataset.Name) {
		d.addIncidents(dataset)
	}
	return nil
}

// addIndexFields drafts the fields that events store, with the time first.
func (d *Draft) addIndexFields(dataset *Dataset, known logkind.Vocabulary) {
	inv := dataset.inv
	for _, f := range inv.Filled() {
		term := known.Lookup(f.Name)
		switch {
		case f.Name == dataset.TimeField:
			term = logkind.Term{Desc: cmp.Or(term.Desc, "When it happened.")}
			dataset.Drafted = slices.Insert(dataset.Drafted, 0, draftField(inv, f, term))
		case inv.IsCopy(f):
		case dataset.canServe(f):
			dataset.Drafted = append(dataset.Drafted, draftField(inv, f, term))
		default:
			d.skip(dataset.Index+": field "+f.Name, errors.New("picket cannot serve its name or type"))
		}
	}
}

// canServe reports whether a field of an index can be catalogued beside those drafted so far.
func (d *Dataset) canServe(f *backend.Field) bool {
	unknownType := f.Type != "" && d.inv.Kind(f) == catalog.Untyped
	if unknownType || f.IsContainer() || strings.ContainsAny(f.Name, patternCharacters) {
		return false
	}

	// Only a field that is not mapped can lie under another.
	return !slices.ContainsFunc(d.Drafted, func(other *Field) bool { return strings.HasPrefix(f.Name, other.Name+".") })
}

// addTwins lets a text be counted whole, where the index keeps it so too.
func (d *Dataset) addTwins() {
	for _, f := range d.Drafted {
		twin := d.inv.ByName[f.Name].Twin
		if twin == nil || f.Use != catalog.UseSearch || !f.isClear() {
			continue
		}

		d.Drafted = append(d.Drafted, &Field{FieldSpec: catalog.FieldSpec{
			Name: twin.Name,
			Type: twin.Type,
			Use:  catalog.UseFilter,
			Desc: "The whole text, to count or match exactly.",
		}})
	}
}

// timeNotes tells a model what it would otherwise learn only from zeros.
func timeNotes(inv *backend.Inventory, when *backend.Field) catalog.Prose {
	var notes []string
	if !when.Last.IsZero() && time.Since(when.Last) > 7*24*time.Hour {
		notes = append(notes, fmt.Sprintf("Events run from %s to %s.",
			when.First.Format(time.RFC3339), when.Last.Format(time.RFC3339)))
	}
	if when.Filled < inv.Total {
		notes = append(notes, fmt.Sprintf("%d of %d events have no time, and no window finds them.",
			inv.Total-when.Filled, inv.Total))
	}
	return catalog.Prose(strings.Join(notes, " "))
}

// addAlertQueue makes incidents of Wazuh's alerts above a level, since it keeps no others.
func (d *Draft) addAlertQueue(alerts *Dataset) {
	queue := *alerts
	queue.Name = "incidents"
	queue.LogSource = nil // Its events are hunted among the alerts.
	queue.Description = fmt.Sprintf("Wazuh alerts of level %d and up.", alertLevel)
	queue.where = inline(entry{"rule.level", inline(entry{"gte", number(alertLevel)})})
	queue.process = nil
	queue.todo = []string{"choose the level from which an alert is an incident"}

	isWholeLog := func(name string) bool { return name == "full_log" }
	queue.DefaultFields = slices.DeleteFunc(slices.Clone(alerts.DefaultFields), isWholeLog)

	queue.Drafted = nil
	for _, f := range alerts.Drafted {
		bare := *f
		bare.Examples = nil // They may be of lesser alerts.
		queue.Drafted = append(queue.Drafted, &bare)
	}

	d.add(&queue)
	d.addRole("incidents", &queue,
		entry{"id", text(cmp.Or(nameOf(queue.usable("id")), catalog.EventID))},
		entry{"severity", text("rule.level")},
	)
}

// addIncidents finds an incident's id, status and severity by their usual names.
func (d *Draft) addIncidents(queue *Dataset) {
	id := queue.usable("((incident|case|ticket) )?(id|number|key)")
	members := []entry{{"id", text(cmp.Or(nameOf(id), catalog.EventID))}}

	if status := queue.usable("(incident |case )?(status|state)"); status != nil {
		queue.todo = append(queue.todo, "check under roles that active lists every status of an unresolved incident")

		active := slices.DeleteFunc(queue.inv.ByName[status.Name].Values(), closedStatus().MatchString)
		if len(active) > 0 {
			members = append(members, entry{"status", text(status.Name)}, entry{"active", list(active)})
		}
	}

	members = append(members, entry{"severity", text(nameOf(queue.usable("severity|priority")))})
	d.addRole("incidents", queue, members...)
}
