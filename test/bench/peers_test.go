package bench

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

var peers = flag.String("peers", "", "the folder in which scripts/benchmark has installed the peers")

const pythonName, toolboxName = "opensearch-mcp-server-py", "MCP Toolbox"

func peerFile(b *testing.B, pattern string) string {
	found, _ := filepath.Glob(filepath.Join(*peers, pattern))
	if *peers == "" || found == nil {
		b.Fatal("the peers are not installed: run scripts/benchmark")
	}
	return found[0]
}

func password(b *testing.B, e *estatetest.Estate, login string) string {
	secret, err := os.ReadFile(e.PasswordFile(estate.OpenSearch, login))
	Must(b, err)
	return string(secret)
}

func servePython(b *testing.B, e *estatetest.Estate, login string) command {
	guard, err := filepath.Abs("testdata/loopback")
	Must(b, err)
	return command{[]string{peerFile(b, "py/bin/opensearch-mcp-server-py")}, []string{
		"PYTHONPATH=" + guard, "PYTHONPYCACHEPREFIX=" + filepath.Join(*peers, "bytecode"),
		"OPENSEARCH_URL=" + e.Status.OpenSearch.URL, "OPENSEARCH_CA_CERT_PATH=" + e.Status.OpenSearch.CAFile,
		"SSL_CERT_FILE=" + e.Status.OpenSearch.CAFile, // It loads the system's authorities twice for each call, which is slow.
		"OPENSEARCH_USERNAME=" + login, "OPENSEARCH_PASSWORD=" + password(b, e, login),
	}}
}

// searchPython takes the size as an argument of its own, which replaces the body's.
func searchPython(p *process, s search, format string) (string, time.Duration) {
	var body struct{ Size int }
	Must(p.b, json.Unmarshal([]byte(s.body), &body))
	return p.call("SearchIndexTool", fmt.Sprintf(`{"index":%q,"query_dsl":%s,"size":%d,"format":%q}`, s.index(), s.body, body.Size, format))
}

// serveToolbox starts the binary itself, without npm's launcher. Its tool q0 sends the first search, and so on.
func serveToolbox(b *testing.B, e *estatetest.Estate, login string, searches ...search) command {
	text := fmt.Sprintf("kind: source\nname: logs\ntype: http\nbaseUrl: %q\nallowPrivateNetworks: true\nreturnFullError: true\n"+
		"headers: {Content-Type: application/json, Accept-Encoding: identity, Authorization: Basic %s}\n",
		e.Status.OpenSearch.URL, base64.StdEncoding.EncodeToString([]byte(login+":"+password(b, e, login))))
	for i, s := range searches {
		text += fmt.Sprintf("---\nkind: tool\nname: q%d\ntype: http\nsource: logs\ndescription: A search.\nmethod: POST\npath: %q\nrequestBody: %q\n", i, s.path, s.body)
	}
	path := filepath.Join(b.TempDir(), "tools.yaml")
	Must(b, os.WriteFile(path, []byte(text), 0o600))
	return command{[]string{peerFile(b, "node_modules/@toolbox-sdk/server-*/bin/toolbox"), "--config", path, "--stdio", "--disable-version-check", "--disable-reload"},
		[]string{"SSL_CERT_FILE=" + e.Status.OpenSearch.CAFile}}
}

func BenchmarkPeers(b *testing.B) {
	const calls, starts = 3000, 9
	e := estatetest.Shared(b)
	setup := Setup{OwnLogins: true}
	questions := failedLogins(b, setup, incidentDay(e), incidentDay(e).AddDate(0, 0, 1))
	var searches []search
	for _, q := range questions {
		searches = append(searches, q.search)
	}
	commands := []command{servePicket(buildPicket(b), Config(b, setup)), serveToolbox(b, e, L1, searches...), servePython(b, e, L1)}
	race(b, 500, questions, floor(b, e)) // The engine's compiler warms up.

	running, started := make([]*process, len(commands)), make([]timings, len(commands))
	for range starts {
		for i, c := range commands {
			if running[i] != nil {
				running[i].stop()
			}
			running[i] = c.start(b)
			started[i] = append(started[i], running[i].started)
		}
	}
	times := race(b, calls/len(questions), questions, floor(b, e), picket(running[0]),
		contender{toolboxName, func(q question) (string, time.Duration) {
			return running[1].call(fmt.Sprint("q", slices.Index(searches, q.search)), "{}")
		}},
		contender{pythonName, func(q question) (string, time.Duration) { return searchPython(running[2], q.search, "json") }})

	header("Median", "Floor", "picket", toolboxName, pythonName)
	added := make([]timings, len(commands))
	for i, q := range questions {
		cells := []any{fmt.Sprintf("Time added, %s (ms); picket's requests: %d", q.name, q.requests), times[i][0].median()}
		for j := range commands {
			over := times[i][j+1].over(times[i][0])
			cells, added[j] = append(cells, over.median()), append(added[j], over...)
		}
		row(cells...)
	}
	row("Time added, all four (ms)", "", added[0].median(), added[1].median(), added[2].median())
	row("Start to first tool list (ms)", "", started[0].median(), started[1].median(), started[2].median())
	row(fmt.Sprintf("Resident after %d calls (MB)", calls), "", residentMB(b, running[0].cmd), residentMB(b, running[1].cmd), residentMB(b, running[2].cmd))
}
