package format

import "strings"

// oktaTable recognises the System Log's CSV, which spells the names of Okta's API in snake case.
func oktaTable(t table) (dialect, bool) {
	d := dialect{product: "Okta", kind: "okta", timeFields: []string{"published"}, utc: true, rename: oktaName}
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
