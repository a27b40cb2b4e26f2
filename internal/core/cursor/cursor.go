// Package cursor seals paging state, so that a caller can carry it between
// calls but neither read nor change it.
package cursor

import (
	"bytes"
	"compress/flate"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"strings"

	"picket/internal/core/refusal"
)

// The first sealed byte says how the rest is stored.
const (
	stored byte = iota
	deflated
)

// worthDeflating spares short cursors the compressor's start-up cost.
const worthDeflating = 200

// Strict, so that no two spellings open to the same state.
var encoding = base64.RawURLEncoding.Strict()

// A Sealer makes and opens cursors. It is safe for concurrent use.
type Sealer struct{ aead cipher.AEAD }

// NewSealer derives a sealer from picket's key. Sealers with one key open each other's cursors.
func NewSealer(key []byte) (*Sealer, error) {
	derived, err := hkdf.Key(sha256.New, key, nil, "picket cursor v1", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Sealer{aead}, err
}

// Seal returns a cursor that opens only with the same binding.
func (s *Sealer) Seal(state, binding []byte) string {
	plain := append([]byte{stored}, state...)
	if len(state) > worthDeflating {
		// Neither a valid level nor a write to memory can fail.
		packed := bytes.NewBuffer([]byte{deflated})
		w, _ := flate.NewWriter(packed, flate.BestCompression)
		_, _ = w.Write(state)
		_ = w.Close()
		if packed.Len() < len(plain) {
			plain = packed.Bytes()
		}
	}
	return encoding.EncodeToString(s.aead.Seal(nil, nil, plain, binding))
}

// Open returns the state that was sealed with this binding, or a refusal.
func (s *Sealer) Open(cursor string, binding []byte) ([]byte, error) {
	plain, err := encoding.DecodeString(cursor)
	if err == nil {
		plain, err = s.aead.Open(nil, nil, plain, binding)
	}
	if err != nil || strings.ContainsAny(cursor, "\r\n") { // The decoder skips those.
		return nil, refusal.New(refusal.BadCursor,
			"This cursor does not belong to this call. Send next_cursor unchanged, "+
				"with the same other arguments as the call that returned it, or start again without a cursor.")
	}
	if plain[0] == deflated {
		return io.ReadAll(flate.NewReader(bytes.NewReader(plain[1:])))
	}
	return plain[1:], nil
}
