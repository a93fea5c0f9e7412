package input

import (
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

// omissions returns a line for each thing that the results do not cover.
func omissions(inv *build.Inventory, left files.LeftOut, hide func(string) string) []string {
	var lines []string
	for _, b := range inv.Bundles {
		for _, notice := range b.Notices {
			lines = append(lines, "notice: "+hide(notice))
		}
	}
	lines = append(lo.Uniq(lines), left.Lines()...)
	return lo.Map(lines, func(line string, _ int) string { return plaintext.Line(line) })
}

// totals is the last line of the account.
func (in *Input) totals(inv *build.Inventory) string {
	var from []string
	for _, form := range []files.Form{files.Plain, files.Kustomization, files.Chart, files.Directory, files.ApplicationSet} {
		count := lo.CountBy(inv.Bundles, func(b *build.Bundle) bool { return b.Form == form && b.Objects != nil })
		if count > 0 {
			from = append(from, counted(count, string(form)))
		}
	}
	return fmt.Sprintf("read: %s from %s; ScaledObjects and ScaledJobs to try: %d; not tried: %d",
		counted(len(inv.Objects), "object"), strings.Join(from, ", "), len(in.subjects), len(in.Untried))
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

func (in *Input) nothingToCheck(paths []string, inv *build.Inventory) error {
	found := "no Kubernetes object; give manifests in YAML or JSON, a kustomization or a chart, or the output of `kubectl get scaledobjects -A -o yaml`"
	switch {
	case len(in.Untried) > 0:
		found = "no ScaledObject or ScaledJob could be read"
	case len(inv.Objects) > 0:
		found = fmt.Sprintf("no ScaledObject or ScaledJob among %d object(s); add the files that hold them, or the chart's values that turn them on", len(inv.Objects))
	}
	names := lo.ReplaceAll(paths, files.Stdin, build.StdinName)
	headline := plaintext.Line(fmt.Sprintf("%s: nothing to check: %s", strings.Join(names, ", "), found))
	return errors.New(strings.Join(append([]string{headline}, in.Account...), "\n"))
}
