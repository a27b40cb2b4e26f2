package merge_test

import "testing"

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
