package synth

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var anchor = time.Date(2026, 3, 11, 0, 0, 0, 0, time.UTC)

// everyVersion runs a test of what no seed, anchor or scale may change.
func everyVersion(t *testing.T, test func(*testing.T, *Company)) {
	for seed := range uint64(7) {
		opts := Options{Anchor: anchor.AddDate(0, 0, int(seed)), Seed: seed, Scale: 1 + int(seed/6)}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, New(opts)) })
	}
}

func documents[T any](c *Company, prefix string) []T {
	var docs []T
	for _, index := range c.Indexes() {
		if strings.HasPrefix(index.Name, prefix) {
			for _, doc := range index.Documents {
				docs = append(docs, doc.(T))
			}
		}
	}
	return docs
}

func TestSameOptionsGiveSameData(t *testing.T) {
	fingerprint := func(seed uint64) [32]byte {
		c := New(Options{anchor, seed, 1})
		text, err := json.Marshal([]any{c.CMDB, documents[any](c, "")})
		if err != nil {
			t.Fatal(err)
		}
		return sha256.Sum256(text)
	}
	first := fingerprint(1)
	if first != fingerprint(1) {
		t.Error("one seed gave two results")
	}
	if first == fingerprint(2) {
		t.Error("two seeds gave one result")
	}
}

func TestCriticalProductionHosts(t *testing.T) {
	everyVersion(t, func(t *testing.T, c *Company) {
		var all, restricted int
		for _, a := range c.prod {
			if c.CMDB.Services[a.ServiceID-1].Tier == 1 {
				all++
				if a.Classification == "restricted" {
					restricted++
				}
			}
		}
		if all != 84 || restricted != 11 {
			t.Errorf("%d hosts, %d restricted; want 84 and 11", all, restricted)
		}
		if got := c.hosts["db-prod-01"].Classification; got != "restricted" {
			t.Errorf("db-prod-01 is %q", got)
		}
	})
}

func leaves(m Mapping) int {
	if m.Type != "" {
		return 1
	}
	n := 0
	for _, field := range m.Properties {
		n += leaves(field)
	}
	return n
}

func TestDailyIndexes(t *testing.T) {
	everyVersion(t, func(t *testing.T, c *Company) {
		perLog := map[string]int{}
		for _, index := range c.Indexes() {
			parts := strings.Split(index.Name, "-")
			if parts[0] != "logs" {
				continue
			}
			perLog[parts[1]]++
			if n := leaves(index.Mapping); n != 296 {
				t.Fatalf("%s maps %d fields, want 296", index.Name, n)
			}
			for id, doc := range index.Documents {
				if e := doc.(Event); e.Time.Format("2006.01.02") != parts[2] || e.Trace.ID == "" || e.Host.Name == "" {
					t.Fatalf("%s in %s is on the wrong day, or lacks a trace or a host: %+v", id, index.Name, e)
				}
			}
		}
		if diff := cmp.Diff(map[string]int{"auth": 21, "web": 21, "syslog": 21}, perLog); diff != "" {
			t.Error(diff)
		}
	})
}

func TestIntrusionLogins(t *testing.T) {
	everyVersion(t, func(t *testing.T, c *Company) {
		d := c.opts.Anchor.AddDate(0, 0, -2)
		within := func(e Event, from, until time.Duration) bool { return e.Time.Sub(d) >= from && e.Time.Sub(d) < until }
		var fromAttacker, failures int
		var account []string
		for _, e := range documents[Event](c, "logs-auth-") {
			if e.Source.IP.String() == "203.0.113.77" {
				fromAttacker++
				if e.Event.Outcome == "failure" && e.Host.Name == "jump-prod-02" && within(e, clock(2, 5, 0), clock(2, 30, 0)) {
					failures++
				}
			}
			if e.User.Name == "svc_backup" && within(e, clock(1, 40, 0), clock(3, 40, 0)) {
				account = append(account, fmt.Sprintf("%s %s %s %s", e.Time.Format(time.TimeOnly), e.Event.Outcome, e.Source.IP, e.Host.Name))
			}
		}
		if fromAttacker != 1501 || failures != 1500 {
			t.Errorf("the attacker has %d events and %d failures, want 1501 and 1500", fromAttacker, failures)
		}
		want := []string{"02:31:12 success 203.0.113.77 jump-prod-02", "02:46:15 success 10.20.167.107 db-prod-01"}
		if diff := cmp.Diff(want, account); diff != "" {
			t.Error(diff)
		}
	})
}

