// Package report renders results for people and for CI systems.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// Formats lists the formats that Render accepts.
func Formats() []string { return []string{"table", "markdown", "html", "junit", "json"} }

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
		err = results.Encode(w)
	default:
		err = fmt.Errorf("unknown format %q; choose from %s", format, strings.Join(Formats(), ", "))
	}
	return err
}
