package windows

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"picket/internal/operator/importer/evidence"
	"picket/internal/operator/importer/record"
)

// Each of Sigma's regression cases is an .evtx file and what another decoder made of it.
func TestEvtxEqualsItsJSONTwin(t *testing.T) {
	corpus := os.Getenv("PICKET_CORPUS")
	if corpus == "" {
		t.Skip("PICKET_CORPUS is not set")
	}
	files, _, err := evidence.Find(t.Context(), []string{filepath.Join(corpus, "sigma/regression.tar.gz")}, t.TempDir())
	must(t, err)

	contents := map[string][]byte{}
	for _, f := range files {
		content, err := f.Open()
		must(t, err)
		contents[f.Name], err = io.ReadAll(content)
		must(t, err)
		must(t, content.Close())
	}

	compared := 0
	for name, content := range contents {
		base, ok := strings.CutSuffix(name, ".evtx")
		if !ok {
			continue
		}

		twin := contents[base+".json"]
		// This twin differs from its .evtx file, whose bytes spell the name in capitals.
		if strings.Contains(name, "right_to_left_override") {
			twin = bytes.ReplaceAll(twin, []byte("Explorer.exe"), []byte("Explorer.EXE"))
		}

		var got []map[string]string
		for _, r := range read(t, content) {
			got = append(got, asTwinKeeps(r))
		}
		var want []map[string]string
		for _, r := range flattenJSON(t, twin) {
			want = append(want, asTwinKeeps(r))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-JSON +evtx):\n%s", name, diff)
		}
		compared += len(got)
	}

	t.Logf("compared %d events", compared)
	if compared < 100 {
		t.Error("the corpus has more events than that")
	}
}

// asTwinKeeps drops what the twins do not have: a time's seventh decimal, and blanks around text.
func asTwinKeeps(r record.Record) map[string]string {
	fields := spell(r)
	for name, value := range fields {
		fields[name] = strings.TrimSpace(value)
		if at, err := time.Parse(time.RFC3339Nano, value); err == nil {
			fields[name] = at.Truncate(time.Microsecond).String()
		}
	}
	return fields
}

func flattenJSON(t *testing.T, content []byte) []record.Record {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()

	var records []record.Record
	for decoder.More() {
		var event any
		must(t, decoder.Decode(&event))
		fields, ok := Flatten(fromJSON(event).Members)
		if !ok {
			t.Fatalf("not taken for an event: %v", event)
		}
		records = append(records, record.Record{Fields: fields})
	}
	return records
}

func fromJSON(v any) record.Value {
	var value record.Value
	switch v := v.(type) {
	case nil:
	case map[string]any:
		value.Kind = record.Object
		for name, inner := range v {
			value.Members = append(value.Members, record.Member{Name: name, Value: fromJSON(inner)})
		}
	case []any:
		value.Kind = record.List
		for _, item := range v {
			value.Items = append(value.Items, fromJSON(item))
		}
	default:
		value = text(fmt.Sprint(v))
	}
	return value
}
