package play

import (
	"fmt"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Part is a scenario, and what became of it.
type Part struct {
	Scenario *scenarios.Scenario
	// Namespace is made for the scenario. In the evidence it is called ShownAs.
	Namespace, ShownAs string
	MissingCredentials []string

	// Done is false if the run was interrupted first.
	Done     bool
	Evidence observe.Evidence
	// WasAbsent is set if the subject was not stored when the part was last observed.
	WasAbsent bool
	Start     time.Time
	Duration  time.Duration

	// retakes counts the tries that a neighbour's crash has voided.
	retakes int
	// now is the one moment that placeholders count from, or a passing minute would edit a spec.
	now time.Time
}

// WaitsForScaling reports whether the part needs cluster.Options.QuickHPA.
func (p *Part) WaitsForScaling() bool {
	return slices.ContainsFunc(p.Scenario.Steps, func(step scenarios.Step) bool { return step.Expect != nil && dependsOnScaling(step.Expect) })
}

func (p *Part) namespace() string {
	if p.retakes == 0 {
		return p.Namespace
	}
	return fmt.Sprintf("%s-%d", p.Namespace, p.retakes)
}

// Act is what is done with a part.
type Act int

const (
	// Perform takes the steps.
	Perform Act = iota
	// Revisit only observes what an earlier Perform left, as after an upgrade.
	Revisit
	// Reapply takes the steps again, with a harmless edit to the subject.
	Reapply
)
