// Package rehearsal holds what a rehearsed upgrade did to each object, and tells the problems
// that the upgrade brings from those that were there before.
package rehearsal

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// Rehearsal is a finished upgrade. Its first step is the start.
type Rehearsal struct {
	Steps   []Step
	Objects []Object
	// Advice describes the scenarios that cells may resemble.
	Advice map[string]matrix.Description
}

// Step is one pair on the way.
type Step struct {
	Kubernetes, KEDA matrix.Version
	// Documented is set if the pair lies in KEDA's documented window.
	Documented bool
}

// Object is one of the user's objects, with a standing for each step.
type Object struct {
	Name      string
	Standings []Standing
}

// Standing answers the two questions: Works is about the object as it is stored, and Applied
// about sending it again.
type Standing struct {
	Works, Applied matrix.Cell
	// Admitted is set if the cluster took the object when it was sent, whatever became of it.
	Admitted bool
}

func isSound(cell matrix.Cell) bool {
	return cell.Outcome == matrix.Created || cell.Outcome == matrix.NoHPA
}

func isUnknown(cell matrix.Cell) bool {
	return !slices.Contains(matrix.Findings(), cell.Outcome)
}

// IsBroken reports a finding that no user wants for an object of theirs.
func IsBroken(cell matrix.Cell) bool { return !isSound(cell) && !isUnknown(cell) }

// Worse is the cell that stands for the step in results.json.
func (s Standing) Worse() matrix.Cell {
	if IsBroken(s.Works) || isSound(s.Applied) {
		return s.Works
	}
	return s.Applied
}

// problem is one thing that is wrong with an object over a run of steps.
type problem struct {
	object string
	// onApply is set if it shows only when the object is applied again.
	onApply bool
	cell    matrix.Cell
	// from is the step at which it appears. until is the step that ends it, or 0.
	from, until int
}

// problems lists each problem once, by its first step.
func (o Object) problems() []problem {
	var found []problem
	for _, onApply := range []bool{false, true} {
		open := -1
		for step, standing := range o.Standings {
			cell := standing.Works
			if onApply {
				cell = standing.Applied
			}
			broken := IsBroken(cell) && (!onApply || cell.Outcome != standing.Works.Outcome)
			if isUnknown(cell) || open >= 0 && cell.Outcome == found[open].cell.Outcome {
				continue
			}
			// An object that did not work before is not broken anew by failing in another way.
			if open >= 0 && broken && cell.Outcome != matrix.Crash {
				continue
			}
			if open >= 0 {
				found[open].until, open = step, -1
			}
			if broken {
				found, open = append(found, problem{object: o.Name, onApply: onApply, cell: cell, from: step}), len(found)
			}
		}
	}
	return found
}

// firstUnknown returns the first step at which a question had no answer, or -1.
func (o Object) firstUnknown() (int, matrix.Cell) {
	for step, standing := range o.Standings {
		for _, cell := range []matrix.Cell{standing.Works, standing.Applied} {
			if isUnknown(cell) {
				return step, cell
			}
		}
	}
	return -1, matrix.Cell{}
}

// ExitCode is 1 if the upgrade brings a problem, else 3 if a question had no answer, else 0.
func (r *Rehearsal) ExitCode() int {
	code := 0
	for _, object := range r.Objects {
		for _, p := range object.problems() {
			if p.from > 0 {
				return 1
			}
		}
		if step, _ := object.firstUnknown(); step >= 0 {
			code = 3
		}
	}
	return code
}
