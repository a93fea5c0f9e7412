package followup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/advice"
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

// copyForLoad returns a copy in which nothing waits. Its cron windows are closed.
func copyForLoad(scenario testbed.Scenario) testbed.Scenario {
	return copyWithTimers(scenario, steps.ShortenTimers)
}

// copyForTimeline returns a copy whose timers are divided, and whose target starts with the fewest replicas.
func copyForTimeline(scenario testbed.Scenario, timeline trace.Timeline) testbed.Scenario {
	object := scenario.ReadSubject()
	if object.PollsScale() {
		timeline.PollingInterval = int(object.PollingInterval().Seconds())
	}
	divided := copyWithTimers(scenario, func(subject *keda.Document) { timeline.Rounded = steps.DivideTimers(subject) })
	divided.Timeline = timeline
	// The HPA would hold on to any higher count for a whole stabilization window.
	fewest := max(lo.FromPtr(object.Spec.MinReplicaCount), 1)
	isTarget := func(o *scenarios.Object) bool {
		return o.Name == object.Target().Name && strings.EqualFold(o.Kind, object.Target().Kind)
	}
	return editObjects(divided, isTarget, func(_ string, target *keda.Document) {
		if replicas := keda.PathOf("spec.replicas"); target.Has(replicas) {
			target.Set(replicas, keda.ValueOf(fewest))
		}
	})
}

func copyWithTimers(scenario testbed.Scenario, setTimers func(*keda.Document)) testbed.Scenario {
	closed := editSubject(scenario, func(subject *keda.Document) {
		setCronWindows(subject, 0, "${CRON+2h}", "${CRON+3h}")
		setTimers(subject)
	})
	return editObjects(closed, func(o *scenarios.Object) bool { return o.APIVersion == "apps/v1" }, steps.UnblockPods)
}

// setCronWindows sets that of one trigger, counted from 1, or of all.
func setCronWindows(subject *keda.Document, only int, start, end string) {
	for i, trigger := range subject.Triggers() {
		isMeant := subject.TypeOf(trigger) == keda.Cron && (only == 0 || only == i+1)
		// A window with a date that never comes stays as it is, so that KEDA shows what it makes of that.
		neverComes := advice.NeverComes(subject.Text(trigger.With("metadata", "start"))) || advice.NeverComes(subject.Text(trigger.With("metadata", "end")))
		if isMeant && !neverComes {
			setCronWindow(subject, trigger, start, end)
		}
	}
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
	isSubject := func(o *scenarios.Object) bool { return o.Reference == reference }
	return editObjects(scenario, isSubject, func(_ string, subject *keda.Document) { edit(subject) })
}

func editObjects(scenario testbed.Scenario, isMeant func(*scenarios.Object) bool, edit func(kind string, object *keda.Document)) testbed.Scenario {
	edited := slices.Clone(scenario.Steps)
	for i, step := range edited {
		if step.Apply != nil && isMeant(step.Apply) {
			object := keda.Edit(step.Apply.JSON)
			edit(step.Apply.Kind, object)
			edited[i].Apply = &scenarios.Object{Reference: step.Apply.Reference, JSON: object.JSON()}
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
