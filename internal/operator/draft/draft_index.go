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

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/survey"
)

// alertLevel is where Wazuh's rules start to mean repeated or deliberate acts.
const alertLevel = 10

// AddIndex drafts a dataset for an index pattern, alias or data stream. timeField may be empty.
func (d *Draft) AddIndex(ctx context.Context, source string, store *conn.HTTP, pattern, timeField string) error {
	inv, err := survey.SurveyIndex(ctx, store, pattern)
	if err == nil {
		err = survey.NewIndex(store, pattern).CountValues(ctx, inv)
	}
	if err != nil {
		return err
	}
	when := cmp.Or(inv.ByName[timeField], inv.TimeField())
	if inv.Total == 0 {
		return errors.New("it holds no events")
	} else if when == nil {
		return survey.ErrNoTime
	}
	known := survey.VocabularyOf(inv)
	dataset := &DatasetDraft{inv: inv, todo: []string{"say in description what these events are, and add their retention"}, DatasetSpec: catalog.DatasetSpec{
		Name: survey.DatasetName(pattern), Source: source, Index: pattern, TimeField: when.Name,
		Description: cmp.Or(known.About, "Events in "+pattern+"."), Notes: timeNotes(inv, when),
	}}
	for _, f := range inv.Filled() {
		switch {
		case f == when:
			dataset.Drafted = slices.Insert(dataset.Drafted, 0, draftField(inv, f, survey.Term{Desc: cmp.Or(known.Lookup(f.Name).Desc, "When it happened.")}))
		case f.Stored == nil && f.Type != "constant_keyword": // An alias or a copy of another field.
		case strings.ContainsAny(f.Name, "*,^") || (f.Type != "" && inv.Kind(f) == catalog.Untyped) || f.Type == "object" || f.Type == "nested" || dataset.shadowed(f):
			d.skip(pattern+": field "+f.Name, errors.New("picket cannot serve its name or type"))
		default:
			dataset.Drafted = append(dataset.Drafted, draftField(inv, f, known.Lookup(f.Name)))
		}
	}
	dataset.chooseDefaults()
	dataset.addTwins()
	d.add(dataset)
	if known.Schema == "Wazuh" {
		d.addAlertQueue(dataset)
	} else if queueName().MatchString(dataset.Name) {
		d.addIncidents(dataset)
	}
	return nil
}

// addTwins lets a text be counted whole, where the index keeps it so too.
func (d *DatasetDraft) addTwins() {
	for _, f := range d.Drafted {
		if twin := d.inv.ByName[f.Name].Twin; twin != nil && f.Use == catalog.UseSearch {
			d.Drafted = append(d.Drafted, &FieldDraft{FieldSpec: catalog.FieldSpec{Name: twin.Name, Type: twin.Type, Use: catalog.UseFilter, Desc: "The whole text, to count or match exactly."}})
		}
	}
}

// shadowed reports whether a field lies under another, as only fields that are not mapped can.
func (d *DatasetDraft) shadowed(f *survey.Field) bool {
	return slices.ContainsFunc(d.Drafted, func(o *FieldDraft) bool { return strings.HasPrefix(f.Name, o.Name+".") })
}

// timeNotes tells a model what it would otherwise learn only from zeros.
func timeNotes(inv *survey.Inventory, when *survey.Field) catalog.Prose {
	var notes []string
	if !when.Last.IsZero() && time.Since(when.Last) > 7*24*time.Hour {
		notes = append(notes, fmt.Sprintf("Events run from %s to %s.", when.First.Format(time.RFC3339), when.Last.Format(time.RFC3339)))
	}
	if when.Filled < inv.Total {
		notes = append(notes, fmt.Sprintf("%d of %d events have no time, and no window finds them.", inv.Total-when.Filled, inv.Total))
	}
	return catalog.Prose(strings.Join(notes, " "))
}

// addAlertQueue makes incidents of Wazuh's alerts above a level, since it keeps no others.
func (d *Draft) addAlertQueue(alerts *DatasetDraft) {
	queue := *alerts
	queue.Name, queue.Description = "incidents", fmt.Sprintf("Wazuh alerts of level %d and up.", alertLevel)
	queue.where, queue.todo = fmt.Sprintf("{rule.level: {gte: %d}}", alertLevel), []string{"choose the level from which an alert is an incident"}
	queue.DefaultFields = slices.DeleteFunc(slices.Clone(alerts.DefaultFields), func(name string) bool { return name == "full_log" })
	queue.Drafted = nil
	for _, f := range alerts.Drafted {
		bare := *f
		bare.Examples = nil // They may be of lesser alerts.
		queue.Drafted = append(queue.Drafted, &bare)
	}
	d.add(&queue)
	d.addRole("incidents", &queue, "id", cmp.Or(queue.usable("id").yamlName(), catalog.EventID), "severity", "rule.level")
}

var (
	queueName    = lazyregexp.New(`(?i)incident|\bcases?\b|ticket`)
	closedStatus = lazyregexp.New(`(?i)^(resolved|closed|done|complete|cancel|false.?positive|duplicate|dismissed|archived|suppressed|rejected)`)
)

func (d *Draft) addIncidents(queue *DatasetDraft) {
	status := queue.usable("(incident |case )?(status|state)")
	var active []string
	if status != nil {
		active = slices.DeleteFunc(queue.inv.ByName[status.Name].Values(), closedStatus().MatchString)
		queue.todo = append(queue.todo, "check under roles that active lists every status of an unresolved incident")
	}
	if len(active) == 0 {
		status, active = nil, nil
	}
	d.addRole("incidents", queue, "id", cmp.Or(queue.usable("((incident|case|ticket) )?(id|number|key)").yamlName(), catalog.EventID),
		"status", status.yamlName(), "active", list(active), "severity", queue.usable("severity|priority").yamlName())
}

// AddIndexes drafts the named patterns, each of which must work. Without any, it drafts all that it can find.
func (d *Draft) AddIndexes(ctx context.Context, source string, store *conn.HTTP, patterns []string, progress func(string)) error {
	named := patterns != nil
	if !named {
		var err error
		if patterns, err = survey.Discover(ctx, store); conn.Engine(err).Status == http.StatusForbidden {
			return errors.New("this login may not list the indexes: name those that it can read, such as --index 'logs-*'")
		} else if err != nil {
			return err
		}
	}
	for _, pattern := range patterns {
		progress(pattern)
		if err := d.AddIndex(ctx, source, store, pattern, ""); err != nil && (named || ctx.Err() != nil) {
			return fmt.Errorf("%s: %w", pattern, err)
		} else if err != nil {
			d.skip(pattern, err)
		}
	}
	return nil
}
