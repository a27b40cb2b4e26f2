package agent

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A function is a tool as the chat API takes it.
type function struct {
	Type     string `json:"type"`
	Function struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		Parameters  *jsonschema.Schema `json:"parameters"`
	} `json:"function"`
}

// functionOf says outright that an object such as filters takes any keys. That is JSON Schema's default,
// but llama.cpp assumes the opposite, and would let the model write nothing but {}.
func functionOf(t *mcp.Tool) (function, error) {
	f := function{Type: "function"}
	f.Function.Name = t.Name
	f.Function.Description = t.Description

	schema, err := json.Marshal(t.InputSchema)
	if err != nil {
		return f, err
	}
	if err := json.Unmarshal(schema, &f.Function.Parameters); err != nil {
		return f, err
	}

	for _, p := range f.Function.Parameters.Properties {
		if p.Type == "object" {
			p.AdditionalProperties = &jsonschema.Schema{}
		}
	}
	return f, nil
}
