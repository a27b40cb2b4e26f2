package survey

import (
	"fmt"
	"testing"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	. "picket/test/pickettest"
)

func TestARareAddressIsFoundAmongFewValuesOrMany(t *testing.T) {
	const address = "zx@example.org\nwrote"

	events := []string{fmt.Sprintf(`{"@timestamp":1,"few":%q,"many":%[1]q}`, address)}
	for i := range 700 {
		events = append(events, fmt.Sprintf(`{"@timestamp":1,"few":"%d@","many":"%d@"}`, i%100, i))
	}
	x := NewIndexes(t)
	x.Create("a", 2, `"few":{"type":"keyword"},"many":{"type":"keyword"}`, events...)

	access, err := drivers.OpenAll(Config(t, Setup{}), L1, nil)
	Must(t, err)
	defer access.Close()

	source := access.Sources["siem"]
	inv, err := source.Describe(t.Context(), backend.Location{Index: x.Pattern()})
	Must(t, err)
	Must(t, source.Survey(t.Context(), inv, backend.Values))

	Equal(t, "among few", inv.ByName["few"].Suspects, []string{address})
	Equal(t, "among many", inv.ByName["many"].Suspects, []string{address})
}
