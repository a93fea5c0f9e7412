package steps

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

func referenceOf(expect *scenarios.Expect) scenarios.Reference {
	return scenarios.Reference{APIVersion: expect.APIVersion, Kind: expect.Kind, Name: expect.Name}
}

func hasPath(expect *scenarios.Expect, matches func(path string) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(expect.Fields)), func(path string) bool { return matches(strings.TrimLeft(path, "$.")) })
}

func isStatus(path string) bool { return strings.HasPrefix(path, "status") }

// expectsScaling tells what polls and the HPA controller bring about from what a reconcile does.
func expectsScaling(step scenarios.Step) bool {
	return step.Expect != nil && (step.Expect.Kind == "Job" || hasPath(step.Expect, func(path string) bool { return path == "spec.replicas" || isStatus(path) }))
}

// expectReconciled looks at what a reconcile sets, which is at rest after a barrier.
func (r *run) expectReconciled(ctx context.Context, expect *scenarios.Expect) error {
	if err := r.afterChange(ctx); err != nil {
		return err
	}
	objects, err := r.client.List(ctx, r.ref(referenceOf(expect)))
	if err != nil {
		return err
	}
	sample, err := sampleOf(expect, objects)
	if err != nil {
		return err
	}
	seen := &trace.Expectation{Samples: []trace.Sample{sample}, AtRest: true}
	if sample.Mismatch != "" && expect.Kind == "Pod" {
		seen.NeedsPods = "pods"
	}
	r.trace.Add(trace.Event{Expectation: seen})
	return nil
}

// watchedSteps follows the values of a run of expect steps from its start, so that they all come
// to rest in one wait. A watch misses no change, however brief.
type watchedSteps struct {
	stop    context.CancelFunc
	scaling *scalingClock

	lock   sync.Mutex
	values map[int]*watchedValue
}

type watchedValue struct {
	samples []trace.Sample
	// since is when the last sample came.
	since moment
	err   error
}

func (r *run) watch(ctx context.Context, all []scenarios.Step, first int) *watchedSteps {
	ctx, stop := context.WithCancel(ctx)
	w := &watchedSteps{stop: stop, scaling: r.newScalingClock(ctx), values: map[int]*watchedValue{}}
	for i := first; i < len(all) && expectsScaling(all[i]); i++ {
		value := new(watchedValue)
		w.values[i] = value
		go func() {
			err := r.client.Follow(ctx, r.ref(referenceOf(all[i].Expect)), func(objects []kube.Object) error {
				sample, err := sampleOf(all[i].Expect, objects)
				w.add(value, sample)
				return err
			})
			w.lock.Lock()
			defer w.lock.Unlock()
			value.err = err
		}()
	}
	return w
}

func (w *watchedSteps) add(value *watchedValue, sample trace.Sample) {
	w.lock.Lock()
	defer w.lock.Unlock()
	if count := len(value.samples); count == 0 || value.samples[count-1] != sample {
		value.samples, value.since = append(value.samples, sample), w.scaling.now()
	}
}

func (w *watchedSteps) value(index int) watchedValue {
	w.lock.Lock()
	defer w.lock.Unlock()
	return *w.values[index]
}

// expectAtRest waits until the value stays while the controllers run, as expected or not, or flaps.
func (r *run) expectAtRest(ctx context.Context, w *watchedSteps, index int) error {
	expect := r.namespace.scenario.Steps[index].Expect
	seen, mismatch := new(trace.Expectation), ""
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		value := w.value(index)
		seen.Samples = value.samples
		if value.err != nil || len(value.samples) == 0 || judge.Flaps(value.samples) {
			return len(value.samples) > 0, value.err
		}
		mismatch = value.samples[len(value.samples)-1].Mismatch
		asked := questionOf(expect, mismatch == "")
		atRest, err := w.scaling.isAtRest(ctx, value.since, asked)
		// The value may have changed during that look.
		seen.AtRest = atRest && len(w.value(index).samples) == len(value.samples)
		if seen.AtRest {
			seen.NeedsPods = w.scaling.last.needsPods(asked)
		}
		return seen.AtRest, err
	})
	r.trace.Add(trace.Event{Expectation: seen})
	switch cause := context.Cause(ctx); {
	case !errors.Is(cause, errTimeout):
		return err
	case mismatch == "":
		return fmt.Errorf("%w: the value is as expected, but not at rest: %s", cause, w.scaling.last.whyNotAtRest())
	default:
		return fmt.Errorf("%w: nothing shows that the controller responsible has run; %s", cause, mismatch)
	}
}

// awaitMetricRead is the barrier of a metric step: the HPA controller and KEDA's polls have had the new value.
func (r *run) awaitMetricRead(ctx context.Context) error {
	clock := r.newScalingClock(ctx)
	return poll(ctx, func(ctx context.Context) (bool, error) { return clock.isAtRest(ctx, clock.start, question{met: true}) })
}
