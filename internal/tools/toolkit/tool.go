// Package toolkit is what every tool is made of: it reads the arguments, and writes the answer.
//
// A tool is a function from a struct of arguments to one of the types in package answer. [Handle]
// derives the JSON Schema and the decoding from the struct's tags. The function gets a [Call], which
// is all that it may use: the caller's view, a reader on the caller's connections, and the limits.
//
// Three things stand between a result and the model. Each value passes through a [Display], which
// masks, redacts and cuts it. [Call.Fit] drops rows until the answer is small enough, and lets the
// tool say where the rest are. And [Handler.Run] adds the caveats and the receipt, so that no tool
// can lose them.
package toolkit

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// The toolsets.
const (
	CatalogSet = "catalog"
	CMDBSet    = "cmdb"
	SIEMSet    = "siem"
)

// A Tool is one thing that a model can ask.
type Tool struct {
	Name, Toolset, Description string
	// Offered reports whether a view has anything behind the tool.
	Offered func(*catalog.View) bool
	// NeedsRules keeps it from a server without Sigma rules.
	NeedsRules bool
	Handler
}

// NamesOf returns the name of each tool.
func NamesOf(tools []Tool) (names []string) {
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return names
}

// A Handler is a tool's arguments, and the function that answers them.
type Handler struct {
	parameters []parameter
	run        func(context.Context, *Call, Arguments) (answer.Answer, error)
}

// Handle makes a handler from a function of a struct, whose tags declare the arguments:
// `arg:"name,required" enum:"a,b" desc:"..." lead:"..."`.
func Handle[A any](run func(context.Context, *Call, A) (answer.Answer, error)) Handler {
	parameters := parametersOf(reflect.TypeFor[A]())
	decodeAndRun := func(ctx context.Context, c *Call, sent Arguments) (answer.Answer, error) {
		var args A
		if err := decode(parameters, sent, reflect.ValueOf(&args).Elem()); err != nil {
			return nil, err
		}
		return run(ctx, c, args)
	}
	return Handler{parameters: parameters, run: decodeAndRun}
}

// Output is an answer as JSON.
type Output struct {
	// Text is what the model gets.
	Text []byte
	// Content is Text without its cursor, which is sealed afresh each time. It is nil if Text has none.
	Content []byte
}

// Run answers a call.
func (h Handler) Run(ctx context.Context, c *Call, args Arguments) (Output, error) {
	c.untrusted = &untrusted{}
	a, err := h.run(ctx, c, args)
	if err != nil {
		return Output{}, c.qualify(err)
	}

	encoded, isEncoded := a.(Encoded)
	if !isEncoded {
		encoded, err = c.encode(a)
		if err != nil {
			return Output{}, err
		}
	}
	if !c.Fits(encoded) {
		return Output{}, refusal.New(refusal.OverLimit,
			"The answer would be %d bytes, over the limit of %d. %s",
			len(encoded.text), c.Limits.AnswerBytes, h.howToShrink())
	}
	return encoded.output()
}

// howToShrink advises on an answer that is too large with a single row. It names only the tool's own arguments.
func (h Handler) howToShrink() string {
	var ways []string
	for _, p := range h.parameters {
		switch p.name {
		case "fields":
			ways = append(ways, "name fewer fields")
		case "max_chars":
			ways = append(ways, "lower max_chars")
		}
	}

	if ways == nil {
		return "Narrow the question, or ask the operator to raise answer_bytes."
	}
	return "To shrink it, " + strings.Join(ways, " or ") + "."
}

// qualify adds to a refusal what the call's queries lacked: "not found" is only as good as the search behind it.
func (c *Call) qualify(err error) error {
	r, isRefusal := errors.AsType[*refusal.Refusal](err)
	if !isRefusal || r.Reason.IsFault() || c.Incomplete == nil {
		return err
	}
	return refusal.New(r.Reason, "%s But the search was incomplete: %s", r.Message, strings.Join(c.Incomplete, " "))
}
