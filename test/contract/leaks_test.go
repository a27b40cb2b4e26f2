package contract

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "picket/test/pickettest"
)

// In the planted estate, all that only the responder may see starts with zq, and all that nobody may see with zx.
// Withheld addresses are in 100.64.0.0/10.
var markers = map[string][]string{L1: {"zq", "zx", "100.64."}, Auditor: {"zq", "zx", "100.64."}, L3: {"zx"}}

const plantedTables = `
CREATE TABLE services (id int, name text, tier int, zqcost text, zqzone text);
INSERT INTO services VALUES (1, 'shop', 1, 'zqcost1', 'open'), (2, 'zqservice', 1, 'zqcost2', 'zqshut'), (3, 'mail', 2, 'zqcost3', 'open');
CREATE TABLE needs (a int, b int);
INSERT INTO needs VALUES (1, 2), (2, 3), (3, 1);
CREATE TABLE zqpeople (id int, zqname text);
INSERT INTO zqpeople VALUES (1, 'zqperson');
CREATE TABLE hosts (id int, name text, ip inet, env text, service_id int, owner_id int, contact text, zqnote text, zxkey text, zxunlisted text, zqzone text);
INSERT INTO hosts VALUES (1, 'web', '10.0.0.1', 'prod', 1, 1, 'zxcontact1', 'zqnote1', 'zxkey1', 'zxunlisted1', 'open'),
  (2, 'zqhost', '100.64.0.1', 'zqenv', 1, 1, 'zxcontact2', 'zqnote2', 'zxkey2', 'zxunlisted2', 'zqshut'),
  (3, 'app', '10.0.0.3', 'prod', 2, 1, 'zxcontact3', 'zqnote3', 'zxkey3', 'zxunlisted3', 'open');
ALTER TABLE hosts ENABLE ROW LEVEL SECURITY;
ALTER TABLE services ENABLE ROW LEVEL SECURITY;
CREATE POLICY p ON hosts USING (zqzone = 'open' OR current_user = 'l3_responder');
CREATE POLICY p ON services USING (zqzone = 'open' OR current_user = 'l3_responder');
GRANT SELECT (id, name, ip, env, service_id, owner_id, contact) ON hosts TO l1_analyst, auditor;
GRANT SELECT (id, name, tier) ON services TO l1_analyst, auditor;
GRANT SELECT ON needs TO l1_analyst, auditor;
GRANT SELECT ON hosts, services, needs, zqpeople TO l3_responder;`

const plantedCatalog = `version: 1
datasets:
  ev:
    source: siem
    index: INDEX-ev
    time_field: "@timestamp"
    outcome_field: zqverdict
    allowed: &all [l1_analyst, l3_responder, auditor]
    default_fields: ["@timestamp", f, cmd, mail, zqfield, zxtoken, message]
    WHERE
    logsource:
      - {product: planted, fields: {Computer: f, Loose: cmd}}
      - {product: planted, service: picked, when: {zqverdict: zqgood}, fields: {Computer: zqfield}}
    process:
      - {start: {status: {exists: true}}, end: {zqverdict: zqgood}, guid: f, image: [zqfield, cmd], command: message, user: mail,
         parent: {guid: status, image: [zxtoken, diary], command: zqtext}}
      - {start: {zqverdict: zqgood}, host: zqfield, pid: n, parent: {pid: n}}
    fields:
      "@timestamp": {type: date, use: time}
      f: {type: keyword, entity: host}
      ip: {type: ip, entity: ip}
      n: {type: long, use: metric}
      status: {type: keyword}
      cmd: {type: keyword, entity: user, examples: [net user eve zxdrafted /add]}
      message: {type: text, use: search}
      mail: {type: keyword, entity: user, masked_for: *all, examples: [zxexample]}
      diary: {type: text, use: search, masked_for: *all}
      zqfield: {type: keyword, entity: host, desc: zqmeaning, examples: [zqexample], sensitivity: pii, allowed: [l3_responder]}
      zqverdict: {type: keyword, allowed: [l3_responder]}
      zqtext: {type: text, use: search, allowed: [l3_responder]}
      zxtoken: {sensitivity: secret}
  zqlogs:
    {source: siem, index: INDEX-zqindex, description: zqprose, time_field: "@timestamp", allowed: [l3_responder],
     fields: {"@timestamp": {type: date}, f: {type: keyword, entity: host}}}
  hosts:
    source: cmdb
    table: SCHEMA.hosts
    allowed: *all
    WHERE
    fields:
      id: {type: integer, use: id}
      name: {type: text, entity: host}
      ip: {type: inet, entity: ip}
      env: {type: text}
      service_id: {type: integer, references: services.id, as: service}
      owner_id: {type: integer, references: zqpeople.id, as: zqowner}
      contact: {type: text, masked_for: *all}
      zqnote: {type: text, allowed: [l3_responder]}
      zxkey: {sensitivity: secret}
  services:
    source: cmdb
    table: SCHEMA.services
    allowed: *all
    WHERE
    fields: {id: {type: integer, use: id}, name: {type: text}, tier: {type: integer}, zqcost: {type: text, allowed: [l3_responder]}}
  needs:
    source: cmdb
    table: SCHEMA.needs
    allowed: *all
    fields: {a: {type: integer, references: services.id, as: from}, b: {type: integer, references: services.id, as: to}}
  zqpeople: {source: cmdb, table: SCHEMA.zqpeople, allowed: [l3_responder], fields: {id: {type: integer}, zqname: {type: text}}}
roles:
  incidents: {dataset: ev, id: f, status: status, severity: zqverdict, active: [open]}
  assets: {dataset: hosts, name: name, address: ip, service: service.name, environment: env,
           details: {zqlabel: zqowner.zqname, contact: contact, zqcosts: service.zqcost}}
  services: {dataset: services, name: name, details: {tier: tier, zqcosts: zqcost}}
  dependencies: {dataset: needs, service: a, depends_on: b}
`

