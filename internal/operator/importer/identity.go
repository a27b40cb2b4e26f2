package importer

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
)

// A version is what an index remembers of a file as it once was, to know it again.
type version struct {
	Path string `json:"path"`
	// Rows counts its good rows, and Sum sums them up in their order.
	Rows int    `json:"rows"`
	Sum  string `json:"sum"`
	// Lineage is shared by the versions of one file, and goes into the id of each row that has none of its own.
	Lineage string `json:"lineage"`
	// Varied is set if its rows have several times, so that no other file would start with them by chance.
	Varied bool `json:"varied,omitempty"`
}

func (d digest) String() string { return base64.RawURLEncoding.EncodeToString(d[:]) }

// then returns the sum of some rows and one more.
func (d digest) then(next digest) digest {
	var both [2 * len(d)]byte
	copy(both[:], d[:])
	copy(both[len(d):], next[:])
	return digestOf(both[:])
}

// recognize decides for each file whether the index has met it before, and adds it to what the index remembers.
// The surest evidence comes first: the same rows, then the same rows and more, then only the same path.
func (x *index) recognize(files []*file) {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return !f.anonymous })

	taken := map[string]bool{}
	match := func(fits func(*file, version) bool) {
		for _, f := range files {
			if f.Lineage != "" {
				continue
			}
			if i := slices.IndexFunc(x.Versions, func(v version) bool { return fits(f, v) }); i >= 0 {
				f.Lineage = x.Versions[i].Lineage
				taken[f.Lineage] = true
			}
		}
	}

	match(func(f *file, v version) bool { return v.Sum == f.Sum && v.Path == f.Path })
	match(func(f *file, v version) bool { return v.Sum == f.Sum })
	match(func(f *file, v version) bool { return !taken[v.Lineage] && f.extends(v) && v.Path == f.Path })
	match(func(f *file, v version) bool { return !taken[v.Lineage] && f.extends(v) && v.mayHaveGrownElsewhere() })
	match(func(f *file, v version) bool { return !taken[v.Lineage] && v.Path == f.Path })

	first := map[string]*file{}
	for _, f := range files {
		if original := first[f.Sum]; original != nil {
			f.Lineage = original.Lineage
			f.copyOf = original
			continue
		}

		first[f.Sum] = f
		if f.Lineage == "" {
			f.Lineage = f.Sum
		}
		x.Versions = slices.DeleteFunc(x.Versions, func(v version) bool { return v.Sum == f.Sum })
		x.Versions = append(x.Versions, f.version)
	}
}

// extends reports whether a file starts with all the rows of a version.
func (f *file) extends(v version) bool { return f.sumAt[v.Rows] == v.Sum }

// mayHaveGrownElsewhere reports whether a file at another path that starts with its rows is taken for it.
func (v version) mayHaveGrownElsewhere() bool { return v.Varied || isGone(v.Path) }

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// repeats finds the digests that an import meets more than once, in memory that grows only with those.
// The first pass puts each through a Bloom filter, and the second keeps track of those that it flagged.
type repeats struct {
	filter  []uint64
	flagged map[digest]sighting
}

// A sighting is what the second pass knows of a digest so far.
type sighting struct {
	// file is the last that held it, and count how often that did.
	file  *file
	count int
	// other is the file before that, and otherCount how often it held it.
	other      *file
	otherCount int
	// content is that of the first event under an id.
	content digest
}

// filterBits flags about one in 10,000 of a million digests in vain.
const filterBits = 1 << 26

func newRepeats() *repeats {
	return &repeats{filter: make([]uint64, filterBits/64), flagged: map[digest]sighting{}}
}

func (r *repeats) add(d digest) {
	isNew := false
	for i := range 3 {
		bit := binary.LittleEndian.Uint32(d[4*i:]) % filterBits
		isNew = isNew || r.filter[bit/64]&(1<<(bit%64)) == 0
		r.filter[bit/64] |= 1 << (bit % 64)
	}

	if !isNew {
		r.flagged[d] = sighting{}
	}
}

// meet counts a row. It returns how many equal ones its file had before it, and the last other file with one.
func (r *repeats) meet(d digest, f *file) (before int, other *file) {
	s, ok := r.flagged[d]
	if !ok {
		return 0, nil
	}

	if s.file != f {
		s = sighting{file: f, other: s.file, otherCount: s.count}
	}
	s.count++
	r.flagged[d] = s

	if s.count > s.otherCount {
		return s.count - 1, nil
	}
	return s.count - 1, s.other
}

// differs reports whether another event with other content had this id first.
func (r *repeats) differs(id, content digest) bool {
	s, ok := r.flagged[id]
	if ok && s.content == (digest{}) {
		r.flagged[id] = sighting{content: content}
		return false
	}
	return ok && s.content != content
}
