package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

// outputFlags say how and where results are shown.
type outputFlags struct {
	format, file string
}

func (f *outputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.format, "format", "table", "one of "+strings.Join(report.Formats(), ", "))
	cmd.Flags().StringVarP(&f.file, "output", "o", "", "write to this `file` instead of standard output")
}

func (f *outputFlags) validate() error {
	if !slices.Contains(report.Formats(), f.format) {
		return fmt.Errorf("unknown format %q; choose from %s", f.format, strings.Join(report.Formats(), ", "))
	}
	return nil
}

func (f *outputFlags) render(cmd *cobra.Command, results *matrix.Results) error {
	if f.file == "" {
		file, isFile := cmd.OutOrStdout().(*os.File)
		colour := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == ""
		return report.Render(cmd.OutOrStdout(), f.format, results, colour)
	}
	var rendered bytes.Buffer
	if err := report.Render(&rendered, f.format, results, false); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(f.file, rendered.Bytes(), 0o644)
}

// renderRun shows results that were just saved in dir, with paths that work from here.
func (f *outputFlags) renderRun(cmd *cobra.Command, results *matrix.Results, dir string) error {
	if f.format == "table" {
		locateLogs(results, dir)
	}
	defer cmd.PrintErrf("results.json, report.md and the logs are in %s\n", dir)
	return f.render(cmd, results)
}

func locateLogs(results *matrix.Results, dir string) {
	for i, cell := range results.Cells {
		if cell.Logs != "" {
			results.Cells[i].Logs = filepath.Join(dir, cell.Logs)
		}
	}
}
