package gate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"

	"picket/internal/server/audit"
)

// A Replay compares a recorded call with the same call now.
type Replay struct {
	Same bool `json:"same"`
	// CatalogChanged is one reason why the answer may differ.
	CatalogChanged bool   `json:"catalog_changed"`
	Answer         string `json:"answer"`
}

// Replay runs a recorded call again, as its persona and at its time, so that its window is the same.
func (g *Gate) Replay(ctx context.Context, operator string, original audit.Record) (Replay, error) {
	if original.Toolset == "" || original.Tool == readResource {
		return Replay{}, errors.New("that record is not of a tool's call")
	}
	if original.Arguments == nil && len(original.ArgKeys) > 0 {
		return Replay{}, errors.New("that record holds no arguments: only calls made under `audit: {arguments: true}` can be replayed")
	}
	s, err := g.Enter(Caller{Name: operator, Persona: original.Persona})
	if err != nil {
		return Replay{}, err
	}
	reply := s.Call(ctx, Request{Tool: original.Tool, Arguments: original.Arguments, replays: &original})
	return Replay{contentHash(reply.Text) == cmp.Or(original.ContentHash, original.AnswerHash), s.view.Version != original.Catalog, reply.Text}, nil
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// contentHash leaves out the cursor, which is sealed afresh each time.
func contentHash(text string) string {
	before, rest, _ := strings.Cut(text, `,"next_cursor":"`)
	_, after, _ := strings.Cut(rest, `"`)
	return hash(before + after)
}
