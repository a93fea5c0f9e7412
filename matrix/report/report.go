// Package report renders results for people and for CI systems. It only lays out what the package
// verdict has decided, and so does the script of its HTML page.
package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// Formats lists the formats that Render accepts.
func Formats() []string { return []string{"table", "markdown", "html", "junit", "json", "github"} }

// Terminal says how the table is printed. The other formats have no colour, and every detail.
type Terminal struct {
	Colour bool
	// Verbose adds the details of what is as expected.
	Verbose bool
}

// Render writes results in one of Formats.
func Render(w io.Writer, format string, results *matrix.Results, terminal Terminal) (err error) {
	switch format {
	case "table":
		_, err = io.WriteString(w, table(newIndex(results), terminal))
	case "markdown":
		_, err = io.WriteString(w, markdown(newIndex(results)))
	case "html":
		err = writeHTML(w, newIndex(results))
	case "junit":
		err = writeJUnit(w, newIndex(results))
	case "json":
		err = writeJSON(w, results.Encode)
	case "github":
		_, err = io.WriteString(w, github(newIndex(results), terminal.Verbose))
	default:
		err = fmt.Errorf("unknown format %q; choose from %s", format, strings.Join(Formats(), ", "))
	}
	return err
}

// writeJSON keeps what encode writes from starting a command in the log of a CI job.
func writeJSON(w io.Writer, encode func(io.Writer) error) error {
	var text bytes.Buffer
	if err := encode(&text); err != nil {
		return err
	}
	_, err := w.Write(plaintext.JSON(text.Bytes()))
	return err
}
