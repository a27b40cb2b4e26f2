package synth

import (
	"crypto/sha256"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// actor is a running program, as the endpoint sensor sees it.
type actor struct {
	host, user, parent, command string
	pid                         int
}

func (a actor) event(at time.Time, category, action, message string) Event {
	name := a.name()
	return Event{
		Time:    at,
		Message: message,
		Event:   happening{Category: category, Action: action},
		Host:    host{Name: a.host},
		User:    user{Name: a.user},
		Process: process{Name: name, PID: a.pid, CommandLine: a.command, Parent: named{a.parent}, Hash: digest(name)},
	}
}

func (a actor) name() string {
	program, _, _ := strings.Cut(a.command, " ")
	return program[strings.LastIndex(program, "/")+1:]
}

func (a actor) starts(at time.Time) Event {
	return a.event(at, "process", "exec", a.parent+" started "+a.command)
}

func (a actor) connects(at time.Time, to endpoint, sent, received int) Event {
	e := a.event(at, "network", "connect", fmt.Sprintf("%s connected to %s:%d", a.name(), to.IP, to.Port))
	to.Bytes = received
	e.Source, e.Destination = endpoint{Bytes: sent}, to
	return e
}

func (a actor) writes(at time.Time, path string, content hash) Event {
	e := a.event(at, "file", "create", a.name()+" created "+path)
	e.File = file{path, content}
	return e
}

func digest(of string) hash { return hash{fmt.Sprintf("%x", sha256.Sum256([]byte(of)))} }

func site(domain, ip string) endpoint {
	return endpoint{Domain: domain, IP: netip.MustParseAddr(ip), Port: 443}
}

var (
	metricsSite = site("metrics.example.com", "198.51.100.60")
	offsite     = site("storage.example.com", "198.51.100.61")
	errands     = []struct {
		command string
		to      endpoint
	}{
		{"apt-get update", site("packages.example.org", "198.51.100.62")},
		{"curl -s https://status.example.com/", site("status.example.com", "198.51.100.63")},
		{"git fetch", site("git.example.com", "198.51.100.64")},
	}
	shellCommands = []string{
		"ls -la", "systemctl status", "journalctl -n #", "df -h", "top -b -n 1", "tail -n # /var/log/syslog",
		"sudo -l", "vim notes.txt", "id",
	}
)

func (c *Company) edr(r dice, d time.Time) []Event {
	watched := slices.Concat(c.byService["remote-access"], c.byService["customer-db"][:4], c.byService["payments-api"][:4])
	var events []Event
	for range c.volume(r, d, 120, 25) {
		on, at := favour(r, watched), r.moment(d, officeHours).Add(r.millis())
		a := actor{on.Hostname, pick(r, c.CMDB.People).Username, "bash", r.fill(favour(r, shellCommands)), r.pid()}
		events = append(events, a.starts(at))
		if a.name() == "vim" {
			events = append(events, a.writes(at, "/home/"+a.user+"/notes.txt", digest(r.traceID())))
		}
	}
	for range c.volume(r, d, 70, 50) {
		errand := favour(r, errands)
		a := actor{pick(r, watched).Hostname, "root", "cron", errand.command, r.pid()}
		events = append(events, a.connects(r.moment(d, allHours).Add(r.millis()), errand.to, r.between(400, 3000), r.between(2000, 900_000)))
	}
	// Two innocent look-alikes: an agent that calls home, loosely on time, and a large nightly upload.
	for _, name := range []string{"jump-prod-01", jumpHost} {
		agent := actor{name, "monitor", "systemd", "node-agent --push", 812}
		for at := r.seconds(0, 900); at < day; at += r.seconds(900, 2700) {
			events = append(events, agent.connects(d.Add(at+r.millis()), metricsSite, r.between(4000, 9000), r.between(200, 300)))
		}
	}
	upload := actor{backupHost, backupAccount, "cron", "backup --offsite", r.pid()}
	events = append(events, upload.connects(d.Add(clock(5, 0, r.IntN(4*3600))), offsite, r.between(600, 900)<<20, r.between(40_000, 90_000)))

	if c.daysAgo(d) == intrusionDaysAgo {
		events = append(events, c.intrusionOnHost(d)...)
	}
	return events
}
