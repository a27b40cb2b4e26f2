package estate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

const loopback = "127.0.0.1"

// An engine binds its port seconds after picket found it free. These ranges lie below the ports that
// systems hand out by themselves, so that no other socket is given it meanwhile.
const (
	firstPort = 20000
	lastPort  = 29299
	// transportPorts are for the log store's own traffic. It takes the first that is free.
	transportPorts = "29300-29399"
)

// freePort returns the preferred port if there is one and it is free, and otherwise another.
func freePort(ctx context.Context, preferred int) (int, error) {
	if preferred != 0 && tryPort(ctx, preferred) == nil {
		return preferred, nil
	}

	var err error
	for range 100 {
		port := firstPort + rand.IntN(lastPort-firstPort+1)
		if err = tryPort(ctx, port); err == nil {
			return port, nil
		}
	}
	return 0, fmt.Errorf("find a free port between %d and %d: %w", firstPort, lastPort, err)
}

func tryPort(ctx context.Context, port int) error {
	var config net.ListenConfig
	l, err := config.Listen(ctx, "tcp4", address(port))
	if err != nil {
		return err
	}
	return l.Close()
}

func address(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }
