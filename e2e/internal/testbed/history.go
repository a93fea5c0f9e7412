package testbed

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
)

// runner is the part of a Testbed that a history needs, so that its tests need no cluster.
type runner interface {
	newTask(scenario Scenario, mode Mode, stays bool) *task
	demandsOf(ctx context.Context, scenario Scenario, mode Mode) demands
	removeShared(ctx context.Context)
	perform(ctx context.Context, tasks []*task) error
	awaitTrouble(ctx context.Context, duration time.Duration) error
	cleanUp(ctx context.Context, tasks []*task) error
	recover(ctx context.Context, crash install.Crash, suspects []*task)
	fail(err error)
	Err() error
}

// history is what a testbed has played and not yet concluded. It outlasts one round of Play, since
// a scenario can crash KEDA after its own round has ended.
type history struct {
	runner runner
	config Config
	// entries are known to the search by their positions.
	entries []*entry

	// since is when KEDA last started, and earlier are the entries that have finished since then.
	since   time.Time
	earlier []int
	// sawForgotten is set if KEDA has since then also seen scenarios that are concluded.
	sawForgotten bool
	// leftObjects is set once a scenario has left its objects in place.
	leftObjects bool
}

// entry is one scenario in one mode.
type entry struct {
	scenario Scenario
	mode     Mode
	// trace is the first whole one, and cutShort the last one that a crash ended.
	trace, cutShort *trace.Trace
	// staying is set while its objects are left in place.
	staying *task
	// isEvicted is set if they were taken away after a crash that it is not known to have caused.
	isEvicted bool
}

func (h *history) play(ctx context.Context, mode Mode, list []Scenario) []*trace.Trace {
	first := len(h.entries)
	for _, scenario := range list {
		h.entries = append(h.entries, &entry{scenario: scenario, mode: mode})
	}
	s := search{player: round{h, ctx}, skipsRare: h.config.SkipsRareCrashes}
	s.playAll(lo.RangeFrom(first, len(list)))
	// A cluster that is kept gets back the objects that the search took away.
	s.playAll(lo.Filter(lo.Range(len(h.entries)), func(member, _ int) bool { return h.entries[member].isEvicted }))

	var traces []*trace.Trace
	for _, played := range h.entries[first:] {
		if played.trace == nil && h.runner.Err() != nil && ctx.Err() == nil {
			played.trace = unplayedTrace(played.scenario, h.runner.Err())
		}
		traces = append(traces, played.trace)
	}
	return traces
}

func (h *history) forget() {
	h.sawForgotten = h.sawForgotten || len(h.earlier) > 0
	h.entries = nil
	h.earlier = nil
}

// round is a history during one call of Play. It implements player.
type round struct {
	*history
	ctx context.Context
}

func (r round) isOver() bool { return r.runner.Err() != nil || r.ctx.Err() != nil }

func (r round) name(member int) string { return r.entries[member].scenario.Name }

func (r round) schedule(group []int) [][]int {
	if r.isOver() {
		return nil
	}
	return schedule(group, func(member int) demands {
		return r.runner.demandsOf(r.ctx, r.entries[member].scenario, r.entries[member].mode)
	})
}

func (r round) newTasks(batch []int, allStay bool) []*task {
	return lo.Map(batch, func(member, _ int) *task {
		e := r.entries[member]
		return r.runner.newTask(e.scenario, e.mode, allStay || r.config.Keep && e.mode == AsGiven)
	})
}

func (r round) play(group []int) *incident {
	batches := r.schedule(group)
	for i, batch := range batches {
		if r.isOver() {
			break
		}
		if found := r.playBatch(batch); found != nil {
			found.waiting = append(found.waiting, slices.Concat(batches[i+1:]...)...)
			return found
		}
	}
	return nil
}

func (r round) playBatch(batch []int) *incident {
	if !r.leftObjects {
		r.runner.removeShared(r.ctx)
	}
	tasks := r.newTasks(batch, false)
	trouble := r.runner.perform(r.ctx, tasks)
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
			r.entries[member].cutShort = task.result()
			found.suspects = append(found.suspects, member)
			suspects = append(suspects, task)
		}
	}
	if !crashed {
		r.runner.fail(trouble)
		return nil
	}
	// A webhook panics within a request, so an object that has finished is to blame only if no other can be.
	if !crash.InRequest() || len(suspects) == 0 {
		found.earlier = lo.Without(r.earlier, found.suspects...)
		found.sawOthers = r.sawForgotten
	}
	for _, i := range namedBy(crash, suspects) {
		found.named = append(found.named, found.suspects[i])
	}
	if len(suspects) == 0 && len(found.earlier) == 0 {
		r.config.Say("notice: KEDA's %s crashed after the objects that it had seen were judged: %s", crash.Component, r.config.Hide(crash.Words))
	}
	r.recover(crash, suspects)
	return found
}

func (r round) record(member int, finished *task) {
	e := r.entries[member]
	if e.trace == nil {
		e.trace = finished.result()
	}
	e.isEvicted = false
	r.earlier = append(r.earlier, member)
	if finished.stays {
		e.staying = finished
		r.leftObjects = true
	}
}

func (r round) reproduce(group []int, wait time.Duration) *incident {
	var all []*task
	var trouble error
	for _, batch := range r.schedule(group) {
		if trouble == nil {
			tasks := r.newTasks(batch, true)
			all = append(all, tasks...)
			trouble = r.runner.perform(r.ctx, tasks)
		}
	}
	if all == nil {
		return nil
	}
	if trouble == nil {
		trouble = r.runner.awaitTrouble(r.ctx, wait)
	}
	if trouble == nil {
		trouble = r.runner.cleanUp(r.ctx, lo.Filter(all, func(task *task, _ int) bool { return task.stays }))
	}
	crash, crashed := errors.AsType[install.Crash](trouble)
	if !crashed {
		r.runner.fail(trouble)
		return nil
	}
	r.recover(crash, all)
	return &incident{crash: crash.Crash}
}

func (r round) recover(crash install.Crash, suspects []*task) {
	// After a webhook's panic the operator is not restarted.
	if crash.InRequest() {
		r.runner.recover(r.ctx, crash, suspects)
		return
	}
	// An object that stays could crash the new operator too, whatever the search then plays.
	for _, e := range r.entries {
		if e.staying != nil {
			suspects = append(suspects, e.staying)
			e.staying = nil
			e.isEvicted = true
		}
	}
	r.runner.recover(r.ctx, crash, suspects)
	r.since = time.Now()
	r.earlier = nil
	r.sawForgotten = false
}

func (r round) attribute(member int, _ *incident, crash trace.Crash) {
	e := r.entries[member]
	if e.trace == nil {
		e.trace = e.cutShort
	}
	e.isEvicted = e.isEvicted && crash.Unexplained
	e.trace.Add(trace.Event{Crash: &crash})
}
