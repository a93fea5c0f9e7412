package testbed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
)

const (
	// lastWordsTimeout ends the wait for a panicking operator to exit or to show life.
	lastWordsTimeout = 2 * time.Minute
	// stuckTimeout is when an operator that does not catch up is restarted. It decides no outcome.
	stuckTimeout = 5 * time.Second
	// restartTimeout ends the wait for the new operator. In an upgrade it can be held up in turn, by
	// a stored object whose turn has not yet come.
	restartTimeout = time.Minute
)

// trouble returns an install.Crash or a fault of the cluster, if there is one. An operator logs its
// panic before it exits, so trouble waits until it has either exited or shown that it survived.
func (t *Testbed) trouble(ctx context.Context) error {
	if ctx.Err() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lastWordsTimeout)
	defer cancel()
	trouble := t.keda.Health.Check(ctx)
	var alive <-chan struct{}
	_ = t.keda.Logs.Await(ctx, func() bool {
		crash, crashed := errors.AsType[install.Crash](trouble)
		if !crashed || crash.Exit != "" || crash.Component != string(artifact.Operator) {
			return true
		}
		if alive == nil {
			alive = t.keda.OperatorCaughtUp(false)
		}
		trouble = t.keda.Health.Check(ctx)
		select {
		case <-alive:
			return true
		default:
			return false
		}
	})
	return trouble
}

// awaitTrouble gives a late crash time to come.
func (t *Testbed) awaitTrouble(ctx context.Context, duration time.Duration) error {
	guarded, release := t.keda.Health.Guard(ctx)
	defer release()
	select {
	case <-time.After(duration):
	case <-guarded.Done():
	}
	return t.trouble(ctx)
}

// recover removes objects of which one crashed KEDA, and gets KEDA working again.
func (t *Testbed) recover(ctx context.Context, crash install.Crash, suspects []*task) {
	each(suspects, func(suspect *task) {
		if crash.InRequest() && crash.Exit == "" && suspect.trace != nil {
			t.steps.CleanUp(ctx, suspect.namespace, suspect.trace)
		} else {
			t.steps.Purge(ctx, suspect.namespace)
		}
	})
	if err := t.keda.Recover(ctx, crash); err != nil {
		// The error is not wrapped, since it is no finding against the scenarios that are left.
		t.fail(fmt.Errorf("KEDA did not recover from another object's crash: %s", err.Error()))
	}
}

// freeOperator makes sure that slow objects do not hold up those that come next. It removes the
// ones that timed out, and restarts the operator if a worker is stuck: deleting an object does not
// end a reconcile that waits for its server. It returns trouble as perform does.
func (t *Testbed) freeOperator(ctx context.Context, tasks []*task) error {
	if !slices.ContainsFunc(tasks, func(task *task) bool { return task.timedOut || task.isSlow }) {
		return nil
	}
	timedOut := lo.Filter(tasks, func(task *task, _ int) bool { return task.timedOut })
	var err error
	if t.operatorCatchesUp(ctx) {
		err = t.cleanUp(ctx, timedOut)
	} else {
		err = t.restartOperatorWithout(ctx, timedOut)
	}
	for _, task := range timedOut {
		task.finished = err == nil && ctx.Err() == nil
	}
	return err
}

func (t *Testbed) operatorCatchesUp(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, stuckTimeout)
	defer cancel()
	return t.keda.AwaitOperator(ctx, false) == nil
}

func (t *Testbed) restartOperatorWithout(ctx context.Context, tasks []*task) error {
	// The restart would hide a crash.
	if trouble := t.trouble(ctx); trouble != nil || ctx.Err() != nil {
		return trouble
	}
	// Purge takes KEDA's finalizers off, which the stuck operator would never do.
	each(tasks, func(task *task) { t.steps.Purge(ctx, task.namespace) })
	// Beside a quick HPA controller, the new operator might never catch up with the objects that stay.
	if err := t.paceHPA(ctx, cluster.RealPace); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, restartTimeout)
	defer cancel()
	err := t.keda.Recover(ctx, install.Crash{Crash: trace.Crash{Component: string(artifact.Operator)}})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("restarting KEDA's operator, which was stuck: %w", err)
	}
	return nil
}
