package steps

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// maxCounts bounds the history of a target that flaps.
const maxCounts = 50

// history is the replicas of a scenario's target over time.
type history struct {
	lock   sync.Mutex
	step   int
	counts []trace.Count
}

func (h *history) add(seconds float64, replicas int) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if n := len(h.counts); n == 0 || n < maxCounts && h.counts[n-1].Replicas != replicas {
		h.counts = append(h.counts, trace.Count{Seconds: seconds, Step: h.step, Replicas: replicas})
	}
}

func (r *run) scalesJobs() bool { return r.subject.Kind == keda.ScaledJob }

// scaled returns what the subject scales, as the first step that applies it says: its target, or its Jobs.
func (r *run) scaled() kube.Ref {
	for _, step := range r.namespace.scenario.Steps {
		if !r.scalesJobs() && step.Apply != nil && r.ref(step.Apply.Reference) == r.subject {
			target := keda.ReadScalable(step.Apply.JSON).Target()
			return kube.Ref{APIVersion: target.APIVersion, Kind: target.Kind, Namespace: r.namespace.Name, Name: target.Name}
		}
	}
	return r.jobs()
}

// followTarget comes before each step of a scenario that waits for scaling. Once the target is there,
// it records its replicas until ctx ends and, where the cluster has none, plays its controller.
func (r *run) followTarget(ctx context.Context, step int) (err error) {
	if r.history != nil {
		r.history.lock.Lock()
		defer r.history.lock.Unlock()
		r.history.step = step
		return nil
	}
	ref := r.scaled()
	if !WaitsForScaling(r.namespace.scenario) || ref != r.jobs() && !slices.Contains(r.present, ref) {
		return nil
	}
	r.history = &history{step: step}
	// The history is only evidence, so one that breaks off fails nothing.
	go func() {
		_ = r.client.Follow(ctx, ref, func(objects []kube.Object) error {
			if replicas, found := replicasIn(objects, ref.Name); found {
				r.history.add(r.trace.Seconds(), replicas)
			}
			return nil
		})
	}()
	if r.standIns == nil || ref == r.jobs() {
		return nil
	}
	withPods := r.kubelet != nil
	r.target, err = r.playWorkload(ctx, ref, withPods)
	// Without pods the playing only spares the HPA work, and may fail: a target can lack a status on purpose.
	if !withPods {
		return nil
	}
	return err
}

// replicasIn returns the replicas of the object with a name or, if the name is empty, the number of objects.
func replicasIn(objects []kube.Object, name string) (replicas int, found bool) {
	for _, object := range objects {
		if object.GetName() == name {
			return replicasOf(&object)
		}
	}
	return len(objects), name == ""
}

func replicasOf(target *kube.Object) (replicas int, found bool) {
	count, found, _ := unstructured.NestedInt64(target.Object, "spec", "replicas")
	return int(count), found
}

func (r *run) noteHistory() {
	if r.history == nil {
		return
	}
	r.history.lock.Lock()
	defer r.history.lock.Unlock()
	if r.history.counts != nil {
		r.trace.Add(trace.Event{Replicas: slices.Clone(r.history.counts)})
	}
}
