package sequences

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"picket/internal/core/query"
)

func at(second int) time.Time { return time.Unix(int64(second), 0) }

func TestAnEventIsOnTheTrackOfEachOfItsKeys(t *testing.T) {
	tracks := Tracks{}
	tracks.Add([]query.Value{[]query.Value{"a", "b", "a"}, "x"}, Event{})
	tracks.Add([]query.Value{"a", "x"}, Event{})
	tracks.Add([]query.Value{"a", nil}, Event{})

	var got []string
	for _, id := range slices.Sorted(maps.Keys(tracks)) {
		got = append(got, fmt.Sprint(tracks[id].Key, len(tracks[id].Events)))
	}
	if want := []string{"[a x] 2", "[b x] 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWindowHoldsBothEndsAndEveryTie(t *testing.T) {
	var track Track
	for i, second := range []int{21, 10, 0, 10, 11} {
		track.Events = append(track.Events, Event{Time: at(second), Role: i % 2})
	}

	var got []string
	for w := range track.Slide(10 * time.Second) {
		got = append(got, fmt.Sprint(len(w.Events), len(w.Latest), w.Count(0), w.Count(1)))
	}
	if want := []string{"1 1 1 0", "3 2 1 2", "3 1 1 2", "2 1 2 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
