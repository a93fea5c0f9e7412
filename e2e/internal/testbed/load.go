package testbed

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/scenarios"
)

func (t *Testbed) standIns() (cluster.StandIns, error) {
	if !t.config.StandIns || t.cluster == nil {
		return nil, errors.ErrUnsupported
	}
	return t.cluster.StandIns()
}

func (t *Testbed) setLoad(load standin.Load) {
	if t.cluster == nil {
		return
	}
	if standIns, unavailable := t.cluster.StandIns(); unavailable == nil {
		_ = standIns.SetLoad(load) // It fails only if they have died, which is a fault of the cluster.
	}
}

// performUnderLoad is perform for the load steps. Many triggers share a server, and it has one
// load for them all, so the tasks take each step together.
func (t *Testbed) performUnderLoad(ctx context.Context, all []*task) error {
	defer t.setLoad("0")
	done := 0
	for tasks := range slices.Chunk(all, sideBySide) {
		announce := func(load standin.Load) {
			t.progress.report("load %s on objects %d to %d of %d", load, done+1, done+len(tasks), len(all))
		}
		if trouble := t.loadTogether(ctx, tasks, announce); trouble != nil {
			return trouble
		}
		done += len(tasks)
	}
	return nil
}

func (t *Testbed) loadTogether(ctx context.Context, tasks []*task, announce func(standin.Load)) error {
	guarded, release := t.keda.Health.Guard(ctx)
	defer release()
	step := func(load standin.Load, work func(*task, *steps.LoadTest)) {
		t.setLoad(load)
		each(tasks, func(task *task) {
			if task.test != nil {
				work(task, task.test)
			}
		})
	}
	t.setLoad("0")
	// It is quick only once the targets have a status: without one, each pass changes the HPA's.
	if err := t.paceHPA(ctx, false); err != nil {
		return err
	}
	each(tasks, func(task *task) {
		if guarded.Err() == nil {
			task.test = t.steps.StartLoad(guarded, task.namespace)
			task.trace = task.test.Trace()
		}
	})
	if err := t.paceHPA(ctx, true); err != nil {
		return err
	}
	for _, load := range t.config.Loads {
		announce(load)
		step(load, func(_ *task, test *steps.LoadTest) { test.Step(guarded, load) })
	}
	step("0", func(task *task, test *steps.LoadTest) {
		test.Return(guarded)
		if opened := withCronOpen(task.scenario); opened != nil {
			test.OpenCron(guarded, opened)
		}
		test.Stop(guarded)
		t.finish(guarded, task)
	})
	return t.trouble(ctx)
}

// shortTimers returns copies in which nothing waits, and whose cron windows are closed.
func shortTimers(list []Scenario) []Scenario {
	for i, scenario := range list {
		list[i] = editSubject(scenario, func(object *kube.Object) {
			setCronWindows(object, "${CRON+2h}", "${CRON+3h}")
			steps.ShortenTimers(object)
		})
	}
	return list
}

// withCronOpen returns the subject with its cron windows open, or nil if it has none.
func withCronOpen(scenario Scenario) *scenarios.Object {
	found := false
	opened := editSubject(scenario, func(object *kube.Object) { found = setCronWindows(object, "${CRON-1h}", "${CRON+1h}") })
	if !found {
		return nil
	}
	return subjectOf(opened)
}

func setCronWindows(object *kube.Object, start, end string) (found bool) {
	for _, trigger := range triggersIn(object) {
		if trigger["type"] == "cron" {
			for key, value := range map[string]string{"timezone": "UTC", "start": start, "end": end} {
				_ = unstructured.SetNestedField(trigger, value, "metadata", key)
			}
			found = true
		}
	}
	return found
}
