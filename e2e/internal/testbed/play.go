package testbed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
)

// Play plays scenarios, side by side where they may, and returns a trace for each. That is nil if
// ctx ended first. Concurrent calls share the cluster, and the context of the first.
func (t *Testbed) Play(ctx context.Context, list ...Scenario) []*trace.Trace {
	return t.queue.play(list, func(all []Scenario) []*trace.Trace {
		all = t.withMadeUp(all)
		servers := t.serve(ctx, all)
		traces := t.playRound(&round{ctx: ctx, scenarios: all, stay: t.config.Keep})
		t.complete(all, servers, traces, func(further []Scenario, underLoad bool) []*trace.Trace {
			return t.playRound(&round{ctx: ctx, scenarios: further, underLoad: underLoad})
		})
		t.save(traces...)
		return traces
	})
}

func (t *Testbed) save(traces ...*trace.Trace) {
	for _, whole := range traces {
		if whole != nil && t.logs != nil {
			t.logs.saveTrace(whole)
		}
	}
}

// round is some scenarios on their way to traces. It implements player.
type round struct {
	*Testbed
	ctx             context.Context
	scenarios       []Scenario
	stay, underLoad bool
	// traces holds the whole ones, and cutShort the last one of each scenario that a crash ended.
	traces, cutShort []*trace.Trace

	// earlier are those that have finished since the operator last started, which was at since.
	earlier []int
	since   time.Time
	// kedaIsFresh is set while KEDA has seen no scenario that is not among them.
	kedaIsFresh bool
}

func (t *Testbed) playRound(r *round) []*trace.Trace {
	r.Testbed, r.since, r.kedaIsFresh = t, time.Now(), t.namespaces == 0
	r.traces, r.cutShort = make([]*trace.Trace, len(r.scenarios)), make([]*trace.Trace, len(r.scenarios))
	(&search{player: r, skipsRare: t.config.SkipsRareCrashes}).playAll(numbers(len(r.scenarios)))
	for i, scenario := range r.scenarios {
		if r.traces[i] == nil && t.unusable != nil && r.ctx.Err() == nil {
			r.traces[i] = traceOf(scenario, obstacle(t.unusable))
		}
	}
	return r.traces
}

func (r *round) isOver() bool { return r.unusable != nil || r.ctx.Err() != nil }

func (r *round) schedule(group []int) [][]int {
	if r.isOver() {
		return nil
	}
	return schedule(group, func(member int) demands {
		scenario := r.scenarios[member]
		return demands{alone: r.config.Serial || scenario.RunsAlone(), pace: steps.PaceOf(scenario.Scenario), needs: r.steps.NeedsOf(r.ctx, scenario.Scenario)}
	})
}

func (r *round) newTasks(batch []int, stay bool) []*task {
	tasks := make([]*task, len(batch))
	for i, member := range batch {
		tasks[i] = r.newTask(r.scenarios[member], stay)
	}
	return tasks
}

func (r *round) play(group []int) *incident {
	batches := r.schedule(group)
	for b, batch := range batches {
		if r.isOver() {
			break
		}
		if r.staying == 0 {
			r.steps.RemoveShared(r.ctx)
		}
		tasks := r.newTasks(batch, r.stay)
		trouble := r.perform(r.ctx, tasks, r.underLoad)
		crash, crashed := errors.AsType[install.Crash](trouble)
		found := &incident{crash: crash.Crash, age: time.Since(r.since)}
		var suspects []*task
		for i, task := range tasks {
			switch member := batch[i]; {
			case task.trace == nil:
				found.waiting = append(found.waiting, member)
			case task.finished && (!crashed || !task.stays):
				r.record(member, task)
			default:
				r.cutShort[member] = task.result()
				found.suspects, suspects = append(found.suspects, member), append(suspects, task)
			}
		}
		if crashed {
			for _, i := range namedBy(crash, suspects) {
				found.named = append(found.named, found.suspects[i])
			}
			found.waiting = slices.Concat(found.waiting, slices.Concat(batches[b+1:]...))
			if !crash.InRequest() {
				found.earlier, found.cameBefore = r.earlier, !r.kedaIsFresh
			}
			r.recover(crash, suspects)
			return found
		}
		r.unusable = trouble
	}
	return nil
}

func (r *round) record(member int, finished *task) {
	r.traces[member], r.earlier = finished.result(), append(r.earlier, member)
	if finished.stays {
		r.staying++
	}
}

func (r *round) reproduce(group []int, linger time.Duration) *incident {
	var all []*task
	var trouble error
	for _, batch := range r.schedule(group) {
		if trouble == nil {
			tasks := r.newTasks(batch, true)
			all, trouble = append(all, tasks...), r.perform(r.ctx, tasks, r.underLoad)
		}
	}
	if all == nil {
		return nil
	}
	if trouble == nil {
		trouble = r.linger(r.ctx, linger)
	}
	if trouble == nil {
		trouble = r.cleanUp(r.ctx, all)
	}
	crash, crashed := errors.AsType[install.Crash](trouble)
	if !crashed {
		r.unusable = trouble
		return nil
	}
	r.recover(crash, all)
	return &incident{crash: crash.Crash}
}

// recover removes objects of which one crashed KEDA, and gets KEDA working again.
func (r *round) recover(crash install.Crash, suspects []*task) {
	each(suspects, func(suspect *task) {
		if crash.InRequest() && crash.Exit == "" && suspect.trace != nil {
			r.steps.CleanUp(r.ctx, suspect.namespace, suspect.trace)
		} else {
			r.steps.Purge(r.ctx, suspect.namespace)
		}
	})
	if err := r.keda.Recover(r.ctx, crash); err != nil {
		// Not wrapped: this is no finding against the scenarios that are left.
		r.unusable = fmt.Errorf("KEDA did not recover from another object's crash: %s", err.Error())
	}
	if !crash.InRequest() {
		r.earlier, r.since, r.kedaIsFresh = nil, time.Now(), true
	}
}

func (r *round) charge(member int, _ *incident, crash trace.Crash) {
	if r.traces[member] == nil {
		r.traces[member] = r.cutShort[member]
	}
	r.traces[member].Add(trace.Event{Crash: &crash})
}

func (r *round) name(member int) string { return r.scenarios[member].Name }
