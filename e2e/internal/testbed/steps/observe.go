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
	outage := r.outage()
	if outage != nil {
		r.trace.Add(trace.Event{Outage: outage})
	}
	// A forced reconcile could only meet the scenario's own outage, and would hold up the operator.
	if outage != nil && outage.WasSound {
		return r.noteState(ctx)
	}
	// The outcome is settled, and waiting for the operator beside such an object could take for ever.
	if judge.IsWrongAndFlapping(r.trace) {
		return r.noteState(ctx)
	}
	// Without a reconcile in the log, silence would be taken for success.
	if err := r.keda.Logs.Await(ctx, func() bool { return r.keda.Logs.Reconciles(r.subject).Started > 0 }); err != nil {
		return err
	}
	result, err := r.settleSubject(ctx)
	// Only an object that KEDA goes on serving can be provoked, or have its triggers read.
	isLive := func() bool { return err == nil && !neverSettles(result) && subject.GetDeletionTimestamp() == nil }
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
		if write := r.failedWrite(ctx); write != nil {
			r.trace.Add(trace.Event{FailedWrite: write})
		}
	}
	return r.noteState(ctx)
}

// settleSubject does not wait a second time for a server that was absent in the last step, since
// each try holds up the operator for all other objects.
func (r *run) settleSubject(ctx context.Context) (trace.Reconciles, error) {
	steps := r.namespace.scenario.Steps
	followed := r.followed[r.subject]
	if steps[len(steps)-1].Apply != nil && followed != nil && followed.failures != nil && judge.WaitsForServer(*followed.failures) {
		return trace.Reconciles{Failures: followed.failures}, nil
	}
	return r.operator().settle(ctx, r.subject, r.reconcilesBefore, false)
}

// provoke changes the HPA's status, as the HPA controller does on a live cluster, and then forces
// a reconcile with a label. It never edits the ScaledObject: that would rebuild a stale scaler.
func (r *run) provoke(ctx context.Context, hpa *kube.Object) (trace.Reconciles, error) {
	for range judge.StatusChanges {
		patch := fmt.Sprintf(`{"status": {"desiredReplicas": %d}}`, 1000+r.provocations.Add(1))
		result, writes, err := r.changeHPA(ctx, hpa, trace.StatusChange, patch, "status")
		if err != nil || neverSettles(result) {
			return result, err
		}
		// A change that brings no write rules a loop out.
		if writes == 0 {
			break
		}
	}
	patch := fmt.Sprintf(`{"metadata": {"labels": {"keda-compat/nudge": "%s-%d"}}}`, hpa.GetResourceVersion(), r.provocations.Add(1))
	result, _, err := r.changeHPA(ctx, hpa, trace.ExtraLabel, patch)
	return result, err
}

// changeHPA patches the HPA, and records how often the operator writes it in answer.
func (r *run) changeHPA(ctx context.Context, hpa *kube.Object, stimulus trace.Stimulus, patch string, subresource ...string) (result trace.Reconciles, writes int, err error) {
	writesBefore := r.keda.Logs.HPAWrites(r.namespace.Name, hpa.GetName()).Count
	reconcilesBefore := r.keda.Logs.Reconciles(r.subject).Started
	if err := r.client.Patch(ctx, kube.RefOf(hpa), patch, subresource...); err != nil {
		return result, 0, err
	}
	result, err = r.operator().settle(ctx, r.subject, reconcilesBefore, false)
	writes = r.keda.Logs.HPAWrites(r.namespace.Name, hpa.GetName()).Count - writesBefore
	if err == nil && !neverSettles(result) {
		r.trace.Add(trace.Event{Provocation: &trace.Provocation{Stimulus: stimulus, HPAWrites: writes}})
	}
	return result, writes, err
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
		Kind:            subject.GetKind(),
		Deleting:        subject.GetDeletionTimestamp() != nil,
		Finalizer:       slices.Contains(subject.GetFinalizers(), kedaFinalizer),
		Pause:           pauseAnnotations(subject),
		Triggers:        typed.TriggerTypes(),
		IdleReplicas:    typed.Spec.IdleReplicaCount,
		MinReplicas:     typed.Spec.MinReplicaCount,
		Behavior:        typed.Spec.Advanced.HorizontalPodAutoscalerConfig.Behavior,
		Ready:           r.keda.Conditions.Reached(subject.GetUID()).Ready || kube.ConditionOf(subject, "Ready").Status == "True",
		Paused:          kube.ConditionOf(subject, "Paused").Status == "True",
		ExternalMetrics: len(typed.Status.ExternalMetricNames),
		ResourceMetrics: len(typed.Status.ResourceMetricNames),
		OtherHPAs:       others,
		UnmatchedKeys:   unmatchedKeys(r.keda.Logs.UnmatchedKeys(r.subject), typed.Spec.Triggers),
	}
	if hpa != nil {
		last := r.keda.Logs.HPAWrites(r.namespace.Name, hpa.GetName())
		state.HPA = &trace.HPA{Name: hpa.GetName(), Spec: specOf(hpa), Sent: last.Sent, Stored: last.Stored}
	}
	r.trace.Add(trace.Event{State: state})
	return nil
}
