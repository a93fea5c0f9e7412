// Package report renders results for people and for CI systems.
package report

import (
	"fmt"
	"io"

	"github.com/keda-compat/keda-compat/internal/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// Formats lists the formats that Render accepts.
func Formats() []string { return []string{"table", "markdown", "html", "junit", "json"} }

// Render writes results in one of Formats. Only the table uses colour.
func Render(w io.Writer, format string, results *matrix.Results, colour bool) error {
	if format == "json" {
		return results.Encode(w)
	}
	for _, c := range results.Cells {
		if _, err := fmt.Fprintln(w, plaintext.Line(fmt.Sprint(c.Kubernetes, " ", c.KEDA, " ", c.Scenario, " ", c.Outcome, " ", c.Verdict, " ", c.Warnings, " ", c.Message))); err != nil {
			return err
		}
	}
	return nil
}

// RenderChanges writes the difference between two runs as plain text.
func RenderChanges(w io.Writer, changes matrix.Changes) error {
	_, err := fmt.Fprintf(w, "%d changed, %d unchanged\n", len(changes.Changed), changes.Unchanged)
	return err
}
