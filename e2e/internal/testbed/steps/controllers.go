package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// controlledKinds returns the kinds whose controllers make the pods of a target, or of Jobs. There
// are none for a kind whose controller does not run here.
func controlledKinds(scaled kube.Ref) []kube.Ref {
	scaled.Name = ""
	switch scaled.APIVersion + " " + scaled.Kind {
	case "apps/v1 Deployment":
		return []kube.Ref{scaled, {APIVersion: "apps/v1", Kind: "ReplicaSet", Namespace: scaled.Namespace}}
	case "apps/v1 StatefulSet", "apps/v1 ReplicaSet", "batch/v1 Job":
		return []kube.Ref{scaled}
	}
	return nil
}

// playPods has the real controllers make the pods of what is scaled, and plays their kubelet, until ctx ends.
func (r *run) playPods(ctx context.Context, scaled kube.Ref) error {
	kinds := controlledKinds(scaled)
	r.namespace.controlled = kinds
	r.playKubelet(ctx)
	return r.handToControllers(ctx, kinds, func(err error) { r.abandonPods(ctx, err) })
}

// handToControllers labels each object of some kinds as it comes, until ctx ends or it has failed.
func (r *run) handToControllers(ctx context.Context, kinds []kube.Ref, failed func(error)) error {
	if len(kinds) == 0 {
		return nil
	}
	if err := r.startWorkloadControllers(ctx); err != nil {
		return err
	}
	for _, kind := range kinds {
		go func() {
			err := r.client.WatchEach(ctx, kind, func(object *kube.Object, isGone bool) error {
				if isGone || object.GetLabels()[cluster.ControlledLabel] != "" {
					return nil
				}
				return labelControlled(ctx, r.client, kube.RefOf(object), "true")
			})
			if ctx.Err() == nil {
				failed(err)
			}
		}()
	}
	return nil
}

func labelControlled(ctx context.Context, client *kube.Client, ref kube.Ref, value string) error {
	err := client.Patch(ctx, ref, fmt.Sprintf(`{"metadata": {"labels": {%q: %q}}}`, cluster.ControlledLabel, value))
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// abandonPods ends the playing of pods. It deletes the workloads, or their controllers would go on making more.
func (r *run) abandonPods(ctx context.Context, why error) {
	r.kubelet.fail(why)
	for _, kind := range r.namespace.controlled {
		_ = r.client.DeleteAll(ctx, kind) // The clean-up tries again.
	}
}

// podWork is what the workload controllers and the kubelet have yet to do in a namespace.
type podWork struct {
	// isDue is set while they have not caught up with the objects.
	isDue bool
	// awaitsDeadline is set while a Job's activeDeadlineSeconds is running.
	awaitsDeadline bool
}

func (r *run) lookAtPods(ctx context.Context) (podWork, error) {
	if r.kubelet == nil {
		return podWork{}, nil
	}
	running, terminating, err := r.kubelet.podCounts()
	switch {
	case err != nil:
		return podWork{}, err
	case r.namespace.controlled == nil:
		return podWork{isDue: r.target.hasPods() && running != r.target.lastCount()}, nil
	case r.scalesJobs():
		return r.lookAtJobs(ctx)
	}
	workloads, err := kube.ListAs[workloadCounts](ctx, r.client, r.namespace.controlled[0], metav1.ListOptions{})
	// A StatefulSet counts a pod until it is gone, and waits for that.
	waitsForPod := terminating > 0 && r.namespace.controlled[0].Kind == "StatefulSet"
	if err != nil || waitsForPod || !slices.ContainsFunc(workloads, workloadCounts.isBehind) {
		return podWork{}, err
	}
	refusals, err := r.podRefusals(ctx)
	for _, words := range refusals {
		return podWork{}, podsRefused(words)
	}
	return podWork{isDue: true}, err
}

// awaitPods returns once the workload controllers and the kubelet have caught up.
func (r *run) awaitPods(ctx context.Context) error {
	return poll(ctx, func(ctx context.Context) (bool, error) {
		work, err := r.lookAtPods(ctx)
		return !work.isDue, err
	})
}

// workloadCounts holds the fields that a Deployment, a ReplicaSet and a StatefulSet share.
type workloadCounts struct {
	Metadata struct {
		Generation int64 `json:"generation"`
	} `json:"metadata"`
	Spec struct {
		Replicas int `json:"replicas"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64 `json:"observedGeneration"`
		Replicas           int   `json:"replicas"`
		ReadyReplicas      int   `json:"readyReplicas"`
	} `json:"status"`
}

func (w workloadCounts) isBehind() bool {
	return w.Status.ObservedGeneration < w.Metadata.Generation || w.Status.Replicas != w.Spec.Replicas || w.Status.ReadyReplicas != w.Spec.Replicas
}

// podRefusals returns the words with which the API server has refused the pods of each object.
func (r *run) podRefusals(ctx context.Context) (map[types.UID]string, error) {
	ref := kube.Ref{APIVersion: "v1", Kind: "Event", Namespace: r.namespace.Name}
	events, err := kube.ListAs[corev1.Event](ctx, r.client, ref, metav1.ListOptions{FieldSelector: "reason=FailedCreate"})
	refusals := map[types.UID]string{}
	for _, event := range events {
		if strings.Contains(event.Message, " is forbidden") || strings.Contains(event.Message, " is invalid") {
			refusals[event.InvolvedObject.UID] = event.Message
		}
	}
	return refusals, err
}
