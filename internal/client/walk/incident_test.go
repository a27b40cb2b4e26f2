package walk

import (
	"slices"
	"testing"
)

func TestAddressesAreFoundInProse(t *testing.T) {
	got := addressesIn("At 02:31:12, from 203.0.113.7: ssh (2001:db8::1). Version 1.2.3, then 10.0.0.1.")
	if want := []string{"203.0.113.7", "2001:db8::1", "10.0.0.1"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
