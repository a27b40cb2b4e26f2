package terminal

import (
	"strings"
	"testing"
)

func TestAnswers(t *testing.T) {
	for name, test := range map[string]struct{ answer, want string }{
		"facts keep their order, also within": {
			`{"z":{"y":1,"a":[true,"b"]},"total":"a field of that name","incomplete":["cut"]}`,
			"z      y 1, a true, b\ntotal  a field of that name\nincomplete: cut\n",
		},
		"cells keep their digits": {
			`{"columns":["n","o"],"rows":[[9007199254740993,{"a":1.50,"b":null}]]}`,
			"n                 o\n9007199254740993  a 1.50, b\n",
		},
		"a trace has a line for each member": {
			`{"datasets":[{"dataset":"auth","count":2,"seen_with":{"user":[["root",2]],"host":[["a",1]]}}]}`,
			"auth count           2\nauth seen_with user  root, 2\nauth seen_with host  a, 1\n",
		},
		"processes are drawn as trees": {
			`{"columns":["depth","image","note","tree"],"rows":[[-1,"a",null,1],[0,"b",null,1],[1,"c",null,1],[0,"d",null,2]]}`,
			"depth  image  note  tree\n-1     a            1\n0      └─b          1\n1      ··└─c        1\n0      d            2\n",
		},
		"an empty table is not drawn": {
			`{"total":0,"columns":["n"],"rows":[],"empty":"none match"}`,
			"total  0\nempty: none match\n",
		},
	} {
		var out strings.Builder
		New(&out).Answer(test.answer)
		if out.String() != test.want {
			t.Errorf("%s: got:\n%s\nwant:\n%s", name, &out, test.want)
		}
	}
}
