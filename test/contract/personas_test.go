package contract

import (
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestForbiddenReadsAsUnknown(t *testing.T) {
	s := Demo(t)
	c := s.As(t, L1)
	for _, probe := range []struct{ tool, arguments, forbidden, reason string }{
		{"get_asset", `{"hostname":%q}`, "db-prod-01", "unknown"}, // The database hides the row, so picket cannot tell.
		{"describe_dataset", `{"name":%q}`, "edr", "forbidden"},
		{"count_events", `{"dataset":%q,"start":"now-1h"}`, "edr-events-*", "forbidden"},
		{"search_events", `{"dataset":%q,"start":"now-1h"}`, "edr", "forbidden"},
		{"search_events", `{"dataset":"web","start":"now-1h","fields":[%q]}`, "user.email", "forbidden"},
		{"count_events", `{"dataset":"web","start":"now-1h","filters":{%q:"x"}}`, "user.email", "forbidden"},
		{"top_values", `{"dataset":"web","start":"now-1h","field":%q}`, "user.email", "forbidden"},
		{"top_values", `{"dataset":"web","start":"now-1h","field":%q}`, "labels.api_token", "forbidden"},
	} {
		forbidden := c.Refusal(probe.tool, probe.arguments, probe.forbidden)
		Equal(t, "reason for "+probe.forbidden, s.LastRecord(t).Reason, probe.reason)
		unknown := c.Refusal(probe.tool, probe.arguments, "zzz")
		Equal(t, "reason for zzz", s.LastRecord(t).Reason, "unknown")
		Equal(t, "refusal", forbidden, strings.Replace(unknown, "zzz", probe.forbidden, 1))
	}
}

func TestWithheldFieldsAreCountedNotNamed(t *testing.T) {
	s := Demo(t)
	people := s.As(t, L1).Ask("describe_dataset", `{"name":"cmdb.people"}`)
	Equal(t, "withheld", people.Withheld, 2)
	Lacks(t, people.Text, "email", "phone")
	Contains(t, s.As(t, L3).Ask("describe_dataset", `{"name":"cmdb.people"}`).Text, "email", "phone", `"withheld":0`)
	for _, persona := range []string{L1, L3} {
		Lacks(t, s.As(t, persona).Ask("describe_dataset", `{"name":"web"}`).Text, "api_token")
	}
}

func TestResponderGetsTheHostAndPseudonyms(t *testing.T) {
	c := Demo(t).As(t, L3)
	Contains(t, c.Ask("get_asset", `{"hostname":"db-prod-01"}`).Text, `"service":"customer-db"`, `"classification":"restricted"`)

	const scope = `"dataset":"web","incident_id":"INC-0042","start":"incident","end":"incident+24h"`
	emails, accounts := c.Ask("top_values", `{%s,"field":"user.email"}`, scope), c.Ask("top_values", `{%s,"field":"user.name"}`, scope)
	Equal(t, "each account has one address", Column("count", emails), Column("count", accounts))
	Lacks(t, emails.Text, "@example")
	again := c.Ask("top_values", `{%s,"field":"user.email","filters":{"user.name":%q}}`, scope, accounts.Rows[0][0])
	read := c.Ask("search_events", `{%s,"fields":["user.email"],"limit":1,"filters":{"user.name":%q}}`, scope, accounts.Rows[0][0])
	Equal(t, "the pseudonym is stable", Column("user.email", read), Column("user.email", again))
	Contains(t, read.Table(), "anon-")
	Equal(t, "its events", c.Ask("count_events", `{%s,"filters":{"user.email":%q}}`, scope, read.Table()).Total, again.Total)
	Contains(t, c.Refusal("count_events", `{%s,"filters":{"user.email":"a@example.org"}}`, scope), "masked", "another field", "top_values")
}

func TestAToolWithNothingBehindItIsNotListed(t *testing.T) {
	x := NewIndexes(t)
	s := Serve(t, Setup{Catalog: x.Catalog()})
	c := s.As(t, L1)
	listed, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	Contains(t, marshal(t, listed), `"count_events"`)
	Lacks(t, marshal(t, listed), `"get_asset"`, `"list_incidents"`, `"get_incident"`)
	Equal(t, "refusal", c.Refusal("get_asset", `{}`), strings.Replace(c.Refusal("zzz", `{}`), "zzz", "get_asset", 1))
	Equal(t, "records", len(s.Records(t)), 2)
}
