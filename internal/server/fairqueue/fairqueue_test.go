package fairqueue

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAGreedyCallerDoesNotStarveAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, served := New(1), make(chan string, 9)
		q.Acquire(t.Context(), "greedy", 0)
		for _, caller := range strings.Fields("greedy greedy greedy modest") {
			go func() {
				if q.Acquire(t.Context(), caller, time.Minute) {
					served <- caller
				}
			}()
			synctest.Wait()
		}
		if q.Acquire(t.Context(), "impatient", time.Second) {
			t.Error("a slot was given twice")
		}
		var order []string
		for range 4 {
			q.Release()
			order = append(order, <-served)
		}
		if got := strings.Join(order, " "); got != "greedy modest greedy greedy" {
			t.Error(got)
		}
	})
}
