package gate

import (
	"context"
	"errors"

	"picket/internal/server/audit"
)

// A Replay compares a recorded call with the same call now.
type Replay struct {
	Same bool `json:"same"`
	// CatalogChanged is one reason why the answer may differ.
	CatalogChanged bool   `json:"catalog_changed"`
	Answer         string `json:"answer"`
}

// Replay runs a recorded call again, as its persona and user, and at its time, so that its window is the same.
func (g *Gate) Replay(ctx context.Context, operator string, original audit.Record) (Replay, error) {
	if original.Toolset == "" || original.Tool == readResource {
		return Replay{}, errors.New("that record is not of a tool's call")
	}
	if original.Arguments == nil && len(original.ArgKeys) > 0 {
		return Replay{}, errors.New("that record holds no arguments: " +
			"only calls made under `audit: {arguments: true}` can be replayed")
	}

	s, err := g.Enter(Caller{Name: operator, Persona: original.Persona, User: original.User})
	if err != nil {
		return Replay{}, err
	}
	reply := s.Call(ctx, Request{Tool: original.Tool, Arguments: original.Arguments, replays: &original})

	same := reply.answerHash == original.AnswerHash
	if reply.contentHash != "" { // Its cursor is sealed afresh each time.
		same = reply.contentHash == original.ContentHash
	}
	return Replay{Same: same, CatalogChanged: s.view.Version != original.Catalog, Answer: reply.Text}, nil
}
