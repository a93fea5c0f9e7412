package rehearsal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// page collects lines, and keeps each as text.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	for i, arg := range args {
		if text, isText := arg.(string); isText {
			args[i] = plaintext.Line(text)
		}
	}
	p.WriteString(fmt.Sprintf(format, args...) + "\n")
}

func (p *page) detail(label, text string) {
	if text != "" {
		p.line("    %s: %s", label, text)
	}
}

// entry is one thing to say about an object at a step.
type entry struct {
	step  int
	print func(*page)
}

func (p *page) section(heading string, entries []entry) {
	if entries != nil {
		p.line("\n%s", heading)
	}
	for _, e := range entries {
		e.print(p)
	}
}

// entries is what there is to say about one object, by section.
type entries struct{ brought, changes, existing []entry }

func (r *Rehearsal) entriesOf(object Object) entries {
	var all entries
	for _, found := range object.problems() {
		e := entry{found.from, func(p *page) { r.printProblem(p, found) }}
		if found.from > 0 {
			all.brought = append(all.brought, e)
		} else {
			all.existing = append(all.existing, e)
		}
	}
	for _, found := range object.changes() {
		all.changes = append(all.changes, entry{found.step, func(p *page) { r.printChange(p, found) }})
	}
	for step := range object.Answers {
		found := object.shiftAt(step)
		e := entry{step, func(p *page) { r.printShift(p, found) }}
		if found.isProblem() {
			all.brought = append(all.brought, e)
		} else if found.requests != nil {
			all.changes = append(all.changes, e)
		}
	}
	return all
}

// Print writes the steps in order, and then what became of each object.
func (r *Rehearsal) Print(w io.Writer) error {
	var p page
	p.line("Steps")
	for number, step := range r.Steps {
		r.printStep(&p, number, step)
	}
	if r.Settings != nil {
		p.line("  KEDA's settings: %s", r.Settings.String())
	}
	var brought, changes, existing []entry
	var unknown, fine, unread []Object
	for _, object := range r.Objects {
		own := r.entriesOf(object)
		brought = append(brought, own.brought...)
		changes = append(changes, own.changes...)
		existing = append(existing, own.existing...)
		if step, _ := object.firstUnknown(); step >= 0 {
			unknown = append(unknown, object)
		} else if own.brought == nil && own.changes == nil && own.existing == nil {
			fine = append(fine, object)
		}
		if object.hasUnreadTrigger() {
			unread = append(unread, object)
		}
	}
	slices.SortStableFunc(brought, func(a, b entry) int { return cmp.Compare(a.step, b.step) })
	p.section("Problems that the upgrade brings", brought)
	p.section("Other changes that the upgrade brings", changes)
	p.section("Problems that exist at the start", existing)
	if unknown != nil {
		p.line("\nInconclusive")
	}
	for _, object := range unknown {
		step, cell := object.firstUnknown()
		p.line("  %s (%s) at %s", object.Name, cell.Origin, r.stepName(step))
		p.detail(string(cell.Outcome), cell.Message)
	}
	r.printFine(&p, fine)
	r.printUnread(&p, unread)
	r.printSupplied(&p)
	notRead := ""
	if unread != nil {
		notRead = fmt.Sprintf(" Objects with a trigger not read: %d.", len(unread))
	}
	p.line("\nProblems that the upgrade brings: %d. Other changes: %d. At the start: %d. Objects inconclusive: %d. Fine: %d.%s",
		len(brought), len(changes), len(existing), len(unknown), len(fine), notRead)
	_, err := io.WriteString(w, p.String())
	return err
}

func (r *Rehearsal) stepName(number int) string {
	name := "the start"
	if number > 0 {
		name = fmt.Sprint("step ", number)
	}
	return fmt.Sprintf("%s (%s/%s)", name, r.Steps[number].Kubernetes.Minor(), r.Steps[number].KEDA)
}

