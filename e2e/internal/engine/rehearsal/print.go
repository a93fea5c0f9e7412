package rehearsal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// entry is one thing to say about an object: a line, and the details that are indented below it.
type entry struct {
	step    int
	line    string
	details []string
}

// add leaves out a detail that has no text.
func (e *entry) add(label, text string) {
	if text != "" {
		e.details = append(e.details, label+": "+text)
	}
}

// sections holds the entries of all objects, by the heading that they stand under.
type sections struct {
	brought, changes, atStart, inconclusive, fine, notRead, warnings, supplied []entry
}

// Print writes the steps in order, and then what became of each object.
func (r *Rehearsal) Print(w io.Writer) error {
	var all sections
	for _, object := range r.Objects {
		r.addObject(&all, object)
	}
	slices.SortStableFunc(all.brought, func(a, b entry) int { return cmp.Compare(a.step, b.step) })

	var page strings.Builder
	writeSection(&page, "Steps", r.stepEntries())
	writeSection(&page, "Problems that the upgrade brings", all.brought)
	writeSection(&page, "Other changes that the upgrade brings", all.changes)
	writeSection(&page, "Problems that exist at the start", all.atStart)
	writeSection(&page, "Inconclusive", all.inconclusive)
	writeSection(&page, "Fine: these keep working, and can be applied and created, at every step", all.fine)
	writeSection(&page, scalingtext.NotReadMark+" Not read: these triggers or loads gave no value, so a change in how they scale would go unseen", all.notRead)
	writeSection(&page, "Warnings", all.warnings)
	writeSection(&page, "Supplied, because the input lacks it", all.supplied)
	fmt.Fprintf(&page, "Problems that the upgrade brings: %d. Other changes: %d. At the start: %d. Objects inconclusive: %d. Fine: %d.",
		len(all.brought), len(all.changes), len(all.atStart), len(all.inconclusive), len(all.fine))
	if all.notRead != nil {
		fmt.Fprintf(&page, " Objects not wholly read: %d.", len(all.notRead))
	}
	_, err := fmt.Fprintln(w, page.String())
	return err
}

// writeSection keeps each line as text, since it may quote a manifest or the cluster.
func writeSection(page *strings.Builder, heading string, entries []entry) {
	if entries == nil {
		return
	}
	fmt.Fprintln(page, heading)
	for _, e := range entries {
		fmt.Fprintln(page, "  "+plaintext.Line(e.line))
		for _, detail := range e.details {
			fmt.Fprintln(page, "    "+plaintext.Line(detail))
		}
	}
	fmt.Fprintln(page)
}

func (r *Rehearsal) addObject(all *sections, object Object) {
	upgrade := object.Answers
	for _, problem := range upgrade.Problems() {
		if problem.IsBrought() {
			all.brought = append(all.brought, r.problemEntry(object, problem))
		} else {
			all.atStart = append(all.atStart, r.problemEntry(object, problem))
		}
	}
	for _, step := range upgrade.OutcomeChanges() {
		all.changes = append(all.changes, r.outcomeEntry(object, step))
	}
	for _, change := range upgrade.ScalingChanges() {
		if change.IsProblem() {
			all.brought = append(all.brought, r.scalingEntry(object, change, "behaves differently"))
		} else {
			all.changes = append(all.changes, r.scalingEntry(object, change, "sends another request"))
		}
	}
	if cell, step, found := upgrade.FirstUnanswered(); found {
		unanswered := entry{line: object.title() + " at " + r.stepName(step)}
		unanswered.add(string(cell.Outcome), cell.Message)
		all.inconclusive = append(all.inconclusive, unanswered)
	}
	counts := lo.Compact([]string{scalingtext.Line(upgrade.UnderLoad()...)})
	if upgrade.IsFine() {
		all.fine = append(all.fine, entry{line: object.title(), details: counts})
	}
	if !upgrade.IsWhollyRead() {
		all.notRead = append(all.notRead, entry{line: object.title(), details: append(counts, r.notReadDetails(object)...)})
	}
	if details := r.warningDetails(object); details != nil {
		all.warnings = append(all.warnings, entry{line: object.title(), details: details})
	}
	if supplied := upgrade[0][verdict.Stored].Supplied; supplied != nil {
		all.supplied = append(all.supplied, entry{line: object.Name + ": " + strings.Join(supplied, "; ")})
	}
}

func (r *Rehearsal) stepEntries() []entry {
	var entries []entry
	for number, step := range r.Steps {
		count := func(question verdict.Question, holds func(verdict.Reason) bool) int {
			return lo.CountBy(r.Objects, func(object Object) bool { return holds(verdict.ReasonOf(object.Answers[number][question])) })
		}
		name := "start"
		if number > 0 {
			name = fmt.Sprint("step ", number)
		}
		line := fmt.Sprintf("%-7s Kubernetes %-7s KEDA %-7s of %d: %d work, %d can be applied, %d can be created", name, step.Kubernetes, step.KEDA, len(r.Objects),
			count(verdict.Stored, verdict.Reason.IsFine), count(verdict.Reapplied, verdict.Reason.WasAdmitted), count(verdict.Created, verdict.Reason.WasAdmitted))
		if !step.Documented {
			line += " (outside KEDA's documented window)"
		}
		entries = append(entries, entry{line: line})
	}
	if r.Settings != nil {
		entries = append(entries, entry{line: "KEDA's settings: " + r.Settings.String()})
	}
	return entries
}
