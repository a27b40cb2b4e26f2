package synth

import (
	"fmt"
	"time"
)

const incidentFields = `id title:text status severity created:date
host.name source.ip:ip user.name assignee description:text`

// Incident is one document of the incidents index.
type Incident struct {
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	Status      string    `json:"status"`
	Severity    string    `json:"severity"`
	Created     time.Time `json:"created"`
	Host        host      `json:"host"`
	Source      endpoint  `json:"source,omitzero"`
	User        user      `json:"user,omitzero"`
	Assignee    string    `json:"assignee"`
	Description string    `json:"description"`
}

const (
	incidentCount   = 50
	intrusionNumber = 42
)

// incidentDocuments yields the incidents in order of creation.
func (c *Company) incidentDocuments(yield func(string, any) bool) {
	r := c.random("incidents")
	notable := c.notableIncidents()
	var responders []Person
	for _, p := range c.CMDB.People {
		if c.CMDB.Teams[p.TeamID-1].Name == "security" {
			responders = append(responders, p)
		}
	}

	for n := 1; n <= incidentCount; n++ {
		inc, ok := notable[n]
		if !ok {
			inc = c.routineIncident(r, n)
		}
		inc.ID = fmt.Sprintf("INC-%04d", n)
		inc.Assignee = pick(r, responders).Username
		if !yield(inc.ID, inc) {
			return
		}
	}
}

// incidentSlot is the earliest time for incident n. Slots are ten hours apart
// before the intrusion and five after it, which ends before the anchor day.
func (c *Company) incidentSlot(n int) time.Time {
	gap := 10 * time.Hour
	if n > intrusionNumber {
		gap = 5 * time.Hour
	}
	return c.intrusionIncident().Created.Add(time.Duration(n-intrusionNumber) * gap)
}

// notableIncidents are the intrusion, the false leads that left traces in the
// logs, and the rest of the four that are both active and of high severity.
func (c *Company) notableIncidents() map[int]Incident {
	at := func(daysAgo, hour, minute int) time.Time {
		return c.opts.Anchor.AddDate(0, 0, -daysAgo).Add(clock(hour, minute, 0))
	}
	return map[int]Incident{
		19: {
			Title: "Disk errors on mq-prod-05", Status: "resolved", Severity: "medium", Created: at(12, 9, 40),
			Host: host{Name: "mq-prod-05"}, Description: "Repeated I/O errors. A failing disk, since replaced.",
		},
		27: {
			Title: "Password guessing on jump-prod-01", Status: "resolved", Severity: "high", Created: at(9, 21, 30),
			Host: host{Name: "jump-prod-01"}, Source: endpoint{IP: failedGuesser},
			Description: "A burst of failed SSH logins from one address. None succeeded.",
		},
		34: {
			Title: "Payment timeouts", Status: "investigating", Severity: "high", Created: at(6, 18, 45),
			Host: host{Name: "pay-prod-07"}, Description: "Payment requests timed out for twenty minutes. Cause unknown.",
		},
		36: {
			Title: "Repeated key failures", Status: "false_positive", Severity: "medium", Created: at(5, 13, 50),
			Host: host{Name: "web-prod-03"}, Source: endpoint{IP: c.hosts["ci-prod-02"].IP}, User: user{Name: "deploy"},
			Description: "A deployment job kept retrying with an expired key.",
		},
		intrusionNumber: c.intrusionIncident(),
		45: {
			Title: "Unpatched critical flaw", Status: "open", Severity: "high", Created: c.incidentSlot(45),
			Host: host{Name: "web-prod-11"}, Description: "A public host is past its patch deadline.",
		},
		48: {
			Title: "Secret in a build log", Status: "investigating", Severity: "high", Created: c.incidentSlot(48),
			Host: host{Name: "ci-prod-04"}, Description: "A build printed a credential. Rotation is under way.",
		},
	}
}

func (c *Company) routineIncident(r random, n int) Incident {
	kinds := []struct{ title, description, service string }{
		{"Web scanner activity", "Requests for well-known admin paths.", "web-shop"},
		{"Phishing report", "A member of staff reported a suspicious link.", "support-desk"},
		{"Unexpected open port", "The weekly scan found a listener that is not on record.", "inventory"},
		{"Certificate near expiry", "A TLS certificate has under a week left.", "mobile-api"},
		{"Unapproved package", "Software was installed outside a change.", "analytics"},
		{"Agent stopped reporting", "No metrics arrived for half an hour.", "monitoring"},
	}

	kind := pickEarly(r, kinds)
	on := pick(r, c.byService[kind.service])
	inc := Incident{
		Title: kind.title, Description: kind.description, Host: host{Name: on.Hostname},
		Created:  c.incidentSlot(n).Add(time.Duration(r.IntN(180)) * time.Minute),
		Status:   pickEarly(r, []string{"resolved", "false_positive"}),
		Severity: pickEarly(r, []string{"low", "medium", "high", "critical"}),
	}

	if kind == kinds[0] {
		inc.Source = endpoint{IP: scanner(r).IP}
	} else {
		inc.User = user{Name: c.CMDB.People[on.OwnerID-1].Username}
	}
	if n > 37 && !r.oneIn(4) {
		inc.Status = pick(r, []string{"open", "investigating"})
		inc.Severity = pick(r, []string{"low", "medium"})
	}
	return inc
}
