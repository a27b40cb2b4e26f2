package format

import (
	"net/netip"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

var (
	kibanaTime    = lazyregexp.New(`^[A-Z][a-z]{2} \d\d?, \d{4} @ \d\d:\d\d`)
	groupedNumber = lazyregexp.New(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	plainNumber   = lazyregexp.New(`^-?\d+(\.\d+)?$`)
	// listName matches the fields that ECS and Wazuh fill with lists.
	listName = lazyregexp.New(`(?i)^related\.|^event\.(category|type)$|\.mitre\.|^threat\.(tactic|technique)\.|` +
		`(^|[._])(tags|args|roles|groups|mac|ids|flags|answers)$`)
)

// kibanaTable recognises Discover's CSV, which holds values as the page shows them.
func kibanaTable(t table) (dialect, bool) {
	recognised := t.has("_id", "_index") || t.has("_id", "_score")
	for _, text := range t.cells {
		recognised = recognised || strings.Contains(text, " @ ") && kibanaTime().MatchString(text)
	}
	if !recognised {
		return dialect{}, false
	}

	lists := kibanaLists(t)
	d := dialect{product: "Kibana"}
	d.read = func(name, text string) record.Value {
		isCopy := strings.HasSuffix(name, ".keyword") && t.has(strings.TrimSuffix(name, ".keyword"))
		if text == "-" || text == "(empty)" || text == "(null)" || name == "_score" || isCopy {
			return record.Value{}
		}
		return kibanaValue(text, lists[name])
	}
	if name := t.column("@timestamp"); name != "" {
		d.timeFields = []string{name}
	}
	return d, true
}

// kibanaLists finds the columns in which ", " parts values, since it may as well stand inside one.
// They have a list's name, or values that appear both alone and beside others.
func kibanaLists(t table) map[string]bool {
	type value struct{ name, text string }
	seen := map[value]bool{}
	for name, text := range t.cells {
		seen[value{name, text}] = true
	}

	lists := map[string]bool{}
	for _, name := range t.names {
		lists[name] = listName().MatchString(name)
	}
	for name, text := range t.cells {
		parts := strings.Split(text, ", ")
		if len(parts) == 1 || isProse(name) || slices.ContainsFunc(parts, hasSpace) {
			continue
		}
		if slices.ContainsFunc(parts, func(part string) bool { return seen[value{name, part}] }) {
			lists[name] = true
		}
	}
	return lists
}

func hasSpace(text string) bool { return strings.Contains(text, " ") }

func kibanaValue(text string, isList bool) record.Value {
	parts := strings.Split(text, ", ")
	if len(parts) > 1 {
		isJSON := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
		if isJSON || len(parts) > maxValues || !isList && slices.ContainsFunc(parts, isWord) {
			return cell(text)
		}
	}

	for i, part := range parts {
		if strings.Contains(part, ",") && groupedNumber().MatchString(part) {
			parts[i] = strings.ReplaceAll(part, ",", "")
		}
	}
	return cellList(parts)
}

// isWord reports whether a text is neither an address nor a number.
func isWord(text string) bool {
	_, err := netip.ParseAddr(text)
	return err != nil && !plainNumber().MatchString(text) && !groupedNumber().MatchString(text)
}

// searchHit recognises a hit of OpenSearch or Elasticsearch, which counts as the event that it holds.
func searchHit(fields []record.Member) (dialect, bool) {
	content := "_source"
	if !has(fields, content) && has(fields, "_index") {
		content = "fields"
	}

	restore := func(fields []record.Member) []record.Member {
		fields = without(fields, "_score", "sort", "highlight")
		if content == "fields" {
			unlist(get(fields, content).Members)
		}
		return lift(fields, content)
	}
	return dialect{product: "a search", restore: restore}, get(fields, content).Kind == record.Object
}

// unlist takes single values out of the lists in which a search returns every field.
func unlist(fields []record.Member) {
	for i, m := range fields {
		if len(m.Value.Items) == 1 {
			fields[i].Value = m.Value.Items[0]
		}
	}
}
