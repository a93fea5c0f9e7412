package rehearsal

import (
	"fmt"
	"io"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// Print writes the steps in order, and then what became of each object. It keeps each line as
// text, since that may quote a manifest or the cluster.
func (r *Rehearsal) Print(w io.Writer) error {
	var page strings.Builder
	write := func(indent int, text string) { fmt.Fprintln(&page, strings.Repeat(" ", indent)+plaintext.Line(text)) }
	account := r.Account()
	write(0, "Steps")
	for _, step := range account.Steps {
		write(2, fmt.Sprintf("%-7s Kubernetes %-7s KEDA %-7s %s", step.Name, step.Kubernetes, step.KEDA, step.Summary))
	}
	if r.Settings != nil {
		write(2, "KEDA's settings: "+r.Settings.String())
	}
	for _, section := range account.Sections {
		write(0, "")
		write(0, section.Heading)
		for _, e := range section.Entries {
			write(2, lineOf(e))
			for _, detail := range e.Details {
				write(4, strings.TrimPrefix(detail.Label+": "+detail.Text, ": "))
			}
		}
	}
	write(0, "")
	write(0, account.Conclusion)
	_, err := io.WriteString(w, page.String())
	return err
}

// lineOf reads "shop/web (apps/web.yaml:12) at step 1 (1.30/2.17.3): crashes KEDA".
func lineOf(e matrix.RehearsalEntry) string {
	line := e.Object
	if e.Origin != "" {
		line += " (" + e.Origin + ")"
	}
	if e.At != "" {
		line += " at " + e.At
	}
	if e.Headline != "" {
		line += ": " + e.Headline
	}
	return line
}
