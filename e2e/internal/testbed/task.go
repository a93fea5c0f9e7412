package testbed

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// sideBySide is how many scenarios are under way at once.
const sideBySide = 100

// task is one scenario's turn on the cluster.
type task struct {
	scenario  Scenario
	mode      Mode
	namespace *steps.Namespace
	// stays leaves its objects in place. It is cleared if they would hold up the others, or if
	// the subject was not stored.
	stays bool

	// test is set once it has begun the load steps.
	test   *steps.LoadTest
	timing *steps.Timing
	// trace is nil until it begins. It is whole only if finished is set.
	trace    *trace.Trace
	finished bool
	// timedOut is set if one of its waits ran out, and isSlow if it is known to keep the operator busy.
	timedOut, isSlow bool
}

var notInLabel = regexp.MustCompile(`[^a-z0-9]+`)

// newTask gives a scenario a namespace that nothing has used.
func (t *Testbed) newTask(scenario Scenario, mode Mode, stays bool) *task {
	t.namespaces++
	label := notInLabel.ReplaceAllString(strings.ToLower(scenario.Namespace), "-")
	name := strings.TrimRight(fmt.Sprintf("run%d-%.50s", t.namespaces, label), "-")
	namespace := steps.NewNamespace(name, scenario.Scenario, scenario.Missing)
	namespace.RefusesUnknownFields = scenario.RefusesUnknownFields && !mode.isCopy()
	return &task{scenario: scenario, mode: mode, namespace: namespace, stays: stays}
}

// result is the task's trace, under the name that users know for its namespace.
func (task *task) result() *trace.Trace {
	if task.trace == nil {
		return trace.New(task.scenario.Name, task.scenario.Missing)
	}
	result := task.trace.Rewritten(strings.NewReplacer(task.namespace.Name, task.scenario.Namespace).Replace)
	if !task.mode.isCopy() {
		result.Contradictions = task.scenario.Contradictions
	}
	return result
}

// perform does tasks of one mode side by side. It returns the install.Crash or the fault that cut them short.
func (t *Testbed) perform(ctx context.Context, tasks []*task) error {
	if len(tasks) == 0 {
		return nil
	}
	for _, task := range tasks {
		t.prepareStandIns(ctx, task.scenario)
	}
	switch tasks[0].mode {
	case UnderLoad:
		return t.performUnderLoad(ctx, tasks)
	case Timed:
		return t.performTimed(ctx, tasks)
	case WithoutStandIns:
		t.setLoad(standin.Absent)
		defer t.setLoad("0")
	}
	pace := paceFor(lo.Map(tasks, func(task *task, _ int) Scenario { return task.scenario }))
	var done atomic.Int32
	announce := func() { t.progress.report("%d of %d tried", done.Add(1), len(tasks)) }
	for waiting := tasks; len(waiting) > 0 && ctx.Err() == nil; {
		if err := t.paceHPA(ctx, pace); err != nil {
			return err
		}
		if err := t.performUntilTimeOut(ctx, waiting, announce); err != nil {
			return err
		}
		if err := t.freeOperator(ctx, waiting); err != nil {
			return err
		}
		waiting = lo.Filter(waiting, func(task *task, _ int) bool { return task.trace == nil })
	}
	return nil
}

// performUntilTimeOut begins no task after one has timed out, since the operator may then be stuck.
func (t *Testbed) performUntilTimeOut(ctx context.Context, tasks []*task, announce func()) error {
	var timedOut atomic.Bool
	scaling := semaphore.NewWeighted(t.scalingSideBySide)
	// A long scenario that began last would have the cluster to itself for most of its time.
	longestFirst := slices.Clone(tasks)
	if slices.ContainsFunc(tasks, countsHPAPasses) {
		slices.SortStableFunc(longestFirst, func(a, b *task) int { return len(b.scenario.Steps) - len(a.scenario.Steps) })
	}
	return t.guarded(ctx, longestFirst, func(ctx context.Context, task *task) {
		if countsHPAPasses(task) {
			if scaling.Acquire(ctx, 1) != nil {
				return
			}
			defer scaling.Release(1)
		}
		if timedOut.Load() {
			return
		}
		task.trace = t.steps.Run(ctx, task.namespace, task.mode.ofSteps())
		t.finish(ctx, task)
		if task.timedOut {
			timedOut.Store(true)
		}
		announce()
	})
}

func countsHPAPasses(task *task) bool {
	subject, _ := task.scenario.SubjectReference()
	return task.scenario.WaitsForScaling() && subject.Kind != keda.ScaledJob
}

func (m Mode) ofSteps() steps.Mode {
	switch m {
	case Observe:
		return steps.Observe
	case Reapply:
		return steps.Reapply
	}
	return steps.Create
}

// finish removes a task's objects, unless they stay. After a time-out that is left to freeOperator,
// since a stuck operator would not release them.
func (t *Testbed) finish(ctx context.Context, task *task) {
	task.timedOut = judge.TimeOutOf(task.trace) != nil
	task.isSlow = judge.HoldsUpOperator(task.trace)
	// An edit that is refused leaves the stored object as it was.
	wasNotStored := task.mode.ofSteps() == steps.Create && judge.WasRefused(task.trace)
	if task.timedOut || task.isSlow || wasNotStored {
		task.stays = false
	}
	if !task.stays && !task.timedOut && ctx.Err() == nil {
		t.steps.CleanUp(ctx, task.namespace, task.trace)
	}
	// A scenario that ends while KEDA or the control plane dies may have seen only that.
	task.finished = !task.timedOut && t.isHealthy(ctx)
}

func (t *Testbed) isHealthy(ctx context.Context) bool {
	return t.keda.Health.Check(ctx) == nil && ctx.Err() == nil
}

// cleanUp removes the objects of tasks in the ordinary way, and returns trouble as perform does.
func (t *Testbed) cleanUp(ctx context.Context, tasks []*task) error {
	return t.guarded(ctx, tasks, func(ctx context.Context, task *task) {
		t.steps.CleanUp(ctx, task.namespace, task.trace)
	})
}

// removeShared deletes the objects that earlier scenarios made outside their namespaces.
func (t *Testbed) removeShared(ctx context.Context) { t.steps.RemoveShared(ctx) }

func (t *Testbed) paceHPA(ctx context.Context, pace cluster.HPAPace) error {
	if pace == t.hpaPace {
		return nil
	}
	t.hpaPace = pace
	if err := t.cluster.PaceHPA(ctx, pace); err != nil && ctx.Err() == nil {
		return fmt.Errorf("restarting the HPA controller: %w", err)
	}
	return nil
}

// guarded works on each task until KEDA or the cluster is in trouble, and returns that trouble.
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
