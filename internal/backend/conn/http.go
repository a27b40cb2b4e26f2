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
	"sync"
	"sync/atomic"

	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
)

// largestReply bounds the memory that one reply can take.
const largestReply = 32 << 20

// ErrTooLarge is the cause of a refusal for a reply that is too large to hold.
var ErrTooLarge = errors.New("the reply is too large")

// HTTP talks to OpenSearch or Elasticsearch. It is safe for concurrent use.
type HTTP struct {
	// Type says which of the two it is.
	Type config.SourceType
	// Collection is set for Amazon OpenSearch Serverless, whose replies count no shards.
	Collection bool
	Turnstile  Turnstile

	hosts []string
	// current is the host that answered last.
	current   *atomic.Int32
	authorize authorizer
	client    *http.Client

	user user
	// confirmed has, by host, when it last confirmed the user.
	confirmed *sync.Map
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

	client := &http.Client{
		Transport: transport,
		// A redirect is a login page or a wrong url, and must not carry the login elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &HTTP{
		Type:       source.Type,
		Collection: source.AWS != nil && source.AWS.Service == "aoss",
		hosts:      source.URLs(),
		current:    &atomic.Int32{},
		authorize:  authorize,
		client:     client,
		user:       logStore.firstUser(login, login.User),
	}, nil
}

// Close drops the idle connections.
func (h *HTTP) Close() { h.client.CloseIdleConnections() }

// JSON sends body, unless it is nil, and decodes a successful reply into out with its numbers exact.
// The path must be escaped, and may carry a query string.
func (h *HTTP) JSON(ctx context.Context, method, path string, body, out any) error {
	var payload []byte
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		payload = encoded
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
		reply, err = h.sendTo(ctx, h.hosts[at], method, path, payload)
		if !hostFailed(err) {
			break
		}

		next := (at + 1) % int32(len(h.hosts))
		h.current.CompareAndSwap(at, next)
		if ctx.Err() != nil {
			break
		}
	}
	return reply, err
}

// Do sends one request to the current host, without waiting its turn, and returns the reply whatever
// its status. A failed reply holds the engine's own words: it is for the engine's owner, never for a caller.
func (h *HTTP) Do(ctx context.Context, method, path string, payload []byte) (status int, reply []byte, err error) {
	return h.exchange(ctx, h.hosts[h.current.Load()], method, path, payload)
}

// hostFailed reports whether the engine never answered, so that another host may do better.
func hostFailed(err error) bool {
	if Engine(err).Types != nil || errors.Is(err, ErrTooLarge) {
		return false
	}
	return refusal.Is(err, refusal.Timeout) || refusal.Is(err, refusal.Unavailable)
}

func (h *HTTP) sendTo(ctx context.Context, host, method, path string, payload []byte) ([]byte, error) {
	status, reply, err := h.exchange(ctx, host, method, path, payload)
	if err != nil {
		return nil, err
	}
	if status/100 != 2 {
		return nil, rejection(status, reply)
	}
	return reply, nil
}

func (h *HTTP) exchange(ctx context.Context, host, method, path string, payload []byte) (int, []byte, error) {
	if err := h.confirmUser(ctx, host); err != nil {
		return 0, nil, err
	}
	return h.roundTrip(ctx, host, method, path, payload)
}

func (h *HTTP) roundTrip(ctx context.Context, host, method, path string, payload []byte) (int, []byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(host, "/")+path, bytes.NewReader(payload))
	if err != nil {
		return 0, nil, err
	}

	usage := meter.Of(ctx)
	usage.Add(meter.Cost{Requests: 1})

	req.Header = http.Header{
		"Accept":       {"application/json"},
		"Content-Type": {"application/json"},
		"User-Agent":   {"picket"},
		"X-Opaque-Id":  {usage.Label},
	}
	if h.user.impersonated {
		req.Header.Set(impersonations[h.Type].header, h.user.name)
	}
	if err := h.authorize(req, payload); err != nil {
		return 0, nil, err
	}
	// Not sent, and so not signed. It lets net/http repeat a read on a connection that closed while idle.
	req.Header["Idempotency-Key"] = nil

	resp, err := h.client.Do(req)
	if err != nil {
		return 0, nil, noResponse(req, withoutURL(err))
	}
	defer resp.Body.Close()

	reply, err := readReply(ctx, resp)
	return resp.StatusCode, reply, err
}

func noResponse(req *http.Request, err error) error {
	// net/http gives the second of these no type.
	hungUp := errors.Is(err, io.EOF) || strings.Contains(err.Error(), "malformed HTTP response")
	if hungUp && req.URL.Scheme == "http" {
		const what = "is unavailable: it closed the connection without an answer, " +
			"as it also does if its url says http:// and should say https://"
		return logStore.fault(refusal.Unavailable, what, retry, err)
	}
	return logStore.unreachable(req.Context(), err)
}

func readReply(ctx context.Context, resp *http.Response) ([]byte, error) {
	if resp.ContentLength > largestReply {
		return nil, replyTooLarge()
	}

	var reply bytes.Buffer
	reply.Grow(int(resp.ContentLength) + bytes.MinRead) // An unknown length is -1.
	if _, err := reply.ReadFrom(io.LimitReader(resp.Body, largestReply+1)); err != nil {
		return nil, logStore.unreachable(ctx, err)
	}
	if reply.Len() > largestReply {
		return nil, replyTooLarge()
	}
	return reply.Bytes(), nil
}

func replyTooLarge() error {
	what := fmt.Sprintf("sent a reply that is too large, over %d MB", largestReply>>20)
	const advice = "This is not an empty result. Narrow the question, or ask for less at a time."
	return logStore.fault(refusal.Unavailable, what, advice, ErrTooLarge)
}

// withoutURL drops the URL from an error, since it holds the names that the caller asked for.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
