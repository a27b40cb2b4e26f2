// Package conn makes authenticated connections to a source, as one persona or, through its login, as one caller.
// Its errors are refusals: they name the cause, and never repeat a back end's own words.
package conn

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"picket/internal/core/refusal"
)

const connectTimeout = 5 * time.Second

// A Turnstile holds a request back until its source has room for it. Nil lets all pass.
type Turnstile func(context.Context) (leave func(), err error)

func (t Turnstile) pass(ctx context.Context) (leave func(), err error) {
	if t == nil {
		return func() {}, nil
	}
	return t(ctx)
}

// A subject is what messages call a back end. Hosts and source names are not the caller's business.
type subject string

const (
	logStore subject = "The log store"
	database subject = "The database"
)

// What a caller should do about a fault.
const (
	nothingRead  = "Nothing was read, so this is not an empty result. "
	retry        = nothingRead + "Retry shortly; if it lasts, tell picket's operator."
	tellOperator = nothingRead + "Tell picket's operator."
)

// A Fault is the cause of a refusal that lies with a back end. It reads as the error behind it.
type Fault struct {
	// ToCaller is the refusal's message. ToOperator says only what happened.
	ToCaller, ToOperator string
	Cause                error
}

func (f *Fault) Error() string { return f.Cause.Error() }
func (f *Fault) Unwrap() error { return f.Cause }

func (s subject) fault(reason refusal.Reason, what, advice string, cause error) error {
	return s.refuse(reason, what+". "+advice, what, cause)
}

// denied is a fault of a persona's login, which a caller and an operator know by different words.
func (s subject) denied(toCaller, toOperator string, cause error) error {
	return s.refuse(refusal.Denied, toCaller+". "+tellOperator, toOperator, cause)
}

func (s subject) refuse(reason refusal.Reason, toCaller, toOperator string, cause error) error {
	fault := &Fault{ToCaller: string(s) + " " + toCaller, ToOperator: string(s) + " " + toOperator, Cause: cause}
	return refusal.New(reason, "%s", fault.ToCaller).Because(fault)
}

func (s subject) tooSlow(cause error) error {
	advice := "Narrow the window or add filters, and retry."
	if s == database { // Most tools that ask it take neither.
		advice = "Retry shortly; if it lasts, tell picket's operator."
	}
	return s.fault(refusal.Timeout, "timed out, and the query was cancelled",
		"This is not an empty result. "+advice, cause)
}

// unreachable explains a failure below the back end's own protocol.
func (s subject) unreachable(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return fmt.Errorf("%w: %s", context.Canceled, err.Error())
	}

	if problem := tlsProblem(err); problem != "" {
		return s.fault(refusal.Unavailable, problem, tellOperator, err)
	}

	netErr, isNetErr := errors.AsType[net.Error](err)
	switch {
	case clientCertificateRefused(err):
		return s.denied(
			"wants a client certificate, or rejected picket's cert_file for you",
			"wants a client certificate, or rejected picket's cert_file", err)
	case is[*net.DNSError](err):
		return s.fault(refusal.Unavailable, "is unreachable: its host name did not resolve", retry, err)
	case errors.Is(err, syscall.ECONNREFUSED):
		return s.fault(refusal.Unavailable, "is down or unreachable: it refused the connection", retry, err)
	case ctx.Err() != nil:
		return s.tooSlow(err)
	case isNetErr && netErr.Timeout():
		return s.fault(refusal.Timeout, "is unreachable: connecting to it timed out", retry, err)
	}

	const what = "is unavailable: the connection failed or broke before the answer was whole"
	return s.fault(refusal.Unavailable, what, retry, err)
}

// tlsProblem says what is wrong with the server's side of TLS, or returns "".
func tlsProblem(err error) string {
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case isInvalid && invalid.Reason == x509.Expired:
		return "has a TLS certificate that has expired or is not yet valid"
	case is[x509.HostnameError](err):
		return "has a TLS certificate for another host name than its url"
	case is[*tls.CertificateVerificationError](err), is[x509.UnknownAuthorityError](err):
		return "has a TLS certificate that picket does not trust: its ca_file is missing or wrong"
	case is[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		return "does not speak TLS at its url"
	case strings.Contains(err.Error(), "server refused TLS connection"): // pgx gives this no type.
		return "does not offer TLS, which picket's sslmode for it requires"
	}
	return ""
}

// clientCertificateRefused reads the text, since crypto/tls does not export the type of a peer's alert.
func clientCertificateRefused(err error) bool {
	text := err.Error()
	return strings.Contains(text, "remote error: tls:") && strings.Contains(text, "certificate")
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
