// Command keda-compat tests KEDA against Kubernetes versions, on real clusters.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// exitBadInput is the exit status for bad usage or input. Package verdict has the others.
const exitBadInput = 2

// exit ends the program with a status. Any other error from a command is bad usage or input.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint("exit status ", e.status) }

// exitWith turns the end of the real work into an exit. There, an error is the machine's unless
// the engine says that it is the input's.
func exitWith(status int, err error) error {
	switch {
	case errors.Is(err, e2e.ErrInput):
		return err
	case err != nil && status != verdict.ExitUnexpected:
		return exit{verdict.ExitInconclusive, err}
	case status != verdict.ExitOK:
		return exit{status, err}
	}
	return nil
}

func main() {
	e2e.Supervise()
	// client-go logs each request that is cut short, which every time-out and crash does.
	klog.SetSlogLogger(slog.New(slog.DiscardHandler))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second Ctrl-C ends the program at once.
	context.AfterFunc(ctx, stop)
	// A reader that leaves, as head does, must not end a run before it has saved. Unlike an ignored
	// signal, a caught one is not passed on to children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, stream{os.Stdout}, stream{os.Stderr}))
}

// stream is standard output or error. What its reader no longer wants is dropped.
type stream struct{ file *os.File }

func (s stream) Write(text []byte) (int, error) {
	count, err := s.file.Write(text)
	if errors.Is(err, syscall.EPIPE) {
		return len(text), nil
	}
	return count, err
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "keda-compat",
		Short: "Test KEDA against Kubernetes versions, on real clusters",
		Long: `Test KEDA against Kubernetes versions, on real clusters.

Exit status: 0 all as expected; 1 something unexpected; 2 bad usage or input;
3 nothing unexpected, but something was inconclusive or could not run.`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	root.AddCommand(runCommand(), checkCommand(), upgradeCommand(), exploreCommand(), reportCommand(), explainCommand(), diffCommand(), listCommand(), fetchCommand(), cleanCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	result, isExit := errors.AsType[exit](err)
	if err != nil && !isExit {
		result = exit{exitBadInput, err}
	}
	if result.cause != nil {
		root.PrintErrln("keda-compat:", plaintext.Block(result.cause.Error()))
	}
	return result.status
}
