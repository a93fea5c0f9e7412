package play

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/observe"
	"github.com/keda-compat/keda-compat/scenarios"
)

const (
	// editAnnotation makes a reapplied object differ from the stored one, as any real edit does.
	editAnnotation = "keda-compat/reapplied"
	// nameLabel is the operator's own label on a ScaledObject.
	nameLabel = "scaledobject.keda.sh/name"
)

func (p *player) apply(ctx context.Context, step scenarios.Step) error {
	object := new(kube.Object)
	values := scenarios.Values{Namespace: p.namespace, MetricServer: p.metricServer(), Now: p.part.now}
	if err := object.UnmarshalJSON(step.Apply.Expand(values)); err != nil {
		return err
	}
	if object.GetNamespace() != cluster.KEDANamespace || step.Apply.IsScalable() {
		object.SetNamespace(p.namespace)
	}
	ref := kube.RefOf(object)
	if p.act == Reapply && ref == p.subject {
		annotate(object, editAnnotation, time.Now().Format(time.RFC3339Nano))
	}
	if err := p.beforeChange(ctx, ref, step.Apply.IsScalable()); err != nil {
		return err
	}
	stored, err := p.send(ctx, object, step.DryRun)
	switch {
	case isRefusal(err) && step.MayBeRejected:
		return nil
	case isRefusal(err):
		p.evidence.Refusal = err.Error()
		return errDecided
	case err != nil:
		return err
	case !step.DryRun && !slices.Contains(p.present, ref):
		p.present = append(p.present, ref)
	}
	if ref == p.subject || ref.Kind == hpaKind {
		if err := p.inspectAdmitted(ctx, object, stored); err != nil {
			return err
		}
	}
	if step.DryRun {
		return nil
	}
	return p.afterChange(ctx)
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

// inspectAdmitted notes what the API server dropped and what the webhook only complained about.
func (p *player) inspectAdmitted(ctx context.Context, sent, stored *kube.Object) error {
	withoutStatus := sent.DeepCopy()
	delete(withoutStatus.Object, "status")
	sentJSON, sentErr := withoutStatus.MarshalJSON()
	storedJSON, storedErr := stored.MarshalJSON()
	if err := errors.Join(sentErr, storedErr, p.monitor.Read(ctx)); err != nil {
		return err
	}
	p.noteDropped(sent.GetKind(), observe.Missing("", sentJSON, storedJSON))
	if kube.RefOf(sent) != p.subject {
		return nil
	}
	lines, err := p.monitor.IgnoredValidation(ctx, sent)
	p.evidence.Ignored = addNew(p.evidence.Ignored, lines...)
	return err
}

func (p *player) noteDropped(kind string, paths []string) {
	for _, path := range paths {
		p.evidence.Dropped = addNew(p.evidence.Dropped, fmt.Sprintf("the stored %s has no %s", kind, path))
	}
}

func addNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// send stores an object. One that scenarios share is sent only if it differs from the last time.
func (p *player) send(ctx context.Context, object *kube.Object, dryRun bool) (*kube.Object, error) {
	namespaced, err := p.client.Namespaced(ctx, kube.RefOf(object))
	if err != nil {
		return nil, err
	}
	if !namespaced {
		object.SetNamespace("")
	}
	if object.GetNamespace() == p.namespace || dryRun {
		return p.createOrUpdate(ctx, object, dryRun)
	}
	content, err := object.MarshalJSON()
	p.sharing.Lock()
	defer p.sharing.Unlock()
	if err != nil || p.shared[kube.RefOf(object)] == string(content) {
		return object, err
	}
	stored, err := p.createOrUpdate(ctx, object, false)
	if err != nil {
		return nil, err
	}
	p.shared[kube.RefOf(object)] = string(content)
	return stored, p.client.AwaitDefinedKind(ctx, stored)
}

// createOrUpdate asks for no strict field validation, so that every version prunes unknown fields.
func (p *player) createOrUpdate(ctx context.Context, object *kube.Object, dryRun bool) (stored *kube.Object, err error) {
	api, err := p.client.Resource(ctx, kube.RefOf(object))
	if err != nil {
		return nil, err
	}
	var modes []string
	if dryRun {
		modes = []string{metav1.DryRunAll}
	}
	mayExist := p.act == Reapply || object.GetNamespace() != p.namespace || slices.Contains(p.present, kube.RefOf(object))
	err = poll(ctx, func() (done bool, err error) {
		var existing *kube.Object
		if mayExist {
			if existing, err = p.client.Get(ctx, kube.RefOf(object)); err != nil {
				return false, err
			}
		}
		if mayExist = true; existing == nil {
			stored, err = api.Create(ctx, object, metav1.CreateOptions{DryRun: modes})
		} else {
			stored, err = api.Update(ctx, asUpdateOf(existing, object), metav1.UpdateOptions{DryRun: modes})
		}
		if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || existing != nil && apierrors.IsNotFound(err) && !isDenial(err) || p.isStaleDenial(err) {
			return false, nil
		}
		if followed := p.followed[kube.RefOf(object)]; followed != nil && err == nil && !dryRun {
			followed.due = existing == nil || existing.GetGeneration() != stored.GetGeneration()
		}
		return true, err
	})
	return stored, err
}

// asUpdateOf keeps what the operator added to an object, as `kubectl apply` does.
func asUpdateOf(existing, object *kube.Object) *kube.Object {
	update := object.DeepCopy()
	update.SetResourceVersion(existing.GetResourceVersion())
	if slices.Contains(existing.GetFinalizers(), kedaFinalizer) {
		update.SetFinalizers(addNew(update.GetFinalizers(), kedaFinalizer))
	}
	if name, found := existing.GetLabels()[nameLabel]; found {
		labels := map[string]string{nameLabel: name}
		for key, value := range update.GetLabels() {
			labels[key] = value
		}
		update.SetLabels(labels)
	}
	return update
}

// isStaleDenial recognises a webhook that has not yet seen an object that the steps made.
func (p *player) isStaleDenial(err error) bool {
	return isDenial(err) && slices.ContainsFunc(p.present, func(ref kube.Ref) bool {
		return strings.Contains(err.Error(), fmt.Sprintf("%s.%s %q not found", ref.Kind, strings.Split(ref.APIVersion, "/")[0], ref.Name))
	})
}

func isDenial(err error) bool {
	return err != nil && strings.HasPrefix(err.Error(), "admission webhook ") && strings.Contains(err.Error(), "denied the request")
}

// isRefusal tells the API server's judgement of an object from its failure to give one.
func isRefusal(err error) bool {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	return meta.IsNoMatchError(err) || answered && (isDenial(err) || slices.Contains(
		[]int32{http.StatusBadRequest, http.StatusForbidden, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, status.Status().Code))
}