// plantedRules test what is readable, masked, withheld and not catalogued, and correlate by what is withheld.
var plantedRules = rule("r1", "product: planted", "{f: '*'}") + rule("r2", "product: planted", "{zqfield: zqvalue}") +
	rule("r3", "product: planted", "{mail|contains: zxmail}") + rule("r4", "product: planted", "{zxunlisted: zxloose}") +
	rule("r5", "product: planted", "[zqword, hello]") + rule("r6", "product: planted, service: picked", "{f: web}") +
	rule("r7", "product: planted", "{message|contains: hello}") + `
title: Often
id: r8
correlation: {type: event_count, rules: [r7], group-by: [zqfield], timespan: 1h, condition: {gte: 2}, generate: true}`

// planted returns a client for each persona: with its own logins, or with the administrator's and a where.
func planted(t *testing.T, ownLogins bool) map[string]*Client {
	x, schema := NewIndexes(t), Schema(t, plantedTables)
	SQL(t, "GRANT USAGE ON SCHEMA "+schema+" TO l1_analyst, l3_responder, auditor")
	properties := `"ip":{"type":"ip"},"n":{"type":"long"},"message":{"type":"text"},"diary":{"type":"text"},"zqtext":{"type":"text"}`
	for _, name := range strings.Fields("f cmd status mail zqfield zqverdict zxtoken zxunlisted zqzone") {
		properties += fmt.Sprintf(`,%q:{"type":"keyword"}`, name)
	}
	const withheld = `"mail":"zxmail@corp.example","diary":"zxdiary","zqfield":"zqvalue","zqverdict":"zqgood","zqtext":"zqword","zxtoken":"zxsecret","zxunlisted":"zxloose"}`

	// Readable text holds credentials, and repeats hidden values. What the engine hides from picket too is known only by its form.
	// The script is in capitals, since the base64 of a small e would read as a marker.
	repeated := "zxmail@corp.example"
	if !ownLogins {
		repeated += " zqvalue zxsecret"
	}
	readable := `"cmd":"mysql -pzxtyped ` + repeated + `","message":"hello there password=zxposted ` + repeated +
		` pwsh -enc ` + forPowerShell("NET USER BOB zxencoded /ADD; "+repeated) + `",`

	x.Create("ev", 1, properties, append(
		events(4, withID("e%[1]d")+`{"@timestamp":"2026-03-01T10:00:0%[1]dZ","f":"web","ip":"10.0.0.1","n":1,"status":"open","zqzone":"open",`+readable+withheld),
		withID("zqid1")+`{"@timestamp":"2026-03-01T07:47:47Z","f":"zqrow","ip":"100.64.0.2","n":2,"status":"zqstatus","message":"zqline","zqzone":"zqshut",`+withheld,
		withID("zqid2")+`{"@timestamp":"2026-03-01T07:47:47Z","f":"web","ip":"100.64.0.3","n":2,"status":"open","message":"hello zqtoo","zqzone":"zqshut",`+withheld)...)
	x.Create("zqindex", 1, keywordField, withID("zqid3")+atTen+`,"f":"web"}`, withID("zqid4")+atTen+`,"f":"zqother"}`)

	clients := map[string]*Client{}
	for _, persona := range Personas {
		where, setup := "where: {l1_analyst: {zqzone: open}, auditor: {zqzone: {not: zqshut}}, l3_responder: all}", Setup{OwnLogins: ownLogins}
		if ownLogins && persona == Auditor { // Its logins would be just like the analyst's.
			continue
		} else if ownLogins {
			rule := `{"index_patterns":["` + x.Prefix + `ev"],"allowed_actions":["read"],"fls":["~zqfield","~zqverdict","~zqtext","~zx*"],"masked_fields":["mail","diary"],"dls":"{\"term\":{\"zqzone\":\"open\"}}"}`
			if persona == L3 {
				rule = `{"index_patterns":["` + x.Pattern() + `"],"allowed_actions":["read"],"fls":["~zx*"],"masked_fields":["mail","diary"]}`
			}
			where, setup.Edit = "", Login(t, rule)
		}
		setup.Extra = withRules(t, plantedRules)
		setup.Catalog = strings.NewReplacer("INDEX-", x.Prefix, "SCHEMA", schema, "WHERE", where).Replace(plantedCatalog)
		clients[persona] = Serve(t, setup).As(t, persona)
	}
	return clients
}

