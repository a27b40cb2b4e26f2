// Package workbench serves the operator's web pages.
//
// Pages are drawn on the server by html/template, so a log's text stays text, and the content
// policy allows no script but the workbench's own. It answers only at a loopback address, and
// only a browser that has followed the link with its token.
//
// A page's whole state is its URL, persona included. A click is a link to another state, so the
// browser's history and bookmarks work with no code for them. Each request enters the gate
// afresh as that persona, under the catalog as it is then. A switch of persona starts from an
// empty state, since any parameter may hold what only the last one could see.
//
// The pages that investigate read no back end. Each panel is one tool call over MCP, decoded into
// a type of package answer, so it shows what a model would get, refusals and caveats too. The
// persona's view serves only to choose what to ask, and which values become links.
// Package chart draws the answers that a chat client can show too; the pages add the links.
//
// A persona has a trail of calls and a write-up for each incident, and one of each for work
// outside any. Write-ups are files, kept by package writeup. Trails, the cursors behind page
// numbers and the one job that a model may be working on are in memory.
//
// # Adding a page
//
// List it in [Workbench.allPages], and write pages/NAME.html. Every style sheet and script in
// static is loaded by every page; a script is a module that looks for its own elements.
//
// A page that calls tools embeds an [inquiry], which has opened the incident and chosen the
// window. Its template can then use these:
//
//	{{template "window" $}}                            the inputs for start, end and zone
//	{{template "notices" .Panel}}                      a refusal, and caveats
//	{{$.Within "/" "dataset" "auth"}}                  a link that keeps the incident and the window
//	{{$.EventURL dataset id time}}                     a link to one event, whole
//	{{template "pin" $.PinEvent dataset id time}}      a button that pins that event
//	{{template "pin" $.PinAnswer .Panel title time}}   one that pins an answer, as a finding
//	{{template "pin" $.PinRow .Panel row title time}}  one that pins a row of its table
//	{{template "pager" $.Pager .Panel}}                the links between the pages of [inquiry.paged]
//	{{template "picker" $.Picker name label}}          a builder of filters, for a page [withPickers]
//
// A pin's button is a form, so it cannot stand inside another. A table in a div of class "fit"
// becomes a list of records where it would be too wide.
package workbench
