// Package rehearsal prints what a rehearsed upgrade did to each object. Package verdict decides
// what is a problem, and which step brings it.
package rehearsal

import (
	"fmt"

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

// Object is one of the user's objects.
type Object struct {
	Name    string
	Answers verdict.Upgrade
}

// Cells returns the object's cell for each step.
func (o Object) Cells() []matrix.Cell { return o.Answers.Cells() }

// entry is about the object as a whole, and has these texts.
func (o Object) entry(texts ...string) entry {
	e := entry{Object: o.Name, Origin: o.Answers[0][verdict.Stored].Origin}
	for _, text := range texts {
		e.add("", text)
	}
	return e
}

// ExitCode is 1 if the upgrade brings a problem, else 3 if a question had no answer, else 0.
func (r *Rehearsal) ExitCode() int {
	var cells []matrix.Cell
	for _, object := range r.Objects {
		cells = append(cells, object.Cells()...)
	}
	return verdict.ExitStatus(&matrix.Results{Cells: cells})
}

// stepName reads "step 2 (1.30/2.17.3)".
func (r *Rehearsal) stepName(number int) string {
	name := "the start"
	if number > 0 {
		name = fmt.Sprint("step ", number)
	}
	return fmt.Sprintf("%s (%s/%s)", name, r.Steps[number].Kubernetes.Minor(), r.Steps[number].KEDA)
}
