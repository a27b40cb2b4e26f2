package synth

import (
	"slices"
	"time"
)

// levels are in the order of their syslog severity codes.
var levels = []string{"emergency", "alert", "critical", "error", "warning", "notice", "info"}

type line struct{ process, facility, level, text string }

var routineLines = []line{
	{"systemd", "daemon", "info", "Started session # of the system manager"},
	{"cron", "cron", "info", "Job # finished with status 0"},
	{"chronyd", "daemon", "info", "Clock adjusted by # microseconds"},
	{"systemd", "daemon", "info", "Finished rotating log files"},
	{"node-agent", "daemon", "info", "Sent # metrics in # ms"},
	{"kernel", "kern", "notice", "Firewall dropped # packets on eth0"},
	{"apt", "user", "notice", "Refreshed # package lists"},
	{"node-agent", "daemon", "warning", "Scrape took # ms, above the target"},
	{"kernel", "kern", "warning", "TCP: backlog full, dropped # requests"},
	{"cron", "cron", "error", "Job # failed with status 1"},
}

var (
	backupLine      = line{"backup", "daemon", "info", "Nightly backup finished: # GB written"}
	outOfMemoryLine = line{"kernel", "kern", "critical", "Out of memory: killed process # (report)"}
	diskErrorLine   = line{"kernel", "kern", "error", "I/O error on sdb, sector #"}
)

func (c *Company) syslog(r random, d time.Time) []Event {
	var events []Event
	add := func(at time.Time, on Asset, l line) {
		e := Event{
			Time:    at.Add(r.millis()),
			Message: r.fill(l.text),
			Host:    host{on.Hostname, on.IP},
			Service: service{c.serviceOf(on), on.Environment},
			Process: process{Name: l.process, PID: r.pid()},
			Trace:   trace{r.traceID()},
		}
		e.Log.Level = l.level
		e.Log.Syslog.Facility.Name = l.facility
		e.Log.Syslog.Severity.Code = slices.Index(levels, l.level)
		events = append(events, e)
	}

	for range c.volume(r, d, 220, 220) {
		add(r.moment(d, allHours), pick(r, c.prod), pickEarly(r, routineLines))
	}
	for range c.volume(r, d, 110, 15) {
		add(r.moment(d, officeHours), pick(r, c.CMDB.Assets), pickEarly(r, routineLines))
	}
	for _, bastion := range c.byService["remote-access"] {
		for hour := range 24 {
			add(d.Add(clock(hour, 17, 1)), bastion, routineLines[1])
		}
	}
	add(d.Add(clock(4, 48, r.IntN(300))), c.hosts[backupHost], backupLine)

	switch c.daysAgo(d) {
	case intrusionDaysAgo:
		add(d.Add(clock(2, 52, 0)), c.hosts[jumpHost], plantedLine)
		add(d.Add(clock(2, 20, 41)), c.hosts["etl-prod-04"], outOfMemoryLine)
	case 12:
		for i := range 30 {
			add(d.Add(clock(9, 2*i, 0)), c.hosts["mq-prod-05"], diskErrorLine)
		}
	}
	return events
}
