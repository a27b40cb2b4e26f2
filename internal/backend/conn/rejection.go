package conn

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
)

// These stand among an EngineError's types for what the engines tell only in prose.
const (
	// NoExpensiveQueries is a query that search.allow_expensive_queries forbids.
	NoExpensiveQueries = "expensive_queries_disallowed"
	// NoSequenceNumbers is a use of _seq_no in an index that keeps none.
	NoSequenceNumbers = "sequence_numbers_disabled"
	// UnreadableTime is a value that a date field's format does not fit.
	UnreadableTime = "unreadable_time"
)

// indexLimits are the settings of an index that a search can run into. The engines name them in their prose.
var indexLimits = []string{
	"index.max_result_window", "index.max_terms_count", "index.max_regex_length", "index.max_docvalue_fields_search",
}

// An EngineError is the cause of a refusal that began as an HTTP error.
// It keeps the engine's names for what happened, but not its prose, which repeats values.
type EngineError struct {
	Status int
	// Types lists the exception types, outermost first.
	Types []string
	// Permission is the action that a 403 names as missing, if any.
	Permission string
}

func (e *EngineError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s %s", e.Status, strings.Join(e.Types, " "), e.Permission))
}

// Has reports whether any of the exception types is among the causes.
func (e *EngineError) Has(types ...string) bool {
	return slices.ContainsFunc(types, func(t string) bool { return slices.Contains(e.Types, t) })
}

// Engine returns the engine's error behind err. If there is none, its Status is 0.
func Engine(err error) *EngineError {
	if e, ok := errors.AsType[*EngineError](err); ok {
		return e
	}
	return &EngineError{}
}

// NotTheEngine refuses a reply that OpenSearch or Elasticsearch would not have sent.
func NotTheEngine(cause error) error {
	const what = "sent a reply that is not its own JSON, such as a proxy's HTML page"
	return logStore.fault(refusal.Unavailable, what, retry, cause)
}

// TooSlow refuses a search that the engine gave up on.
func TooSlow(cause error) error { return logStore.tooSlow(cause) }

type exception struct {
	Type         string      `json:"type"`
	Reason       string      `json:"reason"`
	CausedBy     *exception  `json:"caused_by"`
	RootCause    []exception `json:"root_cause"`
	FailedShards []struct {
		Reason exception `json:"reason"`
	} `json:"failed_shards"`
}

var missingAction = lazyregexp.New(`(?:no permissions for|action) \[((?:indices|cluster):[^\]\[]+)`)

func (x *exception) collect(into *EngineError) {
	kind := x.Type
	switch { // The engines give these no type of their own.
	case strings.Contains(x.Reason, "Time exceeded"):
		kind = "timeout_exception"
	case strings.Contains(x.Reason, "_source") && strings.Contains(x.Reason, "disabled"):
		kind = "source_disabled"
	case strings.Contains(x.Reason, "search.allow_expensive_queries"):
		kind = NoExpensiveQueries
	case strings.Contains(x.Reason, "[_seq_no]"), strings.Contains(x.Reason, "index.disable_sequence_numbers"):
		kind = NoSequenceNumbers
	case strings.Contains(x.Reason, "failed to parse date field"):
		kind = UnreadableTime
	case strings.Contains(x.Reason, "load fielddata on"):
		kind = "no_doc_values"
	}
	for _, setting := range indexLimits {
		if strings.Contains(x.Reason, "["+setting+"]") {
			kind = setting
		}
	}
	if kind != "" && !into.Has(kind) {
		into.Types = append(into.Types, kind)
	}

	if m := missingAction().FindStringSubmatch(x.Reason); m != nil {
		into.Permission = m[1]
	}

	for _, cause := range x.RootCause {
		cause.collect(into)
	}
	for _, shard := range x.FailedShards {
		shard.Reason.collect(into)
	}
	if x.CausedBy != nil {
		x.CausedBy.collect(into)
	}
}

// The exception types of a search that ran too long, and of one that asked too much.
var (
	timeoutTypes    = []string{"timeout_exception", "task_cancelled_exception", "search_timeout_exception"}
	complexityTypes = []string{
		"too_many_clauses", "too_many_nested_clauses",
		"too_many_buckets_exception", "too_complex_to_determinize_exception",
	}
)

func rejection(status int, body []byte) error {
	e := &EngineError{Status: status}
	var reply struct {
		Error exception `json:"error"`
	}
	if json.Unmarshal(body, &reply) == nil {
		reply.Error.collect(e)
	}

	switch {
	case status == http.StatusUnauthorized:
		return logStore.denied(
			"rejected picket's login for you (HTTP 401): its password or credentials are wrong",
			"rejected picket's login (HTTP 401): its password or credentials are wrong", e)
	case status == http.StatusForbidden:
		return logStore.denied(
			"denies your login the permission that this needs (HTTP 403), although the catalog grants it",
			"denies your login the permission that this needs (HTTP 403)", e)
	case status == http.StatusTooManyRequests:
		return logStore.fault(refusal.Unavailable, "is busy, and rejected the request (HTTP 429)",
			"This is not an empty result. Retry in a few seconds, or narrow the window.", e)
	case status == http.StatusGatewayTimeout, e.Has(timeoutTypes...):
		return logStore.tooSlow(e)
	case e.Has(complexityTypes...):
		return refusal.New(refusal.OverLimit,
			"The query is too complex for the log store. Send fewer values or words, or a narrower window.").Because(e)
	case status == http.StatusServiceUnavailable, status == http.StatusBadGateway:
		what := fmt.Sprintf("is unavailable (HTTP %d), or some of its shards are", status)
		return logStore.fault(refusal.Unavailable, what, retry, e)
	case e.Has("source_disabled"):
		const what = "keeps no _source for some of these events, so they can be counted but not read"
		return logStore.fault(refusal.Mismatch, what, "Use count_events, or top_values on a plain keyword.", e)
	case e.Has(NoExpensiveQueries):
		const what = "forbids the patterns or nested queries that this needs (search.allow_expensive_queries is false)"
		return logStore.fault(refusal.Mismatch, what,
			"This is not an empty result. Use other fields, or tell picket's operator.", e)
	case e.Has(NoSequenceNumbers):
		const what = "keeps no sequence numbers for some of these events (index.disable_sequence_numbers)"
		return logStore.fault(refusal.Mismatch, what, "This is not an empty result. Start again, without a cursor.", e)
	case e.Has(indexLimits...):
		setting := indexLimits[slices.IndexFunc(indexLimits, func(s string) bool { return e.Has(s) })]
		return logStore.fault(refusal.Mismatch, "has an index whose "+setting+" is too low for this",
			"This is not an empty result. Ask for less, or tell picket's operator.", e)
	case e.Has("no_doc_values"):
		const what = "cannot sort or count by the time field or another that this needs (doc_values is false)"
		return logStore.fault(refusal.Mismatch, what, "This is not an empty result. Use count_events, and tell picket's operator.", e)
	case e.Has("api_not_available_exception"):
		const what = "is serverless, and lacks an API that this needs (HTTP 410)"
		return logStore.fault(refusal.Mismatch, what, "This is not an empty result. Tell picket's operator.", e)
	case e.Types == nil:
		return NotTheEngine(e)
	}

	what := fmt.Sprintf("failed the query on some or all shards (HTTP %d): "+
		"a field may be mapped or masked otherwise than the catalog says", status)
	const advice = "This is not an empty result. Try other fields, and tell picket's operator."
	return logStore.fault(refusal.Mismatch, what, advice, e)
}
