package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/fields"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

const (
	// editAnnotation makes a reapplied object differ from the stored one, as any real edit does.
	editAnnotation = "keda-compat/reapplied"
	// nameLabel is the operator's own label on a ScaledObject.
	nameLabel = "scaledobject.keda.sh/name"
	// applyManager owns the fields of a server-side apply.
	applyManager = "keda-compat-apply"
)

// apply stores an object, or tries to, and returns once the operator has dealt with it.
func (r *run) apply(ctx context.Context, step scenarios.Step) error {
	object := new(kube.Object)
	if err := object.UnmarshalJSON(step.Apply.Expand(r.values())); err != nil {
		return err
	}
	if !staysInKEDAsNamespace(step.Apply) {
		object.SetNamespace(r.namespace.Name)
	}
	ref := kube.RefOf(object)
	if r.mode == Reapply && ref == r.subject {
		annotate(object, editAnnotation, time.Now().Format(time.RFC3339Nano))
	}
	if err := r.beforeChange(ctx, ref); err != nil {
		return err
	}
	sendCtx, warnings := kube.CollectWarnings(ctx)
	stored, err := r.send(sendCtx, object, step)
	switch {
	case isRefusal(err):
		return r.noteRefusal(err, step.MayBeRejected)
	case err != nil:
		return err
	case !step.DryRun && !slices.Contains(r.present, ref):
		r.present = append(r.present, ref)
	}
	if ref == r.subject || ref.Kind == hpaKind {
		if err := r.noteAdmission(ctx, object, stored, warnings.Texts, step.DryRun); err != nil {
			return err
		}
	}
	if step.DryRun {
		return nil
	}
	err = r.afterChange(ctx)
	needsFieldOwners := slices.ContainsFunc(r.namespace.scenario.Steps, func(step scenarios.Step) bool { return step.ServerSide })
	if err == nil && ref == r.subject && r.subjectApplies == 1 && WaitsForScaling(r.namespace.scenario) && !needsFieldOwners {
		r.stopTrackingFields(ctx)
	}
	return err
}

func (r *run) values() scenarios.Values {
	name := r.namespace.Name
	return scenarios.Values{Namespace: name, MetricServer: r.files.URL() + "/" + name, StandInDomain: name + ".test", Now: r.namespace.now, TokenSecret: r.tokenSecret}
}

// annotate leaves annotations of the wrong type as they are, for the API server to judge.
func annotate(object *kube.Object, key, value string) {
	metadata, _ := object.Object["metadata"].(map[string]any)
	if annotations, ok := metadata["annotations"].(map[string]any); ok {
		annotations[key] = value
	} else if metadata["annotations"] == nil {
		object.SetAnnotations(map[string]string{key: value})
	}
}

func (r *run) noteRefusal(refusal error, tolerated bool) error {
	r.trace.Add(trace.Event{Refusal: &trace.Refusal{Words: refusal.Error(), ByWebhook: isDenial(refusal), Tolerated: tolerated}})
	if tolerated {
		return nil
	}
	return errEnded
}

// noteAdmission records what the API server dropped or warned of, and what the webhook only complained about.
func (r *run) noteAdmission(ctx context.Context, sent, stored *kube.Object, warnings []string, dryRun bool) error {
	withoutStatus := sent.DeepCopy()
	delete(withoutStatus.Object, "status")
	sentJSON, sentErr := withoutStatus.MarshalJSON()
	storedJSON, storedErr := stored.MarshalJSON()
	err := errors.Join(sentErr, storedErr, r.keda.Logs.Read(ctx))
	admission := &trace.Admission{Kind: sent.GetKind(), Subject: kube.RefOf(sent) == r.subject, DryRun: dryRun}
	admission.Dropped = fields.Missing("", sentJSON, storedJSON)
	if err == nil && admission.Subject {
		admission.Warnings = warnings
		admission.Complaints, err = r.keda.IgnoredValidation(ctx, sent)
	}
	if admission.Subject && !dryRun {
		r.subjectApplies++
	}
	r.trace.Add(trace.Event{Admission: admission})
	return err
}

// send stores an object, and notes it for the clean-up.
func (r *run) send(ctx context.Context, object *kube.Object, step scenarios.Step) (*kube.Object, error) {
	namespaced, err := r.client.Namespaced(ctx, kube.RefOf(object))
	if err != nil {
		return nil, err
	}
	if !namespaced {
		object.SetNamespace("")
	}
	switch {
	case step.DryRun:
		return r.createOrUpdate(ctx, object, step)
	case object.GetNamespace() != r.namespace.Name:
		return r.sendShared(ctx, object, step)
	}
	// It is noted first, because a request that is cut short may still be carried out.
	ref := kube.RefOf(object)
	uid, wasSent := r.namespace.sent[ref]
	r.namespace.sent[ref] = uid
	stored, err := r.createOrUpdate(ctx, object, step)
	if err == nil {
		r.namespace.sent[ref] = stored.GetUID()
	} else if isRefusal(err) && !wasSent {
		delete(r.namespace.sent, ref)
	}
	return stored, err
}

