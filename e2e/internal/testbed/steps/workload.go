package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// workload plays a target's controller: it mirrors spec.replicas into the status, which the HPA's
// tolerance uses, and keeps as many ready pods if the HPA needs them.
type workload struct {
	client *kube.Client
	ref    kube.Ref
	stop   context.CancelFunc
	// pods is nil if the HPA needs none.
	pods *pods
	// selector is set for a custom kind, whose own controller would put it into the status.
	selector string

	// mirroring is held to keep the status as it is.
	mirroring sync.Mutex

	lock sync.Mutex
	// counts holds each count that was mirrored since takeCounts, after the one before.
	counts []int
	err    error
}

func (r *run) playWorkload(ctx context.Context, ref kube.Ref, withPods bool) (*workload, error) {
	w := &workload{client: r.client, ref: ref}
	target, err := r.client.Get(ctx, w.ref)
	if target == nil {
		return nil, cmp.Or(err, errors.New("there is no target"))
	}
	var typed struct {
		Spec struct {
			Template corev1.PodTemplateSpec `json:"template"`
		} `json:"spec"`
	}
	_ = kube.Into(target, &typed) // A custom kind may have no template.
	template := typed.Spec.Template
	if w.ref.APIVersion != "apps/v1" && w.ref.APIVersion != "v1" {
		template.Labels = labels.Merge(template.Labels, labels.Set{"keda-compat/target": "true"})
		w.selector = "keda-compat/target=true"
	}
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
	if w.selector != "" {
		status += fmt.Sprintf(`, "selector": %q`, w.selector)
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

func (w *workload) setReadings(ctx context.Context, readings scenarios.Readings) error {
	if w.pods == nil {
		return nil
	}
	return w.pods.setReadings(ctx, readings)
}

// takeCounts returns the counts since the last call, after the one that it ended on.
func (w *workload) takeCounts() ([]int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	counts := w.counts
	w.counts = slices.Clone(counts[len(counts)-1:])
	return counts, w.err
}

func (w *workload) hasChanged() bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	return len(w.counts) > 1 || w.err != nil
}
