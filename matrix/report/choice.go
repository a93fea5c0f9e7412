package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/matrix"
)

// RenderChoice writes a small Markdown table that says which KEDA to take for each Kubernetes.
func RenderChoice(w io.Writer, results *matrix.Results) error {
	x := newIndex(results)
	rowOf := func(minor matrix.Version) string {
		releases := func(has func(status) bool) []matrix.Version {
			return filter(x.columns.versions, func(keda matrix.Version) bool { return has(x.status(square{minor, keda})) })
		}
		newest := lo.LastOrEmpty(releases(func(s status) bool { return s == runs }))
		running := strings.Join(x.columns.ranges(releases(status.isRunning)), ", ")
		return fmt.Sprintf("%s | %s", markdowntext.Inline(cmp.Or(string(newest), "none")), markdowntext.Inline(cmp.Or(running, "none")))
	}
	table := "| Kubernetes | newest KEDA that documents it, and runs | all that run |\n|---|---|---|\n"
	for _, minors := range lo.PartitionBy(x.rows.versions, rowOf) {
		table += fmt.Sprintf("| %s | %s |\n", strings.Join(x.rows.ranges(minors), ", "), rowOf(minors[0]))
	}
	_, err := io.WriteString(w, table)
	return err
}
