// Package workbench serves the operator's web pages: Investigate, Trail, Catalog and Measure.
//
// Pages are drawn on the server by html/template, so a log's text stays text, and the content
// policy allows no script but the workbench's own. It answers only at a loopback address, and
// only a browser that has followed the link with its token.
//
// A page's whole state is its URL, persona included. A click is a link to another state, so the
// browser's history and bookmarks work with no code for them. Each request enters the gate
// afresh as that persona, under the catalog as it is then.
//
// Investigate reads no back end. Each of its panels is one tool call over MCP, decoded into a
// type of package answer, so it shows what a model would get, refusals and caveats too. The
// persona's view serves only to choose what to ask, and which values become links.
//
// Two things outlast a request, both in memory: each persona's trail of calls, and the one job
// that a model may be working on.
package workbench
