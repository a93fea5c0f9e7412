package rehearsal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/plaintext"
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

// Print writes the steps in order, and then what became of each object.
func (r *Rehearsal) Print(w io.Writer) error {
	var p page
	p.line("Steps")
	for number, step := range r.Steps {
		r.printStep(&p, number, step)
	}
	var brought, existing []problem
	var unknown, fine []Object
	for _, object := range r.Objects {
		problems := object.problems()
		for _, found := range problems {
			if found.from > 0 {
				brought = append(brought, found)
			} else {
				existing = append(existing, found)
			}
		}
		if step, _ := object.firstUnknown(); step >= 0 {
			unknown = append(unknown, object)
		} else if problems == nil {
			fine = append(fine, object)
		}
	}
	slices.SortStableFunc(brought, func(a, b problem) int { return cmp.Compare(a.from, b.from) })
	r.printProblems(&p, "Problems that the upgrade brings", brought)
	r.printProblems(&p, "Problems that exist at the start", existing)
	if unknown != nil {
		p.line("\nInconclusive")
	}
	for _, object := range unknown {
		step, cell := object.firstUnknown()
		p.line("  %s (%s) at %s", object.Name, cell.Origin, r.stepName(step))
		p.detail(string(cell.Outcome), cell.Message)
	}
	if fine != nil {
		p.line("\nFine: these keep working, and can still be applied, at every step")
	}
	for _, object := range fine {
		p.line("  %s (%s)", object.Name, object.Standings[0].Works.Origin)
	}
	r.printSupplied(&p)
	p.line("\nProblems that the upgrade brings: %d. At the start: %d. Objects inconclusive: %d. Fine: %d.", len(brought), len(existing), len(unknown), len(fine))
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
	working, applicable := 0, 0
	for _, object := range r.Objects {
		standing := object.Standings[number]
		if isSound(standing.Works) {
			working++
		}
		if standing.Admitted {
			applicable++
		}
	}
	name, note := "start", ""
	if number > 0 {
		name = fmt.Sprint("step ", number)
	}
	if !step.Documented {
		note = " (outside KEDA's documented window)"
	}
	p.line("  %-7s Kubernetes %-7s KEDA %-7s of %d: %d work, %d can be applied%s", name, step.Kubernetes, step.KEDA, len(r.Objects), working, applicable, note)
}

func (r *Rehearsal) printProblems(p *page, heading string, problems []problem) {
	if problems != nil {
		p.line("\n%s", heading)
	}
	for _, found := range problems {
		p.line("  %s (%s) at %s: %s", found.object, found.cell.Origin, r.stepName(found.from), r.headline(found))
		p.detail(string(found.cell.Outcome), found.cell.Message)
		advice := r.Advice[found.cell.Resembles]
		p.detail("cause", advice.Cause)
		p.detail("fix", advice.Workaround)
		p.detail("report", advice.Source)
		if found.until > 0 {
			p.detail("ends", "at "+r.stepName(found.until))
		}
	}
}

func (r *Rehearsal) headline(found problem) string {
	object := r.Objects[slices.IndexFunc(r.Objects, func(o Object) bool { return o.Name == found.object })]
	outcome, isNew := found.cell.Outcome, found.from > 0
	switch {
	case found.onApply && isSound(object.Standings[found.from].Works) && outcome == matrix.Rejected:
		return "keeps working, but can no longer be edited or applied"
	case outcome == matrix.Rejected && isNew:
		return "can no longer be applied"
	case outcome == matrix.Rejected:
		return "cannot be applied"
	case found.onApply:
		return "breaks when it is applied again"
	case outcome == matrix.Error && isNew && found.cell.Evidence.HPA != nil:
		return "no longer reconciles; its old HPA stays, which hides that"
	case outcome == matrix.Error && isNew:
		return "no longer reconciles"
	case outcome == matrix.Error:
		return "does not reconcile"
	case outcome == matrix.Loop:
		return "its HPA is rewritten in a loop"
	case outcome == matrix.Crash:
		return "crashes KEDA"
	}
	return "does not work"
}

func (r *Rehearsal) printSupplied(p *page) {
	heading := "\nSupplied, because the input lacks it\n"
	for _, object := range r.Objects {
		if supplied := object.Standings[0].Works.Supplied; supplied != nil {
			p.line(heading+"  %s: %s", object.Name, strings.Join(supplied, "; "))
			heading = ""
		}
	}
}
