package patterns_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"picket/internal/analysis/patterns"
	. "picket/test/pickettest"
)

// randomLine returns 7.7 kB of words of one length, none of which looks like a value.
func randomLine(random *rand.Rand, letters int) string {
	line := make([]byte, 7700)
	for i := range line {
		line[i] = ' '
		if i%(letters+1) < letters {
			line[i] = byte('g' + random.IntN(20))
		}
	}
	return string(line)
}

func liveBytes() int {
	runtime.GC()

	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAPatternTakesLittleMoreThanItsTemplate(t *testing.T) {
	const lines, mostOverhead = 500, 2000

	for _, letters := range []int{2, 7, 38, 769} {
		random := rand.New(rand.NewPCG(1, 2))
		before := liveBytes()

		var folder patterns.Folder
		for range lines {
			folder.Add(randomLine(random, letters))
		}
		found := folder.Patterns()

		each := (liveBytes() - before) / lines
		runtime.KeepAlive(&folder)

		Equal(t, "patterns", len(found), lines)
		if template := len(found[0].Template); each > template+mostOverhead {
			t.Errorf("with words of %d letters, a template of %d bytes takes %d", letters, template, each)
		}
	}
}
