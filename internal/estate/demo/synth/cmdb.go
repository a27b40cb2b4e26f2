package synth

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// CMDB holds the rows of the seven tables. A row's ID is its position, from 1.
type CMDB struct {
	Teams           []Team
	People          []Person
	Services        []Service
	Dependencies    []Dependency
	Assets          []Asset
	Changes         []Change
	Vulnerabilities []Vulnerability
}

// Team is a row of teams.
type Team struct {
	ID            int
	Name, Channel string
}

// Person is a row of people.
type Person struct {
	ID, TeamID                          int
	Name, Username, Title, Email, Phone string
}

// Service is a row of services.
type Service struct {
	ID, Tier, TeamID  int
	Name, Description string
}

// Dependency says that ServiceID needs DependsOnID.
type Dependency struct {
	ServiceID, DependsOnID int
}

// Asset is a row of assets: one host.
type Asset struct {
	ID, ServiceID, OwnerID                                           int
	Hostname, OS, Environment, Classification, Location, Description string
	IP                                                               netip.Addr
}

const teamSize = 6

func (c *Company) newCMDB() CMDB {
	r := c.random("cmdb")
	var db CMDB
	for i, name := range teamNames {
		db.Teams = append(db.Teams, Team{ID: i + 1, Name: name, Channel: "#" + name + "-oncall"})
	}
	db.People = people()

	for i, p := range servicePlans {
		db.Services = append(db.Services, Service{
			ID:          i + 1,
			Name:        p.name,
			Description: p.purpose,
			Tier:        p.tier,
			TeamID:      slices.Index(teamNames, p.team) + 1,
		})
		for need := range strings.FieldsSeq(p.needs) {
			id := slices.IndexFunc(servicePlans, func(p servicePlan) bool { return p.name == need }) + 1
			db.Dependencies = append(db.Dependencies, Dependency{ServiceID: i + 1, DependsOnID: id})
		}
	}

	db.Assets = assets(r, db.Services)
	db.Changes = changes(r, db.Assets, c.opts.Anchor)
	db.Vulnerabilities = vulnerabilities(r, db.Assets, c.opts.Anchor)
	return db
}

// people are named after trees and birds, so that nobody takes them for real.
func people() []Person {
	trees := []string{"Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Rowan"}
	birds := []string{"Auk", "Crake", "Egret", "Ibis", "Rook", "Tern"}
	titles := [teamSize]string{"team lead", "senior engineer", "senior engineer", "engineer", "engineer", "analyst"}

	rows := make([]Person, len(teamNames)*teamSize)
	for i := range rows {
		first := trees[i%len(trees)]
		last := birds[(i+i/len(trees))%len(birds)]
		rows[i] = Person{
			ID:       i + 1,
			TeamID:   i/teamSize + 1,
			Title:    titles[i%teamSize],
			Name:     first + " " + last,
			Username: strings.ToLower(first[:1] + last),
			Email:    strings.ToLower(first+"."+last) + "@example.com",
			Phone:    fmt.Sprintf("+1-202-555-01%02d", i),
		}
	}
	return rows
}

func assets(r random, services []Service) []Asset {
	systems := []string{"Ubuntu 24.04", "Ubuntu 22.04", "Debian 12", "RHEL 9"}
	taken := map[netip.Addr]bool{jumpAddress: true}
	var rows []Asset
	for i, p := range servicePlans {
		for e, env := range environments {
			for n := range p.hosts[e] {
				a := Asset{
					ID:             len(rows) + 1,
					ServiceID:      services[i].ID,
					OwnerID:        owner(r, services[i].TeamID),
					Hostname:       fmt.Sprintf("%s-%s-%02d", p.prefix, env.short, n+1),
					OS:             pickEarly(r, systems),
					Environment:    env.name,
					Classification: p.classify(env.name, n),
					Location:       pick(r, env.sites),
					Description:    p.role,
				}

				for !a.IP.IsValid() || taken[a.IP] {
					a.IP = netip.AddrFrom4([4]byte{10, env.subnet, byte(r.between(1, 250)), byte(r.between(2, 250))})
				}
				taken[a.IP] = true

				if a.Hostname == jumpHost {
					// Its owner is always outside the team that owns its service.
					a.IP = jumpAddress
					a.OwnerID = member(r, slices.Index(teamNames, "platform")+1)
				}
				rows = append(rows, a)
			}
		}
	}
	return rows
}

// owner is usually, but not always, in the team that owns the host's service.
func owner(r random, teamID int) int {
	if r.oneIn(4) {
		teamID = r.between(1, len(teamNames))
	}
	return member(r, teamID)
}

func member(r random, teamID int) int { return (teamID-1)*teamSize + r.between(1, teamSize) }

// Change is a row of changes: planned or emergency work on one host.
type Change struct {
	ID, AssetID, RequesterID int
	Kind, Status, Summary    string
	Scheduled                time.Time
}

func changes(r random, hosts []Asset, anchor time.Time) []Change {
	summaries := []string{
		"Apply monthly patches", "Deploy a new release", "Rotate TLS certificates", "Grow the data volume",
		"Upgrade the kernel", "Tighten firewall rules", "Replace a failed disk",
	}

	rows := make([]Change, 160)
	for i := range rows {
		a := pick(r, hosts)
		at := anchor.AddDate(0, 0, i*67/len(rows)-60).Add(clock(r.between(8, 19), 30*r.IntN(2), 0))
		status := "planned"
		if at.Before(anchor) {
			status = pick(r, []string{"done", "done", "done", "done", "done", "rolled_back", "cancelled"})
		}
		rows[i] = Change{
			ID:          i + 1,
			AssetID:     a.ID,
			RequesterID: a.OwnerID,
			Scheduled:   at,
			Status:      status,
			Kind:        pickEarly(r, []string{"standard", "normal", "emergency"}),
			Summary:     pickEarly(r, summaries),
		}
	}
	return rows
}

// Vulnerability is a row of vulnerabilities: one advisory on one host.
type Vulnerability struct {
	ID, AssetID               int
	Advisory, Package, Status string
	CVSS                      float64
	Found                     time.Time
}

func vulnerabilities(r random, hosts []Asset, anchor time.Time) []Vulnerability {
	// The advisories are invented, so they do not look like CVE numbers.
	advisories := []Vulnerability{
		{Advisory: "ADV-1007", Package: "curl", CVSS: 5.3},
		{Advisory: "ADV-1012", Package: "openssl", CVSS: 7.5},
		{Advisory: "ADV-1019", Package: "vim", CVSS: 3.3},
		{Advisory: "ADV-1023", Package: "linux", CVSS: 7.8},
		{Advisory: "ADV-1031", Package: "systemd", CVSS: 5.5},
		{Advisory: "ADV-1038", Package: "openssh", CVSS: 8.1},
		{Advisory: "ADV-1044", Package: "sudo", CVSS: 8.8},
		{Advisory: "ADV-1050", Package: "glibc", CVSS: 9.8},
	}

	var rows []Vulnerability
	for _, a := range hosts {
		for i, v := range advisories {
			if r.oneIn(5 + 2*i) {
				v.ID = len(rows) + 1
				v.AssetID = a.ID
				v.Status = pickEarly(r, []string{"fixed", "open", "accepted"})
				v.Found = anchor.AddDate(0, 0, -r.between(3, 120))
				rows = append(rows, v)
			}
		}
	}
	return rows
}
