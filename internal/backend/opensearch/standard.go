package opensearch

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Nearly every question is about a few well-known fields, and to read scan_events events for each would take seconds.
// So where the Elastic Common Schema says that a thing cannot be, a lookout for it is cursory: it assumes sooner.

// singleObjects are the objects of ECS that are never lists.
var singleObjects = strings.Fields(`agent client cloud container destination dll dns dns.question error event file
	file.hash group host host.os http http.request http.request.body http.response http.response.body log log.syslog
	network observer process process.hash process.parent registry rule server service source tls url user user.target
	user_agent client.geo destination.geo server.geo source.geo destination.as source.as destination.user source.user`)

func isSingleObject(name string) bool { return slices.Contains(singleObjects, name) }

// isWellKnown reports whether a field can be expected to hold what its type says:
// it is one of ECS's, or names an entity.
func isWellKnown(f *catalog.Field) bool {
	return f.Entity != "" || isSingleObject(query.InnermostAround(f))
}
