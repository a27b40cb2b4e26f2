package identity

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"picket/internal/core/atomicfile"
)

const tokensVersion = 1

// A Token is what picket keeps of one that it made. The token itself is not kept.
type Token struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Persona string    `json:"persona"`
	SHA256  string    `json:"sha256,omitempty"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires"`
	Revoked time.Time `json:"revoked,omitzero"`
}

// Active is the state of a token that works.
const Active = "active"

// State is active, expired or revoked.
func (t Token) State(now time.Time) string {
	switch {
	case !t.Revoked.IsZero():
		return "revoked"
	case !now.Before(t.Expires):
		return "expired"
	}
	return Active
}

// A token has 256 random bits, so its hash needs neither salt nor stretching.
func hashOf(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

// A TokenList is the path of a file of tokens. Several processes may change it at once.
type TokenList string

type tokensFile struct {
	Version int     `json:"version"`
	Tokens  []Token `json:"tokens"`
}

// Read returns every token. A missing file has none.
func (l TokenList) Read() ([]Token, error) {
	text, err := os.ReadFile(string(l))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}

	var file tokensFile
	dec := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
	dec.DisallowUnknownFields() // A misspelt "revoked" must not pass.
	if err := dec.Decode(&file); err != nil || file.Version != tokensVersion {
		return nil, fmt.Errorf("%s is not a token list of version %d: "+
			"restore it, or delete it and create the tokens again: %w",
			l, tokensVersion, cmp.Or(err, errors.ErrUnsupported))
	}
	return file.Tokens, nil
}

// Create adds a token, and returns it with the only copy of its secret.
func (l TokenList) Create(holder Holder, lifetime time.Duration) (Token, string, error) {
	now := time.Now().UTC()
	secret := "picket_" + rand.Text() + rand.Text()

	t := Token{
		ID:      strings.ToLower(rand.Text()[:8]),
		Name:    holder.Name,
		Persona: holder.Persona,
		SHA256:  hashOf(secret),
		Created: now.Truncate(time.Second),
		Expires: now.Add(lifetime).Truncate(time.Millisecond),
	}
	return t, secret, l.change(func(tokens []Token) []Token { return append(tokens, t) })
}

// Revoke ends the token with an id, or all of a name's, and returns how many it ended.
func (l TokenList) Revoke(idOrName string) (ended int, err error) {
	err = l.change(func(tokens []Token) []Token {
		for i, t := range tokens {
			if (t.ID == idOrName || t.Name == idOrName) && t.Revoked.IsZero() {
				tokens[i].Revoked = time.Now().UTC().Truncate(time.Second)
				ended++
			}
		}
		return tokens
	})
	return ended, err
}

func (l TokenList) change(edit func([]Token) []Token) (err error) {
	lock := flock.New(string(l) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	tokens, err := l.Read()
	if err != nil {
		return err
	}

	text, err := json.MarshalIndent(tokensFile{tokensVersion, edit(tokens)}, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(string(l), append(text, '\n'), 0o600)
}