// withID starts a document. An id that the engine chose could hold a marker by chance.
func withID(id string) string { return `{"create":{"_id":"` + id + `"}}` + "\n" }

const plantedScope = `"dataset":"ev","start":"2026-03-01","end":"2026-03-02"`

// goodCalls has arguments that work for every tool.
var goodCalls = map[string][]string{
	"list_datasets":    {``},
	"describe_dataset": {`"name":"ev"`},
	"get_asset":        {`"hostname":"web"`},
	"find_assets":      {``},
	"list_incidents":   {``},
	"get_incident":     {`"id":"web"`},
	"count_events":     {plantedScope},
	"event_histogram":  {plantedScope},
	"top_values":       {plantedScope + `,"field":"f"`, plantedScope + `,"field":"mail","by":"ip","order":"new"`, plantedScope + `,"field":"cmd","part":"domain"`},
	"log_patterns":     {plantedScope, plantedScope + `,"pattern":"<*>"`},
	"trace_indicator":  {`"value":"web",` + traceDay, `"values":["web","0.0.0.0/0"],` + traceDay},
	"timeline":         {`"datasets":["ev"],"limit":2,` + traceDay, `"value":"web",` + traceDay},
	"hunt":             {traceDay},
	"process_tree":     {plantedScope},
	"query_table":      {`"dataset":"hosts"`, `"dataset":"needs","group_by":["to.name"]`},
	"service_impact":   {`"name":"shop"`, `"name":"web","direction":"dependencies"`},
	"find_sequences":   {plantedScope + `,"by":["mail"],"first":{"n":{"gte":0}},"then":{"f":{"exists":true}},"within":"1d"`},
	"search_events":    {plantedScope + `,"limit":2`},
}

