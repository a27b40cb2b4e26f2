package format

import (
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

var targetColumn = lazyregexp.New(`^(target\d+)\.(.+)$`)

// oktaTable recognises the System Log's CSV, which spells the names of Okta's API in snake case.
func oktaTable(t table) (dialect, bool) {
	d := dialect{product: "Okta", kind: "okta", timeFields: []string{"published"}, utc: true, rename: oktaName}
	d.restore = listTargets
	return d, t.has("event_type", "uuid", "actor.alternate_id") && (t.has("timestamp") || t.has("published"))
}

func oktaName(column string) string {
	if strings.EqualFold(column, "timestamp") {
		return "published"
	}

	words := strings.Split(strings.ToLower(column), "_")
	for i, word := range words {
		if i > 0 && word != "" && word[0] >= 'a' && word[0] <= 'z' {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// listTargets turns the columns target0.id, target1.id and so on into the API's list of objects.
func listTargets(fields []record.Member) (kept []record.Member) {
	targets := record.Value{Kind: record.List}
	places := map[string]int{}
	for _, m := range fields {
		parts := targetColumn().FindStringSubmatch(m.Name)
		if parts == nil {
			kept = append(kept, m)
			continue
		}

		if _, known := places[parts[1]]; !known {
			places[parts[1]] = len(targets.Items)
			targets.Items = append(targets.Items, record.Value{Kind: record.Object})
		}
		target := &targets.Items[places[parts[1]]]
		target.Members = append(target.Members, record.Member{Name: parts[2], Value: m.Value})
	}

	if targets.Items == nil {
		return kept
	}
	return append(kept, record.Member{Name: "target", Value: targets})
}
