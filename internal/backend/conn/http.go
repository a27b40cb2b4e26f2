package conn

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
)

// largestReply bounds the memory that one reply can take.
const largestReply = 32 << 20

var errTooLarge = errors.New("the reply is too large")

// HTTP talks to OpenSearch or Elasticsearch. It is safe for concurrent use.
type HTTP struct {
	// Type says which of the two it is.
	Type      config.SourceType
	Turnstile Turnstile

	hosts []string
	// current is the host that answered last.
	current   atomic.Int32
	authorize authorizer
	client    *http.Client
}

// NewHTTP reads the login's secrets and the source's certificates. It does not connect.
func NewHTTP(source config.Source, login config.Login) (*HTTP, error) {
	authorize, err := newAuthorizer(source, login)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(source, login)
	if err != nil {
		return nil, err
	}
	return &HTTP{Type: source.Type, hosts: source.URLs(), authorize: authorize, client: &http.Client{
		Transport: transport,
		// A redirect is a login page or a wrong url, and must not carry the login elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Close drops the idle connections.
func (h *HTTP) Close() { h.client.CloseIdleConnections() }

// JSON sends body, unless it is nil, and decodes a successful reply into out with its numbers exact.
// The path must be escaped, and may carry a query string.
func (h *HTTP) JSON(ctx context.Context, method, path string, body, out any) error {
	var payload []byte
	if body != nil {
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return err
		}
	}
	reply, err := h.Send(ctx, method, path, payload)
	if err != nil {
		return err
	}
	if err := jsonobject.Unmarshal(reply, out); err != nil {
		return NotTheEngine(fmt.Errorf("%s: %d bytes that are not the expected JSON", method, len(reply)))
	}
	return nil
}

// Send returns a successful reply as it came. If a host gives no answer of the engine's own, it tries the next.
func (h *HTTP) Send(ctx context.Context, method, path string, payload []byte) (reply []byte, err error) {
	leave, err := h.Turnstile.pass(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	for range h.hosts {
		at := h.current.Load()
		reply, err = h.sendTo(ctx, strings.TrimRight(h.hosts[at], "/"), method, path, payload)
		if silent := refusal.Is(err, refusal.Timeout) || refusal.Is(err, refusal.Unavailable); !silent || Engine(err).Types != nil || errors.Is(err, errTooLarge) {
			break
		}
		if h.current.CompareAndSwap(at, (at+1)%int32(len(h.hosts))); ctx.Err() != nil {
			break
		}
	}
	return reply, err
}

func (h *HTTP) sendTo(ctx context.Context, host, method, path string, payload []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, host+path, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	usage := meter.Of(ctx)
	usage.Add(meter.Cost{Requests: 1})
	req.Header = http.Header{
		"Accept": {"application/json"}, "Content-Type": {"application/json"},
		"User-Agent": {"picket"}, "X-Opaque-Id": {usage.Label},
	}
	if err := h.authorize(req, payload); err != nil {
		return nil, err
	}
	// Not sent, and so not signed. It lets net/http repeat a read on a connection that closed while idle.
	req.Header["Idempotency-Key"] = nil
	resp, err := h.client.Do(req)
	if err != nil && req.URL.Scheme == "http" && (errors.Is(err, io.EOF) || strings.Contains(err.Error(), "malformed HTTP response")) {
		return nil, logStore.fault(refusal.Unavailable, "is unavailable: it closed the connection without an answer, as it also does if its url says http:// and should say https://", retry, withoutURL(err))
	} else if err != nil {
		return nil, logStore.unreachable(ctx, withoutURL(err))
	}
	defer resp.Body.Close()
	var reply []byte
	if resp.ContentLength <= largestReply {
		if reply, err = io.ReadAll(io.LimitReader(resp.Body, largestReply+1)); err != nil {
			return nil, logStore.unreachable(ctx, err)
		}
	}
	if max(resp.ContentLength, int64(len(reply))) > largestReply {
		return nil, logStore.fault(refusal.Unavailable, fmt.Sprintf("sent a reply that is too large, over %d MB", largestReply>>20),
			"This is not an empty result. Ask for fewer events or fields.", errTooLarge)
	}
	if resp.StatusCode/100 != 2 {
		return nil, rejection(resp.StatusCode, reply)
	}
	return reply, nil
}

// withoutURL drops the URL from an error, since it holds the names that the caller asked for.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
