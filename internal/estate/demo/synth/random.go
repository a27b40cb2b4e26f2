package synth

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// random draws whole numbers only: floating point may round differently from one
// processor to the next, and the data must not. The data also follows from the order of the draws.
type random struct{ *rand.Rand }

func (c *Company) random(purpose string) random {
	seed := sha256.Sum256(fmt.Appendf(nil, "%d/%s", c.opts.Seed, purpose))
	return random{rand.New(rand.NewChaCha8(seed))}
}

// between includes both ends.
func (r random) between(low, high int) int { return low + r.IntN(high-low+1) }

func (r random) oneIn(n int) bool { return r.IntN(n) == 0 }

func (r random) seconds(low, high int) time.Duration {
	return time.Duration(r.between(low, high)) * time.Second
}

func (r random) millis() time.Duration { return time.Duration(r.IntN(1000)) * time.Millisecond }

func (r random) pid() int { return r.between(1000, 64000) }

func (r random) traceID() string { return fmt.Sprintf("%016x%016x", r.Uint64(), r.Uint64()) }

// fill replaces each # in a template with a number.
func (r random) fill(template string) string {
	for strings.Contains(template, "#") {
		template = strings.Replace(template, "#", fmt.Sprint(r.between(2, 980)), 1)
	}
	return template
}

func pick[T any](r random, from []T) T { return from[r.IntN(len(from))] }

// pickEarly picks early entries more often than late ones.
func pickEarly[T any](r random, from []T) T { return from[r.IntN(1+r.IntN(len(from)))] }

// hourWeights weighs the hours of a UTC day.
type hourWeights [24]int

var (
	officeHours   = hourWeights{1, 1, 1, 1, 1, 1, 3, 10, 26, 36, 34, 30, 18, 28, 34, 30, 24, 14, 6, 4, 3, 2, 1, 1}
	shoppingHours = hourWeights{3, 2, 1, 1, 1, 2, 4, 7, 9, 10, 11, 12, 14, 13, 11, 11, 12, 14, 17, 19, 18, 14, 9, 5}
	allHours      = hourWeights{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
)

// moment is a whole second of day d.
func (r random) moment(d time.Time, weights hourWeights) time.Time {
	total := 0
	for _, w := range weights {
		total += w
	}
	hour := 0
	for n := r.IntN(total); n >= weights[hour]; hour++ {
		n -= weights[hour]
	}
	return d.Add(clock(hour, 0, r.IntN(3600)))
}

func clock(hour, minute, second int) time.Duration {
	return time.Duration(hour*3600+minute*60+second) * time.Second
}
