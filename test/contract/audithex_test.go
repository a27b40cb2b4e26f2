package contract

import (
	"fmt"
	"testing"

	. "picket/test/pickettest"
)

func inHex(text string) string { return fmt.Sprintf("%X", text) }

func TestAPasswordInAnAuditRecordsHexCannotBeReadOrGuessed(t *testing.T) {
	title := inHex("mysql\x00-pzxtitle\x00shop")

	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"a0":{"type":"keyword"},"a1":{"type":"keyword"},"owner":{"type":"keyword"}`,
		atTen+`,"f":"`+title+`"}`,
		atTen+`,"f":"type=PROCTITLE proctitle=`+title+`"}`,
		atTen+`,"f":"type=USER_CMD cmd=`+inHex("redis-cli auth zxsudo")+` res=success"}`,
		atTen+`,"f":"type=EXECVE argc=2 a0=\"mysql\" a1=`+inHex("-pzxraw word")+`"}`,
		atTen+`,"f":"proctitle=`+inHex("id\x00zxowner")+`","owner":"zxowner"}`,
		atTen+`,"a0":"mysql","a1":"`+inHex("-pzxfield word")+`"}`)
	x.Add("a", events(60, atTen+`,"f":"line %d","a0":"ls","a1":"2D6C"}`)...)

	fields := []string{"f: {type: keyword}", "a0: {type: keyword}", "a1: {type: keyword}", "owner: {type: keyword, masked_for: [l1_analyst]}"}
	shown := inHex("mysql\x00-p") + "[redacted password]" + inHex("\x00shop")

	for _, c := range readingOrNot(t, x, fields...) {
		said := c.Ask("search_events", `{%s,"fields":["*"],"filters":{"$not":{"a0":"ls"}}}`, onDay).Text
		Contains(t, said, "proctitle="+shown, "mysql -p[redacted password] shop")

		for _, field := range []string{"f", "a1"} {
			said += c.Ask("top_values", `{%s,"field":%q}`, onDay, field).Text
		}
		Lacks(t, said, inHex("zx"), inHex("word"), "zx")

		for arguments, want := range map[string]int64{
			`"filters":{"f":"` + shown + `"}`:                            1,
			`"filters":{"f":"` + title + `"}`:                            0,
			`"filters":{"f":{"contains":"` + inHex("shop") + `"}}`:       2,
			`"filters":{"f":{"contains":"` + inHex("zx") + `"}}`:         0,
			`"filters":{"a1":{"prefix":"` + inHex("-p") + `"}}`:          1,
			`"filters":{"a1":{"prefix":"` + inHex("-pz") + `"}}`:         0,
			`"filters":{"a1":"` + inHex("-pzxfield word") + `"}`:         0,
			`"filters":{"f":"proctitle=` + inHex("id\x00zxowner") + `"}`: 0,
			`"text":"` + title + `"`:                                     0,
		} {
			Equal(t, arguments, totalOf(t, c, arguments), want)
		}
	}
}

func TestASearchForPasswordsKeepsItsFileName(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"args":{"type":"keyword"},"a0":{"type":"keyword"},"a1":{"type":"keyword"},"a2":{"type":"keyword"}`,
		atTen+`,"args":["grep","-i","password:","notes.txt"]}`,
		atTen+`,"args":["grep","password: zxsought","other.txt"]}`,
		atTen+`,"a0":"grep","a1":"password:","a2":"notes.txt"}`)
	x.Add("a", events(60, atTen+`,"args":["ls","%d"]}`)...)

	for _, c := range readingOrNot(t, x, "args: {type: keyword}", "a0: {type: keyword}", "a1: {type: keyword}", "a2: {type: keyword}") {
		Equal(t, "in a list", totalOf(t, c, `"filters":{"args":"notes.txt"}`), 1)
		Equal(t, "in a field", totalOf(t, c, `"filters":{"a2":"notes.txt"}`), 1)
		Equal(t, "in the pattern", totalOf(t, c, `"filters":{"args":{"contains":"zxs"}}`), 0)
	}
}
