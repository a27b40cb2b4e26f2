// Package survey makes sense of what a login finds in an index pattern or a table: which field holds
// an event's time, what kind of thing a field holds, and which values are too sensitive to show.
//
// [Profile] reports that to an operator, and package draft turns it into a catalog. Both see all that
// a persona's login can read, not just its view, so nothing here may answer a tool call.
package survey
