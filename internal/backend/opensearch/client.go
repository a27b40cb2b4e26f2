// Package opensearch turns checked queries into OpenSearch or Elasticsearch requests, and
// their replies into results that are exact or say why not.
//
// These engines answer wrongly without an error whenever an index holds a field otherwise than a
// query assumes: the field just counts as absent. So no request is written from the catalog
// alone. Each passes through three things:
//
//   - A layout (layout.go) is what a dataset's indexes say of themselves: which exist, which are
//     closed, and how each maps the fields in question. Every call reads it anew, if
//     need be beside a search that guesses it has not changed (guess.go). Of many indexes, it has
//     only those that the window reaches (outline.go, focus.go, proof.go).
//   - A variant (indexed.go) is one way in which a field is held, with the indexes that hold it
//     so: as a keyword here, as text with a keyword twin there, nested, or not at all.
//   - A plan (plan.go) is one attempt at a request. It compiles each test once for each variant
//     of its field (leaf.go), confines each clause to its variant's indexes, and gathers the
//     reasons why the answer may be short of the truth.
//
// Exactness has one mechanism. A test compiles to a fit (fit.go): a clause that cannot miss, and
// one that cannot be wrong. Mostly they are the same. Where they differ, a decision (decide.go)
// reads the events between the two, applies query's Eval, and names those that pass by their ids.
// So a mapping's quirk costs time, not truth. Before that it weighs what patterns would cost the
// engine (cost.go), drops the fields in which nothing matches (locate.go), and decides what it
// can value by value (settle.go).
//
// The truth is the logged value (stored.go). Where an index holds another (altered.go), its events
// are in doubt too, and counts by value read them (recount.go). What leaves no mark in the index
// is looked for in the events first (look.go), and so is what an earlier mapping left out (late.go).
//
// The requests themselves (top.go, groups.go, page.go, stream.go and so on) ask a plan for its
// query, and add what they want back. The protocol's types are in package wire.
package opensearch

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"picket/internal/backend/conn"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/meter"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A Client reads logs as one user. It is safe for concurrent use.
type Client struct {
	http   *conn.HTTP
	engine config.SourceType
	limits config.Limits
	// leases are shared by the users of a login, so that a limit outlasts any one client.
	leases  *leases
	layouts layoutCache
	// outlines are kept by target and time field, traits by their list of indexes, and findings by fingerprint.
	outlines    memo[string, *outline]
	traits      memo[string, knownTraits]
	findings    memo[string, finding]
	inspections memo[inspected, finding]
}

// New returns a client on a persona's connection.
func New(connection *conn.HTTP, limits config.Limits) *Client {
	c := &Client{http: connection, engine: connection.Type, limits: limits, leases: &leases{byID: map[string]lease{}}}
	c.outlines.lifetime = outlineLifetime
	c.traits.lifetime = outlineLifetime
	c.inspections.lifetime = outlineLifetime
	return c
}

// Count counts the events in scope.
func (c *Client) Count(ctx context.Context, scope query.Scope) (query.Result, error) {
	return c.answer(ctx, asked{Scope: scope}, func(p *plan) (int64, error) { return p.countOnce(ctx) })
}

// asked is a scope, with the further fields that a request reads.
type asked struct {
	query.Scope
	// counted fields are aggregated; shown fields are read from each event.
	counted, shown []catalog.Path
	// streamed is set if events are still read once the request has been answered.
	streamed bool
	// waitsForLate is set once a plan has failed with errLate.
	waitsForLate bool
	// hasLists is set once a plan has failed with errListed.
	hasLists bool
}

// errStale reports that the indexes changed since their layout was read.
// It reaches a caller only if it is too late to plan again, as it is in the midst of a stream.
var errStale = refusal.New(refusal.Unavailable, changedMeanwhile)

const changedMeanwhile = "The indexes changed during the call. This is not an empty result. Retry."

// answer plans a request and runs ask, which returns the total.
func (c *Client) answer(ctx context.Context, n asked, ask func(*plan) (int64, error)) (query.Result, error) {
	if err := n.Check(); err != nil {
		return query.Result{}, err
	}

	result, err := c.tryLayouts(ctx, n, ask)
	if errors.Is(err, errOtherTraits) || errors.Is(err, errStale) {
		result, err = c.tryLayouts(ctx, n, ask)
	}

	meter.Of(ctx).Add(meter.Cost{Hits: result.Total})
	return result, err
}

