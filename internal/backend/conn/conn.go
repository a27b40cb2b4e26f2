// Package conn makes authenticated connections to a source, as one persona.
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

// A name is what messages call a back end. Hosts and source names are not the caller's business.
type name string

const (
	logStore name = "The log store"
	database name = "The database"
)

// What a caller should do about a fault.
const (
	retry        = "Nothing was read, so this is not an empty result. Retry shortly; if it lasts, tell picket's operator."
	tellOperator = "Nothing was read, so this is not an empty result. Tell picket's operator."
)

func (n name) fault(reason refusal.Reason, what, advice string, cause error) error {
	return refusal.New(reason, "%s %s. %s", n, what, advice).Because(cause)
}

func (n name) tooSlow(cause error) error {
	return n.fault(refusal.Timeout, "timed out, and the query was cancelled",
		"This is not an empty result. Narrow the window or add filters, and retry.", cause)
}

// unreachable explains a failure below the back end's own protocol.
func (n name) unreachable(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return fmt.Errorf("%w: %s", context.Canceled, err.Error())
	}
	invalidCert, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	var netErr net.Error
	switch {
	case isInvalid && invalidCert.Reason == x509.Expired:
		return n.fault(refusal.Unavailable, "has a TLS certificate that has expired or is not yet valid", tellOperator, err)
	case is[x509.HostnameError](err):
		return n.fault(refusal.Unavailable, "has a TLS certificate for another host name than its url", tellOperator, err)
	case is[*tls.CertificateVerificationError](err), is[x509.UnknownAuthorityError](err):
		return n.fault(refusal.Unavailable, "has a TLS certificate that picket does not trust: its ca_file is missing or wrong", tellOperator, err)
	case is[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		return n.fault(refusal.Unavailable, "does not speak TLS at its url", tellOperator, err)
	case strings.Contains(err.Error(), "server refused TLS connection"): // pgx gives this no type.
		return n.fault(refusal.Unavailable, "does not offer TLS, which picket's sslmode for it requires", tellOperator, err)
	case strings.Contains(err.Error(), "remote error: tls:") && strings.Contains(err.Error(), "certificate"):
		return n.fault(refusal.Denied, "wants a client certificate, or rejected picket's cert_file for you", tellOperator, err)
	case is[*net.DNSError](err):
		return n.fault(refusal.Unavailable, "is unreachable: its host name did not resolve", retry, err)
	case errors.Is(err, syscall.ECONNREFUSED):
		return n.fault(refusal.Unavailable, "is down or unreachable: it refused the connection", retry, err)
	case ctx.Err() != nil:
		return n.tooSlow(err)
	case errors.As(err, &netErr) && netErr.Timeout():
		return n.fault(refusal.Timeout, "is unreachable: connecting to it timed out", retry, err)
	}
	return n.fault(refusal.Unavailable, "is unavailable: the connection failed or broke before the answer was whole", retry, err)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
