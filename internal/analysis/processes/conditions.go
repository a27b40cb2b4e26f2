package processes

import (
	"slices"
	"strconv"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// inSlots tests for the process ids of some processes of one host.
func inSlots(hostFields, pidFields []*catalog.Field, on ...Description) query.Node {
	var pids []string
	for _, d := range on {
		if d.PID.Value != nil {
			pids = append(pids, pidSpellings(d.PID.text())...)
		}
	}
	hasPID := anyEquals(pidFields, pids)

	// A masked host cannot be tested. The history tells hosts apart all the same.
	isMasked := func(f *catalog.Field) bool { return f.Masked }
	host := on[0].Host
	if host.Value == nil || host.Field.Masked || len(hostFields) == 0 || slices.ContainsFunc(hostFields, isMasked) {
		return hasPID
	}

	var onHost query.Or
	for _, f := range hostFields {
		onHost = append(onHost, query.Test{Path: catalog.Path{Field: f}, Predicate: query.NewInHosts(on[0].slot().host)})
	}
	return query.And{onHost, hasPID}
}

// anyEquals tests whether one of some fields has one of the values that it can hold.
func anyEquals(fields []*catalog.Field, values []string) query.Or {
	isNoInteger := func(value string) bool {
		_, err := strconv.ParseInt(value, 10, 64)
		return err != nil
	}

	var either query.Or
	for _, f := range fields {
		held := slices.Compact(slices.Sorted(slices.Values(values)))
		if f.Kind == catalog.Integer || f.Kind == catalog.Decimal {
			held = slices.DeleteFunc(held, isNoInteger)
		}
		if len(held) > 0 {
			either = append(either, query.Test{Path: catalog.Path{Field: f}, Predicate: query.Equals{Values: held}})
		}
	}
	return either
}
