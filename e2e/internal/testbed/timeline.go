package testbed

import (
	"context"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
)

// timedSideBySide is how many objects are timed at once. Each delay of the machine counts
// cluster.TimeFactor times, so the HPA controller must keep up with them all.
const timedSideBySide = 25

// performTimed lets a load come and go for all tasks at once.
func (t *Testbed) performTimed(ctx context.Context, all []*task) error {
	for tasks := range slices.Chunk(all, timedSideBySide) {
		t.progress.report("timing %d of %d objects", len(tasks), len(all))
		if err := t.timeTogether(ctx, tasks); err != nil {
			return err
		}
		if err := t.freeOperator(ctx, tasks); err != nil {
			return err
		}
	}
	return nil
}

func (t *Testbed) timeTogether(ctx context.Context, tasks []*task) error {
	guarded, release := t.keda.Health.Guard(ctx)
	defer release()
	started, err := t.startLoad(ctx, guarded, tasks, cluster.DividedPace)
	if err != nil {
		return err
	}
	each(started, func(task *task) { task.timing = task.test.Time(guarded, task.scenario.Timeline) })

	came := time.Now()
	for _, task := range started {
		t.setOwnLoads(loadsAt(task.scenario, task.scenario.Timeline.LoadAt))
	}
	each(started, func(task *task) { task.timing.Up(guarded, came) })

	went := time.Now()
	t.setLoad("0")
	each(started, func(task *task) { task.timing.Down(guarded, went) })
	// Removing an object takes the machine's time, and so waits until none is being timed.
	each(started, func(task *task) {
		task.test.Stop(guarded)
		t.finish(guarded, task)
	})
	return t.trouble(ctx)
}