// createOrUpdate tries again for as long as only a race keeps the API server from judging the object.
func (r *run) createOrUpdate(ctx context.Context, object *kube.Object, step scenarios.Step) (stored *kube.Object, err error) {
	api, err := r.client.Resource(ctx, kube.RefOf(object))
	if err != nil {
		return nil, err
	}
	mayExist := r.mode == Reapply || slices.Contains(r.present, kube.RefOf(object))
	err = poll(ctx, func(ctx context.Context) (done bool, err error) {
		var existing *kube.Object
		if mayExist {
			if existing, err = r.client.Get(ctx, kube.RefOf(object)); err != nil {
				return false, err
			}
		}
		mayExist = true
		if err := r.checkFields(ctx, api, existing, object); err != nil {
			return true, err
		}
		stored, err = write(ctx, api, existing, object, step)
		wentMeanwhile := existing != nil && apierrors.IsNotFound(err) && !isDenial(err)
		if apierrors.IsConflict(err) && !isFieldConflict(err) || apierrors.IsAlreadyExists(err) || wentMeanwhile || r.isStaleDenial(err) {
			return false, nil
		}
		if followed := r.followed[kube.RefOf(object)]; followed != nil && err == nil && !step.DryRun {
			followed.due = existing == nil || existing.GetGeneration() != stored.GetGeneration()
		}
		return true, err
	})
	return stored, err
}

// write sends an object once, in the way that a step asks for. existing is nil if there is none.
func write(ctx context.Context, api dynamic.ResourceInterface, existing, object *kube.Object, step scenarios.Step) (*kube.Object, error) {
	var dryRun []string
	if step.DryRun {
		dryRun = []string{metav1.DryRunAll}
	}
	// By default every version prunes unknown fields.
	validation := ""
	if step.Strict {
		validation = metav1.FieldValidationStrict
	}
	switch {
	case step.ServerSide:
		text, _ := object.MarshalJSON() // It came from JSON.
		options := metav1.PatchOptions{DryRun: dryRun, FieldValidation: validation, FieldManager: applyManager}
		return api.Patch(ctx, object.GetName(), types.ApplyPatchType, text, options)
	case existing == nil:
		return api.Create(ctx, object, metav1.CreateOptions{DryRun: dryRun, FieldValidation: validation})
	}
	return api.Update(ctx, asUpdateOf(existing, object), metav1.UpdateOptions{DryRun: dryRun, FieldValidation: validation})
}

// asUpdateOf keeps what the operator added to an object, as `kubectl apply` does.
func asUpdateOf(existing, object *kube.Object) *kube.Object {
	update := object.DeepCopy()
	update.SetResourceVersion(existing.GetResourceVersion())
	if slices.Contains(existing.GetFinalizers(), kedaFinalizer) && !slices.Contains(update.GetFinalizers(), kedaFinalizer) {
		update.SetFinalizers(append(update.GetFinalizers(), kedaFinalizer))
	}
	for _, key := range []string{nameLabel, cluster.ControlledLabel} {
		if value, found := existing.GetLabels()[key]; found {
			update.SetLabels(labels.Merge(labels.Set{key: value}, update.GetLabels()))
		}
	}
	return update
}

// isStaleDenial recognises a webhook that has not yet seen an object that the steps made.
func (r *run) isStaleDenial(err error) bool {
	return isDenial(err) && slices.ContainsFunc(r.present, func(ref kube.Ref) bool {
		return strings.Contains(err.Error(), fmt.Sprintf("%s.%s %q not found", ref.Kind, strings.Split(ref.APIVersion, "/")[0], ref.Name))
	})
}

// isDenial recognises a refusal by a webhook.
func isDenial(err error) bool {
	return err != nil && strings.HasPrefix(err.Error(), "admission webhook ") && strings.Contains(err.Error(), "denied the request")
}

// isFieldConflict recognises a server-side apply of a field that another manager has changed.
func isFieldConflict(err error) bool {
	return apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict)
}

// isRefusal tells the API server's judgement of an object from its failure to give one.
func isRefusal(err error) bool {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	_, hasUnknownField := errors.AsType[unknownFields](err)
	return hasUnknownField || meta.IsNoMatchError(err) || answered && (isDenial(err) || isFieldConflict(err) || judge.IsRefusalCode(int(status.Status().Code)))
}
