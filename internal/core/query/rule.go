package query

import (
	"encoding/json"
	"strings"

	"picket/internal/core/refusal"
)

// RuleKey is the key of the filter for a Sigma rule's matches.
const RuleKey = "$rule"

// readRule takes an id, or a list of which any may match. It counts each rule as one test, however many it has.
func (r *filterReader) readRule(_ string, raw json.RawMessage) (And, error) {
	ids := ruleIDs(raw)
	switch {
	case r.dataset.IsTable() || r.fixed:
		return nil, invalid("$rule is for a caller's filters on logs. Filter on a field.")
	case r.Rule == nil:
		return nil, invalid("$rule: this server has no Sigma rules. Filter on a field.")
	case len(ids) == 0:
		return nil, invalid(`$rule takes an id that hunt returned, as in {"$rule": "ID"}, or a list of them.`)
	}

	r.tests += len(ids)
	if err := r.checkCount(r.tests); err != nil {
		return nil, err
	}

	var either Or
	for _, id := range ids {
		node, err := r.Rule(r.dataset, r.Window, strings.TrimSpace(id))
		if err != nil {
			return nil, refusal.About(RuleKey, err)
		}
		either = append(either, OfRule(node))
	}
	return And{either.simplest()}, nil
}

// ruleIDs returns none for anything but a text or a list of texts.
func ruleIDs(raw json.RawMessage) []string {
	var id string
	if json.Unmarshal(raw, &id) == nil {
		return []string{id}
	}

	var ids []string
	if json.Unmarshal(raw, &ids) != nil {
		return nil
	}
	return ids
}

// OfRule returns a tree with each of its tests marked as a rule's.
func OfRule(node Node) Node {
	each := func(nodes []Node) []Node {
		marked := make([]Node, len(nodes))
		for i, n := range nodes {
			marked[i] = OfRule(n)
		}
		return marked
	}

	switch node := node.(type) {
	case And:
		return And(each(node))
	case Or:
		return Or(each(node))
	case Not:
		return Not{OfRule(node.Of)}
	case Test:
		node.OfRule = true
		return node
	case OneItem:
	}
	return node
}
