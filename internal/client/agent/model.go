package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
)

// A Model is one model behind an OpenAI-compatible endpoint.
type Model struct {
	BaseURL, APIKey, Name string
	// Params is empty, or a JSON object whose members join each request. Its keys are sorted.
	Params string
}

// ownParams are the members of a request that the agent sets, or whose default it counts on.
var ownParams = []string{"model", "messages", "tools", "tool_choice", "stream"}

// ModelFromEnvironment reads OPENAI_BASE_URL and OPENAI_API_KEY, and OPENAI_MODEL and OPENAI_PARAMS for
// an argument that is empty. There is no default endpoint, since logs are sent there.
func ModelFromEnvironment(name, params string) (m Model, err error) {
	m = Model{
		BaseURL: strings.TrimRight(os.Getenv("OPENAI_BASE_URL"), "/"),
		APIKey:  os.Getenv("OPENAI_API_KEY"),
		Name:    cmp.Or(name, os.Getenv("OPENAI_MODEL")),
	}

	if u, err := url.Parse(m.BaseURL); err != nil || u.Host == "" {
		return m, errors.New("set OPENAI_BASE_URL to the model's endpoint, " +
			"such as http://localhost:11434/v1, and OPENAI_API_KEY if it needs one")
	}
	if m.Name == "" {
		return m, errors.New("name the model with --model, or in OPENAI_MODEL")
	}

	m.Params, err = parseParams(cmp.Or(params, os.Getenv("OPENAI_PARAMS"), "{}"))
	return m, err
}

func parseParams(text string) (string, error) {
	var params map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &params) != nil {
		return "", errors.New(`--params or OPENAI_PARAMS must be one JSON object, such as {"reasoning_effort":"low"}`)
	}

	for _, name := range ownParams {
		if params[name] != nil {
			return "", fmt.Errorf("take %q out of --params or OPENAI_PARAMS: picket decides it", name)
		}
	}
	if len(params) == 0 {
		return "", nil
	}

	sorted, err := json.Marshal(params)
	return string(sorted), err
}
