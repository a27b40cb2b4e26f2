package merge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/estate/merge"
)

func TestADerivedFieldIsServedNoMoreFreely(t *testing.T) {
	const (
		plain  = ": {type: keyword, examples: [x]}"
		masked = ": {type: keyword, sensitivity: pii, allowed: [r], masked_for: [r]}"
		secret = ": {type: keyword, sensitivity: secret}"
		narrow = ": {type: keyword, allowed: [lead]}"
	)
	for name, test := range map[string]struct{ base, own, added, want string }{
		"an object":           {"f" + masked, "f" + masked, "f_object.a" + plain, "|f_object.a" + masked},
		"of an edited field":  {"f" + plain, "f" + secret, "F_object_object.a" + plain, "|F_object_object.a" + secret},
		"of a field for some": {"f" + plain, "f" + narrow, "f_object.a" + plain, "|f_object.a" + narrow},
		"of a deleted field":  {"f" + plain, "", "f_object.a" + plain + "|F" + plain + "|f_text" + plain, ""},
		"a value":             {"f.a" + plain, "f.a" + secret, "f_value" + plain, "|f_value" + secret},
		"a second column":     {"f" + plain, "f" + secret, "f_5" + plain, "|f_5" + secret},
		"a stricter draft":    {"f" + masked, "f" + masked, "F" + secret, "|F" + secret},
		"a neighbour":         {"f.a" + plain, "f.a" + secret, "f.b" + plain, "|f.b" + plain},
		"another column":      {"f_1" + plain, "", "f_2" + plain, "|f_2" + plain},
	} {
		t.Run(name, func(t *testing.T) {
			own, bases := parse(t, dataset("||"+test.own)), parse(t, dataset("||"+test.base))
			for range 2 {
				own.TakeDraft(bases, parse(t, dataset("||"+test.base+"|"+test.added)), "d", "d")
			}
			expect(t, own, dataset("||"+test.own+test.want))
		})
	}
}

func TestADerivedFieldKeepsEveryRestriction(t *testing.T) {
	const (
		plain  = ": {type: keyword}"
		both   = ": {type: keyword, allowed: [ir, soc]}"
		onlyIR = ": {type: keyword, allowed: [ir]}"
		wide   = ": {type: keyword, sensitivity: pii, allowed: [ir, soc, hr], masked_for: [soc, hr]}"
		masked = ": {type: keyword, sensitivity: pii, allowed: [ir, soc], masked_for: [soc]}"
	)
	for name, test := range map[string]struct{ own, added, want string }{
		"its own mask":   {"c" + both, "c_object.email" + wide, masked},
		"below a parent": {"user" + both, "user.email" + wide, masked},
		"with no list": {
			"c" + both, "c_object.email: {type: keyword, sensitivity: pii, masked_for: [soc]}",
			": {type: keyword, sensitivity: pii, masked_for: [soc], allowed: [ir, soc]}",
		},
		"no one left to mask": {"c" + onlyIR, "C" + wide, ": {type: keyword, sensitivity: pii, allowed: [ir]}"},
		"two masks": {
			"c: {type: keyword, allowed: [ir, soc], masked_for: [ir]}", "C" + masked,
			": {type: keyword, sensitivity: pii, allowed: [ir, soc], masked_for: [soc, ir]}",
		},
		"a mask for more": {"c" + masked, "C" + onlyIR, ": {type: keyword, allowed: [ir], sensitivity: pii}"},
		"two sources": {
			"u.a" + onlyIR + "|u.b" + masked, "u_value" + plain, ": {type: keyword, allowed: [ir], sensitivity: pii}",
		},
		"no one in common": {
			"u.a" + onlyIR + "|u.b: {type: keyword, allowed: [soc]}", "u_value" + plain,
			": {type: keyword, allowed: []}",
		},
		"capitals": {"c: {sensitivity: Secret}", "C" + plain, ": {type: keyword, sensitivity: secret}"},
		"an alias": {"a: {type: keyword, allowed: &few [ir]}|c: {type: keyword, allowed: *few}", "C" + both, onlyIR},
	} {
		t.Run(name, func(t *testing.T) {
			own, bases := parse(t, dataset("||"+test.own)), parse(t, dataset("||"))
			for range 2 {
				own.TakeDraft(bases, parse(t, dataset("||"+test.added)), "d", "d")
			}

			added, _, _ := strings.Cut(test.added, ":")
			expect(t, own, dataset("||"+test.own+"|"+added+test.want))
			mustLoad(t, own)
		})
	}
}

// A catalog does not load if an object shows more than its member.
func TestAnObjectIsRestrictedWithItsNewMember(t *testing.T) {
	const email = "|user.email: {type: keyword, sensitivity: pii, allowed: [ir, soc], masked_for: [soc]}"
	const name = "|user.name: {type: keyword, allowed: [ir, soc]}"

	own := parse(t, dataset("||user: {type: object, allowed: [ir, soc]}"))
	own.TakeDraft(parse(t, dataset("||")), parse(t, dataset("||"+email+name)), "d", "d")
	expect(t, own, dataset("||user: {type: object, allowed: [ir, soc], sensitivity: pii, masked_for: [soc]}"+email+name))
	mustLoad(t, own)
}

func mustLoad(t *testing.T, c *merge.Catalog) {
	t.Helper()
	encoded, err := c.Encode()
	if err != nil {
		t.Fatal(err)
	}

	const head = "index: d\n    source: s\n    time_field: t\n    allowed: [ir, soc, hr]"
	text := "version: 1\n" + strings.Replace(string(encoded), "index: d", head, 1)
	cfg := &config.Config{
		Catalog: filepath.Join(t.TempDir(), "catalog.yaml"),
		Sources: map[string]config.Source{"s": {Type: config.OpenSearch}},
	}
	if err := os.WriteFile(cfg.Catalog, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}

	if _, err := catalog.Load(cfg); err != nil {
		t.Error(err)
	}
}
