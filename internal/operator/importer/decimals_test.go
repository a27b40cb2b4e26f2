package importer_test

import (
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestDecimalsStayAsLoggedUnlessTheyMeasure(t *testing.T) {
	for name, content := range map[string]string{
		"JSON": `{"ts":"2026-03-01T10:00:00Z","release":"22.10","step":"1.10","amount":"12.50","other":"1.5"}
{"ts":"2026-03-01T10:00:01Z","release":"22.04","step":"1.1","amount":"3.5","other":"0.25"}`,
		"CSV": `ts,release,step,amount,other
2026-03-01T10:00:00Z,22.10,1.10,12.50,1.50
2026-03-01T10:00:01Z,22.04,1.1,3.5,0.25`,
	} {
		t.Run(name, func(t *testing.T) {
			x := newTarget(t)
			report, err := x.try(content)
			Must(t, err)
			Contains(t, strings.Join(report.Notes, "\n"), `"step" is kept as text`)

			c := x.client(x.index())
			const scope = `"dataset":%q,"start":"2026-03-01","end":"2026-03-02"`
			Contains(t, c.Ask("search_events", "{"+scope+`,"fields":["*"]}`, x.index()).Text, `"22.10"`, `"1.10"`, `"1.1"`)
			Equal(t, "at 1.1", c.Ask("count_events", "{"+scope+`,"filters":{"step":"1.1"}}`, x.index()).Total, 1)
			Contains(t, x.stored(), `"amount":12.5,"other":1.5`, `"amount":3.5,"other":0.25`)
		})
	}
}
