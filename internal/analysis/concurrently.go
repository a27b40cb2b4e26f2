package analysis

import (
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

const tasksAtOnce = 6

// Concurrently runs tasks, a few at a time. A panic in one ends only the call.
func Concurrently(tasks []func() error) error {
	var group errgroup.Group
	group.SetLimit(tasksAtOnce)
	for _, task := range tasks {
		group.Go(func() (err error) {
			defer func() {
				if p := recover(); p != nil {
					err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
				}
			}()
			return task()
		})
	}
	return group.Wait()
}
