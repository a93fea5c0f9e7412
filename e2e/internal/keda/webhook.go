package keda

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

// HasWebhooks reports whether the release has admission webhooks.
func (m *Monitor) HasWebhooks() bool { return slices.Contains(m.components, artifact.Webhooks) }

// AwaitWebhooks returns once the webhook's caches hold every Deployment and HPA as it is now.
func (m *Monitor) AwaitWebhooks(ctx context.Context) error {
	if !m.HasWebhooks() {
		return nil
	}
	select {
	case <-m.webhooks.request(false):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (m *Monitor) webhookRound(ctx context.Context, _ bool) error {
	mark := fmt.Sprintf("mark-%d-of-canary", m.canary.mark())
	deployment := kube.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: m.canary.namespace, Name: invalid}
	if err := errors.Join(
		m.client.Patch(ctx, deployment, fmt.Sprintf(`{"spec": {"template": {"spec": {"containers": [{"name": %q, "image": %q}]}}}}`, mark, kube.Image)),
		m.client.Patch(ctx, kube.RefOf(m.canary.hpa(invalid)), fmt.Sprintf(`{"spec": {"scaleTargetRef": {"name": %q}}}`, mark)),
	); err != nil {
		return err
	}
	if err := m.awaitDenial(ctx, m.canary.scaledObject(invalid, mark, cronTrigger), mark, metav1.DryRunAll); err != nil {
		return err
	}
	// No dry run, for which newer releases would not look at the Deployment.
	return m.awaitDenial(ctx, m.canary.scaledObject(invalid+"-"+mark, invalid, cpuTrigger), mark+" ")
}

func (m *Monitor) awaitDenial(ctx context.Context, object *kube.Object, quoting string, dryRun ...string) error {
	for {
		_, err := m.client.Create(ctx, object, metav1.CreateOptions{DryRun: dryRun})
		if err != nil && strings.Contains(err.Error(), "denied the request") && strings.Contains(err.Error(), quoting) {
			return nil
		}
		if err == nil && dryRun == nil {
			return errors.Join(errors.New("the webhook admitted an invalid canary"), m.client.Purge(ctx, kube.RefOf(object)))
		}
		if err := pause(ctx, retryPause); err != nil {
			return err
		}
	}
}

// IgnoredValidation returns the webhook's log lines about faults of an object that it admitted.
//
// Those lines give a name but no namespace, and many objects share a name. So a copy with a name
// of its own is sent as a dry run, and only complaints that it draws too are the object's.
func (m *Monitor) IgnoredValidation(ctx context.Context, admitted *kube.Object) ([]string, error) {
	suspects := m.Complaints(admitted.GetName())
	if len(suspects) == 0 {
		return nil, nil
	}
	twin, name := admitted.DeepCopy(), fmt.Sprint("twin-", m.canary.mark())
	twin.SetNamespace(m.canary.namespace)
	twin.SetName(name)
	if admitted.GetKind() == "ScaledObject" {
		_ = unstructured.SetNestedField(twin.Object, name, "spec", "scaleTargetRef", "name")
	}
	if _, err := m.client.Create(ctx, twin, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}); err != nil {
		return nil, context.Cause(ctx)
	}
	if err := m.Read(ctx); err != nil {
		return nil, err
	}
	var lines []string
	for _, complaint := range m.Complaints(name) {
		text := strings.ReplaceAll(complaint.Error, name, admitted.GetName())
		if i := slices.IndexFunc(suspects, func(suspect Entry) bool { return suspect.Error == text }); i >= 0 {
			lines = append(lines, suspects[i].Line)
		}
	}
	return lines, nil
}
