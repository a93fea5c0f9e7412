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

func (k *KEDA) webhookRound(ctx context.Context, _ bool) error {
	mark := fmt.Sprintf("mark-%d-of-canary", k.canary.mark())
	deployment := kube.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: k.canary.namespace, Name: invalid}
	if err := errors.Join(
		k.client.Patch(ctx, deployment, fmt.Sprintf(`{"spec": {"template": {"spec": {"containers": [{"name": %q, "image": %q}]}}}}`, mark, kube.Image)),
		k.client.Patch(ctx, kube.RefOf(k.canary.hpa(invalid)), fmt.Sprintf(`{"spec": {"scaleTargetRef": {"name": %q}}}`, mark)),
	); err != nil {
		return err
	}
	if err := k.awaitDenial(ctx, k.canary.scaledObject(invalid, mark, cronTrigger), mark, metav1.DryRunAll); err != nil {
		return err
	}
	// No dry run, for which newer releases would not look at the Deployment.
	return k.awaitDenial(ctx, k.canary.scaledObject(invalid+"-"+mark, invalid, cpuTrigger), mark+" ")
}

func (k *KEDA) awaitDenial(ctx context.Context, object *kube.Object, quoting string, dryRun ...string) error {
	for {
		_, err := k.client.Create(ctx, object, metav1.CreateOptions{DryRun: dryRun})
		if err != nil && strings.Contains(err.Error(), "denied the request") && strings.Contains(err.Error(), quoting) {
			return nil
		}
		if err == nil && dryRun == nil {
			return errors.Join(errors.New("the webhook admitted an invalid canary"), k.client.Purge(ctx, kube.RefOf(object)))
		}
		if err := Pause(ctx, retryPause); err != nil {
			return err
		}
	}
}

// IgnoredValidation returns the webhook's log lines about faults of an object that it admitted.
//
// Those lines give a name but no namespace, and many objects share a name. So a copy with a name
// of its own is sent as a dry run, and only complaints that it draws too are the object's.
func (k *KEDA) IgnoredValidation(ctx context.Context, admitted *kube.Object) ([]string, error) {
	suspects := k.Logs.Complaints(admitted.GetName())
	if len(suspects) == 0 {
		return nil, nil
	}
	twin, name := admitted.DeepCopy(), fmt.Sprint("twin-", k.canary.mark())
	twin.SetNamespace(k.canary.namespace)
	twin.SetName(name)
	if admitted.GetKind() == "ScaledObject" {
		_ = unstructured.SetNestedField(twin.Object, name, "spec", "scaleTargetRef", "name")
	}
	if _, err := k.client.Create(ctx, twin, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}); err != nil {
		return nil, context.Cause(ctx)
	}
	if err := k.Logs.Read(ctx); err != nil {
		return nil, err
	}
	var lines []string
	for _, complaint := range k.Logs.Complaints(name) {
		text := strings.ReplaceAll(complaint.Error, name, admitted.GetName())
		if i := slices.IndexFunc(suspects, func(suspect kedalog.Complaint) bool { return suspect.Error == text }); i >= 0 {
			lines = append(lines, suspects[i].Line)
		}
	}
	return lines, nil
}
