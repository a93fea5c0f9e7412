package followup

import (
	"fmt"
	"slices"
	"time"

	"github.com/robfig/cron/v3"
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// variationsOf returns the runs that could show what an absent server hides. Each trigger that needs
// a server is tried as the only such trigger. The object is also tried with none of them, if KEDA
// stopped at one, or if it is a ScaledJob with other triggers: from KEDA 2.20 its Events keep the
// words of only one failure in each poll.
func variationsOf(owner *run, hidden judge.Hidden) []*run {
	if hidden == judge.NothingHidden {
		return nil
	}
	subject := owner.scenario.ReadSubject()
	var needServers []int
	for position, trigger := range subject.Spec.Triggers {
		if keda.NeedsServer(trigger.Type) {
			needServers = append(needServers, position)
		}
	}
	var variations []*run
	isJobWithOthers := subject.Kind == keda.ScaledJob && len(needServers) < len(subject.Spec.Triggers)
	if len(needServers) > 0 && (hidden == judge.Everything || isJobWithOthers) {
		variations = append(variations, variationOf(owner, needServers))
	}
	if len(needServers) > 1 {
		for _, kept := range needServers {
			variations = append(variations, variationOf(owner, lo.Without(needServers, kept)))
		}
	}
	return variations
}

// variationOf puts cron triggers in place of those at some positions. They are replaced and not
// left out, since a formula, a fallback or a minimum of zero may need them.
func variationOf(owner *run, positions []int) *run {
	varied := withoutExpectations(editSubject(owner.scenario, func(subject *keda.Document) {
		for position, trigger := range subject.Triggers() {
			if slices.Contains(positions, position) {
				replaceByCron(subject, trigger, position)
			}
		}
	}))
	// A variation keeps any made-up values. If they are in doubt, its owner is played without them.
	variation := &run{owner: owner, scenario: varied, asWritten: varied, served: slices.Clone(owner.served)}
	variation.replaced.Positions = positions
	types := owner.scenario.ReadSubject().TriggerTypes()
	for _, position := range positions {
		variation.replaced.Replaced = append(variation.replaced.Replaced, fmt.Sprintf("trigger %d (%s)", position+1, types[position]))
		if position < len(variation.served) {
			variation.served[position] = testbed.Served{PlayedTrigger: trace.PlayedTrigger{Type: keda.Cron}}
		}
	}
	return variation
}

func replaceByCron(subject *keda.Document, trigger keda.Path, position int) {
	for _, field := range subject.Children(trigger) {
		if field.Last() != "name" && field.Last() != "metricType" {
			subject.Set(field, keda.Absent)
		}
	}
	subject.Set(trigger.With("type"), keda.ValueOf(keda.Cron))
	subject.Set(trigger.With("metadata", "desiredReplicas"), keda.ValueOf("1"))
	// Each gets a window of its own, since old releases name a cron trigger's metric after its window.
	setCronWindow(subject, trigger, fmt.Sprintf("%d %d 1 1 *", position%60, position/60%24), "0 0 2 1 *")
}

// copyForLoad returns a copy in which nothing waits. Its cron windows are closed until the last load step.
func copyForLoad(scenario testbed.Scenario) testbed.Scenario {
	closed := editSubject(scenario, func(subject *keda.Document) {
		setCronWindows(subject, "${CRON+2h}", "${CRON+3h}")
		steps.ShortenTimers(subject)
	})
	for i, step := range closed.Steps {
		if step.Apply != nil && step.Apply.APIVersion == "apps/v1" {
			workload := keda.Edit(step.Apply.JSON)
			steps.UnblockPods(step.Apply.Kind, workload)
			closed.Steps[i].Apply = &scenarios.Object{Reference: step.Apply.Reference, JSON: workload.JSON()}
		}
	}
	if slices.Contains(closed.ReadSubject().TriggerTypes(), keda.Cron) {
		open := editSubject(closed, func(subject *keda.Document) { setCronWindows(subject, "${CRON-1h}", "${CRON+1h}") })
		closed.CronOpen = open.AppliedSubject()
	}
	return closed
}

func setCronWindows(subject *keda.Document, start, end string) {
	for _, trigger := range subject.Triggers() {
		// A window with a date that never comes stays as it is, so that KEDA shows what it makes of that.
		if subject.TypeOf(trigger) == keda.Cron && comes(subject, trigger, "start") && comes(subject, trigger, "end") {
			setCronWindow(subject, trigger, start, end)
		}
	}
}

// comes reports whether one end of a cron window is ever reached, as 30 February is not. It asks
// the library that KEDA uses, from a day after which that finds the next 29 February.
func comes(subject *keda.Document, trigger keda.Path, end string) bool {
	schedule, err := cron.ParseStandard(subject.Text(trigger.With("metadata", end)))
	return err != nil || !schedule.Next(time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero()
}

func setCronWindow(subject *keda.Document, trigger keda.Path, start, end string) {
	subject.Set(trigger.With("metadata", "timezone"), keda.ValueOf("UTC"))
	subject.Set(trigger.With("metadata", "start"), keda.ValueOf(start))
	subject.Set(trigger.With("metadata", "end"), keda.ValueOf(end))
}

// withoutExpectations is for a copy whose triggers or servers are others than the scenario was written for.
func withoutExpectations(scenario testbed.Scenario) testbed.Scenario {
	return withSteps(scenario, lo.Filter(scenario.Steps, func(step scenarios.Step, _ int) bool {
		return step.Expect == nil && step.Times == 0 && !step.Pods.Ends()
	}))
}

// editSubject returns a copy of a scenario with its subject edited, in each step that applies it.
func editSubject(scenario testbed.Scenario, edit func(*keda.Document)) testbed.Scenario {
	reference, _ := scenario.SubjectReference()
	edited := slices.Clone(scenario.Steps)
	for i, step := range edited {
		if step.Apply != nil && step.Apply.Reference == reference {
			subject := keda.Edit(step.Apply.JSON)
			edit(subject)
			edited[i].Apply = &scenarios.Object{Reference: reference, JSON: subject.JSON()}
		}
	}
	return withSteps(scenario, edited)
}

// withSteps returns a copy with other steps, and leaves the scenario as it is.
func withSteps(scenario testbed.Scenario, steps []scenarios.Step) testbed.Scenario {
	scenario.Scenario = new(*scenario.Scenario)
	scenario.Steps = steps
	return scenario
}
