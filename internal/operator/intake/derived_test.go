package intake_test

import (
	"regexp"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestAHiddenFieldStaysHiddenInAnotherShape(t *testing.T) {
	e, shelf, index := demoImport(t, `"ssn":"078-05-1120","phone":"+14155550123","cust":"c1","memo":"m1","host":"web01"`)

	edited := regexp.MustCompile(`(?m)^ +memo: .*\n|, memo\b`).ReplaceAllString(read(t, shelf.CatalogPath()), "")
	write(t, shelf.CatalogPath(), strings.Replace(edited, " cust: {", " cust: {sensitivity: secret, ", 1))

	var deleted []string
	for _, members := range []string{
		`"ssn":{"a":"zzssn"},"phone":{"b":"zzphone","c":4155550124},"cust":{"host":"zzcust"},"memo":{"user":"zzmemo"}`,
		`"memo":"zzsmall","Memo":"zzlarge","later":"shown"`,
	} {
		report, err := load(t.Context(), e, shelf, index, logOf(t, members))
		Must(t, err)
		deleted = report.Dataset.Deleted
	}
	Contains(t, strings.Join(deleted, " "), "Memo", "memo_object.user")

	c := Serve(t, Setup{OwnLogins: true, Catalog: read(t, shelf.CatalogPath())}).As(t, L3)
	served := c.Ask("describe_dataset", `{"name":%q}`, index).Text +
		c.Ask("search_events", `{"dataset":%q,"start":"2026-03-01","end":"2026-03-02","fields":["*"]}`, index).Text
	Contains(t, served, "shown", "phone_object.b")
	Lacks(t, served, "zzssn", "zzphone", "4155550124", "zzcust", "zzmemo", "zzsmall", "zzlarge")
}
