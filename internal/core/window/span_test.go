package window

import (
	"testing"
	"time"
)

func TestASpanIsSpeltExactly(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0:                             "0s",
		10 * time.Second:              "10s",
		6690 * time.Millisecond:       "6.69s",
		time.Minute + time.Nanosecond: "1m0.000000001s",
		49 * time.Hour:                "2d1h",
	} {
		if got := Span(d).String(); got != want {
			t.Errorf("%v is %q, want %q", d, got, want)
		}
	}
}
