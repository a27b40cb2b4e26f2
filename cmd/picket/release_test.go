package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/estate/demo"
	"picket/internal/operator/importer"
	"picket/internal/operator/intake"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

const (
	releasedIndex = "first-release"
	releasedDay   = `"dataset":"first-release","start":"2020-03-01","end":"2020-03-02"`
)

// A release is a copy of what the first release stored, pointed at the test estate.
type release struct {
	*testing.T
	dir string
}

func TestWhatTheFirstReleaseStoredOpensWhole(t *testing.T) {
	NeedsSecurity(t)
	restoreIndex(copyRelease(t))

	for _, step := range []struct {
		name  string
		check func(release)
	}{
		{"tokens", checkTokens},
		{"audit", checkAudit},
		{"evals", checkEvals},
		{"estate", checkEstate}, // It adds an event, and so comes last.
	} {
		t.Run(step.name, func(t *testing.T) { step.check(copyRelease(t)) })
	}
}

func copyRelease(t *testing.T) release {
	r := release{t, t.TempDir()}
	shared := estatetest.Shared(t)
	Must(t, os.CopyFS(r.dir, os.DirFS("testdata/first-release")))
	Must(t, os.CopyFS(r.path("home/secrets"), os.DirFS(filepath.Join(shared.Home(), "secrets"))))

	for name, from := range map[string]string{
		"home/key":      filepath.Join(shared.Home(), "key"),
		"home/ca.pem":   shared.Status.OpenSearch.CAFile,
		"team/ca.pem":   shared.Status.OpenSearch.CAFile,
		"team/password": shared.PasswordFile(estate.OpenSearch, L3),
	} {
		text, err := os.ReadFile(from)
		Must(t, err)
		r.write(name, string(text))
	}

	url := shared.Status.OpenSearch.URL
	ports := strings.NewReplacer("42903", url[strings.LastIndex(url, ":")+1:], "32935", fmt.Sprint(shared.Status.Postgres.Port))
	for _, name := range []string{"home/estate.json", "home/picket.yaml", "team/picket.yaml"} {
		r.write(name, ports.Replace(r.read(name)))
	}
	return r
}

func (r release) path(name string) string { return filepath.Join(r.dir, name) }

func (r release) read(name string) string {
	text, err := os.ReadFile(r.path(name))
	Must(r, err)
	return string(text)
}

func (r release) write(name, text string) { Must(r, os.WriteFile(r.path(name), []byte(text), 0o600)) }

func (r release) decode(name string, into any) { Must(r, json.Unmarshal([]byte(r.read(name)), into)) }

