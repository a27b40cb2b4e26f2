package gate

import (
	"context"
	"net/url"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
	"picket/internal/server/audit"
	"picket/internal/tools"
)

// ViewURI is the resource that holds the caller's whole view. One dataset is at ViewURI/{name}.
const ViewURI = "catalog://datasets"

// readResource stands for the tool in the record of a read.
const readResource = "resources/read"

// A WholeView is the resource at ViewURI.
type WholeView struct {
	Persona  string              `json:"persona"`
	Version  string              `json:"catalog_version"`
	Datasets []tools.Description `json:"datasets"`
}

// DescribeView describes every dataset of a view.
func DescribeView(v *catalog.View) WholeView {
	whole := WholeView{Persona: v.Persona, Version: v.Version, Datasets: []tools.Description{}}
	for _, d := range v.Datasets {
		whole.Datasets = append(whole.Datasets, tools.Describe(d))
	}
	return whole
}

// Read answers with a resource, and writes one audit record.
func (s *Session) Read(ctx context.Context, uri string, trace Trace) Reply {
	unknown := false
	reply := s.audited(ctx, trace, func(_ context.Context, record *audit.Record) ([]byte, error) {
		record.Toolset, record.Tool, record.ArgKeys = tools.CatalogSet, readResource, []string{"uri"}
		if s.gate.Config.Audit.Arguments {
			record.Arguments, _ = jsonobject.Marshal(jsonobject.Object[string]{{Key: "uri", Value: clip(uri)}}) // A string always encodes.
		}
		done, err := s.admit()
		if err != nil {
			return nil, err
		}
		defer done()
		content, err := s.resource(uri)
		if unknown = err != nil; unknown {
			return nil, err
		}
		return jsonobject.Marshal(content)
	})
	reply.Unknown = unknown
	return reply
}

func (s *Session) resource(uri string) (any, error) {
	if uri == ViewURI {
		return DescribeView(s.view), nil
	}
	escaped, ok := strings.CutPrefix(uri, ViewURI+"/")
	name, err := url.PathUnescape(escaped)
	if !ok || err != nil {
		return nil, refusal.New(refusal.Unknown, "No resource %s. Read %s or %[2]s/{name}.", refusal.Quote(uri), ViewURI)
	}
	d, err := s.view.Dataset(name)
	if err != nil {
		return nil, err
	}
	return tools.Describe(d), nil
}
