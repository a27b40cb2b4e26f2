package audit

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
)

// An Entry is one line of a log.
type Entry struct {
	File string
	Line int
	Record
	// Intact is set if the line is as picket wrote it. Otherwise Record may be zero.
	Intact bool
	// torn is set for a line that is no record.
	torn bool
	mac  string
}

// Files returns a log's rotated files and the log itself.
func Files(path string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Dir(path))
	var files []string
	for _, e := range entries {
		if suffix, ok := strings.CutPrefix(e.Name(), filepath.Base(path)); ok && rotatedSuffix().MatchString(suffix) {
			files = append(files, filepath.Join(filepath.Dir(path), e.Name()))
		}
	}
	if files == nil {
		return nil, errors.Join(fmt.Errorf("there is no audit log at %s", path), err)
	}
	return files, nil
}

var rotatedSuffix = lazyregexp.New(`^([.-]\d[\d.T_-]*)?(\.gz)?$`)

// Read visits the lines of some files, gzipped or not, oldest file first.
func Read(files []string, key []byte, visit func(Entry)) error {
	first := map[string]int64{}
	for _, path := range files {
		err := readFile(path, key, func(e Entry) bool {
			first[path] = e.Seq
			return e.torn
		})
		if err != nil {
			return err
		}
	}

	oldestFirst := func(a, b string) int { return cmp.Compare(first[a], first[b]) }
	for _, path := range slices.SortedStableFunc(slices.Values(files), oldestFirst) {
		err := readFile(path, key, func(e Entry) bool {
			visit(e)
			return true
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func readFile(path string, s sealer, visit func(Entry) bool) (err error) {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()

	var text io.Reader = f
	if strings.HasSuffix(path, ".gz") {
		if text, err = gzip.NewReader(f); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}

	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 64<<20)
	var torn []byte
	for n := 1; lines.Scan(); n++ {
		var line struct {
			Record
			MAC string `json:"mac"`
		}

		e := Entry{File: path, Line: n, torn: json.Unmarshal(lines.Bytes(), &line) != nil}
		if e.torn {
			torn = append(torn, lines.Bytes()...)
		} else {
			e.Record = line.Record
			e.mac = line.MAC
			e.Intact = s.intact("record", torn, lines.Bytes())
			torn = nil
		}
		if !visit(e) {
			break
		}
	}
	return lines.Err()
}
