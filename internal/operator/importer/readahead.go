package importer

import (
	"iter"
	"sync"

	"picket/internal/operator/importer/record"
)

// chunkBytes is about how much is read ahead at a time.
const chunkBytes = 256 << 10

// A reading is what one step through a file gives.
type reading struct {
	record record.Record
	err    error
}

// readAhead parses records on another core, while the caller works on the earlier ones.
// Nothing reads the file once the caller's loop has ended.
func readAhead(records iter.Seq2[record.Record, error]) iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		var parsing sync.WaitGroup
		defer parsing.Wait()
		stop := make(chan struct{})
		defer close(stop)

		chunks := make(chan []reading, 1)
		parsing.Go(func() {
			defer close(chunks)
			for chunk := range inChunks(records) {
				select {
				case chunks <- chunk:
				case <-stop:
					return
				}
			}
		})

		for chunk := range chunks {
			for _, r := range chunk {
				if !yield(r.record, r.err) {
					return
				}
			}
		}
	}
}

func inChunks(records iter.Seq2[record.Record, error]) iter.Seq[[]reading] {
	return func(yield func([]reading) bool) {
		var chunk []reading
		size := 0
		for rec, err := range records {
			chunk = append(chunk, reading{rec, err})
			size += sizeOf(&record.Value{Members: rec.Fields})
			if size < chunkBytes {
				continue
			}

			if !yield(chunk) {
				return
			}
			chunk = nil
			size = 0
		}
		yield(chunk)
	}
}

// sizeOf returns about how many bytes a value takes in memory.
func sizeOf(v *record.Value) int {
	const perValue = 100

	size := perValue + len(v.Text)
	for i := range v.Members {
		size += len(v.Members[i].Name) + sizeOf(&v.Members[i].Value)
	}
	for i := range v.Items {
		size += sizeOf(&v.Items[i])
	}
	return size
}