func (r *Rehearsal) printStep(p *page, number int, step Step) {
	count := func(question Question, holds func(verdict.Reason) bool) (objects int) {
		for _, object := range r.Objects {
			if holds(verdict.ReasonOf(object.Answers[number][question])) {
				objects++
			}
		}
		return objects
	}
	name, note := "start", ""
	if number > 0 {
		name = fmt.Sprint("step ", number)
	}
	if !step.Documented {
		note = " (outside KEDA's documented window)"
	}
	p.line("  %-7s Kubernetes %-7s KEDA %-7s of %d: %d work, %d can be applied, %d can be created%s", name, step.Kubernetes, step.KEDA, len(r.Objects),
		count(Stored, verdict.Reason.IsFine), count(Reapplied, verdict.Reason.WasAdmitted), count(Created, verdict.Reason.WasAdmitted), note)
}

func (r *Rehearsal) printProblem(p *page, found problem) {
	p.line("  %s (%s) at %s: %s", found.object.Name, found.cell().Origin, r.stepName(found.from), found.headline())
	if found.deletesJobs {
		quotes := found.cell().Evidence.Quotes
		p.detail("seen", quotes[slices.IndexFunc(quotes, func(q matrix.Quote) bool { return q.Warning == matrix.JobsDeleted })].Text)
		return
	}
	p.detail(string(found.cell().Outcome), found.cell().Message)
	advice := explain.AdviceFor(&r.Known, found.cell())
	p.detail("cause", advice.Cause)
	p.detail("fix", advice.Workaround)
	p.detail("report", advice.Source)
	if found.until > 0 {
		p.detail("ends", "at "+r.stepName(found.until))
	}
}

func (p problem) headline() string {
	cell, isNew := p.cell(), p.from > 0
	reason, keepsWorking := verdict.ReasonOf(cell), isFine(p.object.Answers[p.from][Stored])
	either := func(brought, atStart string) string {
		if isNew {
			return brought
		}
		return atStart
	}
	switch {
	case p.deletesJobs:
		return "behaves differently: the step deletes its running Jobs"
	case p.question == Created && cell.Outcome == matrix.Rejected && keepsWorking:
		return "keeps working, but cannot be created again, as in a new cluster or after a delete"
	case p.question == Created && cell.Outcome == matrix.Rejected:
		return "cannot be created again"
	case p.question == Created:
		return "breaks when it is created again"
	case p.question == Reapplied && cell.Outcome == matrix.Rejected && keepsWorking:
		return "keeps working, but can no longer be edited or applied"
	case cell.Outcome == matrix.Rejected:
		return either("can no longer be applied", "cannot be applied")
	case p.question == Reapplied:
		return "breaks when it is applied again"
	case cell.Outcome == matrix.Error && isNew && p.object.Answers[p.from-1][Stored].Outcome == matrix.Error:
		return "fails in another way than before"
	case reason == verdict.TriggerFails:
		return either("a trigger can no longer be read", "a trigger cannot be read")
	case cell.Outcome == matrix.Error && isNew && cell.Evidence.HPA != nil:
		return "no longer reconciles; its old HPA stays, which hides that"
	case cell.Outcome == matrix.Error:
		return either("no longer reconciles", "does not reconcile")
	case cell.Outcome == matrix.Loop:
		return "its HPA is rewritten in a loop"
	case cell.Outcome == matrix.Crash:
		return "crashes KEDA"
	case cell.Outcome == matrix.NoHPA:
		return either("stops scaling", "does not scale")
	case reason == verdict.PauseIgnored:
		return "scales although it is marked as paused"
	}
	return "does not work"
}

func (r *Rehearsal) printChange(p *page, found change) {
	headline := fmt.Sprintf("%s becomes %s", found.before.Outcome, found.after.Outcome)
	if found.before.Outcome == matrix.NoHPA && isFine(found.after) && verdict.ReasonOf(found.after) != verdict.HPAPinned {
		headline = "starts scaling; " + headline
	}
	p.line("  %s (%s) at %s: %s", found.object.Name, found.after.Origin, r.stepName(found.step), headline)
	p.detail("before", found.before.Message)
	p.detail("after", found.after.Message)
}

func (r *Rehearsal) printSupplied(p *page) {
	heading := "\nSupplied, because the input lacks it\n"
	for _, object := range r.Objects {
		if supplied := object.Answers[0][Stored].Supplied; supplied != nil {
			p.line(heading+"  %s: %s", object.Name, strings.Join(supplied, "; "))
			heading = ""
		}
	}
}
