package testbed

import (
	"context"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/matrix"
)

// Upgrading is a testbed on its way along a route. It stores objects from one step to the next.
type Upgrading struct {
	*Testbed
	// stored holds the namespace of each scenario that is stored, by the scenario's name.
	stored map[string]*steps.Namespace
	// hasBegun is set once KEDA has been given an object.
	hasBegun bool
}

func openUpgrading(ctx context.Context, config Config, pair matrix.Pair, logName string) *Upgrading {
	return &Upgrading{Testbed: Open(ctx, config, pair, logName, nil), stored: map[string]*steps.Namespace{}}
}

// Play is like that of a Testbed, but a crash ends the use of the cluster. In the modes Observe and
// Reapply, the trace of a scenario that is not stored is nil.
func (u *Upgrading) Play(ctx context.Context, mode Mode, list []Scenario) []*trace.Trace {
	tasks := lo.Map(list, func(scenario Scenario, _ int) *task { return u.taskFor(scenario, mode) })
	if u.Err() == nil {
		u.hasBegun = true
		u.fail(u.perform(ctx, lo.Compact(tasks)))
	}
	traces := make([]*trace.Trace, len(list))
	for i, task := range tasks {
		if task == nil {
			continue
		}
		if task.stays {
			u.stored[task.scenario.Name] = task.namespace
		} else if u.stored[task.scenario.Name] == task.namespace {
			delete(u.stored, task.scenario.Name)
		}
		if task.finished {
			traces[i] = task.result()
		} else if u.Err() != nil && ctx.Err() == nil {
			traces[i] = unplayedTrace(task.scenario, u.Err())
		}
	}
	return traces
}

// taskFor returns nil if the mode needs a stored object, and there is none.
func (u *Upgrading) taskFor(scenario Scenario, mode Mode) *task {
	namespace, isStored := u.stored[scenario.Name]
	if mode != Observe && mode != Reapply {
		return u.newTask(scenario, mode, mode == AsGiven && !isStored)
	}
	if !isStored {
		return nil
	}
	return &task{scenario: scenario, mode: mode, namespace: namespace, stays: true}
}

// swap moves the cluster to another pair, with the stored objects in place.
func (u *Upgrading) swap(ctx context.Context, pair matrix.Pair, logName string) {
	u.closeKEDA(ctx)
	u.Setup = Setup{}
	u.fail(u.cluster.Upgrade(ctx, pair))
	for _, namespace := range u.stored {
		if u.Err() == nil {
			u.fail(namespace.ForgetPolls(ctx, u.client))
		}
	}
	if u.Err() == nil {
		u.fail(u.installKEDA(ctx, pair, logName))
	}
}

// startJobs gives the stored ScaledJobs work, to see whether the next step leaves their Jobs alone.
func (u *Upgrading) startJobs(ctx context.Context) {
	if u.config.Loads == nil || u.Err() != nil {
		return
	}
	u.setLoad("1")
	defer u.setLoad("0")
	var tasks []*task
	for _, namespace := range u.stored {
		tasks = append(tasks, &task{namespace: namespace})
	}
	u.fail(u.guarded(ctx, tasks, func(ctx context.Context, task *task) { u.steps.StartJobs(ctx, task.namespace) }))
}
