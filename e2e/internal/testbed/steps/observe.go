package steps

import (
	"context"
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// observe records what becomes of the subject after the last step.
func (r *run) observe(ctx context.Context) error {
	subject, err := r.storedSubject(ctx)
	if err != nil {
		return err
	}
	if subject == nil || subject.GetDeletionTimestamp() != nil && !slices.Contains(subject.GetFinalizers(), kedaFinalizer) {
		return r.noteState(ctx)
	}
	// Without a reconcile in the log, silence would be taken for success.
	if err := r.keda.Logs.Await(ctx, func() bool { return r.keda.Logs.Reconciles(r.subject).Started > 0 }); err != nil {
		return err
	}
	result, err := r.operator().settle(ctx, r.subject, r.lastMark, false)
	isLive := func() bool { return err == nil && !isRestless(result) && subject.GetDeletionTimestamp() == nil }
	var hpa *kube.Object
	if isLive() {
		hpa, _, err = r.hpasOf(ctx, subject)
	}
	if isLive() && hpa != nil {
		r.awaitFirstPoll(ctx, subject)
		result, err = r.provoke(ctx, hpa)
	}
	if err != nil {
		return err
	}
	r.trace.Add(trace.Event{Reconciles: &result})
	if err := r.noteJobs(ctx); err != nil {
		return err
	}
	if isLive() {
		if err := r.readTriggers(ctx, subject, hpa); err != nil {
			return err
		}
	}
	return r.noteState(ctx)
}

// provoke changes the HPA's status, as the HPA controller does on a live cluster, and then forces
// a reconcile with a label. It never edits the ScaledObject: that would rebuild a stale scaler.
func (r *run) provoke(ctx context.Context, hpa *kube.Object) (result trace.Reconciles, err error) {
	writesAfter := func(stimulus trace.Stimulus, patch string, subresource ...string) int {
		before, mark := r.keda.Logs.HPAWrites(r.namespace.Name, hpa.GetName()).Count, r.keda.Logs.Reconciles(r.subject).Started
		err = r.client.Patch(ctx, kube.RefOf(hpa), patch, subresource...)
		if err == nil {
			result, err = r.operator().settle(ctx, r.subject, mark, false)
		}
		writes := r.keda.Logs.HPAWrites(r.namespace.Name, hpa.GetName()).Count - before
		if err == nil && !isRestless(result) {
			r.trace.Add(trace.Event{Provocation: &trace.Provocation{Stimulus: stimulus, HPAWrites: writes}})
		}
		return writes
	}
	for range judge.StatusChanges {
		writes := writesAfter(trace.StatusChange, fmt.Sprintf(`{"status": {"desiredReplicas": %d}}`, 1000+r.provocations.Add(1)), "status")
		if err != nil || isRestless(result) {
			return result, err
		}
		// A change that brings no write rules a loop out.
		if writes == 0 {
			break
		}
	}
	writesAfter(trace.ExtraLabel, fmt.Sprintf(`{"metadata": {"labels": {"keda-compat/nudge": "%s-%d"}}}`, hpa.GetResourceVersion(), r.provocations.Add(1)))
	return result, err
}

// noteState records how the subject and its HPA stand.
func (r *run) noteState(ctx context.Context) error {
	subject, err := r.storedSubject(ctx)
	if err != nil {
		return err
	}
	if subject == nil {
		r.trace.Add(trace.Event{State: new(trace.State)})
		return nil
	}
	hpa, others, err := r.hpasOf(ctx, subject)
	if err != nil {
		return err
	}
	typed := readScalable(subject)
	state := &trace.State{
		Kind: subject.GetKind(), Deleting: subject.GetDeletionTimestamp() != nil, Finalizer: slices.Contains(subject.GetFinalizers(), kedaFinalizer),
		Pause: pauseAnnotations(subject), Triggers: typed.triggerTypes(), IdleReplicas: typed.Spec.IdleReplicaCount, MinReplicas: typed.Spec.MinReplicaCount,
		Behavior:        typed.Spec.Advanced.HorizontalPodAutoscalerConfig.Behavior,
		Ready:           r.keda.Conditions.Reached(subject.GetUID()).Ready || kube.ConditionOf(subject, "Ready").Status == "True",
		Paused:          kube.ConditionOf(subject, "Paused").Status == "True",
		ExternalMetrics: len(typed.Status.ExternalMetricNames), ResourceMetrics: len(typed.Status.ResourceMetricNames),
		OtherHPAs: others,
	}
	state.UnmatchedKeys = unmatchedKeys(r.keda.Logs.UnmatchedKeys(r.subject), typed.Spec.Triggers)
	if hpa != nil {
		last := r.keda.Logs.HPAWrites(r.namespace.Name, hpa.GetName())
		state.HPA = &trace.HPA{Name: hpa.GetName(), Spec: specOf(hpa), Sent: last.Sent, Stored: last.Stored}
	}
	r.trace.Add(trace.Event{State: state})
	return nil
}
