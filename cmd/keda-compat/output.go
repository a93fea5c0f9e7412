package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/keda-compat/keda-compat/internal/text/annotation"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

// outputFlags say how and where results are shown.
type outputFlags struct {
	format, file string
	verbose      bool
}

func (f *outputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.format, "format", "table", "one of "+strings.Join(report.Formats(), ", "))
	cmd.Flags().BoolVar(&f.verbose, "verbose", false, "print every detail in the table, also of what is as expected")
	cmd.Flags().StringVarP(&f.file, "output", "o", "", "write to this `file` instead of standard output")
}

// validate finds before any work that --output cannot be written, or would spoil one of the results files.
func (f *outputFlags) validate(results ...string) error {
	if !slices.Contains(report.Formats(), f.format) {
		return fmt.Errorf("unknown format %q; choose from %s", f.format, strings.Join(report.Formats(), ", "))
	}
	if f.file == "" {
		return nil
	}
	if err := f.sparesAll(results); err != nil && f.format != "json" {
		return err
	}
	if err := mayWrite(f.file); err != nil {
		return fmt.Errorf("--output %s cannot be written: %w; choose another file", f.file, err)
	}
	return nil
}

func (f *outputFlags) sparesAll(results []string) error {
	if f.file != "" && slices.ContainsFunc(results, func(path string) bool { return sameFile(f.file, path) }) {
		return fmt.Errorf("--output %s would overwrite results with a report; choose another file", f.file)
	}
	return nil
}

// mayWrite asks the file or, if that has yet to be made, the nearest directory above it.
func mayWrite(file string) error {
	info, err := os.Stat(file)
	if err == nil && info.IsDir() {
		return unix.EISDIR
	}
	err = unix.Access(file, unix.W_OK)
	for errors.Is(err, fs.ErrNotExist) && file != filepath.Dir(file) {
		file = filepath.Dir(file)
		err = unix.Access(file, unix.W_OK)
	}
	return err
}

// sameFile also knows one name of a file that has yet to be made.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func wantsColour(cmd *cobra.Command) bool {
	out, isStream := cmd.OutOrStdout().(stream)
	return isStream && term.IsTerminal(int(out.file.Fd())) && os.Getenv("NO_COLOR") == ""
}

func (f *outputFlags) render(cmd *cobra.Command, results *matrix.Results) error {
	return f.write(cmd, func(w io.Writer, colour bool) error {
		return report.Render(w, f.format, results, report.Terminal{Colour: colour, Verbose: f.verbose})
	})
}

func (f *outputFlags) write(cmd *cobra.Command, render func(w io.Writer, colour bool) error) error {
	if f.file == "" {
		return render(cmd.OutOrStdout(), wantsColour(cmd))
	}
	var rendered bytes.Buffer
	if err := render(&rendered, false); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(f.file, rendered.Bytes(), 0o644)
}

// renderRun shows the results of a run into dir, with paths that work from here. It says that
// they are there only if the run ended without an error.
func (f *outputFlags) renderRun(cmd *cobra.Command, results *matrix.Results, dir string, runErr error) error {
	if f.format == "table" || f.format == "github" {
		locateLogs(results, dir)
	}
	if runErr == nil && verdict.TriedNothing(results) {
		defer cmd.PrintErrln("keda-compat: nothing was tried on a working pair, so this run does not pass")
	}
	if runErr == nil {
		defer cmd.PrintErrf("results.json, report.md and the logs are in %s\n", plaintext.Line(dir))
	}
	earlier, err := os.Stat(f.file)
	if cmd.Context().Err() != nil && err == nil && earlier.Mode().IsRegular() && earlier.Size() > 0 {
		return errors.Join(runErr, fmt.Errorf("an interrupted run does not replace %s", f.file))
	}
	return errors.Join(runErr, f.render(cmd, results))
}

// annotateFault puts a fault of the input on its line, as a finding would be.
func (f *outputFlags) annotateFault(cmd *cobra.Command, err error) {
	fault, hasPlace := errors.AsType[*yamlfile.Error](err)
	if hasPlace && f.format == "github" {
		origin := fmt.Sprintf("%s:%d", fault.File, fault.Line)
		cmd.Println(annotation.Annotation{Level: annotation.Error, Origin: origin, Title: "keda-compat cannot read this", Message: fault.Error()})
	}
}

func locateLogs(results *matrix.Results, dir string) {
	for i, cell := range results.Cells {
		if cell.Logs != "" {
			results.Cells[i].Logs = filepath.Join(dir, cell.Logs)
		}
	}
}
