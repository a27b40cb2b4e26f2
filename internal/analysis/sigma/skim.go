package sigma

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Parsing thousands of files as YAML would take longer than a hunt. But nearly every file is one rule with
// each key on a line of its own, whose heading can be read off its lines. All others are left to the parser.

// skim reads a rule's heading, and keeps the text of its detection for later. It reports whether it could.
func (f *file) skim(text string) bool {
	h, detection, ok := skimHeading(text)
	if !ok {
		return false
	}

	r, problem := f.newRule(h)
	if problem == nil {
		problem = f.addDetection(r, func() (condition, *Problem) { return parseSkimmed(text, detection) })
	}
	if problem != nil {
		f.fail(problem.about(r))
	}
	return true
}

func parseSkimmed(text, detection string) (condition, *Problem) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(detection), &root); err == nil && len(root.Content) == 1 {
		if room := mostNodes; fits(&root, &room, 0) {
			return parseDetection(root.Content[0])
		}
	}

	// It may use an anchor from elsewhere. If not, this finds the fault, and on which line of the file.
	var whole file
	whole.parse(text)
	switch {
	case whole.problems != nil:
		return nil, whole.problems[0]
	case len(whole.rules) != 1 || whole.rules[0].detection == nil:
		return nil, problemf(Malformed, "it has no detection")
	}
	return whole.rules[0].detection()
}

func skimHeading(text string) (h heading, detection string, ok bool) {
	if len(text) > largestFile || !utf8.ValidString(text) {
		return h, "", false
	}

	texts := map[string]*string{"id": &h.ID, "name": &h.Name, "title": &h.Title, "status": &h.Status, "level": &h.Level}
	for text != "" {
		var line, body string
		line, body, text = cutSection(text)
		if isBlank(line) && isBlank(body) {
			continue
		}

		key, value, isKey := strings.Cut(line, ":")
		switch {
		case !isKey || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_") != "":
			ok = false
		case texts[key] != nil:
			*texts[key], ok = plainText(value)
			ok = ok && isBlank(body)
		case key == "author":
			author, isPlain := plainText(value)
			h.Author = []string{author}
			ok = isPlain && isBlank(body)
		case key == "tags":
			ok = isBlank(value) && skimTags(&h, body)
		case key == "logsource":
			ok = isBlank(value) && skimLogSource(&h, body)
		case key == "detection":
			ok = isBlank(value) && detection == ""
			detection = body
		default:
			ok = key != "correlation" && key != "filter" && key != "action" && key != "taxonomy" && !opensQuote(value)
		}

		if !ok {
			return h, "", false
		}
	}
	return h, detection, detection != ""
}

// cutSection returns the first line, the lines that belong below it, and the rest.
func cutSection(text string) (line, body, rest string) {
	line, text, _ = strings.Cut(text, "\n")

	end := 0
	for next := range strings.Lines(text) {
		if strings.IndexByte(" #\r\n", next[0]) < 0 && !strings.HasPrefix(next, "- ") {
			break
		}
		end += len(next)
	}
	return line, text[:end], text[end:]
}

func skimTags(h *heading, body string) bool {
	for line := range strings.Lines(body) {
		if isBlank(line) {
			continue
		}

		item, isItem := strings.CutPrefix(strings.TrimLeft(line, " "), "-")
		tag, isPlain := plainText(item)
		if !isItem || !isPlain {
			return false
		}
		h.Tags = append(h.Tags, tag)
	}
	return true
}

func skimLogSource(h *heading, body string) bool {
	parts := map[string]*string{
		"product":  &h.LogSource.Product,
		"category": &h.LogSource.Category,
		"service":  &h.LogSource.Service,
	}

	for line := range strings.Lines(body) {
		key, value, _ := strings.Cut(strings.TrimLeft(line, " "), ":")
		ok := isBlank(line)
		switch {
		case parts[key] != nil:
			*parts[key], ok = plainText(value)
		case key == "definition":
			ok = !isBlank(value) && !opensQuote(value) && !strings.ContainsAny(strings.TrimSpace(value)[:1], "|>")
		}

		if !ok {
			return false
		}
	}
	return true
}

// plainText reads what follows a colon or a dash, if YAML takes it as it stands or only drops its quotes.
func plainText(value string) (text string, ok bool) {
	text = strings.Trim(value, " \r\n")
	if text == "" || value[0] != ' ' || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "", false
	}

	if quoted, isQuoted := strings.CutPrefix(text, "'"); isQuoted {
		inner, isClosed := strings.CutSuffix(quoted, "'")
		return inner, isClosed && !strings.Contains(inner, "'")
	}

	text, _, _ = strings.Cut(text, " #")
	text = strings.TrimRight(text, " ")
	first, _ := utf8.DecodeRuneInString(text)
	startsPlainly := unicode.IsLetter(first) || unicode.IsDigit(first)
	return text, startsPlainly && !strings.Contains(text+" ", ": ") && !strings.EqualFold(text, "null")
}

// opensQuote reports whether a quoted or bracketed value may go on beyond its line.
func opensQuote(value string) bool {
	value = strings.TrimSpace(value)
	if value == "" || !strings.ContainsAny(value[:1], `'"[{`) {
		return false
	}

	inner, isClosed := strings.CutSuffix(value[1:], value[:1])
	return !isClosed || strings.HasSuffix(inner, value[:1]) || strings.HasSuffix(inner, `\`)
}

// isBlank reports whether lines hold nothing but comments.
func isBlank(lines string) bool {
	for line := range strings.Lines(lines) {
		if line = strings.TrimLeft(line, " \r\n"); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}
