package catalog_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
)

// Cursors and audit records carry the version, so its spelling of the content must never change.
func TestTheVersionIsTheHashOfThisJSON(t *testing.T) {
	const text = `version: 1
datasets:
  hosts:
    source: cmdb
    table: hosts
    allowed: [l1]
    fields:
      name: &text {type: text, desc: "<é> & \"b\"\t\\"}
      code: {<<: *text, desc: ~, examples: [007, 1.10, "1", true]}
`
	const spelt = `{"version":1,"datasets":{"hosts":{"source":"cmdb","table":"hosts","allowed":["l1"],"fields":{` +
		`"name":{"type":"text","desc":"\u003cé\u003e \u0026 \"b\"\t\\"},` +
		`"code":{"type":"text","desc":null,"examples":["007",1.10,"1",true]}}}}}`

	sum := sha256.Sum256([]byte(spelt))
	if got, want := mustLoad(t, text).Version, hex.EncodeToString(sum[:6]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAWideCatalogKeepsItsLines(t *testing.T) {
	var text strings.Builder
	text.WriteString("version: 1\ndatasets:\n  hosts:\n    source: cmdb\n    table: hosts\n    allowed: [l1]\n    fields:\n")
	for line := 8; line <= 6000; line++ {
		fmt.Fprintf(&text, "      f%d: {type: text}\n", line)
	}

	c := mustLoad(t, text.String())
	for _, position := range []struct{ got, want string }{
		{c.Position("hosts"), "catalog.yaml:3"},
		{c.Position("hosts", "where"), "catalog.yaml:3"},
		{c.Position("hosts", "fields", "f5432"), "catalog.yaml:5432"},
	} {
		if !strings.HasSuffix(position.got, position.want) {
			t.Errorf("got %s, want %s", position.got, position.want)
		}
	}

	// A directive makes it be parsed whole.
	if whole := mustLoad(t, "%YAML 1.1\n---\n"+text.String()); c.Version != whole.Version {
		t.Errorf("the version is %s in pieces, and %s whole", c.Version, whole.Version)
	}

	for last, want := range map[string]string{
		"f9: {type: text}":               `mapping key "f9" already defined at line 9`,
		"g: {type: text, type: integer}": `mapping key "type" already defined`,
		"g: {&k type: text, *k : text}":  "type already set",
		"g: {type: text, use: often}":    `use "often" is not one of`,
	} {
		_, err := load(t, text.String()+"      "+last)
		if got := fmt.Sprint(err); !strings.Contains(got, "catalog.yaml:6001: ") || !strings.Contains(got, want) {
			t.Errorf("%s: got %v, want %s on line 6001", last, err, want)
		}
	}
}
