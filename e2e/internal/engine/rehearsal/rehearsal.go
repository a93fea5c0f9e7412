// Package rehearsal holds what a rehearsed upgrade did to each object, and tells the problems
// that the upgrade brings from those that were there before.
package rehearsal

import (
	"slices"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// Rehearsal is a finished upgrade. Its first step is the start.
type Rehearsal struct {
	Steps   []Step
	Objects []Object
	// Known describes the scenarios and the problems that cells may name.
	Known matrix.Results
	// Settings are KEDA's, as its cells record them.
	Settings *matrix.Settings
}

// Step is one pair on the way.
type Step struct {
	Kubernetes, KEDA matrix.Version
	// Documented is set if the pair lies in KEDA's documented window.
	Documented bool
}

// Object is one of the user's objects, with answers for each step.
type Object struct {
	Name    string
	Answers []Answers
}

// Question is one of the three that each step asks.
type Question int

// Does it keep working as it is stored, can it be applied again, and can it be created afresh?
const (
	Stored Question = iota
	Reapplied
	Created
)

// Answers holds a cell for each Question.
type Answers [3]matrix.Cell

func isFine(cell matrix.Cell) bool    { return verdict.ReasonOf(cell).IsFine() }
func isBroken(cell matrix.Cell) bool  { return verdict.ReasonOf(cell).IsBroken() }
func isUnknown(cell matrix.Cell) bool { return !isFine(cell) && !isBroken(cell) }

// sameProblem also trusts a built-in scenario to know the words that different releases have for one fault.
func sameProblem(a, b matrix.Cell) bool {
	return isBroken(a) && verdict.SameProblem(a, b)
}

// problem is one thing that is wrong with an object over a run of steps.
type problem struct {
	object   Object
	question Question
	// from is the step at which it appears. until is the step that ends it, or 0.
	from, until int
	// deletesJobs is set for what the step itself does, and leaves no fault behind.
	deletesJobs bool
}

func (p problem) cell() matrix.Cell { return p.object.Answers[p.from][p.question] }

// problems lists each problem once, by its first step and the first question that shows it.
func (o Object) problems() []problem {
	var found []problem
	for question := range Question(len(Answers{})) {
		open := -1
		var before matrix.Cell
		for step, answers := range o.Answers {
			cell := answers[question]
			if isUnknown(cell) {
				continue
			}
			goesOn, losesHPA := sameProblem(cell, before), question == Stored && stopsScaling(before, cell)
			before = cell
			if goesOn || open >= 0 && verdict.ReasonOf(cell) == verdict.Paused && verdict.ReasonOf(found[open].cell()) == verdict.Paused {
				continue
			}
			if open >= 0 {
				found[open].until, open = step, -1
			}
			shownAlready := slices.ContainsFunc(answers[:question], func(earlier matrix.Cell) bool { return sameProblem(cell, earlier) })
			if losesHPA || isBroken(cell) && !shownAlready {
				found, open = append(found, problem{object: o, question: question, from: step}), len(found)
			}
		}
	}
	for step, answers := range o.Answers {
		if slices.Contains(answers[Stored].Warnings, matrix.JobsDeleted) {
			found = append(found, problem{object: o, question: Stored, from: step, deletesJobs: true})
		}
	}
	return found
}

// isAt reports whether the problem is there at a step.
func (p problem) isAt(step int) bool {
	return p.from == step || !p.deletesJobs && p.from < step && (p.until == 0 || step < p.until) && !isUnknown(p.object.Answers[step][p.question])
}

// stopsScaling reports that a pause takes hold which had no effect before. KEDA then does as it
// was asked, but the workload loses the scaling that it has today.
func stopsScaling(before, after matrix.Cell) bool {
	was := verdict.ReasonOf(before)
	return verdict.ReasonOf(after) == verdict.Paused && (was == verdict.PauseIgnored || was != verdict.HPAPinned && before.Evidence.HPA != nil)
}

// change is a step at which the stored object's outcome becomes another, and no problem appears.
type change struct {
	object        Object
	step          int
	before, after matrix.Cell
}

func (o Object) changes() []change {
	var found []change
	var before matrix.Cell
	problems := o.problems()
	for step, answers := range o.Answers {
		cell := answers[Stored]
		if isUnknown(cell) {
			continue
		}
		isProblem := slices.ContainsFunc(problems, func(p problem) bool { return p.from == step && p.question == Stored })
		if before.Outcome != "" && cell.Outcome != before.Outcome && !isProblem {
			found = append(found, change{o, step, before, cell})
		}
		before = cell
	}
	return found
}

// firstUnknown returns the first step at which a question had no answer, or -1.
func (o Object) firstUnknown() (int, matrix.Cell) {
	for step, answers := range o.Answers {
		if i := slices.IndexFunc(answers[:], isUnknown); i >= 0 {
			return step, answers[i]
		}
	}
	return -1, matrix.Cell{}
}

// Cells returns the worst answer of each step, with its scaling. Only a problem that the upgrade brings is unexpected.
func (o Object) Cells() []matrix.Cell {
	var cells []matrix.Cell
	problems := o.problems()
	for step, answers := range o.Answers {
		brought := slices.IndexFunc(problems, func(p problem) bool {
			return p.from > 0 && p.isAt(step)
		})
		unknown, broken := slices.IndexFunc(answers[:], isUnknown), slices.IndexFunc(answers[:], isBroken)
		shifted := o.shiftAt(step)
		cell, verdict := answers[Stored], matrix.VerdictOK
		switch {
		case brought >= 0:
			cell, verdict = answers[problems[brought].question], matrix.VerdictUnexpected
		case shifted.isProblem():
			cell, verdict = answers[Created], matrix.VerdictUnexpected
		case unknown >= 0:
			cell, verdict = answers[unknown], matrix.VerdictInconclusive
		case broken >= 0:
			cell, verdict = answers[broken], matrix.VerdictKnownIssue
		}
		cell = withScaling(cell, answers[Created])
		if shifted.isProblem() {
			cell = shifted.warn(cell)
		}
		cell.Verdict = verdict
		cells = append(cells, cell)
	}
	return cells
}

// ExitCode is 1 if the upgrade brings a problem, else 3 if a question had no answer, else 0.
func (r *Rehearsal) ExitCode() int {
	var results matrix.Results
	for _, object := range r.Objects {
		results.Cells = append(results.Cells, object.Cells()...)
	}
	return verdict.ExitStatus(results.Cells)
}
