package logs

import (
	"runtime/debug"
	"testing"
)

func TestThriftLastsOnlyAsLongAsAHeavyCall(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	expect := func(when string, want int) {
		t.Helper()
		if got := debug.SetGCPercent(want); got != want {
			t.Errorf("%s, the pace is %d, not %d", when, got, want)
		}
	}

	var first, second thrift
	first.hold(heavyBytes)
	expect("while light", 100)

	first.hold(heavyBytes + 1)
	first.hold(heavyBytes + 2)
	second.hold(heavyBytes + 1)
	expect("while heavy", thriftyPercent)

	first.end()
	second.end()
	expect("afterwards", 100)
}
