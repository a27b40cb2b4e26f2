package draft_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"picket/internal/estate"
	"picket/internal/operator/draft"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// These tests go from init to a right answer on files that others published.

// documents returns the events of a JSON array or of NDJSON, each on a line.
func documents(t *testing.T, name string) (all []string) {
	text := Corpus(t, name)
	var array []json.RawMessage
	if json.Unmarshal(text, &array) != nil {
		return strings.Split(strings.TrimSpace(string(text)), "\n")
	}
	for _, item := range array {
		var line bytes.Buffer
		Must(t, json.Compact(&line, item))
		all = append(all, line.String())
	}
	return all
}

// mappings returns those of a template, with the types that only Elasticsearch has replaced.
func mappings(t *testing.T, name string) string {
	var template struct {
		Mappings json.RawMessage
		Template struct{ Mappings json.RawMessage }
	}
	Must(t, json.Unmarshal(Corpus(t, name), &template))
	text := string(append(template.Mappings, template.Template.Mappings...))
	text = regexp.MustCompile(`,\s*"(synthetic_source_keep|subobjects)": *("\w+"|false)|"(synthetic_source_keep|subobjects)": *("\w+"|false),`).ReplaceAllString(text, "")

	// OpenSearch takes no constant_keyword without its value.
	return strings.NewReplacer(`"flattened"`, `"flat_object"`, `"constant_keyword"`, `"constant_keyword", "value": "logs"`).Replace(text)
}

func indexed(t *testing.T, mappings string, documents ...string) string {
	x := NewIndexes(t)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a", `{"settings":{"mapping.total_fields.limit":10000},"mappings":`+mappings+`}`)
	x.Add("a", documents...)
	return x.Pattern()
}

func TestZeek(t *testing.T) {
	index := indexed(t, `{}`, documents(t, "zeek/ssl.ndjson")...)
	c, text := drafted(t, draft.Origin{Indexes: []string{index}})
	Contains(t, text, "time_field: ts", "Address that opened the connection")
	want := int64(bytes.Count(Corpus(t, "zeek/ssl.ndjson"), []byte(`"id.orig_h":"10.47.`)))
	Equal(t, "by CIDR", c.Ask("count_events", `{"dataset":%q,"start":"2018-03-24","end":"2018-03-25","filters":{"id.orig_h":"10.47.0.0/16"}}`, index).Total, want)
}

func TestBeatsUnderTheECSTemplate(t *testing.T) {
	events := documents(t, "beats/nginx-access/access.log-expected.json")
	for i := range events { // The sample flattens its points, which no engine takes.
		events[i] = regexp.MustCompile(`location\.lat":(.*?),"source\.geo\.location\.lon":(.*?),`).ReplaceAllString(events[i], `location":{"lat":$1,"lon":$2},`)
	}
	index := indexed(t, mappings(t, "ecs/legacy-template.json"), events...)
	c, text := drafted(t, draft.Origin{Indexes: []string{index}})
	if n := strings.Count(text, "{type:"); n > 50 {
		t.Errorf("%d fields were drafted, and few are filled", n)
	}
	want := int64(bytes.Count(Corpus(t, "beats/nginx-access/access.log-expected.json"), []byte(`"@timestamp": "2016-12-07`)))
	Equal(t, "one day", c.Ask("top_values", `{"dataset":%q,"start":"2016-12-07","end":"2016-12-08","field":"source.ip"}`, index).Total, want)
}

func TestOpenTelemetryInADataStream(t *testing.T) {
	stream := DataStream(t, mappings(t, "otel/ss4o/logs-1.0.0.mapping"), documents(t, "otel/ss4o/nginx-sample.json")...)
	c, text := drafted(t, draft.Origin{Indexes: []string{stream}})
	Contains(t, text, "OpenTelemetry", "communication.source.ip: {type: keyword, use: filter, entity: ip")
	want := int64(bytes.Count(Corpus(t, "otel/ss4o/nginx-sample.json"), []byte(`"method": "DELETE"`)))
	Equal(t, "by text", c.Ask("count_events", `{"dataset":%q,"start":"2023-06-19","end":"2023-06-20","text":"DELETE"}`, stream).Total, want)
}

func TestWazuh(t *testing.T) {
	var cases []struct {
		Metadata struct {
			Alert string `yaml:"alert_sample"`
		}
	}
	Must(t, yaml.Unmarshal(Corpus(t, "wazuh/sshd-alert-case.yaml"), &cases))
	alert := cases[0].Metadata.Alert
	minor := strings.NewReplacer(`"level":10`, `"level":3`, "172.17.1.1", "172.170.1.1", "1549653", "1").Replace(alert)
	index := indexed(t, mappings(t, "wazuh/wazuh-template.json"), alert, minor)
	c, _ := drafted(t, draft.Origin{Indexes: []string{index}})
	Equal(t, "incidents", Column("id", c.Ask("list_incidents", `{"status":"active"}`)), []string{"1652272159.1549653"})
	Equal(t, "by CIDR", c.Ask("count_events", `{"dataset":%q,"incident_id":"1652272159.1549653","start":"incident-1h","end":"incident+1h","filters":{"data.srcip":"172.16.0.0/12"}}`, index).Total, 1)
}

func TestNetBox(t *testing.T) {
	dump, name, e := Corpus(t, "netbox/netbox-demo-v4.2.sql"), Name(), estatetest.Shared(t)
	SQL(t, "CREATE DATABASE "+name)
	t.Cleanup(func() { SQL(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	var programs string
	Must(t, e.Postgres(t, estate.Admin).QueryRow(t.Context(), "SELECT setting FROM pg_config WHERE name = 'BINDIR'").Scan(&programs))
	password, err := os.ReadFile(e.Status.Postgres.AdminPasswordFile)
	Must(t, err)
	psql := exec.CommandContext(t.Context(), filepath.Join(programs, "psql"), "-q1", "-v", "ON_ERROR_STOP=1", "-f", "-", "-U", estate.Admin, database(t, name))
	psql.Env, psql.Stdin = []string{"PGPASSWORD=" + string(password)}, bytes.NewReader(regexp.MustCompile(`(?m)^.*(OWNER TO|GRANT .* TO) \w+;$`).ReplaceAll(dump, nil))
	if output, err := psql.CombinedOutput(); err != nil {
		t.Fatalf("%v: %.2000s", err, output)
	}
	c, text := drafted(t, draft.Origin{Postgres: database(t, name)})
	Lacks(t, text, "pbkdf2", "users_token", "psk")
	Equal(t, "assets", c.Ask("find_assets", `{}`).Total, 252)
	Equal(t, "pp:mdf", c.Ask("get_asset", `{"hostname":"pp:mdf"}`).Total, 3)
	Contains(t, c.Ask("get_asset", `{"hostname":"10.112.129.20"}`).Table(), "10.112.129.0/24 DM-Akron")
}
