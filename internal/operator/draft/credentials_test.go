package draft_test

import (
	"strings"
	"testing"

	"picket/internal/operator/draft"
	. "picket/test/pickettest"
)

const password = "Zq7xKw9v"

func TestADraftOfAnIndexShowsNoPasswordThatANeighbourMarks(t *testing.T) {
	var properties []string
	for name := range strings.FieldsSeq(`process.args argv cmd setting.name setting.value env.key env.value
	tag.name tag.value user.name user.value`) {
		properties = append(properties, `"`+name+`":{"type":"keyword"}`)
	}

	x := NewIndexes(t)
	x.Create("a", 1, strings.Join(properties, ","), strings.ReplaceAll(`{"@timestamp":"2026-03-01T10:00:00Z",`+
		`"process":{"args":["mysql","-u","root","-p$1"]},"argv":["net","user","eve","$2","/add"],`+
		`"cmd":["sshpass","-p","$3","ssh"],"setting":{"name":"DB_PASSWORD","value":"$4"},`+
		`"env":[{"key":"LANG","value":"C"},{"key":"apiKey","value":"$5"}],`+
		`"tag":[{"name":"Is CAE Token","value":"no"},{"name":"password_length","value":"twelve"}]}`, "$", password))
	c, text := drafted(t, draft.Origin{Indexes: []string{x.Pattern()}})
	Lacks(t, text, password)
	Contains(t, text, "# TODO: withheld, since the name beside")

	events := c.Ask("search_events", `{"dataset":%q,"start":"2026-03-01","end":"2026-03-02","fields":["*"]}`, x.Pattern())
	Lacks(t, events.Text, password+"1", password+"2", password+"4", password+"5")
	Contains(t, events.Text, "mysql", "DB_PASSWORD", "twelve")
}

func TestADraftOfTablesShowsNoPasswordThatANeighbourMarks(t *testing.T) {
	schema := Schema(t, strings.ReplaceAll(`CREATE TABLE jobs (id int, args text[], command text[]);
		INSERT INTO jobs VALUES (1, '{net,user,eve,$1,/add}', '{mysql,-u,root,-p$2}');
		CREATE TABLE settings (name text, value text); INSERT INTO settings VALUES ('theme', 'dark'), ('smtp_password', '$3');
		CREATE TABLE app_config AS SELECT 'a' || n AS key, 'on' AS value FROM generate_series(1, 50) n;
		INSERT INTO app_config VALUES ('smtp_password', '$4');
		CREATE TABLE labels (name text, value text); INSERT INTO labels VALUES ('rack', 'r1')`, "$", password))

	_, text := drafted(t, draft.Origin{Postgres: database(t, "cmdb"), Tables: []string{schema + ".*"}})
	Lacks(t, text, password)
	Equal(t, "withheld", strings.Count(text, "sensitivity: secret"), 2)
}