// tryLayouts tries the cheapest first: one that this call has read, or else a guess; then one of the window's
// indexes; then one of all. The last fails only if the indexes change while it is in use.
func (c *Client) tryLayouts(ctx context.Context, n asked, ask func(*plan) (int64, error)) (query.Result, error) {
	target := n.Dataset.Target(n.Window)
	fields := n.fieldNames()

	if l := c.layouts.get(ctx, n, target, fields); l != nil {
		result, _, err := c.attempt(ctx, n, l, ask)
		if !l.mayHaveCaused(err) {
			return result, err
		}
		c.layouts.drop(l)
	} else if l := c.layouts.guess(n, target, fields); l != nil {
		result, err := c.tryGuess(ctx, n, cachedLayout{target, fields, l}, ask)
		if !l.mayHaveCaused(err) {
			return result, err
		}
		c.layouts.drop(l)
	}

	for l := range c.focused(ctx, n, target, fields) {
		result, p, err := c.attempt(ctx, n, l, ask)
		if err == nil {
			c.keep(target, fields, p)
		}
		if !l.mayHaveCaused(err) {
			return result, err
		}
		c.layouts.drop(l)
	}

	l, err := c.readWithStrays(ctx, n, target, fields)
	if err != nil {
		return query.Result{}, err
	}

	result, p, err := c.attempt(ctx, n, l, ask)
	if err == nil {
		c.keep(target, fields, p)
	}
	if errors.Is(err, errStale) {
		c.layouts.drop(l)
	}
	if l.target == n.Dataset.Index {
		c.renewOutline(p)
	}
	return result, err
}

// keep caches the new layout of a plan that has succeeded.
func (c *Client) keep(target string, fields []string, p *plan) {
	if p.regular {
		p.layout.shards = p.shards
	}
	p.layout.strayKey = p.strayKey(target)
	c.layouts.put(target, fields, p.layout)
}

// mayHaveCaused reports whether an error could be the work of a layout that is outdated, or lacks some indexes.
func (l *layout) mayHaveCaused(err error) bool {
	status := conn.Engine(err).Status
	isRejected := status == http.StatusBadRequest || status == http.StatusForbidden || status == http.StatusNotFound ||
		(status == http.StatusInternalServerError && !refusal.Is(err, refusal.Timeout))
	return errors.Is(err, errStale) || refusal.Is(err, refusal.Mismatch) || (!l.hasOwnWidth() && isRejected)
}

// attempt runs a plan, and another if it presumed too much, or the engine turns down something that picket can do without.
// The plan takes no reply before some proofs hold.
func (c *Client) attempt(ctx context.Context, n asked, l *layout, ask func(*plan) (int64, error), proofs ...proof) (query.Result, *plan, error) {
	p := &plan{Client: c, asked: n, layout: l, sources: map[indexField]origin{}, late: map[witness]finding{}, proofs: proofs}
	if l.focus != nil {
		p.proofs = append(p.proofs, c.prove(ctx, l.target, l.focus))
	}
	p.proveTraits(ctx)

	var total int64
	err := p.build(ctx)
	if err == nil {
		total, err = ask(p)
	}
	if !isOutage(err) { // An answer or a refusal may have taken no search.
		err = cmp.Or(p.awaitProofs(), err)
	}

	switch {
	case errors.Is(err, errLate):
		n.waitsForLate = true
		return c.attempt(ctx, n, l, ask, proofs...)
	case errors.Is(err, errListed):
		n.hasLists = true
		return c.attempt(ctx, n, l, ask, proofs...)
	}
	if plainer := l.without(err); plainer != nil {
		return c.attempt(ctx, n, plainer, ask, proofs...)
	}

	err = p.blameSetting(err)
	return query.Result{Total: total, Incomplete: p.incomplete, Assumed: p.assumed, MatchedIn: p.matchedIn}, p, err
}

// isOutage reports whether an error says nothing of the indexes, so that no other layout could do better.
func isOutage(err error) bool {
	isDown := refusal.Is(err, refusal.Unavailable) && conn.Engine(err).Status != http.StatusInternalServerError
	return isDown || refusal.Is(err, refusal.Timeout) || errors.Is(err, context.Canceled)
}
