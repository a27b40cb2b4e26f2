// Package audit keeps one record of every call, however it ends.
package audit

import (
	"encoding/json"
	"time"

	"picket/internal/core/meter"
)

// Version is the format of the records that this package writes.
const Version = 1

// An Outcome is how a call ended.
type Outcome string

// The outcomes of a call.
const (
	OK        Outcome = "ok"
	Refused   Outcome = "refused"
	Failed    Outcome = "error"
	Cancelled Outcome = "cancelled"
)

// A Record describes one call. It holds argument values only in Arguments.
type Record struct {
	Version    int       `json:"v"`
	Time       time.Time `json:"time"`
	Receipt    string    `json:"receipt"`
	SessionID  string    `json:"session_id,omitempty"`
	TraceID    string    `json:"trace_id,omitempty"`
	Step       int       `json:"step,omitempty"`
	Caller     string    `json:"caller"`
	Persona    string    `json:"persona"`
	Toolset    string    `json:"toolset"`
	Tool       string    `json:"tool"`
	ArgKeys    []string  `json:"arg_keys"`
	Outcome    Outcome   `json:"outcome"`
	Reason     string    `json:"reason,omitempty"`
	Cause      string    `json:"cause,omitempty"`
	Incomplete bool      `json:"incomplete,omitempty"`
	MS         float64   `json:"ms"`
	Bytes      int       `json:"bytes"`
	Catalog    string    `json:"catalog_version"`
	meter.Cost
	Arguments json.RawMessage `json:"arguments,omitempty"`

	// User is whom the back ends were to run the call as, if the persona impersonates.
	User string `json:"user,omitempty"`
	// Remote is the address that an HTTP request came from.
	Remote string `json:"remote,omitempty"`
	// AnswerHash is of the text as sent. ContentHash is of that without its cursor, if it has one.
	AnswerHash  string `json:"answer_sha256,omitempty"`
	ContentHash string `json:"content_sha256,omitempty"`
	ReplayOf    string `json:"replay_of,omitempty"`
	// Unrecorded counts the failed logins, throttled calls or failed writes before this one that have no record each.
	Unrecorded  int64  `json:"unrecorded,omitempty"`
	TraceParent string `json:"-"`

	// A file's records form a chain. Opens marks the first of a file.
	Seq      int64  `json:"seq,omitempty"`
	Previous string `json:"prev,omitempty"`
	Opens    bool   `json:"opens,omitempty"`
}