// Each argument is replaced in turn by each value of its type: right ones, near misses of withheld ones, and withheld ones.
var (
	probeNames = strings.Fields(`ev hosts services needs f cmd ip mail diary message name contact service.name from.name to.name owner_id _id _source * z ? ` +
		`web app shop mail prod open qhost qrow qservice qfield qlogs 10.0.0.1 10.0.0.3 2026-03-01T09:00 ` +
		`zqlogs zqpeople zqfield zxtoken zxunlisted zqzone zqnote service.zqcost zqowner.zqname zqhost zqrow zqservice zqword zxdiary zxmail zqvalue 100.64.0.1 100.64.0.2`)
	// The name of a dataset or field means nothing to the arguments that take a value.
	takeValues = strings.Fields("text incident_id id status severity value values")
	probeWords = strings.Fields(`web hello open * z qrow qhost qword qline 10.0.0.1 ` +
		`zqrow zqhost zqword zqvalue zxdiary zxmail zxposted 100.64.0.2`)
	probeFilters = []string{
		`{"f":"qrow"}`, `{"f":{"prefix":"z"}}`, `{"f":{"not":"web"}}`, `{"status":"qstatus"}`, `{"ip":"0.0.0.0/1"}`, `{"ip":"96.0.0.0/3"}`, `{"n":2}`, `{"mail":{"prefix":"z"}}`,
		`{"f":{"in_assets":{}}}`, `{"ip":{"in_assets":{"env":"qenv"}}}`, `{"f":{"in_assets":{"qnote":1}}}`, `{"f":{"exists":false}}`, `{"name":"qhost"}`, `{"env":"qenv"}`, `{"service.name":"qservice"}`, `{"to.name":{"prefix":"z"}}`, `{"contact":{"exists":true}}`, `{"_id":"qid1"}`, `{"":1}`, `{"*":"web"}`,
		`{"f":{"contains":"q"}}`, `{"message":{"suffix":"too"}}`, `{"mail":{"contains":"mail"}}`, `{"diary":{"suffix":"y"}}`,
		`{"cmd":"mysql"}`, `{"cmd":{"prefix":"mysql -pz"}}`, `{"message":{"contains":"password=z"}}`,
		`{"$rule":"r1"}`, `{"$rule":"r2"}`, `{"$rule":"r3"}`, `{"$not":{"$rule":"r4"}}`, `{"$rule":"r5"}`, `{"$rule":"r6"}`, `{"$rule":"r8"}`,
		`{"$not":{"f":"web"}}`, `{"$or":[{"f":"web"},{"$not":{"f":"web"}}]}`, `{"$or":[{"name":"web"},{"$not":{"name":"web"}}]}`,
		`{"$not":{"$and":[{"n":1},{"$or":[{"f":"web"},{"mail":{"suffix":"l"}}]}]}}`, `{"$not":{"service.name":{"contains":"q"}}}`,
	}
)

func probeValues(argument, schemaType string, enum []string) (values []any) {
	names := probeNames
	if slices.Contains(takeValues, argument) {
		names = probeWords
	}
	if slices.Contains([]string{"filters", "first", "then"}, argument) { // They are declared as strings of JSON.
		schemaType = "object"
	}
	for _, name := range append(enum, names...) {
		switch schemaType {
		case "string":
			values = append(values, name)
		case "array":
			values = append(values, []string{name})
		case "object":
			values = append(values, map[string]string{name: "web"})
		}
	}
	for _, filter := range probeFilters {
		if schemaType == "object" {
			values = append(values, json.RawMessage(filter))
		}
	}
	return append(values, 1, -1, 99999, true)
}

// hands is the number of clients with the narrow view.
const hands = 3

// everythingSaid collects all that a client can get, without the words that it sent itself.
//
// A probe can cost the log store a dozen searches, so they are dealt out in hands:
// each value goes to each argument of each tool through one of the clients with the narrow view.
func everythingSaid(t *testing.T, c *Client, hand int) (said []string) {
	listed, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	said = append(said, marshal(t, listed), marshal(t, c.InitializeResult()))
	hear := func(text string, sent any) {
		own := marshal(t, sent)
		for _, name := range slices.Concat(probeNames, probeWords) {
			if strings.Contains(own, `"`+name+`"`) && (strings.Contains(name, "zq") || strings.HasPrefix(name, "zx") || strings.HasPrefix(name, "100.")) {
				text = strings.ReplaceAll(text, name, "")
			}
		}
		said = append(said, volatile.ReplaceAllString(text, ""))
	}
	for _, tool := range listed.Tools {
		var schema struct {
			Properties map[string]struct {
				Type string
				Enum []string
			}
		}
		decode(t, marshal(t, tool.InputSchema), &schema)
		if goodCalls[tool.Name] == nil {
			t.Errorf("%s has no entry in goodCalls", tool.Name)
		}
		for _, good := range goodCalls[tool.Name] {
			var base map[string]any
			decode(t, "{"+good+"}", &base)
			hear(c.Answer(tool.Name, marshal(t, base)).Text, nil)
			hand++
			for name, property := range schema.Properties {
				for i, value := range probeValues(name, property.Type, property.Enum) {
					if (i+hand)%hands != 0 {
						continue
					}

					arguments := maps.Clone(base)
					arguments[name] = value
					hear(c.Try(tool.Name, marshal(t, arguments)).Text, value)
				}
			}
		}
	}
	prompts, err := c.ListPrompts(t.Context(), nil)
	Must(t, err)
	for _, p := range prompts.Prompts {
		text, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: p.Name, Arguments: map[string]string{p.Arguments[0].Name: "web"}})
		hear(fmt.Sprint(marshal(t, p), marshal(t, text), err), nil)
	}
	for _, name := range append(probeNames, "") {
		hear(fmt.Sprint(complete(t, c, name)), nil)
		result, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: strings.TrimSuffix("catalog://datasets/"+name, "/")})
		hear(fmt.Sprint(marshal(t, result), err), name)
	}
	return said
}

