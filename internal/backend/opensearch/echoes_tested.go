package opensearch

import (
	"context"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// echoing says where a leaf's test may match an echo. Its zero value says nowhere.
type echoing struct {
	// isAnywhere is set until values has all those that could have one.
	isAnywhere bool
	values     []string
}

func (p *plan) addEchoing(l *leaf) {
	if !p.echoes().Reach(l.Field) || !l.MaySeeEcho() {
		return
	}

	l.echoing.isAnywhere = true
	if equals, ok := l.Predicate.(query.Equals); ok && !equals.IgnoreCase && l.wholeValues != "" {
		l.echoing.narrow(equals.Values)
	}
}

// narrow takes all the values that pass.
func (e *echoing) narrow(passing []string) {
	if e.isAnywhere {
		*e = echoing{values: those(passing, veil.MayHaveEcho)}
	}
}

// echoingEvents matches those of the leaf's sure matches that may have an echo.
func (l *leaf) echoingEvents() wire.Clause {
	if !l.echoing.isAnywhere && len(l.echoing.values) == 0 {
		return wire.Nothing
	}
	if l.echoing.isAnywhere || l.wholeValues == "" {
		return l.fit().sure
	}
	return wire.AllOf(l.fit().sure, l.reach(wire.Terms(l.wholeValues, l.echoing.values...)))
}

func (l *leaf) mayEcho() bool { return !l.echoingEvents().IsNothing() }

// veilEchoes puts in doubt the sure matches that may have an echo, if one has.
func (d *decision) veilEchoes(ctx context.Context) error {
	leaves := d.leavesWhere((*leaf).mayEcho)
	if leaves == nil {
		return nil
	}

	var s echoSearch
	var matches []wire.Clause
	for _, l := range leaves {
		s.fields = append(s.fields, l.Field)
		matches = append(matches, l.echoingEvents())
	}
	s.among = wire.AnyOf(matches...)
	s.isCommon = len(leaves) == 1 && len(leaves[0].echoing.values) == 1

	suspects, _, err := d.plan.findEchoes(ctx, s)
	if err != nil || suspects.IsNothing() {
		return err
	}
	if statesIn(d.fit().doubt())+len(leaves)*statesIn(suspects) > mostStates {
		suspects = wire.Everything
	}

	for i, l := range leaves {
		events := suspects
		if !l.echoing.isAnywhere {
			events = wire.AllOf(matches[i], suspects)
		}
		l.veils.repeated = append(l.veils.repeated, events)
		l.veils.isDrawn = true
	}
	return nil
}
