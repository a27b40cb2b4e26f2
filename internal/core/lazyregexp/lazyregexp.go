// Package lazyregexp compiles a package's patterns when they are first used.
// Together they would take a quarter of the time to start.
package lazyregexp

import (
	"regexp"
	"sync"
)

// A Regexp compiles its pattern at the first call. It is safe for concurrent use.
type Regexp func() *regexp.Regexp

// New takes a constant pattern.
func New(pattern string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
