package backend

import (
	"errors"
	"fmt"
	"strings"

	"picket/internal/backend/conn"
	"picket/internal/core/refusal"
)

// Explain words an error for the operator, who unlike a caller may know its cause and needs no advice.
func Explain(err error) string {
	if permission := conn.Engine(err).Permission; permission != "" {
		return "the login lacks the permission " + permission
	}

	// What was wrapped around a fault stays, since it says where that happened.
	if fault, ok := errors.AsType[*conn.Fault](err); ok {
		return strings.Replace(err.Error(), fault.ToCaller, fmt.Sprintf("%s (%v)", fault.ToOperator, fault.Cause), 1)
	}
	if r, ok := errors.AsType[*refusal.Refusal](err); ok && r.Cause != nil {
		return fmt.Sprintf("%v (%v)", err, r.Cause)
	}
	return err.Error()
}
