// Package report renders results for people and for CI systems.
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

// Render writes results in one of Formats. Only the table uses colour.
func Render(w io.Writer, format string, results *matrix.Results, colour bool) (err error) {
	switch format {
	case "table":
		_, err = io.WriteString(w, table(newIndex(results), colour))
	case "markdown":
		_, err = io.WriteString(w, markdown(newIndex(results)))
	case "html":
		err = writeHTML(w, newIndex(results))
	case "junit":
		err = writeJUnit(w, newIndex(results))
	case "json":
		err = writeJSON(w, results)
	case "github":
		_, err = io.WriteString(w, github(newIndex(results)))
	default:
		err = fmt.Errorf("unknown format %q; choose from %s", format, strings.Join(Formats(), ", "))
	}
	return err
}

func writeJSON(w io.Writer, results *matrix.Results) error {
	var text bytes.Buffer
	if err := results.Encode(&text); err != nil {
		return err
	}
	_, err := w.Write(plaintext.JSON(text.Bytes()))
	return err
}
