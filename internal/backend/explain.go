package backend

import (
	"errors"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/core/refusal"
)

// Explain words an error for the operator, who unlike a caller may know its cause and needs no advice.
func Explain(err error) string {
	r, ok := errors.AsType[*refusal.Refusal](err)
	if permission := conn.Engine(err).Permission; permission != "" {
		return "the login lacks the permission " + permission
	} else if !ok {
		return err.Error()
	}
	what, _, _ := strings.Cut(r.Message, ". ")
	what = strings.NewReplacer(", although the catalog grants it", "", " for you", "").Replace(strings.TrimSuffix(what, "."))
	if r.Cause != nil {
		what += " (" + r.Cause.Error() + ")"
	}
	return strings.Replace(err.Error(), r.Message, what, 1)
}
