package draft

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/lazyregexp"
)

// An entry is a key of a mapping, and its value. One whose value is nil is left out.
type entry struct {
	key   string
	value *yaml.Node
}

var (
	// bareText reads well without quotes.
	bareText = lazyregexp.New(`^[A-Za-z_]([\w ./*;()-]*[\w.*)])?$`)
	// oldBoolean is text to picket, but not to readers of YAML 1.1.
	oldBoolean = lazyregexp.New(`(?i)^(yes|no|on|off|y|n)$`)
)

// scalar returns a node that reads back as text, whatever the text looks like.
func scalar(s string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(s, "\uFFFD")}
	if !bareText().MatchString(s) || oldBoolean().MatchString(s) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// text returns nil for empty text.
func text[S ~string](s S) *yaml.Node {
	if s == "" {
		return nil
	}
	return scalar(string(s))
}

// lines returns text that keeps its lines, or nil for empty text.
func lines(s string) *yaml.Node {
	if s == "" {
		return nil
	}
	node := scalar(strings.TrimSpace(s) + "\n")
	node.Style = yaml.LiteralStyle
	return node
}

func number(n int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!int", Value: strconv.Itoa(n)}
}

// list returns nil for nil, and [] for an empty list.
func list(items []string) *yaml.Node {
	if items == nil {
		return nil
	}

	node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range items {
		node.Content = append(node.Content, scalar(item))
	}
	return node
}

// block returns a mapping with a line for each entry.
func block(entries ...entry) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, e := range entries {
		if e.value != nil {
			node.Content = append(node.Content, scalar(e.key), e.value)
		}
	}
	return node
}

// inline returns a mapping on one line.
func inline(entries ...entry) *yaml.Node {
	node := block(entries...)
	node.Style = yaml.FlowStyle
	return node
}

// keyAt returns the key of a mapping's nth entry, which carries the comment above that entry.
func keyAt(mapping *yaml.Node, n int) *yaml.Node { return mapping.Content[2*n] }

// blankLine is the comment that sets an entry apart from the one before.
const blankLine = "\n"

// todoComment makes one line of a comment, whatever its text holds.
func todoComment(todo string) string {
	quoted := strconv.Quote(todo)
	return "TODO: " + quoted[1:len(quoted)-1]
}

// encode writes a document in two-space indents, and folds no line.
func encode(document *yaml.Node) (string, error) {
	// The library escapes control characters, but invisible ones only along with all that is not ASCII.
	unicode := yaml.WithUnicode(isVisible(document))

	written, err := yaml.Dump(document, yaml.WithIndent(2), yaml.WithLineWidth(-1), unicode)
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(string(written), "\n  \n", "\n\n"), nil // It indents blank lines too.
}

// isVisible reports whether a node is free of characters that would hide or reorder text in an editor.
func isVisible(node *yaml.Node) bool {
	for _, child := range node.Content {
		if !isVisible(child) {
			return false
		}
	}
	return !strings.ContainsFunc(node.Value, func(r rune) bool { return r > '~' && !strconv.IsPrint(r) })
}