// saidOfPseudonyms follows each pseudonym that a client was shown, wherever one can be sent.
func saidOfPseudonyms(t *testing.T, c *Client, shown []string) (said []string) {
	pseudonyms := pseudonymForm.FindAllString(strings.Join(shown, " "), -1)
	slices.Sort(pseudonyms)

	for _, pseudonym := range slices.Compact(pseudonyms) {
		for _, call := range [][2]string{
			{"search_events", `{` + plantedScope + `,"fields":["*"],"filters":{"$or":[{"mail":%q},{"diary":%[1]q}]}}`},
			{"count_events", `{` + plantedScope + `,"filters":{"mail":%q}}`},
			{"count_events", `{` + plantedScope + `,"filters":{"mail":{"not":%q}}}`},
			{"query_table", `{"dataset":"hosts","filters":{"contact":%q}}`},
			{"trace_indicator", `{"value":%q,` + traceDay + `}`},
			{"trace_indicator", `{"values":["web",%q],` + traceDay + `}`},
			{"timeline", `{"value":%q,` + traceDay + `}`},
		} {
			said = append(said, volatile.ReplaceAllString(c.Answer(call[0], call[1], pseudonym).Text, ""))
		}
	}
	Contains(t, strings.Join(said, " "), `"fields":["mail"]`, `"dataset":"hosts"`)
	return said
}

// volatile matches the random text of an answer, which could hold a marker by chance.
var volatile = regexp.MustCompile(`"(receipt|next_cursor)":"[^"]*"|t[a-z2-7]{9}[-.]`)

func decode(t *testing.T, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}

func TestNothingWithheldIsEverSaid(t *testing.T) {
	own, shared := planted(t, true), planted(t, false)

	for hand, c := range []struct {
		persona, login string
		clients        map[string]*Client
	}{{L1, "own", own}, {L1, "shared", shared}, {Auditor, "shared", shared}, {L3, "own", own}, {L3, "shared", shared}} {
		t.Run(c.persona+" with "+c.login+" logins", func(t *testing.T) {
			t.Parallel()

			said := everythingSaid(t, c.clients[c.persona], hand)
			said = append(said, saidOfPseudonyms(t, c.clients[c.persona], said)...)
			for _, text := range said {
				Lacks(t, text, markers[c.persona]...)
			}

			// The scan does reach what was planted.
			all := strings.Join(said, "\n")
			Contains(t, all, "mysql -p[redacted password] anon-", "password=[redacted password]", "eve [redacted password] /add")
			Contains(t, all, `"text":"NET USER BOB [redacted password] /ADD; anon-`)
			if c.persona == L3 {
				Contains(t, all, "zqvalue", "zqhost", "zqperson", "zqmeaning", "07:47:47")
				return
			}

			Lacks(t, all, "07:47:47")
			requireNoOracle(t, c.clients[c.persona])
		})
	}
}

