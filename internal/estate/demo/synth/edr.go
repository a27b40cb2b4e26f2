package synth

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// A program is a running process, as the endpoint sensor sees it.
type program struct {
	host, user string
	parent     parent
	command    string
	pid        int
}

// These have run since their hosts booted, so no event shows their start.
var (
	systemd = parent{"systemd", 1}
	cron    = parent{"cron", 655}
	sshd    = parent{"sshd", 702}
)

// loginShell is a person's long-lived shell. Its process id is above those that random draws.
func loginShell(username string) parent {
	return parent{"bash", 64_001 + int(crc32.ChecksumIEEE([]byte(username))%1500)}
}

func (a program) child(command string, pid int) program {
	return program{a.host, a.user, parent{a.name(), a.pid}, command, pid}
}

func (a program) event(at time.Time, category, action, message string) Event {
	name := a.name()
	return Event{
		Time:    at,
		Message: message,
		Event:   eventDetails{Category: category, Action: action},
		Host:    host{Name: a.host},
		User:    user{Name: a.user},
		Process: process{
			Name:        name,
			PID:         a.pid,
			CommandLine: a.command,
			Parent:      a.parent,
			Hash:        digest(name),
		},
	}
}

func (a program) name() string {
	path, _, _ := strings.Cut(a.command, " ")
	return path[strings.LastIndex(path, "/")+1:]
}

func (a program) starts(at time.Time) Event {
	return a.event(at, "process", "exec", a.parent.Name+" started "+a.command)
}

func (a program) connects(at time.Time, to endpoint, sent, received int) Event {
	e := a.event(at, "network", "connect", fmt.Sprintf("%s connected to %s:%d", a.name(), to.IP, to.Port))
	to.Bytes = received
	e.Source = endpoint{Bytes: sent}
	e.Destination = to
	return e
}

func (a program) looksUp(at time.Time, name string) Event {
	e := a.event(at, "network", "lookup", a.name()+" looked up "+name)
	e.DNS = lookup{named{name}}
	return e
}

func (a program) writes(at time.Time, path string, content hash) Event {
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
	cronJobs    = []struct {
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

func (c *Company) edr(r random, d time.Time) []Event {
	watched := slices.Concat(
		c.byService["remote-access"],
		c.byService["customer-db"][:4],
		c.byService["payments-api"][:4],
	)

	var events []Event
	for range c.volume(r, d, 120, 25) {
		on := pickEarly(r, watched)
		at := r.moment(d, officeHours).Add(r.millis())
		username := pick(r, c.CMDB.People).Username
		a := program{on.Hostname, username, loginShell(username), r.fill(pickEarly(r, shellCommands)), r.pid()}
		events = append(events, a.starts(at))
		if a.name() == "vim" {
			events = append(events, a.writes(at, "/home/"+a.user+"/notes.txt", digest(r.traceID())))
		}
	}

	for range c.volume(r, d, 70, 50) {
		job := pickEarly(r, cronJobs)
		a := program{pick(r, watched).Hostname, "root", cron, job.command, r.pid()}
		at := r.moment(d, allHours).Add(r.millis())
		events = append(events, a.connects(at, job.to, r.between(400, 3000), r.between(2000, 900_000)))
	}

	// Two innocent look-alikes: an agent that calls home, loosely on time, and a large nightly upload.
	for _, name := range []string{"jump-prod-01", jumpHost} {
		agent := program{name, "monitor", systemd, "node-agent --push", 812}
		for at := r.seconds(0, 900); at < day; at += r.seconds(900, 2700) {
			push := agent.connects(d.Add(at+r.millis()), metricsSite, r.between(4000, 9000), r.between(200, 300))
			events = append(events, push)
		}
	}
	upload := program{backupHost, backupAccount, cron, "backup --offsite", r.pid()}
	at := d.Add(clock(5, 0, r.IntN(4*3600)))
	events = append(events, upload.connects(at, offsite, r.between(600, 900)<<20, r.between(40_000, 90_000)))

	if c.daysAgo(d) == intrusionDaysAgo {
		events = append(events, c.intrusionOnHost(d)...)
	}
	return events
}
