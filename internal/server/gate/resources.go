package gate

import (
	"context"
	"net/url"
	"strings"

	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
	"picket/internal/server/audit"
	catalogtools "picket/internal/tools/catalog"
	"picket/internal/tools/toolkit"
)

// ViewURI is the resource that holds the caller's whole view. One dataset is at ViewURI/{name}.
const ViewURI = "catalog://datasets"

// readResource stands for the tool in the record of a read.
const readResource = "resources/read"

// Read answers with a resource, and writes one audit record.
func (s *Session) Read(ctx context.Context, uri string, trace Trace) Reply {
	unknown := false
	reply := s.auditedRead(ctx, uri, trace, func(context.Context, *audit.Record) (toolkit.Output, error) {
		content, err := s.resource(uri)
		if err != nil {
			unknown = true
			return toolkit.Output{}, err
		}
		text, err := jsonobject.Marshal(content)
		return toolkit.Output{Text: text}, err
	})

	reply.Unknown = unknown
	return reply
}

// ReadFixed is Read for a resource whose text is the same for every caller.
func (s *Session) ReadFixed(ctx context.Context, uri, text string, trace Trace) Reply {
	return s.auditedRead(ctx, uri, trace, func(context.Context, *audit.Record) (toolkit.Output, error) {
		return toolkit.Output{Text: []byte(text)}, nil
	})
}

func (s *Session) auditedRead(ctx context.Context, uri string, trace Trace, answer answerFunc) Reply {
	describe := func(record *audit.Record) {
		record.Toolset = toolkit.CatalogSet
		record.Tool = readResource
		record.ArgKeys = []string{"uri"}
		if s.gate.Config.Audit.Arguments {
			arguments := jsonobject.Object[string]{{Key: "uri", Value: clip(uri)}}
			record.Arguments, _ = jsonobject.Marshal(arguments) // A string always encodes.
		}
	}
	return s.audited(ctx, trace, describe, answer)
}

func (s *Session) resource(uri string) (any, error) {
	budget := s.gate.Config.Limits.AnswerBytes
	if uri == ViewURI {
		return catalogtools.DescribeViewWithin(s.view, budget), nil
	}

	escaped, ok := strings.CutPrefix(uri, ViewURI+"/")
	name, err := url.PathUnescape(escaped)
	if !ok || err != nil {
		return nil, refusal.New(refusal.Unknown,
			"No resource %s. Read %s or %[2]s/{name}.", refusal.Quote(uri), ViewURI)
	}

	d, err := s.view.Dataset(name)
	if err != nil {
		return nil, err
	}
	return catalogtools.DescribeWithin(d, budget), nil
}
