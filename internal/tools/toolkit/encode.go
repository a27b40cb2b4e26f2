package toolkit

import (
	"context"
	"encoding/json"
	"sort"

	"picket/internal/core/answer"
	"picket/internal/core/jsonobject"
	"picket/internal/core/meter"
)

// Encoded is an answer that has its caveats and its receipt, and is written as JSON already.
// A tool returns it as it is.
type Encoded struct {
	answer.Answer
	text []byte
}

// Verbatim is JSON from elsewhere, to be passed on with neither caveats nor a receipt.
func Verbatim(text json.RawMessage) Encoded {
	return Encoded{Answer: &answer.Facts{}, text: text}
}

// encode completes an answer, and writes it as the model gets it.
func (c *Call) encode(a answer.Answer) (Encoded, error) {
	warning, err := c.untrusted.within(a)
	if err != nil {
		return Encoded{}, err
	}
	a.SetCaveats(answer.Caveats{Untrusted: warning, Incomplete: c.Incomplete, Assumed: c.Assumed()})
	a.SetReceipt(c.Receipt)

	text, err := jsonobject.Marshal(a)
	return Encoded{Answer: a, text: text}, err
}

// continued is an answer that may hold a cursor.
type continued interface {
	WithoutCursor() (a answer.Answer, hadCursor bool)
}

func (e Encoded) output() (Output, error) {
	paged, ok := e.Answer.(continued)
	if !ok {
		return Output{Text: e.text}, nil
	}
	bare, hadCursor := paged.WithoutCursor()
	if !hadCursor {
		return Output{Text: e.text}, nil
	}

	content, err := jsonobject.Marshal(bare)
	return Output{Text: e.text, Content: content}, err
}

// Fits reports whether an answer is within the size limit. One that is not will be refused.
func (c *Call) Fits(e Encoded) bool { return len(e.text) <= c.Limits.AnswerBytes }

// WouldFit reports whether an answer, once complete, would be within the size limit.
func (c *Call) WouldFit(a answer.Answer) bool {
	encoded, err := c.encode(a)
	return err == nil && c.Fits(encoded)
}

// Fit encodes the answer with as many of n rows as the size limit allows, but at least one.
// build makes a new answer each time; its last call makes the one that is returned.
func (c *Call) Fit(ctx context.Context, n int, build func(rows int) answer.Answer) (Encoded, error) {
	encoded, rows, err := c.most(n, build)
	meter.Of(ctx).Add(meter.Cost{Returned: rows})
	return encoded, err
}

// FitColumns is like Fit for the n columns of a single row.
func (c *Call) FitColumns(ctx context.Context, n int, build func(columns int) answer.Answer) (Encoded, error) {
	encoded, _, err := c.most(n, build)
	meter.Of(ctx).Add(meter.Cost{Returned: 1})
	return encoded, err
}

func (c *Call) most(n int, build func(int) answer.Answer) (Encoded, int, error) {
	encoded, err := c.encode(build(n))
	if err == nil && !c.Fits(encoded) && n > 1 {
		// The most that fit are the fewest with which one more would not.
		n = 1 + sort.Search(n-2, func(i int) bool { return !c.WouldFit(build(i + 2)) })
		encoded, err = c.encode(build(n))
	}
	return encoded, n, err
}
