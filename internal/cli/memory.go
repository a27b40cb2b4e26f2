package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferFirstCollection lets the heap reach 8 MB, not 4, before its first collection. Starting takes a little
// over 4 MB, and a collection in its midst costs more time and memory than it frees.
func deferFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}

	usual := debug.SetGCPercent(200)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
