package install

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// FailureEvents returns how often KEDA has reported each failure of an object's triggers in an
// Event. The log is no help for a ScaledJob: it leaves out such failures, or their namespace.
func (k *KEDA) FailureEvents(ctx context.Context, object *kube.Object) (map[string]int, error) {
	if err := k.events.await(ctx, false); err != nil {
		return nil, err
	}
	events, err := k.listEvents(ctx, object.GetNamespace(), "reason=KEDAScalerFailed,involvedObject.uid="+string(object.GetUID()))
	counts := map[string]int{}
	for _, e := range events {
		message := strings.TrimPrefix(e.Message, "(combined from similar events): ")
		counts[message] += int(max(1, e.Count, lo.FromPtr(e.Series).Count))
	}
	return counts, err
}

// Events returns the reason and the message of each Event in a namespace.
func (k *KEDA) Events(ctx context.Context, namespace string) ([]string, error) {
	if err := k.events.await(ctx, false); err != nil {
		return nil, err
	}
	events, err := k.listEvents(ctx, namespace, "")
	var texts []string
	for _, e := range events {
		texts = append(texts, e.Reason+": "+e.Message)
	}
	return texts, err
}

// eventRound waits for the Event that KEDA sends for a new TriggerAuthentication. Before 2.20 it
// sends them in order; from then on an earlier one may still be under way.
func (k *KEDA) eventRound(ctx context.Context, _ bool) error {
	marker := kube.MustParse(`{"apiVersion": "keda.sh/v1alpha1", "kind": "TriggerAuthentication",
		"metadata": {"namespace": %q, "name": "mark-%d"}, "spec": {}}`, k.canary.namespace, k.canary.mark())
	if err := k.ensure(ctx, marker); err != nil {
		return err
	}
	// The first look comes after a pause, which also lets such an earlier Event arrive.
	err := wait.PollUntilContextCancel(ctx, retryPause, false, func(ctx context.Context) (bool, error) {
		events, err := k.listEvents(ctx, k.canary.namespace, "involvedObject.name="+marker.GetName())
		return len(events) > 0, err
	})
	if err != nil {
		return err
	}
	return k.client.Delete(ctx, kube.RefOf(marker))
}

func (k *KEDA) listEvents(ctx context.Context, namespace, selector string) ([]corev1.Event, error) {
	ref := kube.Ref{APIVersion: "v1", Kind: "Event", Namespace: namespace}
	events, err := kube.ListAs[corev1.Event](ctx, k.client, ref, metav1.ListOptions{FieldSelector: selector})
	if err != nil {
		return nil, fmt.Errorf("listing events: %w", err)
	}
	return events, nil
}
