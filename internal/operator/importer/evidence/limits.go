package evidence

import (
	"errors"
	"fmt"
)

// ErrLimit is wrapped by the error for an archive that is too deep, too large or too tightly packed.
var ErrLimit = errors.New("if you trust it, unpack it yourself and import the folder")

// limits bound what archives may unpack to. Files that lie unpacked on disk are not limited.
type limits struct {
	depth   int   // layers of archive and compression; a .tar.gz has two
	entries int   // of all archives together
	bytes   int64 // of all archives together
	ratio   int64 // of an archive on disk to all that comes out of it
	grace   int64 // the bytes that an archive may unpack to at any ratio
}

var standardLimits = limits{depth: 8, entries: 200_000, bytes: 50e9, ratio: 500, grace: 100e6}

// A budget counts what has been unpacked.
type budget struct {
	limits  limits
	entries int
	bytes   int64

	// The file on disk that is being read.
	name     string
	size     int64
	unpacked int64
}

func (b *budget) begin(name string, size int64) {
	b.name = name
	b.size = size
	b.unpacked = 0
}

func (b *budget) enter(depth int) error {
	if depth > b.limits.depth {
		return b.refuse("has more than %d layers of archives", b.limits.depth)
	}
	return nil
}

func (b *budget) count(entries int) error {
	b.entries += entries
	if b.entries > b.limits.entries {
		return b.refuse("takes this import past %d archive entries", b.limits.entries)
	}
	return nil
}

// fits tells whether n more bytes could be spent.
func (b *budget) fits(n int64) error {
	if n > b.limits.bytes-b.bytes {
		return b.refuse("takes this import past %g GB unpacked", float64(b.limits.bytes)/1e9)
	}
	if b.unpacked+n > max(b.limits.grace, b.size*b.limits.ratio) {
		return b.refuse("unpacks to more than %d times its size", b.limits.ratio)
	}
	return nil
}

func (b *budget) spend(n int64) error {
	if err := b.fits(n); err != nil {
		return err
	}

	b.bytes += n
	b.unpacked += n
	return nil
}

func (b *budget) refuse(format string, limit any) error {
	return fmt.Errorf("%q %s; %w", b.name, fmt.Sprintf(format, limit), ErrLimit)
}
