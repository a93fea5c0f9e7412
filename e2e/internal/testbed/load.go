package testbed

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// performUnderLoad takes tasks through the load steps. Many triggers share a stand-in, so the tasks
// that are under way take the steps for all triggers together. Then each takes its own.
func (t *Testbed) performUnderLoad(ctx context.Context, all []*task) error {
	done := 0
	for tasks := range slices.Chunk(all, sideBySide) {
		announce := func(step string) {
			t.progress.report("%s on objects %d to %d of %d", step, done+1, done+len(tasks), len(all))
		}
		if err := t.loadTogether(ctx, tasks, announce); err != nil {
			return err
		}
		if err := t.freeOperator(ctx, tasks); err != nil {
			return err
		}
		done += len(tasks)
	}
	return nil
}

func (t *Testbed) loadTogether(ctx context.Context, tasks []*task, announce func(string)) error {
	guarded, release := t.keda.Health.Guard(ctx)
	defer release()
	defer t.setLoad("0")
	started, err := t.startLoad(ctx, guarded, tasks, cluster.QuickPace)
	if err != nil {
		return err
	}
	for _, load := range t.config.Loads {
		announce("load " + string(load))
		t.setLoad(load)
		each(started, func(task *task) { task.test.Step(guarded, load) })
	}
	t.setLoad("0")
	each(started, func(task *task) { task.test.Return(guarded) })
	announce("each trigger alone")
	locks := newLoadLocks()
	each(started, func(task *task) {
		for _, step := range task.scenario.OwnSteps {
			t.takeOwnStep(guarded, task, step, locks)
		}
		task.test.Stop(guarded)
		t.finish(guarded, task)
	})
	return t.trouble(ctx)
}

// startLoad applies the tasks' objects, gives the HPA controller a pace, and returns the tasks that have begun.
func (t *Testbed) startLoad(ctx, guarded context.Context, tasks []*task, pace cluster.HPAPace) ([]*task, error) {
	// The HPA controller must not be quick until the targets have a status. Before that, each of its
	// passes changes the HPA's status, and the operator would never catch up.
	if err := t.paceHPA(ctx, lo.Ternary(pace == cluster.QuickPace, cluster.RealPace, pace)); err != nil {
		return nil, err
	}
	each(tasks, func(task *task) {
		if guarded.Err() == nil {
			task.test = t.steps.StartLoad(guarded, task.namespace)
			task.trace = task.test.Trace()
			t.followConsumers(guarded, task)
		}
	})
	return lo.Filter(tasks, func(task *task, _ int) bool { return task.test != nil }), t.paceHPA(ctx, pace)
}

func (t *Testbed) takeOwnStep(ctx context.Context, task *task, step OwnStep, locks *loadLocks) {
	if step.Limit != "" {
		task.trace.Add(trace.Event{Load: &trace.Load{Trigger: step.Trigger, Load: step.Load, Limit: step.Limit}})
		return
	}
	loads := loadsAt(task.scenario, step.LoadAt)
	defer locks.acquire(sourcesOf(loads))()
	t.setOwnLoads(loads)
	task.test.StepFromIdle(ctx, step.LoadAt, step.Opened)
}
