package importer_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"
	"time"

	"picket/internal/operator/importer"
	. "picket/test/pickettest"
)

// BenchmarkImportMemory shows whether memory grows with the events. A stand-in takes them in the engine's place,
// and its memory is counted too.
func BenchmarkImportMemory(b *testing.B) {
	for _, events := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			x := newTarget(b)
			path := x.writeLogons(events)
			sink := x.behind(takeBulk)

			for b.Loop() {
				x.opts.Index = Name()
				peak := peakMB(func() {
					report, err := importer.Import(b.Context(), sink, []string{path}, x.opts)
					Must(b, err)
					Equal(b, "loaded", report.Files[0].Loaded, events)
				})
				b.ReportMetric(peak, "peak-MB")
			}
		})
	}
}

// writeLogons writes a file of events that all differ, without holding it.
func (x *target) writeLogons(events int) (path string) {
	path = filepath.Join(x.dir, "logons.json")
	file, err := os.Create(path)
	Must(x.t, err)

	const logon = `{"TimeCreated":%q,"EventID":4624,"Channel":"Security","Hostname":"ws%d.corp.example",` +
		`"TargetUserName":"user%d","TargetLogonId":"0x%x"}` + "\n"
	out := bufio.NewWriter(file)
	at := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for i := range events {
		at = at.Add(17 * time.Millisecond)
		_, _ = fmt.Fprintf(out, logon, at.Format(time.RFC3339Nano), i%900, i%5000, i) // Flush has the error.
	}

	Must(x.t, errors.Join(out.Flush(), file.Close()))
	return path
}

// takeBulk says that every event of a bulk request was stored, and leaves other requests to the engine.
func takeBulk(r *http.Request) (status int, reply string) {
	if !strings.HasSuffix(r.URL.Path, "/_bulk") {
		return 0, ""
	}

	body, _ := io.ReadAll(r.Body) // It is in memory.
	const created = `{"create":{"status":201}}`
	events := bytes.Count(body, []byte("\n")) / 2
	return http.StatusOK, `{"items":[` + strings.Repeat(created+",", events-1) + created + `]}`
}

// peakMB returns the most memory that Go held from the system while work ran.
func peakMB(work func()) float64 {
	debug.FreeOSMemory()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}

	var peak uint64
	var watcher sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	watcher.Go(func() {
		for ctx.Err() == nil {
			metrics.Read(samples)
			peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			time.Sleep(10 * time.Millisecond)
		}
	})

	work()
	stop()
	watcher.Wait()
	return float64(peak) / (1 << 20)
}
