// Package interrupt lets the tests that start clusters and servers stop them when the user gives up.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Context ends on a signal. It also ends when the go command dies, since that passes no signal on.
func Context(parent context.Context) context.Context {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The results are still printed then, perhaps into a pipe that has lost its reader.
	signal.Ignore(syscall.SIGPIPE)
	goCommand := os.Getppid()
	go func() {
		for ctx.Err() == nil && os.Getppid() == goCommand {
			time.Sleep(200 * time.Millisecond)
		}
		stop()
	}()
	return ctx
}
