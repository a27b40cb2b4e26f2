package format

import "picket/internal/core/lazyregexp"

// handles are the names by which a reply is known, or the next one is asked for.
const handles = `request_?id|\w*(cursor|token)`

var (
	// aboutReply matches the names under which a wrapper speaks of a request, its success or its pages.
	aboutReply = lazyregexp.New(`(?i)^[_@]?(` + handles + `|ok|success|status(_?code)?|code|message|errors?|kind|object|` +
		`etag|self|links?|preview|(init_?)?offset|start(_?(at|index))?|limit|size|length|(has|is)_?(more|next|truncated)\w*|` +
		`more|truncated|(per|items_?per|current)_?page|page_?(size|number|info|count)|pages|max_?results|` +
		`(result|record|event|item)s?_?count|prev(ious)?(_\w+)?|response_?metadata|pit_id|terminated_early|aggregations)$`)

	aboutDownload = lazyregexp.New(`(` + handles + `|` +
		`(query|request|req|response|search|scroll|export|download|correlation|trace)(job|execution)?(uu|gu)?id|` +
		`(elapsed|took|duration|latency|timetaken|(query|request|response|search|execution|processing|run|server)time)` +
		`(time)?(in)?(ms|s|secs?|seconds|millis|milliseconds|micros|nanos)?|` +
		`(generated|exported|retrieved|fetched)(at|on)|timestamp|scanned)$`)
)

// IsAboutDownload reports whether an inherited value differs between two replies with the same events: an id, a timing
// or a page. It takes the value's dotted name in small letters and digits only.
func IsAboutDownload(bare string) bool { return aboutDownload().MatchString(bare) }
