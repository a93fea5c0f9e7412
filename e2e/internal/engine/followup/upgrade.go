package followup

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// Upgrade takes objects along a route, and returns the answers of each step for each object.
func Upgrade(ctx context.Context, route *testbed.Upgrade, options Options, objects []Object) [][]testbed.Answers {
	list := lo.Map(objects, func(object Object, _ int) *upgraded { return &upgraded{Object: object} })
	u := upgrader{say: route.Config.Say, followRoute: func(group []*upgraded) [][]testbed.Answers {
		return route.Play(ctx, scenariosOf(group), asker(ctx, options, group))
	}}
	u.playAll(list)

	// Nothing more is asked of the cluster to keep, so it needs no load steps.
	survivors := lo.Filter(list, func(object *upgraded, _ int) bool { return object.crashStep() < 0 })
	route.Keep(ctx, scenariosOf(survivors), asker(ctx, Options{}, survivors))
	return lo.Map(list, func(object *upgraded, _ int) []testbed.Answers { return object.answers })
}

// upgraded is an object with the answers of each step.
type upgraded struct {
	Object
	answers []testbed.Answers
}

func scenariosOf(group []*upgraded) []testbed.Scenario {
	return lo.Map(group, func(object *upgraded, _ int) testbed.Scenario { return object.Scenario })
}

func asker(ctx context.Context, options Options, group []*upgraded) testbed.Ask {
	return func(bed *testbed.Upgrading, members []int) []testbed.Answers {
		p := player{ctx: ctx, bed: bed, Options: options}
		return p.ask(lo.Map(members, func(member, _ int) Object { return group[member].Object }))
	}
}

// ask puts the three questions of one step to each object.
func (p player) ask(objects []Object) []testbed.Answers {
	runs := p.serve(objects)
	list := lo.Map(runs, func(own *run, _ int) testbed.Scenario { return own.scenario })
	stored := p.bed.Play(p.ctx, testbed.Observe, list)
	reapplied := p.bed.Play(p.ctx, testbed.Reapply, list)

	var answers []testbed.Answers
	for i, created := range p.playAll(runs) {
		// An object that fails beside a stand-in, and not without, can be asked only afresh.
		if created != nil && judge.FailedOnStandIn(created) {
			stored[i] = nil
			reapplied[i] = nil
		}
		p.bed.Conclude([]*trace.Trace{stored[i], reapplied[i], created})
		// An object that timed out was taken off the cluster, so it is not known how it takes an edit.
		if stored[i] != nil && judge.TimeOutOf(stored[i]) != nil {
			reapplied[i] = stored[i]
		}
		answers = append(answers, testbed.Answers{Stored: cmp.Or(stored[i], created), Reapplied: cmp.Or(reapplied[i], created), Created: created})
	}
	return answers
}

// upgrader chooses which objects must follow the whole route again. That is the only way to ask
// again about a stored object, once it has been taken off the cluster.
type upgrader struct {
	followRoute func(group []*upgraded) [][]testbed.Answers
	say         func(format string, args ...any)
}

func (u upgrader) playAll(list []*upgraded) {
	for i, answers := range u.followRoute(list) {
		list[i].answers = answers
	}
	u.retryWithoutMadeUp(list)
	u.retryTimeOuts(list)
}

// retryWithoutMadeUp judges an object that crashed KEDA with made-up values by what it does without
// them. The crash stays in the traces of its step, for a warning.
func (u upgrader) retryWithoutMadeUp(list []*upgraded) {
	group := lo.Filter(list, func(object *upgraded, _ int) bool { return object.MadeUp != nil && object.crashStep() >= 0 })
	if len(group) == 0 {
		return
	}
	u.say("starting again without made-up values, with the %d of the objects that crashed KEDA with them", len(group))
	for _, object := range group {
		object.MadeUp = nil
	}
	for i, answers := range u.followRoute(group) {
		step := group[i].crashStep()
		crashed := group[i].answers[step].Created
		for _, seen := range lo.Uniq(lo.Compact(tracesOf(answers[step]))) {
			seen.Events = slices.Insert(seen.Events, 0, trace.Event{WithMadeUp: crashed})
		}
		group[i].answers = answers
	}
}

// retryTimeOuts replaces no finding, and no answer by the lack of one.
func (u upgrader) retryTimeOuts(played []*upgraded) {
	for _, group := range retryGroups(played, (*upgraded).timeOut) {
		u.say("starting again with %d of the objects, which others may have held up", len(group))
		for i, answers := range u.followRoute(group) {
			for step, again := range answers {
				before := &group[i].answers[step]
				if again.Created != nil && !slices.ContainsFunc(tracesOf(*before), isFinding) {
					*before = again
				}
			}
		}
		u.retryTimeOuts(group)
	}
}

// crashStep returns the step at which the object crashed KEDA, or -1.
func (o *upgraded) crashStep() int {
	return slices.IndexFunc(o.answers, func(answers testbed.Answers) bool {
		return answers.Created != nil && judge.Judge(answers.Created).Outcome == matrix.Crash
	})
}

// timeOut returns the first time-out of the object as it was stored, at a step without a finding.
// When it is created afresh, a time-out has been retried within its step.
func (o *upgraded) timeOut() *trace.Stop {
	for _, answers := range o.answers {
		if slices.ContainsFunc(tracesOf(answers), isFinding) {
			continue
		}
		for _, seen := range lo.Without(tracesOf(answers), answers.Created, nil) {
			if judge.Judge(seen).Reason == verdict.TimedOut {
				return judge.TimeOutOf(seen)
			}
		}
	}
	return nil
}

func tracesOf(answers testbed.Answers) []*trace.Trace {
	return []*trace.Trace{answers.Stored, answers.Reapplied, answers.Created}
}
