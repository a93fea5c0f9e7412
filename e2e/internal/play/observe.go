package play

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/e2e/internal/outside"
	"github.com/keda-compat/keda-compat/matrix"
)

const kedaFinalizer = "finalizer.keda.sh"

// observe gathers the evidence on the subject after the last step.
func (p *player) observe(ctx context.Context) error {
	subject, err := p.storedSubject(ctx)
	if p.part.WasAbsent = subject == nil && err == nil; subject == nil {
		p.evidence.Subject = p.stateOfAbsent()
		return err
	}
	if subject.GetDeletionTimestamp() != nil && !slices.Contains(subject.GetFinalizers(), kedaFinalizer) {
		p.evidence.Subject = observe.Released
		return nil
	}
	// Without a reconcile in the log, silence would be taken for success.
	if err := p.monitor.Await(ctx, func() bool { return p.monitor.Reconciles(p.subject).Started > 0 }); err != nil {
		return err
	}
	result, err := p.settle(ctx, p.subject, p.lastMark, false)
	if err == nil && result == (calm{}) && subject.GetDeletionTimestamp() == nil {
		result, err = p.provoke(ctx, subject)
	}
	if err != nil {
		return err
	}
	if p.evidence.Failure = result.failure; result.runaway {
		p.evidence.Writes = &matrix.Writes{Unprovoked: p.monitor.HPAWrites(p.namespace, "").Count}
	}
	if err := p.describe(ctx); err != nil {
		return err
	}
	if result.runaway || outside.Unreachable(result.failure) {
		// It would keep the operator's workers from the other scenarios.
		_ = p.client.Delete(ctx, p.subject)
	}
	return nil
}

func (p *player) stateOfAbsent() observe.State {
	if p.act == Revisit {
		return observe.Unknown
	}
	for _, step := range p.part.Scenario.Steps {
		if step.Apply != nil && !step.DryRun && p.ref(step.Apply.Reference) == p.subject {
			if slices.Contains(p.present, p.subject) || step.MayBeRejected {
				return observe.Unknown
			}
			return observe.Released
		}
	}
	return observe.NeverStored
}

// provoke changes the HPA's status, as the HPA controller does on a live cluster, and then forces
// a reconcile with a label. It never edits the ScaledObject: that would rebuild a stale scaler.
func (p *player) provoke(ctx context.Context, subject *kube.Object) (result calm, err error) {
	hpa, _, err := p.hpasOf(ctx, subject)
	if err != nil || hpa == nil {
		if subject.GetKind() == "ScaledJob" && kube.ConditionOf(subject, "Paused").Status != "True" {
			p.awaitFirstPoll(ctx, subject)
		}
		return result, err
	}
	p.awaitFirstPoll(ctx, subject)
	writesAfter := func(patch string, subresource ...string) int {
		before, mark := p.monitor.HPAWrites(p.namespace, hpa.GetName()).Count, p.monitor.Reconciles(p.subject).Started
		if err = p.client.Patch(ctx, kube.RefOf(hpa), patch, subresource...); err == nil {
			result, err = p.settle(ctx, p.subject, mark, false)
		}
		return p.monitor.HPAWrites(p.namespace, hpa.GetName()).Count - before
	}
	writes := new(matrix.Writes)
	// A change that brings no write rules a loop out.
	for change := 1; change <= observe.StatusChanges && !slices.Contains(writes.AfterStatusChanges, 0); change++ {
		status := fmt.Sprintf(`{"status": {"desiredReplicas": %d}}`, 1000+p.provocations.Add(1))
		if writes.AfterStatusChanges = append(writes.AfterStatusChanges, writesAfter(status, "status")); err != nil || result != (calm{}) {
			return result, err
		}
	}
	writes.AfterExtraLabel = writesAfter(fmt.Sprintf(`{"metadata": {"labels": {"keda-compat/nudge": "%s-%d"}}}`, hpa.GetResourceVersion(), p.provocations.Add(1)))
	p.evidence.Writes = writes
	return result, err
}

