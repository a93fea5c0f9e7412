package steps

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// workload plays a target's controller. It mirrors spec.replicas into the status, which the HPA's
// tolerance uses, and keeps as many ready pods if the HPA needs them.
type workload struct {
	client *kube.Client
	ref    kube.Ref
	stop   context.CancelFunc
	// pods is nil if the HPA needs none.
	pods      *pods
	podLabels podLabels
	// isCustomKind is set for a kind whose own controller would put the pods' selector into the status.
	isCustomKind bool

	// While mirroring is held, the status stays as it is.
	mirroring sync.Mutex

	lock sync.Mutex
	// counts holds the count on which takeCounts last ended, and each that was mirrored since.
	counts []int
	// err is why the playing has ended, if it has.
	err error
}

// podLabels are the labels of a target's pods, and the selector by which the HPA finds them.
type podLabels struct {
	labels   labels.Set
	selector labels.Selector
}

// hasPods is also false if no target is played at all.
func (w *workload) hasPods() bool { return w != nil && w.pods != nil }

// playWorkload plays a target's controller until ctx ends or the workload is stopped.
func (r *run) playWorkload(ctx context.Context, ref kube.Ref, withPods bool) (*workload, error) {
	target, err := r.client.Get(ctx, ref)
	if err != nil {
		return nil, err
	}
	if target == nil {
		return nil, limitError("there is no target")
	}
	var spec struct {
		Template corev1.PodTemplateSpec
		Selector *metav1.LabelSelector
	}
	// A custom kind may lack either field, or have one of another type, which is then skipped.
	_ = json.Unmarshal(specOf(target), &spec)
	template := spec.Template
	selector, _ := metav1.LabelSelectorAsSelector(spec.Selector)

	w := &workload{client: r.client, ref: ref, isCustomKind: ref.APIVersion != "apps/v1" && ref.APIVersion != "v1"}
	if w.isCustomKind {
		own := labels.Set{"keda-compat/target": "true"}
		template.Labels = labels.Merge(template.Labels, own)
		selector = own.AsSelector()
	}
	w.podLabels = podLabels{labels: template.Labels, selector: selector}
	if withPods {
		w.pods = r.newPods("target", template, true)
	}
	if err := w.mirror(ctx); err != nil {
		return nil, err
	}
	ctx, w.stop = context.WithCancel(ctx)
	go func() {
		err := r.client.Follow(ctx, w.ref, func([]kube.Object) error { return w.mirror(ctx) })
		w.lock.Lock()
		defer w.lock.Unlock()
		w.err = err
	}()
	return w, nil
}

// mirror brings the pods and the status into line with spec.replicas.
func (w *workload) mirror(ctx context.Context) error {
	w.mirroring.Lock()
	defer w.mirroring.Unlock()
	replicas, err := w.client.Replicas(ctx, w.ref)
	w.lock.Lock()
	isMirrored := len(w.counts) > 0 && w.counts[len(w.counts)-1] == replicas
	w.lock.Unlock()
	if err != nil || isMirrored {
		return err
	}
	if w.pods != nil {
		if err := w.pods.setCount(ctx, replicas); err != nil {
			return err
		}
	}
	status := fmt.Sprintf(`"replicas": %d`, replicas)
	if w.isCustomKind {
		status += fmt.Sprintf(`, "selector": %q`, w.podLabels.selector)
	} else {
		// KEDA's fallback for a Value metric counts these.
		status += fmt.Sprintf(`, "readyReplicas": %d`, replicas)
	}
	if err := w.client.Patch(ctx, w.ref, `{"status": {`+status+`}}`, "status"); err != nil {
		return err
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	w.counts = append(w.counts, replicas)
	return nil
}

func scaleTo(ctx context.Context, client *kube.Client, target kube.Ref, replicas int) error {
	return client.Patch(ctx, target, fmt.Sprintf(`{"spec": {"replicas": %d}}`, replicas), "scale")
}

// reset scales the target to a count, and forgets the counts so far.
func (w *workload) reset(ctx context.Context, replicas int) error {
	if err := scaleTo(ctx, w.client, w.ref, replicas); err != nil {
		return err
	}
	if err := w.mirror(ctx); err != nil {
		return err
	}
	_, err := w.takeCounts()
	return err
}

func (w *workload) setReadings(ctx context.Context, readings scenarios.Readings) error {
	if w.pods == nil {
		return nil
	}
	return w.pods.setReadings(ctx, readings)
}

// takeCounts returns the count on which the last call ended, followed by those since.
func (w *workload) takeCounts() ([]int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	counts := w.counts
	w.counts = slices.Clone(counts[len(counts)-1:])
	return counts, w.err
}

// hasChanged reports whether takeCounts would return something new.
func (w *workload) hasChanged() bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	return len(w.counts) > 1 || w.err != nil
}
