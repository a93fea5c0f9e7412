package rehearsal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

func (r *Rehearsal) entryAt(object Object, step int, headline string) entry {
	e := object.entry()
	e.Step = &step
	e.At = r.stepName(step)
	e.Headline = headline
	return e
}

func (r *Rehearsal) problemEntry(object Object, problem verdict.UpgradeProblem) entry {
	cell := object.Answers[problem.From][problem.Question]
	e := r.entryAt(object, problem.From, headline(object.Answers, problem))
	switch {
	case problem.DeletesJobs:
		e.add("seen", groundsOf(cell, matrix.JobsDeleted))
		return e
	case verdict.LosesField(cell):
		e.add("seen", groundsOf(cell, matrix.DroppedField))
	default:
		e.add(string(cell.Outcome), cell.Message)
	}
	advice := explain.AdviceFor(&r.Known, cell)
	e.add("cause", advice.Cause)
	e.add("fix", advice.Workaround)
	e.add("report", advice.Source)
	if problem.Until > 0 {
		e.add("ends", "at "+r.stepName(problem.Until))
	}
	if problem.IgnoredKey != "" {
		e.add("not cured", fmt.Sprintf("at %s the error has gone, but only because KEDA does not read %s", r.stepName(problem.IgnoredAt), problem.IgnoredKey))
	}
	return e
}

func groundsOf(cell matrix.Cell, warning matrix.Warning) string {
	var texts []string
	for _, quote := range cell.Evidence.Quotes {
		if quote.Warning == warning {
			texts = append(texts, quote.Text)
		}
	}
	return strings.Join(texts, "; ")
}

// headline says in a few words what a problem means for the object's owner.
func headline(upgrade verdict.Upgrade, problem verdict.UpgradeProblem) string {
	cell := upgrade[problem.From][problem.Question]
	before, _ := upgrade.LastAnswer(problem.From, verdict.Stored)
	keepsWorking := verdict.IsFine(upgrade[problem.From][verdict.Stored])
	isRefused := cell.Outcome == matrix.Rejected
	either := func(brought, atStart string) string {
		if problem.IsBrought() {
			return brought
		}
		return atStart
	}
	switch {
	case problem.DeletesJobs:
		return "behaves differently: the step deletes its running Jobs"
	case verdict.LosesField(cell):
		return "works, but a field of its manifest is dropped"
	// Only the fresh object goes through the load steps, but the stored one would fail under load too.
	case verdict.ReasonOf(cell) == verdict.JobRefused:
		return "its Jobs are refused"
	case verdict.ReasonOf(cell) == verdict.ScaleRefused:
		return "its target cannot be scaled"
	case verdict.ReasonOf(cell) == verdict.FallbackNotStarted:
		return "its fallback never starts"
	case problem.Question == verdict.Created && isRefused && keepsWorking:
		return "keeps working, but cannot be created again, as in a new cluster or after a delete"
	case problem.Question == verdict.Created && isRefused:
		return "cannot be created again"
	case problem.Question == verdict.Created:
		return "breaks when it is created again"
	case problem.Question == verdict.Reapplied && isRefused && keepsWorking:
		return "keeps working, but can no longer be edited or applied"
	case isRefused:
		return either("can no longer be applied", "cannot be applied")
	case problem.Question == verdict.Reapplied:
		return "breaks when it is applied again"
	case cell.Outcome == matrix.Error && before.Outcome == matrix.Error:
		return "fails in another way than before"
	case verdict.ReasonOf(cell) == verdict.TriggerFails:
		return either("a trigger can no longer be read", "a trigger cannot be read")
	case cell.Outcome == matrix.Error && problem.IsBrought() && cell.Evidence.HPA != nil:
		return "no longer reconciles; its old HPA stays, which hides that"
	case cell.Outcome == matrix.Error:
		return either("no longer reconciles", "does not reconcile")
	case cell.Outcome == matrix.Loop:
		return "its HPA is rewritten in a loop"
	case cell.Outcome == matrix.Crash:
		return "crashes KEDA"
	case cell.Outcome == matrix.NoHPA:
		return either("stops scaling", "does not scale")
	case verdict.ReasonOf(cell) == verdict.PauseIgnored:
		return "scales although it is marked as paused"
	}
	return "does not work"
}

func (r *Rehearsal) outcomeEntry(object Object, step int) entry {
	before, _ := object.Answers.LastAnswer(step, verdict.Stored)
	after := object.Answers[step][verdict.Stored]
	headline := fmt.Sprintf("%s becomes %s", before.Outcome, after.Outcome)
	if before.Outcome == matrix.NoHPA && verdict.IsFine(after) && verdict.ReasonOf(after) != verdict.HPAPinned {
		headline = "starts scaling; " + headline
	}
	e := r.entryAt(object, step, headline)
	e.add("before", before.Message)
	e.add("after", after.Message)
	return e
}

func (r *Rehearsal) scalingEntry(object Object, change verdict.ScalingChange, headline string) entry {
	e := r.entryAt(object, change.Step, headline)
	for _, count := range change.Replicas {
		e.add("", fmt.Sprintf("%s at %s", count.Difference, r.stepName(count.Step)))
	}
	for _, request := range change.Requests {
		e.add("", fmt.Sprintf("%s at %s", request.Difference, r.stepName(request.Step)))
	}
	return e
}

func (r *Rehearsal) notReadDetails(object Object) []string {
	var textsByStep [][]string
	for _, cell := range object.Answers.UnderLoad() {
		textsByStep = append(textsByStep, scalingtext.NotRead(cell))
	}
	return r.withTheirSteps("not read at", textsByStep)
}

// warningDetails leaves out the warnings that the other sections have told already.
func (r *Rehearsal) warningDetails(object Object) []string {
	toldAlready := []matrix.Warning{matrix.JobsDeleted, matrix.ScalingDiffers, matrix.DroppedField, matrix.BackendUnreachable}
	textsByStep := make([][]string, len(r.Steps))
	for step, cell := range object.Cells() {
		for _, quote := range cell.Evidence.Quotes {
			if quote.Warning != "" && !slices.Contains(toldAlready, quote.Warning) {
				textsByStep[step] = append(textsByStep[step], string(quote.Warning)+": "+quote.Text)
			}
		}
	}
	return r.withTheirSteps("at", textsByStep)
}

// withTheirSteps gives each distinct text once, after the steps at which it holds.
func (r *Rehearsal) withTheirSteps(label string, textsByStep [][]string) []string {
	var distinct []string
	stepsOf := map[string][]string{}
	for step, texts := range textsByStep {
		for _, text := range texts {
			if stepsOf[text] == nil {
				distinct = append(distinct, text)
			}
			stepsOf[text] = append(stepsOf[text], r.stepName(step))
		}
	}
	var details []string
	for _, text := range distinct {
		when := strings.Join(stepsOf[text], ", ")
		if len(stepsOf[text]) == len(r.Steps) {
			when = "every step"
		}
		details = append(details, fmt.Sprintf("%s %s: %s", label, when, text))
	}
	return details
}
