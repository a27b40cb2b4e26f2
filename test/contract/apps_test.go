package contract

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "picket/test/pickettest"
)

const (
	withApps  = `{"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}`
	otherApps = `{"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/uri-list"]}}}`
	viewURI   = "ui://picket/chart"
)

// An exchange is one request of a conversation. Its params, if any, end with a comma.
type exchange struct{ method, name, params string }

// appExchanges follow the greeting.
var appExchanges = []exchange{
	{"tools/list", "", ""},
	{"resources/list", "", ""},
	{"resources/read", viewURI, `"uri":"` + viewURI + `",`},
	{"tools/call", "top_values", `"name":"top_values","arguments":{"dataset":"auth","field":"source.ip","incident_id":"INC-0042","start":"incident-1h","end":"incident"},`},
	{"tools/call", "top_values", `"name":"top_values","arguments":{"dataset":"edr","field":"f","start":"now-1h"},`},
	{"tools/call", "list_datasets", `"name":"list_datasets",`},
}

// appRequests returns a conversation's exchanges, and each as a request.
func appRequests(isModern bool, capabilities string) (all []exchange, lines []string) {
	greeting := exchange{method: "server/discover"}
	if !isModern {
		greeting = exchange{method: "initialize", params: `"protocolVersion":"2025-11-25",` +
			`"clientInfo":{"name":"t","version":"1"},"capabilities":` + capabilities + ","}
	}

	all = append([]exchange{greeting}, appExchanges...)
	for id, e := range all {
		line := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, e.method, strings.TrimSuffix(e.params, ","))
		if isModern {
			line = strings.Replace(modern(id, e.method, e.params), `clientCapabilities":{}`, `clientCapabilities":`+capabilities, 1)
		}
		lines = append(lines, line)
	}
	return all, lines
}

func talkOverStdio(t *testing.T, s *Server, isModern bool, capabilities string) (replies []string) {
	_, lines := appRequests(isModern, capabilities)
	byID := converse(t, s, lines...)
	for id := range lines {
		replies = append(replies, byID[fmt.Sprint(id)])
	}
	return replies
}

// talkOverHTTP sends each request to a replica of its own. The last reply is the session id.
func talkOverHTTP(t *testing.T, s *Server, token string, isModern bool, capabilities string) (replies []string) {
	session := ""
	all, lines := appRequests(isModern, capabilities)
	for i, e := range all {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.Listen(t), strings.NewReader(lines[i]))
		Must(t, err)
		req.Header.Set("Authorization", "Bearer "+token)
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Accept", "application/json, text/event-stream")
		if isModern {
			req.Header.Set("Mcp-Protocol-Version", "2026-07-28")
			req.Header.Set("Mcp-Method", e.method)
			req.Header.Set("Mcp-Name", e.name)
		}
		if session != "" {
			req.Header.Set("Mcp-Session-Id", session)
		}

		resp, err := http.DefaultClient.Do(req)
		Must(t, err)
		body, err := io.ReadAll(resp.Body)
		resp.Body.Close()
		Must(t, err)

		session += resp.Header.Get("Mcp-Session-Id")
		replies = append(replies, string(body))
	}
	return append(replies, session)
}

var receipts = regexp.MustCompile(`receipt\\":\\"[^\\]*`)

func TestOnlyAClientThatDeclaresAppsGetsViews(t *testing.T) {
	s := Demo(t)
	token := Token(t, s.Config, "tester", L1)

	for _, way := range []struct{ overHTTP, isModern bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		t.Run(fmt.Sprintf("%+v", way), func(t *testing.T) {
			talk := func(capabilities string) (replies []string) {
				if way.overHTTP {
					replies = talkOverHTTP(t, s, token, way.isModern, capabilities)
				} else {
					replies = talkOverStdio(t, s, way.isModern, capabilities)
				}
				for i, reply := range replies {
					replies[i] = receipts.ReplaceAllString(reply, `receipt\":\"`)
				}
				return replies
			}

			plain := talk("{}")
			Lacks(t, strings.Join(plain, ""), "extensions", `"ui"`, "resourceUri", "mcp-app", `"picket/chart"`, "apps-")
			Contains(t, plain[3], "No resource")

			shown := talk(withApps)
			Contains(t, shown[0], `"extensions":{"io.modelcontextprotocol/ui":{}}`)
			Equal(t, "tools with a view", strings.Count(shown[1], `"ui":{"resourceUri":"`+viewURI), 3) // No process_tree.
			Contains(t, shown[1], `"ttlMs":0`)
			Contains(t, shown[3], `"mimeType":"text/html;profile=mcp-app"`, "doctype html")
			Equal(t, "resources", shown[2], plain[2])
			Equal(t, "a tool without a view", shown[6], plain[6])

			for i, want := range map[int]string{4: "203.0.113.77", 5: "No dataset"} {
				text, chart := readResult(t, shown[i])
				plainText, _ := readResult(t, plain[i])
				Equal(t, "the model's text", text, plainText)
				Contains(t, chart, want)
			}

			Equal(t, "replies to the next client", talk("{}"), plain)
			Equal(t, "replies to a host of another kind of view", talk(otherApps), plain)
		})
	}
}

func readResult(t *testing.T, reply string) (text, chart string) {
	var message struct{ Result mcp.CallToolResult }
	Must(t, json.Unmarshal([]byte(reply), &message))
	Equal(t, "parts of the result", len(message.Result.Content), 1)

	chart, _ = message.Result.Meta["picket/chart"].(string)
	return message.Result.Content[0].(*mcp.TextContent).Text, chart
}
