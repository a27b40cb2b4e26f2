package service

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/operator/check"
	"picket/internal/server/gate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

const (
	// serviceAccount is the one that the estate's OpenSearch lets impersonate the users named caller_*.
	serviceAccount = "picket_service"
	securityAPI    = "/_plugins/_security/api/"
	thatDay        = `"dataset":"ev","start":"2026-03-01","end":"2026-03-02"`
	anyHostRule    = `{title: any, id: any, level: high, logsource: {product: app}, detection: {s: {host|endswith: host}, condition: s}}`
)

// An office has two callers of one persona, ana and bo. Each may read only their own team's events and rows.
type office struct {
	*Server
	ana, bo string
	// dbAccount is the service account in PostgreSQL. group is a role that ana is in.
	dbAccount, group string
	events           Indexes
}

// ownEvents is how many events each team has.
var ownEvents = map[string]int{"red": 23, "blue": 31}

func newOffice(t *testing.T) office {
	NeedsSecurity(t)
	o := office{ana: "caller_" + Name(), bo: "caller_" + Name() + "@Corp.example", dbAccount: Name(), group: Name()}

	o.events = NewIndexes(t)
	var documents []string
	for team, n := range ownEvents {
		for i := range n {
			documents = append(documents, fmt.Sprintf(
				`{"@timestamp":"2026-03-01T10:00:%02dZ","team":%q,"host":"%[2]s-host","note":"%[2]s note"}`, i, team))
		}
	}
	o.events.Create("a", 2, `"team":{"type":"keyword"},"host":{"type":"keyword"},"note":{"type":"keyword"}`, documents...)

	logs := config.Login{User: serviceAccount, Impersonate: true}
	logs.PasswordFile = estatetest.Shared(t).PasswordFile(estate.OpenSearch, Auditor)
	password, err := logs.Password()
	Must(t, err)
	Admin(t, http.MethodPut, securityAPI+"internalusers/"+serviceAccount, fmt.Sprintf(`{"password":"%s"}`, password))
	o.addLogUser(t, o.ana, `"dls":"{\"term\":{\"team\":\"red\"}}"`)
	o.addLogUser(t, o.bo, `"dls":"{\"term\":{\"team\":\"blue\"}}","fls":["~note"]`)

	schema := o.addRoles(t, password)
	db := config.Login{User: o.dbAccount, PasswordFile: logs.PasswordFile, Impersonate: true}

	text := o.events.Catalog("team: {type: keyword}", "host: {type: keyword, entity: host}", "note: {type: keyword}") + fmt.Sprintf(`
    logsource: {product: app}
  rows: {source: cmdb, table: %s.rows, allowed: [l1_analyst], fields: {id: {type: integer, use: id}, team: {type: text}}}
  me:
    source: cmdb
    select: "SELECT current_user::text AS role, current_setting('picket.caller') AS caller, current_setting('statement_timeout') AS timeout"
    allowed: [l1_analyst]
    fields: {role: {type: text}, caller: {type: text}, timeout: {type: text}}
`, schema)

	edit := func(cfg *config.Config) {
		cfg.Personas[L1] = config.Persona{"siem": logs, "cmdb": db}
		source := cfg.Sources["cmdb"]
		source.URL += "&pool_max_conns=1" // Every transaction follows another caller's on one connection.
		cfg.Sources["cmdb"] = source
	}

	rules := filepath.Join(t.TempDir(), "rules.yml")
	Must(t, os.WriteFile(rules, []byte(anyHostRule), 0o600))

	extra := fmt.Sprintf("audit: {arguments: true}\nlimits: {calls_per_minute: 60000}\nsigma: {rules: [%q]}", rules)
	o.Server = Serve(t, Setup{Catalog: text, Edit: edit, Extra: extra})
	return o
}

