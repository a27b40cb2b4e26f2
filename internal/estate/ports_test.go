package estate

import (
	"net"
	"testing"
)

func TestAPortIsKeptWhileFreeAndNeverOneThatTheSystemHandsOut(t *testing.T) {
	first, err := freePort(t.Context(), 0)
	if err != nil || first < firstPort || first > lastPort {
		t.Fatalf("a new port is %d, %v", first, err)
	}
	if again, err := freePort(t.Context(), first); again != first || err != nil {
		t.Fatalf("port %d became %d, %v", first, again, err)
	}

	var config net.ListenConfig
	taken, err := config.Listen(t.Context(), "tcp4", address(first))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = taken.Close() }()

	other, err := freePort(t.Context(), first)
	if err != nil || other == first || other < firstPort || other > lastPort {
		t.Errorf("with %d taken, the port is %d, %v", first, other, err)
	}
}
