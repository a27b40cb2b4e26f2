package veil_test

import (
	"fmt"
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// inHex encodes what stands ‹so›, with NUL for ¦. It keeps the marks of what is hidden.
func inHex(form string) string {
	var b strings.Builder
	isEncoded := false
	for _, r := range strings.ReplaceAll(form, "¦", "\x00") {
		switch {
		case r == '‹' || r == '›':
			isEncoded = r == '‹'
		case isEncoded && r != '«' && r != '»':
			fmt.Fprintf(&b, "%X", string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

var hexForms = strings.Split(inHex(`type=PROCTITLE msg=audit(1.2:3): proctitle=‹mysql¦-u¦root¦-p«Zq7xKw9v»¦shop›
proctitle=‹redis-cli¦auth¦«Zq7xKw9v»›
type=USER_CMD msg='cwd="/root" cmd=‹redis-cli auth «Zq7xKw9v»› terminal=pts/0 res=success'
type=EXECVE argc=3 a0="sh" a1="-c" a2=‹mysql -p«Zq7xKw9v» shop›
argc=3 a0="sh" a1="-c" a2[0]=‹curl -d '{"password":"«Zq7x Kw9v»"}' h›
argc=3 a0="mysql" a1=‹-p«Zq7x "Kw9v»› a2="shop"
argc=4 a0="curl" a1="-u" a2=‹bob:«Zq7x Kw9v»› a3=‹a b.txt›
argc=3 a0="tool" a1="--password" a2=‹«Zq7x Kw9v»›
{"proctitle":"‹sshpass¦-p¦«Zq7xKw9v»¦ssh¦-p¦22¦db1›"}
‹mysql¦-p«Zq7x Kw9vé»¦shop›
‹mysql¦-p«Zq7xKw9v»›«7»
‹sh¦-c¦mysql -p«Zq7xKw9v» shop; id›
‹net¦user¦eve adams¦«Zq7xKw9v»›
‹PGPASSWORD=«Zq7xKw9v» psql›
‹export API_TOKEN=«Zq7xKw9v»›
‹git¦clone¦https://bob:«Zq7xKw9v»@git.example/a›
‹Authorization: Bearer «Zq7xKw9v»›
‹sqlplus¦bob/«Zq7xKw9v»@shop›
‹ssh¦-p¦22¦db1›
type=SYSCALL a0=7ffd202d a1=20202020 a2=0
SHA256=9F86D081884C202D9A2FEAA0C55AD015A3BF4F1B2B0B822CD15D6C15B0F00A08`), "\n")

func TestOnlyTheDigitsOfACredentialAreRedacted(t *testing.T) {
	for _, form := range hexForms {
		form = strings.ReplaceAll(form, "»«", "")
		logged := asLogged.Replace(form)
		shown := veil.Redact(logged)

		if anyMarker.ReplaceAllString(shown, "«»") != secretPart.ReplaceAllString(form, "«»") {
			t.Errorf("%s\n\tgot %s", form, shown)
		}
		if again := veil.Redact(shown); again != shown {
			t.Errorf("%s\n\tonce more: %s", shown, again)
		}
		if shown != logged && !isHinted(logged) {
			t.Errorf("no hint for %s", form)
		}
	}
}

func TestEveryFormIsRedactedInAnAuditRecord(t *testing.T) {
	for _, form := range forms {
		if strings.Contains(form, "\x1b") {
			continue // So many controls are not taken for text.
		}

		logged := fmt.Sprintf("proctitle=%X", asLogged.Replace(form))
		shown := veil.Redact(logged)

		if (shown != logged) != strings.Contains(form, "«") || shown != logged && !isHinted(logged) {
			t.Errorf("%s\n\tgot %s", form, shown)
		}
	}
}

func TestANumberedArgumentInHexIsRedactedBesideItsProgram(t *testing.T) {
	for _, form := range []string{"mysql,-v,‹-p«Zq7x Kw9v»›", "curl,-u,‹bob:«Zq7x Kw9v»›", "ssh,-v,‹-p22 x›"} {
		items := strings.Split(inHex(form), ",")
		read := func(name string) veil.Logged {
			return veil.Logged{Items: []string{asLogged.Replace(items[name[1]-'0'])}}
		}

		shown := veil.PartsOf([]string{"a0", "a1", "a2"}).KinOf("a2").Beside(read)
		if shown == nil {
			shown = read("a2").Items
		}
		if shown[0] != secretPart.ReplaceAllString(items[2], "[redacted password]") {
			t.Errorf("%s: got %s", form, shown[0])
		}
	}
}

func TestAHiddenValueIsHiddenInHex(t *testing.T) {
	field := &catalog.Field{Name: "owner", Kind: catalog.Keyword}
	hidden := veil.Hidden{Values: []veil.HiddenValue{{Field: field, Name: "owner", Text: "mysql", Spellings: []string{"mysql"}}}}

	for logged, want := range map[string]string{
		"proctitle=‹id¦mysql›":             "proctitle=‹id¦›[withheld]",
		"‹mysql¦-pZq7xKw9v›":               "[withheld]‹¦-p›[redacted password]",
		`argc=2 a0="mysql" a1=‹-pZq7x Kw›`: `argc=2 a0="[withheld]" a1=‹-p›[redacted password]`,
	} {
		if got := (veil.Veil{}).Repeats(field, inHex(logged), hidden); got != inHex(want) {
			t.Errorf("%s: got %s", logged, got)
		}
	}
}

func TestHexIsDecodedAsItIsShown(t *testing.T) {
	decoded := veil.Veil{}.Decode(inHex("proctitle=‹mysql¦-pZq7xKw9v¦shop›"))
	if len(decoded) != 1 || decoded[0].Text != "mysql -p[redacted password] shop" {
		t.Errorf("got %v", decoded)
	}
}
