// Command stop stops the estates that the tests leave running.
package main

import (
	"context"
	"fmt"
	"os"

	"picket/test/estatetest"
)

func main() {
	if err := estatetest.StopAll(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
