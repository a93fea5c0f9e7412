package testbed

import (
	"context"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// performUnderLoad takes tasks through the load steps. Many triggers share a stand-in, which has
// one load for them all, so the tasks that are under way take each step together.
func (t *Testbed) performUnderLoad(ctx context.Context, all []*task) error {
	done := 0
	for tasks := range slices.Chunk(all, sideBySide) {
		announce := func(load standin.Load) {
			t.progress.report("load %s on objects %d to %d of %d", load, done+1, done+len(tasks), len(all))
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

func (t *Testbed) loadTogether(ctx context.Context, tasks []*task, announce func(standin.Load)) error {
	guarded, release := t.keda.Health.Guard(ctx)
	defer release()
	step := func(load standin.Load, work func(*task)) {
		t.setLoad(load)
		each(tasks, func(task *task) {
			if task.test != nil {
				work(task)
			}
		})
	}
	// The HPA controller must be slow until the targets have a status. Before that, each of its
	// passes changes the HPA's status, and the operator would never catch up.
	if err := t.paceHPA(ctx, false); err != nil {
		return err
	}
	each(tasks, func(task *task) {
		if guarded.Err() == nil {
			task.test = t.steps.StartLoad(guarded, task.namespace)
			task.trace = task.test.Trace()
			t.followConsumers(guarded, task)
		}
	})
	if err := t.paceHPA(ctx, true); err != nil {
		return err
	}
	for _, load := range t.config.Loads {
		announce(load)
		step(load, func(task *task) { task.test.Step(guarded, load) })
	}
	step("0", func(task *task) {
		task.test.Return(guarded)
		if task.scenario.CronOpen != nil {
			task.test.OpenCron(guarded, task.scenario.CronOpen)
		}
		task.test.Stop(guarded)
		t.finish(guarded, task)
	})
	return t.trouble(ctx)
}
