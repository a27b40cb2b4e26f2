package curate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

// alertLevel is where Wazuh's rules start to mean repeated or deliberate acts.
const alertLevel = 10

var errNoTime = errors.New("no field that is mapped as a date holds a value, so its events have no time")

// TimeNames are the usual names of an event's time, best first.
var TimeNames = []string{"@timestamp", "timestamp", "ts", "time", "time_dt", "event.created", "created", "created_at", "datetime", "date"}

// timeField returns the date that most events have, or nil.
func (inv *Inventory) timeField() *Field {
	dates := slices.DeleteFunc(inv.Filled(), func(f *Field) bool { return inv.kind(f) != catalog.Instant || f.Sampled || f.nestedIn != "" })
	rank := func(f *Field) uint {
		if f.Name == "timestamp" && inv.has("rule.level") { // Wazuh's own comes before the shipper's.
			return 0
		}
		return min(uint(slices.Index(TimeNames, f.Name)), uint(len(TimeNames))) + 1
	}
	if len(dates) == 0 {
		return nil
	}
	return slices.MinFunc(dates, func(a, b *Field) int { return cmp.Or(cmp.Compare(b.Filled, a.Filled), cmp.Compare(rank(a), rank(b))) })
}

// AddIndex drafts a dataset for an index pattern, alias or data stream. timeField may be empty.
func (d *Draft) AddIndex(ctx context.Context, source string, store *conn.HTTP, pattern, timeField string) error {
	inv, err := surveyIndex(ctx, store, pattern)
	if err == nil {
		err = newIndex(store, pattern).countValues(ctx, inv)
	}
	if err != nil {
		return err
	}
	when := cmp.Or(inv.byName[timeField], inv.timeField())
	if inv.Total == 0 {
		return errors.New("it holds no events")
	} else if when == nil {
		return errNoTime
	}
	known := vocabularyOf(inv)
	dataset := &DatasetDraft{inv: inv, todo: []string{"say in description what these events are, and add their retention"}, DatasetSpec: catalog.DatasetSpec{
		Name: datasetName(pattern), Source: source, Index: pattern, TimeField: when.Name,
		Description: cmp.Or(known.about, "Events in "+pattern+"."), Notes: timeNotes(inv, when),
	}}
	for _, f := range inv.Filled() {
		switch {
		case f == when:
			dataset.Drafted = slices.Insert(dataset.Drafted, 0, draftField(inv, f, term{desc: cmp.Or(known.lookup(f.Name).desc, "When it happened.")}))
		case f.stored == nil && f.Type != "constant_keyword": // An alias or a copy of another field.
		case strings.ContainsAny(f.Name, "*,^") || (f.Type != "" && inv.kind(f) == catalog.Untyped) || f.Type == "object" || f.Type == "nested" || dataset.shadowed(f):
			d.skip(pattern+": field "+f.Name, errors.New("picket cannot serve its name or type"))
		default:
			dataset.Drafted = append(dataset.Drafted, draftField(inv, f, known.lookup(f.Name)))
		}
	}
	dataset.chooseDefaults()
	dataset.addTwins()
	d.add(dataset)
	if known.schema == "Wazuh" {
		d.addAlertQueue(dataset)
	} else if queueName().MatchString(dataset.Name) {
		d.addIncidents(dataset)
	}
	return nil
}

// addTwins lets a text be counted whole, where the index keeps it so too.
func (d *DatasetDraft) addTwins() {
	for _, f := range d.Drafted {
		if twin := d.inv.byName[f.Name].twin; twin != nil && f.Use == catalog.UseSearch {
			d.Drafted = append(d.Drafted, &FieldDraft{FieldSpec: catalog.FieldSpec{Name: twin.Name, Type: twin.Type, Use: catalog.UseFilter, Desc: "The whole text, to count or match exactly."}})
		}
	}
}

// shadowed reports whether a field lies under another, as only fields that are not mapped can.
func (d *DatasetDraft) shadowed(f *Field) bool {
	return slices.ContainsFunc(d.Drafted, func(o *FieldDraft) bool { return strings.HasPrefix(f.Name, o.Name+".") })
}

var patternEdges = lazyregexp.New(`[-_.]*\*[-_.]*|,.*`)

func datasetName(pattern string) string {
	return cmp.Or(strings.Trim(patternEdges().ReplaceAllString(pattern, "-"), "-"), "events")
}

// timeNotes tells a model what it would otherwise learn only from zeros.
func timeNotes(inv *Inventory, when *Field) catalog.Prose {
	var notes []string
	if !when.last.IsZero() && time.Since(when.last) > 7*24*time.Hour {
		notes = append(notes, fmt.Sprintf("Events run from %s to %s.", when.first.Format(time.RFC3339), when.last.Format(time.RFC3339)))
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
		active = slices.DeleteFunc(queue.inv.byName[status.Name].values(), closedStatus().MatchString)
		queue.todo = append(queue.todo, "check under roles that active lists every status of an unresolved incident")
	}
	if len(active) == 0 {
		status, active = nil, nil
	}
	d.addRole("incidents", queue, "id", cmp.Or(queue.usable("((incident|case|ticket) )?(id|number|key)").yamlName(), catalog.EventID),
		"status", status.yamlName(), "active", list(active), "severity", queue.usable("severity|priority").yamlName())
}
