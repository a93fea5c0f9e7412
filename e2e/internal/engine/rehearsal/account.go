package rehearsal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

type entry matrix.RehearsalEntry

// add leaves out a detail that has no text.
func (e *entry) add(label, text string) {
	if text != "" {
		e.Details = append(e.Details, matrix.RehearsalDetail{Label: label, Text: text})
	}
}

// sections holds the entries of all objects, by the heading that they stand under.
type sections struct {
	brought, changes, atStart, inconclusive, fine, notRead, warnings, supplied []entry
}

// Account is all that is to be said of the rehearsal. It is printed, and saved with the results for the reports.
func (r *Rehearsal) Account() *matrix.Rehearsal {
	var all sections
	for _, object := range r.Objects {
		r.addObject(&all, object)
	}
	slices.SortStableFunc(all.brought, func(a, b entry) int { return cmp.Compare(*a.Step, *b.Step) })

	account := &matrix.Rehearsal{Steps: r.describeSteps()}
	add := func(heading string, needsAttention bool, entries []entry) {
		if entries != nil {
			listed := lo.Map(entries, func(e entry, _ int) matrix.RehearsalEntry { return matrix.RehearsalEntry(e) })
			account.Sections = append(account.Sections, matrix.RehearsalSection{Heading: heading, NeedsAttention: needsAttention, Entries: listed})
		}
	}
	add("Problems that the upgrade brings", true, all.brought)
	add("Other changes that the upgrade brings", false, all.changes)
	add("Problems that exist at the start", false, all.atStart)
	add("Inconclusive", true, all.inconclusive)
	add("Fine: these keep working, and can be applied and created, at every step", false, all.fine)
	add(scalingtext.NotReadMark+" Not read: these triggers or loads gave no value, so a change in how they scale would go unseen", true, all.notRead)
	add("Warnings", false, all.warnings)
	add("Supplied, because the input lacks it", false, all.supplied)
	account.Conclusion = fmt.Sprintf("Problems that the upgrade brings: %d. Other changes: %d. At the start: %d. Objects inconclusive: %d. Fine: %d.",
		len(all.brought), len(all.changes), len(all.atStart), len(all.inconclusive), len(all.fine))
	if all.notRead != nil {
		account.Conclusion += fmt.Sprintf(" Objects not wholly read: %d.", len(all.notRead))
	}
	return account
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
		unanswered := r.entryAt(object, step, "")
		unanswered.add(string(cell.Outcome), cell.Message)
		all.inconclusive = append(all.inconclusive, unanswered)
	}
	counts := scalingtext.Line(upgrade.UnderLoad()...)
	if upgrade.IsFine() {
		all.fine = append(all.fine, object.entry(counts))
	}
	if !upgrade.IsWhollyRead() {
		all.notRead = append(all.notRead, object.entry(append([]string{counts}, r.notReadDetails(object)...)...))
	}
	if details := r.warningDetails(object); details != nil {
		all.warnings = append(all.warnings, object.entry(details...))
	}
	if supplied := upgrade[0][verdict.Stored].Supplied; supplied != nil {
		all.supplied = append(all.supplied, entry{Object: object.Name, Headline: strings.Join(supplied, "; ")})
	}
}

func (r *Rehearsal) describeSteps() (steps []matrix.RehearsalStep) {
	for number, step := range r.Steps {
		count := func(question verdict.Question, holds func(verdict.Reason) bool) int {
			return lo.CountBy(r.Objects, func(object Object) bool { return holds(verdict.ReasonOf(object.Answers[number][question])) })
		}
		name := "start"
		if number > 0 {
			name = fmt.Sprint("step ", number)
		}
		summary := fmt.Sprintf("of %d: %d work, %d can be applied, %d can be created", len(r.Objects),
			count(verdict.Stored, verdict.Reason.IsFine), count(verdict.Reapplied, verdict.Reason.WasAdmitted), count(verdict.Created, verdict.Reason.WasAdmitted))
		if !step.Documented {
			summary += " (outside KEDA's documented window)"
		}
		steps = append(steps, matrix.RehearsalStep{Name: name, Kubernetes: step.Kubernetes, KEDA: step.KEDA, Summary: summary})
	}
	return steps
}
