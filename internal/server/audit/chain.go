package audit

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
)

// A link is a record's place in the chain, and its keyed hash.
type link struct {
	Seq int64  `json:"seq"`
	MAC string `json:"mac"`
}

// A sealer ends each line with a keyed hash of the rest of it. The line holds the previous record's.
type sealer []byte

const (
	macStart  = `,"mac":"`
	macLength = 32
	macEnding = len(macStart) + macLength + len(`"}`)
)

// mac also covers what a crash left of a line before this one, so that nothing else can be put between records.
func (s sealer) mac(purpose string, torn, text []byte) string {
	h := hmac.New(sha256.New, s)
	_, _ = fmt.Fprintf(h, "picket audit %s v1 %d %s%s", purpose, len(torn), torn, text) // A hash does not fail.
	return hex.EncodeToString(h.Sum(nil))[:macLength]
}

// seal takes a JSON object, and returns it with the hash as its last member.
func (s sealer) seal(purpose string, torn, object []byte) (line []byte, mac string) {
	open := object[:len(object)-1]
	mac = s.mac(purpose, torn, open)
	return fmt.Appendf(open, "%s%s\"}\n", macStart, mac), mac
}

// intact reports whether a line, without its end, is as it was sealed.
func (s sealer) intact(purpose string, torn, line []byte) bool {
	cut := len(line) - macEnding
	return cut > 0 && hmac.Equal(line[cut:], []byte(macStart+s.mac(purpose, torn, line[:cut])+`"}`))
}

// headSuffix names the file that holds a log's last link.
// It carries the chain over a rotation, and shows a shortened log.
const headSuffix = ".head"

type head struct {
	Version int  `json:"v"`
	Last    link `json:"last"`
}

// readHead returns the zero link unless the file is whole.
func (s sealer) readHead(f io.ReaderAt) link {
	text := make([]byte, 256)
	n, _ := f.ReadAt(text, 0) // It is shorter than that.
	line, _, _ := bytes.Cut(text[:n], []byte("\n"))
	var h head
	if !s.intact("head", nil, line) || json.Unmarshal(line, &h) != nil {
		return link{}
	}
	return h.Last
}

func (s sealer) writeHead(f io.WriterAt, last link) error {
	text, err := json.Marshal(head{Version, last})
	if err == nil {
		line, _ := s.seal("head", nil, text)
		_, err = f.WriteAt(line, 0)
	}
	return err
}
