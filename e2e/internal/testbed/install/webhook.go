package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
)

// AwaitWebhooks returns once the webhook's caches hold every Deployment and HPA as it is now.
func (k *KEDA) AwaitWebhooks(ctx context.Context) error {
	if !slices.Contains(k.components, artifact.Webhooks) {
		return nil
	}
	return k.webhooks.await(ctx, false)
}

// webhookRound puts a new mark into the invalid canary's Deployment and HPA, and waits until the
// webhook quotes it from each.
func (k *KEDA) webhookRound(ctx context.Context, _ bool) error {
	mark := fmt.Sprintf("mark-%d-of-canary", k.canary.mark())
	deployment := kube.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: k.canary.namespace, Name: invalid}
	err := k.client.Patch(ctx, deployment, fmt.Sprintf(`{"spec": {"template": {"spec": {"containers": [{"name": %q, "image": %q}]}}}}`, mark, kube.Image))
	if err != nil {
		return err
	}
	err = k.client.Patch(ctx, kube.RefOf(k.canary.hpa(invalid)), fmt.Sprintf(`{"spec": {"scaleTargetRef": {"name": %q}}}`, mark))
	if err != nil {
		return err
	}
	if err := k.awaitDenial(ctx, k.canary.scaledObject(invalid, mark, cronTrigger), mark, metav1.DryRunAll); err != nil {
		return err
	}
	// This is no dry run, because newer releases would then not look at the Deployment.
	return k.awaitDenial(ctx, k.canary.scaledObject(invalid+"-"+mark, invalid, cpuTrigger), mark+" ")
}

// awaitDenial sends an object until the webhook denies it with words that hold a text.
func (k *KEDA) awaitDenial(ctx context.Context, object *kube.Object, text string, dryRun ...string) error {
	return poll(ctx, every(retryPause), func(ctx context.Context) (bool, error) {
		_, err := k.client.Create(ctx, object, metav1.CreateOptions{DryRun: dryRun})
		if err == nil && dryRun == nil {
			return false, errors.Join(errors.New("the webhook admitted an invalid canary"), k.client.Purge(ctx, kube.RefOf(object)))
		}
		isDenied := err != nil && strings.Contains(err.Error(), "denied the request")
		return isDenied && strings.Contains(err.Error(), text), nil
	})
}

// IgnoredValidation returns the webhook's log lines about faults of an object that it admitted.
//
// Those lines give a name but no namespace, and many objects share a name. So a copy with a name
// of its own is sent as a dry run, and only complaints that it draws too are the object's.
func (k *KEDA) IgnoredValidation(ctx context.Context, admitted *kube.Object) ([]string, error) {
	complaints := k.Logs.Complaints(admitted.GetName())
	if len(complaints) == 0 {
		return nil, nil
	}
	name := fmt.Sprint("twin-", k.canary.mark())
	twin := admitted.DeepCopy()
	twin.SetNamespace(k.canary.namespace)
	twin.SetName(name)
	if admitted.GetKind() == "ScaledObject" {
		_ = unstructured.SetNestedField(twin.Object, name, "spec", "scaleTargetRef", "name")
	}
	if _, err := k.client.Create(ctx, twin, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}); err != nil {
		// A copy that is refused proves nothing, so only the end of ctx is an error.
		return nil, context.Cause(ctx)
	}
	if err := k.Logs.Read(ctx); err != nil {
		return nil, err
	}
	var lines []string
	for _, complaint := range k.Logs.Complaints(name) {
		text := strings.ReplaceAll(complaint.Error, name, admitted.GetName())
		if i := slices.IndexFunc(complaints, func(earlier kedalog.Complaint) bool { return earlier.Error == text }); i >= 0 {
			lines = append(lines, complaints[i].Line)
		}
	}
	return lines, nil
}