// picket runs the binary in the team's folder, requires success, and returns what it printed.
func (r release) picket(args ...string) string {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), "picket", args...)
	cmd.Dir = r.path("team")
	cmd.Env = append(os.Environ(), "PICKET_CONFIG=", "PICKET_HOME="+r.path("home"), "XDG_STATE_HOME="+r.path("state"))

	output, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("picket %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// restoreIndex gives the test engine the index, its documents and its role, until the test ends.
func restoreIndex(r release) {
	var indexes map[string]struct{ Mappings json.RawMessage }
	var roles map[string]struct {
		Permissions json.RawMessage `json:"index_permissions"`
	}
	var dump struct {
		Hits struct {
			Hits []struct {
				ID     string          `json:"_id"`
				Source json.RawMessage `json:"_source"`
			}
		}
	}
	r.decode("import/index.json", &indexes)
	r.decode("import/role.json", &roles)
	r.decode("import/documents.json", &dump)

	const role = "imported-" + releasedIndex
	const security = "/_plugins/_security/api/"
	remove := func() {
		for _, path := range []string{"/" + releasedIndex + "*", security + "rolesmapping/" + role, security + "roles/" + role} {
			estatetest.Shared(r).OpenSearch(r, estate.Admin, http.MethodDelete, path, "")
		}
	}
	remove() // A test that was killed has left them.
	r.Cleanup(remove)

	Admin(r, http.MethodPut, "/"+releasedIndex,
		fmt.Sprintf(`{"settings":{"number_of_replicas":0},"mappings":%s}`, indexes[releasedIndex].Mappings))
	Admin(r, http.MethodPut, security+"roles/"+role, fmt.Sprintf(`{"index_permissions":%s}`, roles[role].Permissions))
	Admin(r, http.MethodPut, security+"rolesmapping/"+role, `{"users":["l3_responder"]}`)
	for _, hit := range dump.Hits.Hits {
		Admin(r, http.MethodPut, "/"+releasedIndex+"/_doc/"+hit.ID+"?refresh=true", string(hit.Source))
	}
}

func checkTokens(r release) {
	Contains(r, r.picket("token", "list"), "zfrgdz3f", "kept", "2126-12-09", "lzycynns", "revoked")

	cfg, err := config.Load(r.path("team/picket.yaml"))
	Must(r, err)
	url := "http://" + Start(r, "picket", cfg).Address + "/mcp"
	kept := Dial(r, url, strings.TrimSpace(r.read("team/kept.token")))
	Contains(r, kept.Ask("count_events", "{%s}", releasedDay).Text, `"total":6`)

	req, err := http.NewRequestWithContext(r.Context(), http.MethodPost, url, nil)
	Must(r, err)
	req.Header.Set("Authorization", "Bearer "+strings.TrimSpace(r.read("team/revoked.token")))
	resp, err := http.DefaultClient.Do(req)
	Must(r, err)
	defer resp.Body.Close()
	Equal(r, "the revoked token", resp.StatusCode, http.StatusUnauthorized)
}

func checkAudit(r release) {
	Contains(r, r.picket("audit", "verify"), "Records: 5. Problems: 0.")
	Equal(r, "the sums", r.picket("audit", "top", "--json"), r.read("team/top.json"))
	Contains(r, r.picket("audit", "top", "unchained.jsonl"), "list_datasets", "111")

	// A count, a ranking, a histogram and a refusal. The chain carries on with their replays.
	for _, receipt := range []string{"gqsk6gtswn", "rzfhnvhak3", "gncukos5at", "z22a7uggzt"} {
		Contains(r, r.picket("audit", "replay", receipt), "The answer is the same.")
	}
	Contains(r, r.picket("audit", "verify"), "Records: 9. Problems: 0.")
}

func checkEvals(r release) {
	var conversations atomic.Int64
	r.Setenv("OPENAI_BASE_URL", Endpoint(r, func(_ http.ResponseWriter, chat Chat) string {
		conversations.Add(1)
		if strings.Contains(chat.Last(), "many") {
			return Say("ANSWER: 3")
		}
		return Say("ANSWER: 192.0.2.7")
	}).BaseURL)

	type arm struct {
		Condition       string
		Repeats, Scored int
		LeftOut         int `json:"left_out"`
		Unfinished      int `json:"unfinished_runs"`
		Measures        struct{ Score struct{ Mean float64 } }
	}
	compare := func(name string) string {
		var report struct{ Arms []arm }
		Must(r, json.Unmarshal([]byte(r.picket("eval", "compare", r.path(name), "--json")), &report))
		return fmt.Sprint(report.Arms)
	}
	Equal(r, "a triage", compare("evals/triage.jsonl"), "[{picket 1 1 0 0 {{0}}}]")
	Equal(r, "as it was left", compare("evals/results.jsonl"), "[{picket 2 3 1 0 {{1}}} {terse 1 2 0 1 {{1}}}]")

	before := r.read("evals/results.jsonl")
	r.picket("eval", "discovery", "--as", L3, "--model", "scripted", "--conditions", "picket", "--repeats", "2",
		"--wording", "../evals/terse.yaml", "--questions", "../evals/questions.yaml", "--out", "../evals/results.jsonl")
	Equal(r, "conversations: the one that hung, and the one that was lacking", conversations.Load(), 2)
	Equal(r, "resumed", compare("evals/results.jsonl"), "[{picket 2 4 0 0 {{1}}} {terse 2 4 0 0 {{1}}}]")
	Contains(r, r.read("evals/results.jsonl"), before)

	for name, last := range map[string]string{"discovery": "9/9", "triage": "1/1"} {
		Contains(r, r.picket("eval", name, "--demo", "--as", L1, "--model", "scripted", "--conditions", "picket",
			"--questions", "../evals/"+name+".yaml"), last)
	}
}

func checkEstate(r release) {
	Contains(r, r.picket("catalog", "show", "--demo", "--as", L3), "13 datasets", releasedIndex)
	Contains(r, r.picket("call", "get_asset", `{"hostname":"jump-prod-02"}`, "--demo", "--as", L1), "remote-access")

	e := demo.Open(r.path("home"), nil)
	status, err := e.Status(r.Context())
	Must(r, err)
	Equal(r, "the estate's anchor and security", fmt.Sprint(status.Anchor, " ", status.Security), "2027-01-02 true")

	events := func() string {
		return r.picket("call", "search_events", "{"+releasedDay+`,"fields":["*"]}`, "--demo", "--as", L3, "--json")
	}
	held := []string{"Zoë", "2001:db8::1", "12:00:00.123456Z", `"0022"`, "otp", "vpn", "4096"}
	Contains(r, events(), append(held, `"total":6`)...)

	r.write("import/later.csv", "time,user,device\n2020-03-01T13:00:00Z,cy,laptop\n")
	paths := []string{r.path("import/logins.csv"), r.path("import/logins.ndjson"), r.path("import/later.csv")}
	quiet := func(string, string, int64) io.Writer { return io.Discard }
	for range 2 {
		_, err = intake.Import(r.Context(), e.Estate, e.Shelf(L3, ""), paths,
			importer.Options{Index: releasedIndex, Zone: time.UTC, Progress: quiet})
		Must(r, err)

		after := events()
		Contains(r, after, append(held, `"total":7`, "laptop")...)
		Lacks(r, after, "not-a-secret")
	}
}
