package kind

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

func podRef(pod corev1.Pod) kube.Ref {
	return kube.Ref{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}
}

// listPods returns the pods of a namespace that have all the given labels.
func listPods(ctx context.Context, client *kube.Client, namespace string, having labels.Set) ([]corev1.Pod, error) {
	pods := kube.Ref{APIVersion: "v1", Kind: "Pod", Namespace: namespace}
	return kube.ListAs[corev1.Pod](ctx, client, pods, metav1.ListOptions{LabelSelector: having.String()})
}
