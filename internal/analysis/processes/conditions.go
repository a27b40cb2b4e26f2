package processes

import (
	"slices"
	"strconv"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A search for some processes has two conditions: their ids, and their hosts. The log store answers the
// first from its index, and so leaves few events in which to compare the spellings of hosts.
// Together they also pass an id on another of the hosts, which the history tells apart.

// hasGUID tests whether one of some fields has the GUID of one of some processes.
func hasGUID(fields []*catalog.Field, of ...Description) query.Node {
	var guids []string
	for _, d := range of {
		if d.guid != "" {
			guids = append(guids, guidSpellings(d.guid)...)
		}
	}
	return anyEquals(fields, guids)
}

// hasPID tests whether one of some fields has the process id of one of some processes.
func hasPID(fields []*catalog.Field, of ...Description) query.Node {
	var pids []string
	for _, d := range of {
		if d.PID.Value != nil {
			pids = append(pids, pidSpellings(d.PID.text())...)
		}
	}
	return anyEquals(fields, pids)
}

// onHosts tests for the hosts of some processes. Where one is masked or not known, it passes any.
func (r *eventReader) onHosts(of []Description) query.Node {
	var hosts []string
	for _, d := range of {
		if d.Host.Value == nil || d.Host.Field.Masked {
			return query.And{}
		}
		hosts = append(hosts, d.slot().host)
	}

	var tested []*catalog.Field
	var either query.Or
	for _, l := range r.logs {
		for _, f := range l.Host {
			if !f.Masked && !slices.Contains(tested, f) {
				tested = append(tested, f)
				either = append(either, query.Test{Path: catalog.Path{Field: f}, Predicate: query.NewInHosts(hosts...)})
			}
		}
	}
	return either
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
		if f.Kind.IsNumber() {
			held = slices.DeleteFunc(held, isNoInteger)
		}
		if len(held) > 0 {
			either = append(either, query.Test{Path: catalog.Path{Field: f}, Predicate: query.Equals{Values: held}})
		}
	}
	return either
}
