package steps

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/types"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

const replicasPath = "spec.replicas"

func referenceOf(expect *scenarios.Expect) scenarios.Reference {
	return scenarios.Reference{APIVersion: expect.APIVersion, Kind: expect.Kind, Name: expect.Name}
}

func hasPath(expect *scenarios.Expect, matches func(path string) bool) bool {
	return slices.ContainsFunc(lo.Keys(expect.Fields), func(path string) bool { return matches(strings.TrimLeft(path, "$.")) })
}

func isStatus(path string) bool { return strings.HasPrefix(path, "status") }

func mustStay(step scenarios.Step) bool { return step.Expect != nil && step.Expect.Stays }

// isWatched is true for an expect step whose value must stay, or is brought about by polls and the HPA
// controller. Any other value is set by a reconcile, and needs only one look.
func isWatched(step scenarios.Step) bool {
	expect := step.Expect
	return mustStay(step) ||
		expect != nil && (expect.Kind == "Job" || isMadeByWorkloads(expect.Kind) || hasPath(expect, func(path string) bool { return path == replicasPath || isStatus(path) }))
}

func isMadeByWorkloads(kind string) bool { return kind == "Pod" || kind == "PersistentVolumeClaim" }

// expectReconciled looks at what a reconcile sets, which is at rest after a barrier.
func (r *run) expectReconciled(ctx context.Context, expect *scenarios.Expect) error {
	if err := r.afterChange(ctx); err != nil {
		return err
	}
	objects, err := r.client.List(ctx, r.ref(referenceOf(expect)))
	if err != nil {
		return err
	}
	sample, err := sampleOf(expect, objects, r.identities[referenceOf(expect)])
	if err != nil {
		return err
	}
	r.identities[referenceOf(expect)] = identitiesOf(objects, expect.Name)
	r.trace.Add(trace.Event{Expectation: &trace.Expectation{Samples: []trace.Sample{sample}, AtRest: true}})
	return nil
}

// watchedSteps follows the values of expect steps. A watch misses no change, however brief.
type watchedSteps struct {
	// clock is shared by consecutive steps, so that they all come to rest in one wait.
	clock *restClock

	lock   sync.Mutex
	values map[int]*watchedValue
}

type watchedValue struct {
	samples []trace.Sample
	// since is when the last sample came, and identities are the objects of the last change.
	since      moment
	identities []types.UID
	// staysFrom counts the samples up to the one that was met at rest, if that must stay.
	staysFrom int
	err       error
}

// watch follows the consecutive expect steps from first on, until ctx ends.
func (r *run) watch(ctx context.Context, w *watchedSteps, first int) {
	all := r.namespace.scenario.Steps
	clock := r.newRestClock(ctx)
	w.clock = clock
	for i := first; i < len(all) && isWatched(all[i]); i++ {
		expect := all[i].Expect
		value := new(watchedValue)
		w.values[i] = value
		before := r.identities[referenceOf(expect)]
		go func() {
			err := r.client.Follow(ctx, r.ref(referenceOf(expect)), func(objects []kube.Object) error {
				// That condition is keda-compat's own doing, and is no value of KEDA's.
				if slices.ContainsFunc(objects, awaitsPoll) {
					return nil
				}
				sample, err := sampleOf(expect, objects, before)
				w.lock.Lock()
				defer w.lock.Unlock()
				value.identities = identitiesOf(objects, expect.Name)
				if count := len(value.samples); count == 0 || !reflect.DeepEqual(value.samples[count-1], sample) {
					value.samples = append(value.samples, sample)
					value.since = clock.now()
				}
				return err
			})
			w.lock.Lock()
			defer w.lock.Unlock()
			value.err = err
		}()
	}
}

// noteStays records all that has become of the values that must stay.
func (r *run) noteStays(w *watchedSteps) {
	for _, index := range slices.Sorted(maps.Keys(w.values)) {
		value := w.value(index)
		if value.staysFrom > 0 {
			r.trace.Add(trace.Event{Expectation: &trace.Expectation{Samples: value.samples[value.staysFrom-1:], Stays: true}})
			if value.err != nil {
				r.noteStop(fmt.Errorf("following step %d: %w", index+1, value.err))
			}
		}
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
	seen := new(trace.Expectation)
	mismatch := ""
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		value := w.value(index)
		seen.Samples = value.samples
		if value.err != nil || len(value.samples) == 0 || judge.Flaps(seen.Values()) {
			return len(value.samples) > 0, value.err
		}
		latest := value.samples[len(value.samples)-1]
		mismatch = latest.Mismatch
		asked := questionOf(expect, latest)
		asked.hasLeft = lo.Count(seen.Values(), latest.Value) > 1
		atRest, err := w.clock.isAtRest(ctx, value.since, asked)
		// The value may have changed during that look.
		seen.AtRest = atRest && len(w.value(index).samples) == len(value.samples)
		if seen.AtRest {
			seen.NeedsPods = w.clock.last.needsPods(asked)
			r.identities[referenceOf(expect)] = value.identities
		}
		return seen.AtRest, err
	})
	r.trace.Add(trace.Event{Expectation: seen})
	if expect.Stays && seen.AtRest && mismatch == "" {
		w.lock.Lock()
		w.values[index].staysFrom = len(seen.Samples)
		w.lock.Unlock()
	}
	switch cause := context.Cause(ctx); {
	case !errors.Is(cause, errTimeout):
		return err
	case mismatch == "":
		return fmt.Errorf("%w: the value is as expected, but not at rest: %s", cause, w.clock.last.whyNotAtRest())
	default:
		return fmt.Errorf("%w: nothing shows that the controller responsible has run; %s", cause, mismatch)
	}
}

// awaitEffect is the barrier after a change of load: the HPA controller and KEDA's polls have had it.
func (r *run) awaitEffect(ctx context.Context) error {
	clock := r.newRestClock(ctx)
	return poll(ctx, func(ctx context.Context) (bool, error) { return clock.isAtRest(ctx, clock.start, question{met: true}) })
}
