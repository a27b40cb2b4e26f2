package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"

	"picket/test/pickettest"
)

func gcPercent() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestOnlyTheFirstCollectionIsDeferred(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	runtime.GC()

	t.Setenv("GOGC", "100")
	deferFirstCollection()
	pickettest.Equal(t, "under GOGC", gcPercent(), 100)

	t.Setenv("GOGC", "")
	deferFirstCollection()
	pickettest.Equal(t, "at first", gcPercent(), 200)

	runtime.GC()
	pickettest.Eventually(t, "the usual pace", func() bool { return gcPercent() == 100 })
}
