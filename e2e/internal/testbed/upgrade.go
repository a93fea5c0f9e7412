package testbed

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/matrix"
)

// Answers is what one step of an upgrade showed of one object: as it is stored, when it is applied
// again, and when it is created afresh. For one that was not stored, all three are the last.
type Answers struct {
	Setup
	// These are nil if the step did not run, which Skipped may explain.
	Stored, Reapplied, Created *trace.Trace
	Skipped                    string
}

// Ask gets the answers of one step for some scenarios, which are known by their positions.
type Ask func(bed *Upgrading, members []int) []Answers

// Upgrade creates objects on the first pair of a route, and swaps the programs along it.
type Upgrade struct {
	Config Config
	Route  []matrix.Pair

	// clusters counts those that were started, and hasKept is set once one was left up.
	clusters int
	hasKept  bool
}

// Play returns, for each scenario, the answers of each step. After a crash it starts from the first
// pair again, since the other objects must go through the upgrade as stored ones.
func (u *Upgrade) Play(ctx context.Context, list []Scenario, ask Ask) [][]Answers {
	r := u.newRehearsal(ctx, list, ask)
	s := search{player: r}
	s.playAll(lo.Range(len(list)))
	return r.answers
}

// Keep makes sure that one cluster is left up, if Config.Keep asks for that. Play leaves up only
// its very first, and only if KEDA did not crash there: each later one lacks some of the objects.
func (u *Upgrade) Keep(ctx context.Context, list []Scenario, ask Ask) {
	if !u.Config.Keep || u.hasKept || ctx.Err() != nil {
		return
	}
	u.Config.Say("starting the cluster to keep, with the objects that did not crash KEDA")
	r := u.newRehearsal(ctx, list, ask)
	r.mustKeep = true
	r.play(lo.Range(len(list)))
}

// rehearsal is an Upgrade of one list of scenarios. It implements player.
type rehearsal struct {
	*Upgrade
	ctx       context.Context
	scenarios []Scenario
	ask       Ask
	answers   [][]Answers
	// mustKeep leaves the cluster up even if KEDA crashes.
	mustKeep bool
	// hasCrashed is set once KEDA has crashed with some of the scenarios.
	hasCrashed bool
}

func (u *Upgrade) newRehearsal(ctx context.Context, list []Scenario, ask Ask) *rehearsal {
	return &rehearsal{Upgrade: u, ctx: ctx, scenarios: list, ask: ask, answers: u.blankAnswers(len(list))}
}

func (u *Upgrade) blankAnswers(scenarios int) [][]Answers {
	return lo.Times(scenarios, func(int) []Answers { return make([]Answers, len(u.Route)) })
}

func (r *rehearsal) play(group []int) *incident { return r.followRoute(group, r.answers, 0) }

func (r *rehearsal) reproduce(group []int, wait time.Duration) *incident {
	return r.followRoute(group, r.blankAnswers(len(r.scenarios)), wait)
}

func (r *rehearsal) attribute(member int, found *incident, crash trace.Crash) {
	answers := r.answers[member]
	crashed := traceOf(r.scenarios[member], trace.Event{Crash: &crash})
	answers[found.step] = Answers{Setup: answers[found.step].Setup, Stored: crashed, Reapplied: crashed, Created: crashed}
	if !crash.Unexplained {
		skip(answers[found.step+1:], "the object crashed KEDA at an earlier step")
	}
}

func skip(steps []Answers, why string) {
	for i := range steps {
		steps[i] = Answers{Skipped: why}
	}
}

func (r *rehearsal) name(member int) string { return r.scenarios[member].Name }

func (r *rehearsal) isOver() bool { return r.ctx.Err() != nil }

// followRoute takes a group along the route on a fresh cluster, until KEDA crashes.
func (r *rehearsal) followRoute(group []int, answers [][]Answers, wait time.Duration) *incident {
	if r.isOver() {
		return nil
	}
	if r.hasCrashed {
		r.Config.Say("KEDA crashed; starting again with %d of the objects, to find the cause", len(group))
	}
	r.clusters++
	bed := openUpgrading(r.ctx, r.Config, r.Route[0], r.beginStep(0))
	found := r.takeSteps(bed, group, answers, wait)
	bed.config.Keep = r.mustKeep || r.Config.Keep && r.clusters == 1 && found == nil
	bed.Close(r.ctx)
	r.hasKept = r.hasKept || bed.config.Keep
	r.hasCrashed = r.hasCrashed || found != nil
	return found
}

// beginStep announces a step, and returns the name of its log directory.
func (r *rehearsal) beginStep(step int) (logName string) {
	pair := r.Route[step]
	r.Config.Say("[%d/%d] Kubernetes %s with KEDA %s", step+1, len(r.Route), r.Config.Backend.Patch(pair), pair.KEDA.Version)
	logName = fmt.Sprintf("step-%d-%s", step, r.Config.LogName(pair))
	if r.clusters > 1 {
		logName += fmt.Sprint("/try-", r.clusters)
	}
	return logName
}

func (r *rehearsal) takeSteps(bed *Upgrading, group []int, answers [][]Answers, wait time.Duration) *incident {
	for step, pair := range r.Route {
		if step > 0 {
			bed.swap(r.ctx, pair, r.beginStep(step))
		}
		start := time.Now()
		asked := r.ask(bed, group)
		if step < len(r.Route)-1 {
			bed.startJobs(r.ctx)
		}
		// Even without a wait, this looks for a crash that the swap would hide.
		if bed.Err() == nil {
			bed.fail(bed.awaitTrouble(r.ctx, wait))
		}
		// Until KEDA has been given an object, none can be to blame.
		if crash, crashed := errors.AsType[install.Crash](bed.Err()); crashed && bed.hasBegun && !r.isOver() {
			for _, member := range group {
				clear(answers[member][step:])
				answers[member][step].Setup = bed.Setup
			}
			named := lo.Filter(group, func(member, _ int) bool { return r.scenarios[member].hasScaler(crash.Scaler) })
			return &incident{crash: crash.Crash, suspects: group, named: named, age: time.Since(start), step: step}
		}
		for i, member := range group {
			answers[member][step] = asked[i]
			answers[member][step].Setup = bed.Setup
		}
		if ended := errors.Join(r.ctx.Err(), bed.Err()); ended != nil {
			for _, member := range group {
				skip(answers[member][step+1:], fmt.Sprint("the rehearsal had ended: ", ended))
			}
			break
		}
	}
	return nil
}
