package testbed

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/scenarios"
)

const (
	// sideBySide is how many scenarios are under way at once.
	sideBySide = 100
	// scalingSideBySide is how many of them wait for scaling. Each keeps the API server busy, and
	// with more of them the HPA controller's passes, which they count, come seldom.
	scalingSideBySide = 10
	// lastWordsTimeout ends the wait for a panicking operator to exit or to show life.
	lastWordsTimeout = 2 * time.Minute
)

// task is one scenario's turn on the cluster.
type task struct {
	scenario  Scenario
	namespace *steps.Namespace
	mode      steps.Mode
	// stays leaves its objects in place. It is cleared if they would hold up the others, or if
	// the subject was not stored.
	stays bool

	// test is set once it has begun the load steps.
	test *steps.LoadTest
	// trace is nil until it begins. It is whole only if finished is set.
	trace    *trace.Trace
	finished bool
}

var notInLabel = regexp.MustCompile(`[^a-z0-9]+`)

// newTask creates a scenario's objects in a namespace that nothing has used.
func (t *Testbed) newTask(scenario Scenario, stays bool) *task {
	t.namespaces++
	label := notInLabel.ReplaceAllString(strings.ToLower(scenario.Namespace), "-")
	name := strings.TrimRight(fmt.Sprintf("run%d-%.50s", t.namespaces, label), "-")
	return &task{scenario: scenario, namespace: steps.NewNamespace(name, scenario.Scenario, scenario.Missing), mode: steps.Create, stays: stays}
}

// perform does tasks side by side. It returns the install.Crash or the fault that cut them short.
func (t *Testbed) perform(ctx context.Context, tasks []*task, underLoad bool) error {
	if underLoad {
		return t.performUnderLoad(ctx, tasks)
	}
	if err := t.paceHPA(ctx, slices.ContainsFunc(tasks, func(task *task) bool { return steps.WaitsForScaling(task.scenario.Scenario) })); err != nil {
		return err
	}
	var done atomic.Int32
	scaling := semaphore.NewWeighted(scalingSideBySide)
	return t.guarded(ctx, tasks, func(ctx context.Context, task *task) {
		if steps.WaitsForScaling(task.scenario.Scenario) {
			if scaling.Acquire(ctx, 1) != nil {
				return
			}
			defer scaling.Release(1)
		}
		t.do(ctx, task)
		t.progress.report("%d of %d tried", done.Add(1), len(tasks))
	})
}

func (t *Testbed) paceHPA(ctx context.Context, quick bool) error {
	if quick == t.quickHPA {
		return nil
	}
	t.quickHPA = quick
	if err := t.cluster.PaceHPA(ctx, quick); err != nil && ctx.Err() == nil {
		return fmt.Errorf("restarting the HPA controller: %w", err)
	}
	return nil
}

// cleanUp removes the objects of tasks that stayed, and returns trouble likewise.
func (t *Testbed) cleanUp(ctx context.Context, tasks []*task) error {
	return t.guarded(ctx, tasks, func(ctx context.Context, task *task) {
		if task.stays {
			t.steps.CleanUp(ctx, task.namespace, task.trace)
		}
	})
}

func (t *Testbed) guarded(ctx context.Context, tasks []*task, work func(context.Context, *task)) error {
	guarded, release := t.keda.Health.Guard(ctx)
	defer release()
	each(tasks, func(task *task) {
		if guarded.Err() == nil {
			work(guarded, task)
		}
	})
	return t.trouble(ctx)
}

func each(tasks []*task, work func(*task)) {
	var group errgroup.Group
	group.SetLimit(sideBySide)
	for _, task := range tasks {
		group.Go(func() error {
			work(task)
			return nil
		})
	}
	_ = group.Wait()
}

func (t *Testbed) do(ctx context.Context, task *task) {
	task.trace = t.steps.Run(ctx, task.namespace, task.mode)
	// An edit that is refused leaves the stored object as it was.
	task.stays = task.stays && !judge.HoldsUpOperator(task.trace) && (task.mode != steps.Create || !judge.WasRefused(task.trace))
	t.finish(ctx, task)
}

func (t *Testbed) finish(ctx context.Context, task *task) {
	if !task.stays && ctx.Err() == nil {
		t.steps.CleanUp(ctx, task.namespace, task.trace)
	}
	// A scenario that ends while KEDA or the control plane dies may have seen only that.
	task.finished = t.keda.Health.Check(ctx) == nil && ctx.Err() == nil
}

// trouble tells a panic that ends the operator from one that it survives, by asking it to show
// life. A program that is about to exit has not yet done so when it logs its panic.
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

// linger gives a late crash time to come.
func (t *Testbed) linger(ctx context.Context, duration time.Duration) error {
	guarded, release := t.keda.Health.Guard(ctx)
	defer release()
	select {
	case <-time.After(duration):
	case <-guarded.Done():
	}
	return t.trouble(ctx)
}

// namedBy returns the positions of the suspects that a panic points to. That only orders the search.
func namedBy(crash install.Crash, suspects []*task) (named []int) {
	for i, suspect := range suspects {
		if crash.Namespace == suspect.namespace.Name || crash.Namespace == "" && suspect.scenario.hasScaler(crash.Scaler) {
			named = append(named, i)
		}
	}
	if named != nil && len(named) < len(suspects) {
		return named
	}
	// The culprit is mostly among the last objects that the operator wrote about.
	named = nil
	for _, namespace := range crash.Recent {
		i := slices.IndexFunc(suspects, func(suspect *task) bool { return suspect.namespace.Name == namespace })
		if i >= 0 && len(named) < max(1, len(suspects)/4) {
			named = append(named, i)
		}
	}
	return named
}

// hasScaler takes redis for the scaler of a redis-cluster trigger, and cpu-memory for that of a cpu one.
func (s Scenario) hasScaler(scaler string) bool {
	return scaler != "" && slices.ContainsFunc(s.Steps, func(step scenarios.Step) bool {
		return step.Apply != nil && slices.ContainsFunc(triggerTypes(step.Apply), func(trigger string) bool {
			return strings.Contains(scaler, trigger) || strings.Contains(trigger, scaler)
		})
	})
}

// result is the task's trace, under the name that users know for its namespace.
func (task *task) result() *trace.Trace {
	if task.trace == nil {
		return trace.New(task.scenario.Name, task.scenario.Missing)
	}
	return task.trace.Rewritten(strings.NewReplacer(task.namespace.Name, task.scenario.Namespace).Replace)
}

// traceOf is the trace of a scenario of which only one thing is known.
func traceOf(scenario Scenario, event trace.Event) *trace.Trace {
	only := trace.New(scenario.Name, scenario.Missing)
	only.Add(event)
	return only
}