// awaitFirstPoll gives a trigger that panics, or whose server is absent, the chance to show it.
func (p *player) awaitFirstPoll(ctx context.Context, subject *kube.Object) {
	ctx, cancel := context.WithTimeout(ctx, firstPollTimeout)
	defer cancel()
	_ = p.monitor.Await(ctx, func() bool {
		return p.monitor.Reached(subject.GetUID()).Polled || slices.ContainsFunc(p.monitor.Namespace(p.namespace).Errors, outside.Unreachable)
	})
}

// hpasOf returns the HPA that the object controls, if any, and the others on its target.
func (p *player) hpasOf(ctx context.Context, object *kube.Object) (own *kube.Object, others []string, err error) {
	if object.GetKind() != "ScaledObject" {
		return nil, nil, nil
	}
	hpas, err := p.client.List(ctx, kube.Ref{APIVersion: p.hpaAPI, Kind: hpaKind, Namespace: p.namespace})
	for i := range hpas {
		if hpa := &hpas[i]; own == nil && metav1.IsControlledBy(hpa, object) {
			own = hpa
		} else if targetOf(hpa) == targetOf(object) {
			others = append(others, hpa.GetName())
		}
	}
	return own, others, err
}

// describe records how the subject and its HPA stand.
func (p *player) describe(ctx context.Context) error {
	subject, err := p.storedSubject(ctx)
	if err != nil || subject == nil {
		p.evidence.Subject = p.stateOfAbsent()
		return err
	}
	p.evidence.Subject = p.stateOf(subject)
	hpa, others, err := p.hpasOf(ctx, subject)
	if hpa == nil || err != nil {
		return err
	}
	wanted, _, _ := unstructured.NestedFieldNoCopy(subject.Object, "spec", "advanced", "horizontalPodAutoscalerConfig", "behavior")
	kept, _, _ := unstructured.NestedFieldNoCopy(hpa.Object, "spec", "behavior")
	wantedJSON, wantedErr := json.Marshal(wanted)
	keptJSON, keptErr := json.Marshal(kept)
	p.evidence.HPAName, p.evidence.OtherHPAs = hpa.GetName(), others
	p.evidence.HPA, err = json.Marshal(hpa.Object["spec"])
	if p.evidence.Failure == "" {
		p.noteDropped(hpaKind, observe.Missing("spec.behavior", wantedJSON, keptJSON))
	}
	typed := readScalable(subject)
	p.evidence.Unanswered = lacksExternalMetrics(typed)
	if last := p.monitor.HPAWrites(p.namespace, hpa.GetName()); last.Count > 0 {
		sent := observe.WithoutDefaults(last.Sent, wantedJSON, len(typed.Status.ExternalMetrics)+len(typed.Status.ResourceMetrics) > 0)
		p.evidence.Differences = observe.Differences(sent, last.Stored)
	}
	return errors.Join(err, wantedErr, keptErr)
}

func (p *player) stateOf(subject *kube.Object) observe.State {
	switch {
	case subject.GetDeletionTimestamp() != nil && slices.Contains(subject.GetFinalizers(), kedaFinalizer):
		return observe.Held
	case subject.GetDeletionTimestamp() != nil:
		return observe.Released
	case kube.ConditionOf(subject, "Paused").Status == "True":
		return observe.Paused
	case subject.GetKind() == "ScaledObject":
		return observe.Reconciled
	case p.monitor.Reached(subject.GetUID()).Ready || kube.ConditionOf(subject, "Ready").Status == "True":
		return observe.JobReady
	}
	return observe.Unknown
}

// lacksExternalMetrics recognises an HPA that KEDA built although an external scaler, which names
// its own metrics, was out of reach. What becomes of such an HPA says nothing about the versions.
func lacksExternalMetrics(subject scalable) bool {
	wanted, asksServer := 0, false
	for _, trigger := range subject.Spec.Triggers {
		if trigger.Type != "cpu" && trigger.Type != "memory" {
			wanted++
		}
		asksServer = asksServer || strings.HasPrefix(trigger.Type, "external")
	}
	return asksServer && len(subject.Status.ExternalMetrics) < wanted
}
