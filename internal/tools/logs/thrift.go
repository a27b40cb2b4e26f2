package logs

import (
	"runtime/debug"
	"sync"
)

// The collector lets a heap double. A call that holds over heavyBytes lets it grow by only thriftyPercent.
const heavyBytes, thriftyPercent = 12 << 20, 15

// pacing is locked by the one call that has changed the collector's pace.
var pacing sync.Mutex

// A thrift makes the collector run more often while a call holds much text, which is cheap to collect around.
// Its zero value is ready for use.
type thrift struct {
	isPacing bool
	usual    int
}

// hold is told how many bytes the call holds by now.
func (t *thrift) hold(bytes int) {
	if bytes <= heavyBytes || !pacing.TryLock() {
		return
	}

	t.isPacing = true
	t.usual = debug.SetGCPercent(thriftyPercent)
	if t.usual < thriftyPercent { // As GOGC asks.
		debug.SetGCPercent(t.usual)
	}
}

// end restores the collector's pace.
func (t *thrift) end() {
	if t.isPacing {
		debug.SetGCPercent(t.usual)
		pacing.Unlock()
	}
}
