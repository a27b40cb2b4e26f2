package meter

import (
	"context"
	"errors"
	"testing"
)

func TestWorkIsDoneOnceForEachCallAndKeyUnlessItFails(t *testing.T) {
	done := 0
	var failure error
	do := func(ctx context.Context, key string) int {
		n, _ := Once(ctx, key, func() (int, error) {
			done++
			return done, failure
		})
		return n
	}
	call, other := With(t.Context(), &Meter{}), With(t.Context(), &Meter{})

	got := [6]int{do(call, "a"), do(call, "a"), do(call, "b"), do(other, "a")}
	failure = errors.New("cancelled")
	got[4], got[5] = do(call, "c"), do(call, "c")

	if want := [6]int{1, 1, 2, 3, 4, 5}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