func (o office) addLogUser(t *testing.T, name, limits string) {
	role := Name()
	Admin(t, http.MethodPut, securityAPI+"roles/"+role, fmt.Sprintf(
		`{"index_permissions":[{"index_patterns":[%q],"allowed_actions":["read","indices:admin/mappings/get"],%s}]}`,
		o.events.Pattern(), limits))
	t.Cleanup(func() { Admin(t, http.MethodDelete, securityAPI+"roles/"+role, "") })
	addInternalUser(t, name, fmt.Sprintf(`"opendistro_security_roles":[%q]`, role))
}

func addInternalUser(t *testing.T, name, rights string) {
	Admin(t, http.MethodPut, securityAPI+"internalusers/"+name, fmt.Sprintf(`{"password":"%s-A1-%s",%s}`, Name(), Name(), rights))
	t.Cleanup(func() { Admin(t, http.MethodDelete, securityAPI+"internalusers/"+name, "") })
}

// addRoles returns the schema of a table in which ana's rows are found by her role, and bo's by picket.caller.
func (o office) addRoles(t *testing.T, password string) (schema string) {
	names := strings.NewReplacer("ACCOUNT", o.dbAccount, "TEAM", o.group, "ANA", o.ana, "BO", o.bo, "SECRET", password)
	SQL(t, names.Replace(`CREATE ROLE ACCOUNT LOGIN NOINHERIT PASSWORD 'SECRET'; GRANT CONNECT ON DATABASE cmdb TO ACCOUNT;
		CREATE ROLE TEAM; CREATE ROLE ANA IN ROLE TEAM; CREATE ROLE "BO"; GRANT ANA, "BO" TO ACCOUNT;
		ALTER ROLE ACCOUNT SET statement_timeout = '9s';
		ALTER ROLE ANA SET statement_timeout = '8s'; ALTER ROLE ANA IN DATABASE cmdb SET statement_timeout = '700ms'`))
	t.Cleanup(func() { SQL(t, names.Replace(`DROP OWNED BY ACCOUNT; DROP ROLE ACCOUNT, TEAM, ANA, "BO"`)) })

	schema = Schema(t, names.Replace(`CREATE TABLE rows AS
			SELECT id, CASE WHEN id <= 23 THEN 'red' ELSE 'blue' END AS team FROM generate_series(1, 54) id;
		ALTER TABLE rows ENABLE ROW LEVEL SECURITY; GRANT SELECT ON rows TO TEAM, "BO";
		CREATE POLICY by_role ON rows TO TEAM USING (team = 'red');
		CREATE POLICY by_name ON rows USING (team = 'blue' AND current_setting('picket.caller') = 'BO')`))
	SQL(t, names.Replace("GRANT USAGE ON SCHEMA "+schema+` TO TEAM, "BO"`))
	return schema
}

// call asks as a user of any name, even one that no token could carry.
func call(t *testing.T, s *Server, persona, user, tool, arguments string) gate.Reply {
	session, err := s.Enter(gate.Caller{Name: "tester", Persona: persona, User: user})
	Must(t, err)
	return session.Call(t.Context(), gate.Request{Tool: tool, Arguments: json.RawMessage(arguments)})
}

