// Package refusal defines the only errors whose text may reach a caller.
package refusal

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Reason is why a call was really refused. It goes to the audit record only,
// because the message for a forbidden name must read like that for an unknown one.
type Reason string

// The caller can mend these by asking differently.
const (
	Invalid   Reason = "invalid"
	OverLimit Reason = "over_limit"
	Unknown   Reason = "unknown"
	Forbidden Reason = "forbidden"
	Masked    Reason = "masked"
	BadCursor Reason = "bad_cursor"
	Throttled Reason = "throttled"
)

// These lie with a back end, or with the catalog's account of it.
const (
	Unavailable Reason = "backend_unavailable"
	Timeout     Reason = "backend_timeout"
	Denied      Reason = "backend_denied"
	Mismatch    Reason = "backend_mismatch"
)

// IsFault reports whether the reason lies with a back end rather than with the request.
func (r Reason) IsFault() bool { return strings.HasPrefix(string(r), "backend_") }

// A Refusal says what went wrong and what to send instead. Its message is built
// only from the caller's own input, the caller's view and fixed text.
type Refusal struct {
	Reason  Reason
	Message string
	// Cause is for the operator, and never reaches the caller. It may be nil.
	Cause error
}

// New returns a refusal with a formatted message.
func New(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Message }
func (r *Refusal) Unwrap() error { return r.Cause }

// Because records the underlying error and returns r.
func (r *Refusal) Because(cause error) *Refusal {
	r.Cause = cause
	return r
}

// Is reports whether err is a refusal for the given reason.
func Is(err error, reason Reason) bool {
	r, ok := errors.AsType[*Refusal](err)
	return ok && r.Reason == reason
}

// About says which argument or field a refusal concerns. Other errors pass unchanged.
func About(subject string, err error) error {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return &Refusal{Reason: r.Reason, Message: subject + ": " + r.Message, Cause: r.Cause}
	}
	return err
}

const (
	maxQuoted = 80
	maxListed = 40
)

// Quote echoes a caller's text safely: escaped, and cut short.
func Quote(s string) string {
	seen := 0
	for i := range s {
		seen++
		if seen > maxQuoted {
			return strconv.Quote(s[:i] + "…")
		}
	}
	return strconv.Quote(s)
}

// List joins the first 40 names, and counts the rest.
func List(names []string) string {
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > maxListed:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}
