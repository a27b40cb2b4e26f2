package synth

import (
	"fmt"
	"net/netip"
	"slices"
	"time"
)

const (
	backupAccount = "svc_backup"
	backupHost    = "bak-prod-01"
)

// guessedNames are what password guessers try. Only the first exists.
var guessedNames = []string{
	"root", "admin", "test", "ubuntu", "user", "oracle", "git", "guest", "pi", "ftp", "mysql", "dev",
	"www", "nagios", "ec2-user", "tomcat", "backup", "support", "demo", "ansible", "jenkins", "vagrant",
	"hadoop", "centos", "redis", "docker", "student", "ops", "web", "app",
}

// attempt is one SSH login.
type attempt struct {
	at      time.Time
	on      Asset
	user    string
	from    endpoint
	method  string // password or publickey
	failure string // why it failed; empty for a success
}

func (a attempt) event(r dice) Event {
	verb, outcome := "Accepted", "success"
	if a.failure != "" {
		verb, outcome = "Failed", "failure"
	}
	a.from.Port = r.between(32768, 60999)
	return Event{
		Time:    a.at,
		Message: fmt.Sprintf("%s %s for %s from %s port %d", verb, a.method, a.user, a.from.IP, a.from.Port),
		Event:   happening{Action: "ssh_" + a.method, Outcome: outcome, Reason: a.failure},
		Host:    host{a.on.Hostname, a.on.IP},
		User:    user{Name: a.user},
		Source:  a.from,
		Process: process{Name: "sshd", PID: r.pid()},
		Trace:   trace{r.traceID()},
	}
}

func guess(r dice, at time.Time, on Asset, from endpoint) attempt {
	a := attempt{at, on, favour(r, guessedNames), from, "password", "unknown_user"}
	if a.user == guessedNames[0] {
		a.failure = "bad_password"
	}
	return a
}

func (c *Company) auth(r dice, d time.Time) []Event {
	attempts := slices.Concat(c.staffLogins(r, d), c.backupLogins(r, d), c.falseLeads(r, d))
	for range c.volume(r, d, 165, 165) {
		attempts = append(attempts, guess(r, r.moment(d, allHours), pick(r, c.byService["remote-access"]), scanner(r)))
	}
	if c.daysAgo(d) == intrusionDaysAgo {
		attempts = append(attempts, c.intrusionLogins(d)...)
	}
	events := make([]Event, len(attempts))
	for i, a := range attempts {
		events[i] = a.event(r)
		events[i].Service = service{Name: c.serviceOf(a.on)}
	}
	return events
}

// staffLogins go from a workstation to a bastion, and mostly on from there.
func (c *Company) staffLogins(r dice, d time.Time) []attempt {
	var attempts []attempt
	for range c.volume(r, d, 78, 16) {
		target := pick(r, c.CMDB.Assets)
		who := c.CMDB.People[target.OwnerID-1]
		bastion := pick(r, c.byService["remote-access"])
		at := r.moment(d, officeHours)
		if at.Add(2*time.Minute).Day() != d.Day() {
			continue // the session would spill into the next day's index
		}
		method := "publickey"
		if r.oneIn(5) {
			method = "password"
			attempts = append(attempts, attempt{at, bastion, who.Username, workstation(who), method, "bad_password"})
			at = at.Add(r.seconds(3, 15))
		}
		attempts = append(attempts, attempt{at, bastion, who.Username, workstation(who), method, ""})
		if target != bastion && !r.oneIn(4) {
			attempts = append(attempts, attempt{at.Add(r.seconds(5, 90)), target, who.Username, endpoint{IP: bastion.IP}, "publickey", ""})
		}
	}
	return attempts
}

// backupLogins are what the backup account normally does: by key, from the
// backup server, soon after 04:15.
func (c *Company) backupLogins(r dice, d time.Time) []attempt {
	var attempts []attempt
	for i, db := range c.byService["customer-db"][:4] {
		at := d.Add(clock(4, 15+5*i, r.IntN(20)))
		attempts = append(attempts, attempt{at, db, backupAccount, endpoint{IP: c.hosts[backupHost].IP}, "publickey", ""})
	}
	return attempts
}

// falseLeads are bursts of failures that come to nothing.
func (c *Company) falseLeads(r dice, d time.Time) []attempt {
	var attempts []attempt
	switch c.daysAgo(d) {
	case 9: // a guesser who never gets in
		for range 120 {
			at := d.Add(clock(21, 10, r.IntN(900)))
			attempts = append(attempts, guess(r, at, c.hosts["jump-prod-01"], outside(luckless)))
		}
	case 5: // a deployment job that retries with an expired key
		for i := range 45 {
			from := endpoint{IP: c.hosts["ci-prod-02"].IP}
			attempts = append(attempts, attempt{d.Add(clock(13, i, 7)), c.hosts["web-prod-03"], "deploy", from, "publickey", "expired_key"})
		}
	}
	return attempts
}

var luckless = netip.MustParseAddr("192.0.2.66")