func TestBackgroundLogins(t *testing.T) {
	count := func(scale int) (all, failed int) {
		for _, e := range documents[Event](New(Options{anchor, 1, scale}), "logs-auth-") {
			if e.Source.IP != attacker {
				all++
				if e.Event.Outcome == "failure" {
					failed++
				}
			}
		}
		return all / Days, failed / Days
	}
	if all, failed := count(1); all < 270 || all > 330 || failed < 165 || failed > 195 {
		t.Errorf("%d logins a day, %d failed; want about 300 and 180", all, failed)
	}
	if all, _ := count(5); all < 1300 || all > 1650 {
		t.Errorf("%d logins a day at scale 5, want about 1500", all)
	}
}

func TestBeaconIsTheSteadiestPair(t *testing.T) {
	everyVersion(t, func(t *testing.T, c *Company) {
		times := map[string][]time.Time{}
		for _, e := range documents[Event](c, "edr-") {
			if e.Destination.IP.IsValid() {
				pair := e.Host.Name + " " + e.Destination.IP.String()
				times[pair] = append(times[pair], e.Time)
			}
		}
		steadiest, least := "", math.Inf(1)
		for pair, at := range times {
			gaps := float64(len(at) - 1)
			if gaps < 4 {
				continue
			}
			mean, squares := at[len(at)-1].Sub(at[0]).Seconds()/gaps, 0.0
			for i := range at[1:] {
				off := at[i+1].Sub(at[i]).Seconds() - mean
				squares += off * off
			}
			if variation := math.Sqrt(squares/gaps) / mean; variation < least {
				steadiest, least = pair, variation
			}
		}
		if steadiest != "jump-prod-02 198.51.100.23" {
			t.Errorf("the steadiest of %d pairs is %s", len(times), steadiest)
		}
	})
}

func TestIncidents(t *testing.T) {
	everyVersion(t, func(t *testing.T, c *Company) {
		var activeHigh []string
		previous := c.opts.Anchor.AddDate(0, 0, 1-Days)
		for _, inc := range documents[Incident](c, "incidents") {
			if inc.Severity == "high" && (inc.Status == "open" || inc.Status == "investigating") {
				activeHigh = append(activeHigh, inc.ID)
			}
			if !inc.Created.After(previous) || !inc.Created.Before(c.opts.Anchor) {
				t.Errorf("%s was created at %s, after one at %s", inc.ID, inc.Created, previous)
			}
			if _, ok := c.hosts[inc.Host.Name]; !ok {
				t.Errorf("%s is about %q, which is not in the CMDB", inc.ID, inc.Host.Name)
			}
			previous = inc.Created
		}
		if diff := cmp.Diff([]string{"INC-0034", "INC-0042", "INC-0045", "INC-0048"}, activeHigh); diff != "" {
			t.Error(diff)
		}
	})
}

func TestNoRealAddresses(t *testing.T) {
	reserved := func(ip netip.Addr) bool {
		network, _ := ip.Prefix(24)
		return !ip.IsValid() || ip.IsPrivate() || slices.Contains([]string{"192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24"}, network.String())
	}
	for _, doc := range documents[any](New(Options{anchor, 1, 1}), "") {
		if e, ok := doc.(Event); ok && (!reserved(e.Source.IP) || !reserved(e.Destination.IP)) {
			t.Fatalf("%s to %s", e.Source.IP, e.Destination.IP)
		}
	}
}
