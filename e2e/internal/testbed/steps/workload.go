package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// workload follows a target's replicas. Unless the real controller runs for it, it also plays that:
// it mirrors spec.replicas into the status, which the HPA's tolerance uses, and keeps any bare pods.
type workload struct {
	client *kube.Client
	ref    kube.Ref
	// withPods is set if the HPA needs pods. They are bare if the kind's controller does not run here.
	withPods  bool
	barePods  *barePods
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
func (w *workload) hasPods() bool { return w != nil && w.withPods }

// isControlled reports whether the real controller makes the pods and writes the status.
func (w *workload) isControlled() bool { return w.withPods && w.barePods == nil }

// playWorkload follows a target until ctx ends. For one with pods, playPods must have been called.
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

	w := &workload{client: r.client, ref: ref, withPods: withPods, isCustomKind: ref.APIVersion != "apps/v1" && ref.APIVersion != "v1"}
	if w.isCustomKind {
		own := labels.Set{"keda-compat/target": "true"}
		template.Labels = labels.Merge(template.Labels, own)
		selector = own.AsSelector()
	}
	w.podLabels = podLabels{labels: template.Labels, selector: selector}
	if withPods && controlledKinds(ref) == nil {
		w.barePods = r.newBarePods("target", template)
	}
	mirror := func([]kube.Object) error {
		err := w.mirror(ctx)
		if _, isLimit := errors.AsType[limitError](err); isLimit {
			r.abandonPods(ctx, err)
		}
		return err
	}
	if err := mirror(nil); err != nil {
		return nil, err
	}
	go func() {
		err := r.client.Follow(ctx, w.ref, mirror)
		w.lock.Lock()
		defer w.lock.Unlock()
		w.err = err
	}()
	return w, nil
}

// mirror notes spec.replicas, and plays the controller's answer if there is none.
func (w *workload) mirror(ctx context.Context) error {
	w.mirroring.Lock()
	defer w.mirroring.Unlock()
	replicas, err := w.client.Replicas(ctx, w.ref)
	switch {
	case err != nil || replicas == w.lastCount():
		return err
	case w.withPods && replicas > MaxPods:
		return tooManyPods(replicas)
	case !w.isControlled():
		if err := w.playController(ctx, replicas); err != nil {
			return err
		}
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	w.counts = append(w.counts, replicas)
	return nil
}

// lastCount is negative before the first.
func (w *workload) lastCount() int {
	w.lock.Lock()
	defer w.lock.Unlock()
	return lo.LastOr(w.counts, -1)
}

func (w *workload) playController(ctx context.Context, replicas int) error {
	if w.barePods != nil {
		if err := w.barePods.setCount(ctx, replicas); err != nil {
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
	return w.client.Patch(ctx, w.ref, `{"status": {`+status+`}}`, "status")
}

// whileStatusIsHeld keeps the target's status as it is during some work.
func (w *workload) whileStatusIsHeld(ctx context.Context, work func() error) error {
	if !w.isControlled() {
		w.mirroring.Lock()
		defer w.mirroring.Unlock()
		return work()
	}
	if err := labelControlled(ctx, w.client, w.ref, cluster.StatusHeld); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return labelControlled(ctx, w.client, w.ref, "true")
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