func TestTwoCallersOfOnePersonaEachGetOnlyTheirOwn(t *testing.T) {
	o := newOffice(t)
	url := o.Listen(t)

	ask := func(c *Client, own, other string) {
		n := int64(ownEvents[own])
		Equal(t, "events", c.Ask("count_events", `{%s}`, thatDay).Total, n)
		Equal(t, "top", c.Ask("top_values", `{%s,"field":"host"}`, thatDay).Table(), fmt.Sprintf("%s-host %d", own, n))
		Equal(t, "hunt", Column("count", c.Ask("hunt", `{%s}`, thatDay)), []string{fmt.Sprint(n)})
		Equal(t, "rows", c.Ask("query_table", `{"dataset":"rows"}`).Total, n)

		pages := c.Pages(`{`+thatDay+`,"fields":["team"],"limit":7}`, nil)
		Equal(t, "pages", Column("team", pages...), slices.Repeat([]string{own}, int(n)))

		for _, empty := range []string{
			c.Ask("count_events", `{%s,"filters":{"host":"%s-host"}}`, thatDay, other).Empty,
			c.Ask("query_table", `{"dataset":"rows","filters":{"team":%q}}`, other).Empty,
		} {
			Contains(t, empty, fmt.Sprintf("all %d ", n), own)
			Lacks(t, empty, other)
		}

		// The mappings that one has read must not answer for the other, from whom the engine hides a field.
		if own == "red" {
			Equal(t, "notes", c.Ask("count_events", `{%s,"filters":{"note":{"exists":true}}}`, thatDay).Total, n)
		} else {
			Contains(t, c.Refusal("count_events", `{%s,"filters":{"note":{"not":"x"}}}`, thatDay), "maps note for your login")
		}
	}

	var all sync.WaitGroup
	for _, who := range [][3]string{{o.ana, "red", "blue"}, {o.bo, "blue", "red"}} {
		for range 3 {
			c := Dial(t, url, Token(t, o.Config, who[0], L1))
			all.Go(func() {
				for range 4 {
					ask(c, who[1], who[2])
				}
			})
		}
	}
	all.Wait()
	Equal(t, "points in time left open", OpenSnapshots(t, o.events.Pattern()), 0)
}

func TestACursorAndAReplayBelongToTheirUser(t *testing.T) {
	o := newOffice(t)
	const search = `{` + thatDay + `,"fields":["team"],"limit":7}`

	var first Answer
	Must(t, json.Unmarshal([]byte(call(t, o.Server, L1, o.ana, "search_events", search).Text), &first))
	record := o.LastRecord(t)
	Equal(t, "user", record.User, o.ana)
	Contains(t, call(t, o.Server, L1, o.bo, "search_events", WithCursor(search, first.NextCursor)).Text, "does not belong")

	replay, err := o.Replay(t.Context(), "operator", record)
	Must(t, err)
	Equal(t, "same", replay.Same, true)

	record.User = "" // It was written before the persona impersonated.
	replay, err = o.Replay(t.Context(), "operator", record)
	Must(t, err)
	Contains(t, replay.Answer, "no name is known")
}

func TestARoleAndItsTimeoutLastOneTransaction(t *testing.T) {
	o := newOffice(t)
	for range 2 {
		for user, timeout := range map[string]string{o.ana: "700ms", o.bo: "9s"} {
			reply := call(t, o.Server, L1, user, "query_table", `{"dataset":"me"}`)
			Contains(t, reply.Text, fmt.Sprintf("[%q,%[1]q,%q]", user, timeout))
		}
	}

	lock := estatetest.Shared(t).Postgres(t, estate.Admin)
	table := o.table(t)
	_, err := lock.Exec(t.Context(), "BEGIN; LOCK "+table)
	Must(t, err)
	Contains(t, call(t, o.Server, L1, o.ana, "query_table", `{"dataset":"rows"}`).Text, "timed out")
	Contains(t, o.LastRecord(t).Cause, "statement timeout")
}

func (o office) catalog(t *testing.T) *catalog.Catalog {
	c, err := gate.LoadCatalog(o.Config)
	Must(t, err)
	return c
}

func (o office) table(t *testing.T) string {
	d, err := o.catalog(t).View(L1).Dataset("rows")
	Must(t, err)
	return d.Table
}

func TestNamesThatTheEnginesMayNotRunAsAreRefused(t *testing.T) {
	o := newOffice(t)

	// Both engines would run as these: a superuser, and in PostgreSQL a group and what a long name is cut to.
	root := "caller_" + Name()
	long := root + strings.Repeat("x", 63-len(root))
	addInternalUser(t, root, `"opendistro_security_roles":["all_access"]`)
	SQL(t, fmt.Sprintf("CREATE ROLE %s SUPERUSER ROLE %s; CREATE ROLE %s ROLE %[2]s", root, o.dbAccount, long))
	t.Cleanup(func() { SQL(t, "DROP ROLE "+root+", "+long) })

	for _, name := range []string{
		"", " ", "none", "caller_nobody", "caller_*", o.ana + " ", " " + o.ana, o.ana + "\n", o.ana + "\x00", o.ana + "\u200b",
		o.ana + "," + o.bo, o.ana + "é", strings.ToUpper(o.ana), serviceAccount, o.dbAccount, estate.Admin, L3,
		root, o.group, long + "y", "pg_read_all_data",
	} {
		for tool, arguments := range map[string]string{"count_events": `{` + thatDay + `}`, "query_table": `{"dataset":"me"}`} {
			reply := call(t, o.Server, L1, name, tool, arguments)
			Contains(t, fmt.Sprintf("%q %v %s", name, reply.Refused, reply.Text), " true ", "cannot run one as you")
		}
	}
	Contains(t, call(t, o.Server, L1, o.ana, "query_table", `{"dataset":"rows"}`).Text, `"total":23`)
}

