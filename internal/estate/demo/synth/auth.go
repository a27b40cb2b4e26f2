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

func (a attempt) event(r random) Event {
	verb := "Accepted"
	outcome := "success"
	if a.failure != "" {
		verb = "Failed"
		outcome = "failure"
	}

	a.from.Port = r.between(32768, 60999)
	return Event{
		Time:    a.at,
		Message: fmt.Sprintf("%s %s for %s from %s port %d", verb, a.method, a.user, a.from.IP, a.from.Port),
		Event:   eventDetails{Action: "ssh_" + a.method, Outcome: outcome, Reason: a.failure},
		Host:    host{a.on.Hostname, a.on.IP},
		User:    user{Name: a.user},
		Source:  a.from,
		Process: process{Name: "sshd", PID: r.pid()},
		Trace:   trace{r.traceID()},
	}
}

// keyLogin is a successful login from one host to another.
func keyLogin(at time.Time, from, to Asset, user string) attempt {
	return attempt{at: at, on: to, user: user, from: endpoint{IP: from.IP}, method: "publickey"}
}

func guess(r random, at time.Time, on Asset, from endpoint) attempt {
	name := pickEarly(r, guessedNames)
	a := attempt{at: at, on: on, user: name, from: from, method: "password", failure: "unknown_user"}
	if a.user == guessedNames[0] {
		a.failure = "bad_password"
	}
	return a
}

func (c *Company) auth(r random, d time.Time) []Event {
	attempts := slices.Concat(c.staffLogins(r, d), c.backupLogins(r, d), c.falseLeads(r, d))
	for range c.volume(r, d, 165, 165) {
		at := r.moment(d, allHours)
		bastion := pick(r, c.byService["remote-access"])
		attempts = append(attempts, guess(r, at, bastion, scanner(r)))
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
func (c *Company) staffLogins(r random, d time.Time) []attempt {
	var attempts []attempt
	for range c.volume(r, d, 78, 16) {
		target := pick(r, c.CMDB.Assets)
		who := c.CMDB.People[target.OwnerID-1]
		bastion := pick(r, c.byService["remote-access"])
		at := r.moment(d, officeHours)
		if at.Add(2*time.Minute).Day() != d.Day() {
			continue // the session would spill into the next day's index
		}

		login := attempt{at: at, on: bastion, user: who.Username, from: workstation(who), method: "publickey"}
		if r.oneIn(5) {
			login.method = "password"
			mistyped := login
			mistyped.failure = "bad_password"
			attempts = append(attempts, mistyped)
			login.at = at.Add(r.seconds(3, 15))
		}
		attempts = append(attempts, login)

		if target != bastion && !r.oneIn(4) {
			attempts = append(attempts, keyLogin(login.at.Add(r.seconds(5, 90)), bastion, target, who.Username))
		}
	}
	return attempts
}

// backupLogins are what the backup account normally does: by key, from the
// backup server, soon after 04:15.
func (c *Company) backupLogins(r random, d time.Time) []attempt {
	var attempts []attempt
	for i, db := range c.byService["customer-db"][:4] {
		at := d.Add(clock(4, 15+5*i, r.IntN(20)))
		attempts = append(attempts, keyLogin(at, c.hosts[backupHost], db, backupAccount))
	}
	return attempts
}

// falseLeads are bursts of failures that come to nothing.
func (c *Company) falseLeads(r random, d time.Time) []attempt {
	var attempts []attempt
	switch c.daysAgo(d) {
	case 9: // a guesser who never gets in
		for range 120 {
			at := d.Add(clock(21, 10, r.IntN(900)))
			attempts = append(attempts, guess(r, at, c.hosts["jump-prod-01"], outside(failedGuesser)))
		}
	case 5: // a deployment job that retries with an expired key
		for i := range 45 {
			retry := keyLogin(d.Add(clock(13, i, 7)), c.hosts["ci-prod-02"], c.hosts["web-prod-03"], "deploy")
			retry.failure = "expired_key"
			attempts = append(attempts, retry)
		}
	}
	return attempts
}

var failedGuesser = netip.MustParseAddr("192.0.2.66")
