// Package synth invents the demo company: its CMDB, three weeks of logs, its
// incidents and one intrusion. It does no I/O, and equal Options give equal data.
package synth

import (
	"fmt"
	"iter"
	"slices"
	"time"
)

// Days is how many days of logs there are, the anchor day included.
const Days = 21

const day = 24 * time.Hour

// Options selects one version of the data.
type Options struct {
	Anchor time.Time // midnight UTC at the start of the last day of logs
	Seed   uint64
	Scale  int // multiplies the background events; at least 1
}

// Company is the generated data. Its indexes may be read concurrently.
type Company struct {
	CMDB CMDB

	opts      Options
	hosts     map[string]Asset
	byService map[string][]Asset // production hosts
	prod      []Asset
}

// Index is one OpenSearch index and its content.
type Index struct {
	Name    string
	Mapping Mapping
	// Documents yields each _id with an Event or an Incident.
	Documents iter.Seq2[string, any]
}

// New generates the CMDB. Logs are generated as they are read, a day at a time.
func New(opts Options) *Company {
	c := &Company{opts: opts, hosts: map[string]Asset{}, byService: map[string][]Asset{}}
	c.CMDB = c.newCMDB()
	for _, a := range c.CMDB.Assets {
		c.hosts[a.Hostname] = a
		if a.Environment == "prod" {
			service := c.serviceOf(a)
			c.byService[service] = append(c.byService[service], a)
			c.prod = append(c.prod, a)
		}
	}
	return c
}

// Indexes lists every index of the company.
func (c *Company) Indexes() []Index {
	logs := parseMapping(logFields)
	var indexes []Index
	var days []time.Time
	for ago := Days - 1; ago >= 0; ago-- {
		d := c.opts.Anchor.AddDate(0, 0, -ago)
		days = append(days, d)
		suffix := d.Format("2006.01.02")
		indexes = append(indexes,
			Index{"logs-auth-" + suffix, logs, c.documents("auth", c.auth, d)},
			Index{"logs-web-" + suffix, logs, c.documents("web", c.web, d)},
			Index{"logs-syslog-" + suffix, logs, c.documents("syslog", c.syslog, d)},
		)
	}
	return append(indexes,
		Index{"edr-events-000001", logs, c.documents("edr", c.edr, days...)},
		Index{"incidents", parseMapping(incidentFields), c.incidentDocuments},
	)
}

// documents yields the events of the given days in order of time. Each day of
// each log has its own random numbers, so that no log depends on another being read.
func (c *Company) documents(
	log string, generate func(random, time.Time) []Event, days ...time.Time,
) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, d := range days {
			prefix := log + "-" + d.Format("20060102")
			events := generate(c.random(prefix), d)
			slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
			for i, e := range events {
				if !yield(fmt.Sprintf("%s-%d", prefix, i+1), e) {
					return
				}
			}
		}
	}
}

// volume is a day's number of background events, within a tenth of the usual.
func (c *Company) volume(r random, d time.Time, weekday, weekend int) int {
	usual := weekday
	if d.Weekday() == time.Saturday || d.Weekday() == time.Sunday {
		usual = weekend
	}
	return r.between(usual*9/10, usual*11/10) * c.opts.Scale
}

func (c *Company) daysAgo(d time.Time) int { return int(c.opts.Anchor.Sub(d) / day) }

func (c *Company) serviceOf(a Asset) string { return c.CMDB.Services[a.ServiceID-1].Name }
