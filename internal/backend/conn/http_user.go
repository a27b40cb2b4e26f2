package conn

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"time"

	"picket/internal/core/config"
)

// confirmedFor is how long a host's word holds that it runs requests as a user.
const confirmedFor = time.Minute

// An impersonation is how an engine is told whom to run a request as, and asked whom it did.
type impersonation struct{ header, whoAmI, superuser string }

var impersonations = map[config.SourceType]impersonation{
	config.OpenSearch: {
		header:    "opendistro_security_impersonate_as",
		whoAmI:    "/_plugins/_security/authinfo",
		superuser: "all_access",
	},
	config.Elasticsearch: {
		header:    "es-security-runas-user",
		whoAmI:    "/_security/_authenticate",
		superuser: "superuser",
	},
}

// As returns the same connections for a user's requests. Unless the login impersonates, they still run as the login.
func (h *HTTP) As(name string) *HTTP {
	as := *h
	as.user = logStore.user(h.user, name)
	as.confirmed = &sync.Map{}
	return &as
}

// confirmUser fails unless a host has lately said that it takes the connection's requests for its user's.
// An engine without security ignores the header, and a proxy may drop it, as nginx does any with an underscore.
// Either would run the request as the service account, and give no sign.
func (h *HTTP) confirmUser(ctx context.Context, host string) error {
	if !h.user.impersonated || h.user.refused != nil {
		return h.user.refused
	}
	if at, ok := h.confirmed.Load(host); ok && time.Since(at.(time.Time)) < confirmedFor {
		return nil
	}

	engine := impersonations[h.Type]
	status, reply, err := h.roundTrip(ctx, host, http.MethodGet, engine.whoAmI, nil)
	if err != nil {
		return err
	}

	var who struct {
		OpenSearchName    string   `json:"user_name"`
		ElasticsearchName string   `json:"username"`
		Roles             []string `json:"roles"`
	}
	_ = json.Unmarshal(reply, &who) // Any other reply names nobody.

	switch {
	case status == http.StatusForbidden:
		return logStore.cannotRunAs(h.user.name,
			"it has no such user, or picket's service account may not impersonate them")
	case status == http.StatusUnauthorized, status == http.StatusTooManyRequests,
		status >= http.StatusInternalServerError:
		return rejection(status, reply)
	case cmp.Or(who.OpenSearchName, who.ElasticsearchName) != h.user.name:
		return logStore.cannotRunAs(h.user.name,
			"it does not confirm the name, as when its security is off or a proxy drops the header "+engine.header)
	case slices.Contains(who.Roles, engine.superuser):
		return logStore.cannotRunAs(h.user.name, "the user has the role "+engine.superuser)
	}

	h.confirmed.Store(host, time.Now())
	return nil
}