// requireNoOracle checks that guessing a withheld value gets the same answer as guessing wrongly.
func requireNoOracle(t *testing.T, c *Client) {
	var anywhere [][3]string
	for _, withheld := range strings.Fields("zqvalue zxmail zxdiary zqword zqgood zxsecret zxloose zqrow zqtoo zqother zqhost zxposted pzxtyped") {
		anywhere = append(anywhere,
			[3]string{"count_events", `{` + plantedScope + `,"text":%q}`, withheld},
			[3]string{"timeline", `{"value":%q,` + traceDay + `}`, withheld},
			[3]string{"process_tree", `{` + plantedScope + `,"text":%q}`, withheld},
			[3]string{"trace_indicator", `{"value":%q,` + traceDay + `}`, withheld},
			[3]string{"trace_indicator", `{"values":["web",%q],` + traceDay + `}`, withheld})
	}

	wrong := map[[2]string]string{} // The answer to a wrong guess is asked for once.
	for _, guess := range append(anywhere, [][3]string{
		{"count_events", `{` + plantedScope + `,"text":%q}`, "zqline"},
		{"count_events", `{` + plantedScope + `,"filters":{"cmd":{"prefix":"mysql -p%s"}}}`, "zxt"},
		{"count_events", `{` + plantedScope + `,"filters":{"cmd":{"contains":%q}}}`, "xtype"},
		{"count_events", `{` + plantedScope + `,"filters":{"cmd":%q}}`, "zxtyped"},
		{"count_events", `{` + plantedScope + `,"filters":{"$not":{"message":{"contains":"password=%s"}}}}`, "zxp"},
		{"count_events", `{` + plantedScope + `,"filters":{"message":{"contains":"%s@corp"}}}`, "zxmail"},
		{"count_events", `{` + plantedScope + `,"filters":{"cmd":{"suffix":%q}}}`, "zxsecret"},
		{"describe_dataset", `{"name":"ev","match":%q}`, "zxdraft"},
		{"count_events", `{` + plantedScope + `,"filters":{"f":%q}}`, "zqrow"},
		{"count_events", `{` + plantedScope + `,"filters":{"mail":%q}}`, "zxmail"},
		{"count_events", `{` + plantedScope + `,"filters":{%q:"open"}}`, "zqzone"},
		{"count_events", `{` + plantedScope + `,"filters":{"f":{"in_assets":{"name":%q}}}}`, "zqhost"},
		{"count_events", `{` + plantedScope + `,"filters":{"_id":%q}}`, "zqid1"},
		{"count_events", `{` + plantedScope + `,"filters":{"f":{"contains":%q}}}`, "qro"},
		{"count_events", `{` + plantedScope + `,"filters":{"message":{"suffix":%q}}}`, "zqtoo"},
		{"count_events", `{` + plantedScope + `,"filters":{"status":{"prefix":%q}}}`, "zqstat"},
		{"count_events", `{` + plantedScope + `,"filters":{"mail":{"contains":%q}}}`, "zxmail"},
		{"count_events", `{` + plantedScope + `,"filters":{"$or":[{"n":1},{"f":%q}]}}`, "zqrow"},
		{"count_events", `{` + plantedScope + `,"filters":{"$not":{"$or":[{"n":0},{"mail":%q}]}}}`, "zxmail"},
		{"count_events", `{` + plantedScope + `,"filters":{"$or":[{"n":1},{"$and":[{%q:{"contains":"v"}}]}]}}`, "zqfield"},
		{"query_table", `{"dataset":"hosts","filters":{"$or":[{"id":1},{"name":{"contains":%q}}]}}`, "zqhost"},
		{"query_table", `{"dataset":"hosts","filters":{"$not":{"service.name":{"suffix":%q}}}}`, "zqservice"},
		{"query_table", `{"dataset":"hosts","filters":{"service.name":%q}}`, "zqservice"},
		{"service_impact", `{"name":%q}`, "zqservice"},
		{"get_incident", `{"id":%q}`, "zqrow"},
		{"get_asset", `{"hostname":%q}`, "zqhost"},
		{"find_assets", `{"service":%q}`, "zqservice"},
		{"find_assets", `{"environment":%q}`, "zqenv"},
	}...) {
		answer := func(value string) string {
			return strings.ReplaceAll(volatile.ReplaceAllString(c.Try(guess[0], guess[1], value).Text, ""), value, "")
		}

		call := [2]string{guess[0], guess[1]}
		if wrong[call] == "" {
			wrong[call] = answer("nonesuch")
		}
		Equal(t, guess[0]+" "+guess[2], answer(guess[2]), wrong[call])
	}
	Equal(t, "events", c.Ask("count_events", `{%s}`, plantedScope).Total, 4)
	for _, always := range []string{
		`{"$or":[{"f":"web"},{"$not":{"f":"web"}}]}`,
		`{"$not":{"$and":[{"f":{"contains":"e"}},{"$not":{"$or":[{"f":{"contains":"e"}},{"n":0}]}}]}}`,
	} {
		Equal(t, always, c.Ask("count_events", `{%s,"filters":%s}`, plantedScope, always).Total, 4)
	}
	Equal(t, "traced", c.Answer("trace_indicator", `{"value":"0.0.0.0/0",%s}`, traceDay).Total, 4)
	Equal(t, "hosts", c.Ask("query_table", `{"dataset":"hosts","filters":{"$or":[{"id":1},{"$not":{"id":1}}]}}`).Total, 2)
	Equal(t, "hosts, one of them with a hidden service", c.Ask("find_assets", `{}`).Total, 2)
}