func TestAProxyThatDropsTheHeaderIsNoticed(t *testing.T) {
	var paths sync.Map
	s := relayed(t, "", func(r *http.Request) { paths.Store(r.URL.Path, true) })
	s.Config.Personas[L1]["siem"] = config.Login{User: serviceAccount, Impersonate: true}

	Contains(t, call(t, s, L1, "ana", "count_events", lastDay).Text, "a proxy drops the header")
	for path := range paths.Range {
		Contains(t, path.(string), "_security/")
	}
}

func TestDoctorAndCheckTryAUser(t *testing.T) {
	o := newOffice(t)
	problems := func(user string) (all []string) {
		o.Config.LocalUser = user
		for _, d := range check.Doctor(t.Context(), o.Config, o.catalog(t), []string{L1}) {
			all = append(all, d.Problems...)
		}
		report, err := check.Check(t.Context(), o.Config, o.catalog(t), []string{L1})
		Must(t, err)
		for _, failure := range report.Failures {
			all = append(all, failure.Message)
		}
		return all
	}

	Equal(t, "ana's problems", problems(o.ana), nil)
	for _, user := range []string{"", "caller_nobody"} {
		found := problems(user)
		Equal(t, "two sources and three datasets", len(found), 5)
		for _, problem := range found {
			Contains(t, problem, fmt.Sprintf("cannot run requests as the user %q", user))
		}
	}
}

// Elasticsearch's free licence has no document security, and this distribution cannot add users.
// So the administrator runs as the personas' logins, which may read different indexes.
func TestElasticsearchRunsAsTheCaller(t *testing.T) {
	if !OnElasticsearch(t) {
		t.Skip("this is for Elasticsearch")
	}
	s := Serve(t, Setup{Catalog: Catalog("*s-*"), Edit: func(cfg *config.Config) {
		login := cfg.Personas[L3]["siem"]
		login.Impersonate = true
		cfg.Personas[L3]["siem"] = login
	}})
	own := Serve(t, Setup{Catalog: Catalog("*s-*"), OwnLogins: true})

	day := estatetest.Shared(t).Anchor.AddDate(0, 0, -1)
	window := fmt.Sprintf(`{"dataset":"ev","start":"%sT10:00:00Z","end":"%[1]sT10:20:00Z"}`, day.Format("2006-01-02"))
	want := map[string]int64{L1: own.As(t, L1).Ask("count_events", window).Total, L3: own.As(t, L3).Ask("count_events", window).Total}
	if want[L1] == 0 || want[L1] >= want[L3] {
		t.Fatalf("the logins do not differ: %v", want)
	}

	url := s.Listen(t)
	var all sync.WaitGroup
	for _, user := range []string{L1, L3, L1, L3} {
		c := Dial(t, url, Token(t, s.Config, user, L3))
		all.Go(func() {
			Equal(t, user, c.Ask("count_events", window).Total, want[user])
			Equal(t, user, int64(len(Column("@timestamp", c.Pages(window, nil)...))), want[user])
		})
	}
	all.Wait()

	for _, name := range []string{"", "nobody", "_system", estate.Admin, L1 + " "} {
		Contains(t, call(t, s, L3, name, "count_events", window).Text, "cannot run one as you")
	}
}
