package steps

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// countedAnnotation marks a pod that is there only for a trigger to count, and so has no readings.
const countedAnnotation = "keda-compat/counted"

// barePods are pods that no controller of Kubernetes would make: those of a custom kind, and those
// that a trigger counts.
type barePods struct {
	*Cluster
	namespace, prefix string
	template          corev1.PodTemplateSpec
	count             int
}

func (r *run) newBarePods(prefix string, template corev1.PodTemplateSpec) *barePods {
	if len(template.Spec.Containers) == 0 {
		template.Spec.Containers = []corev1.Container{{Name: "main"}}
	}
	return &barePods{Cluster: r.Cluster, namespace: r.namespace.Name, prefix: prefix, template: template}
}

func (p *barePods) ref(number int) kube.Ref {
	return kube.Ref{APIVersion: "v1", Kind: "Pod", Namespace: p.namespace, Name: fmt.Sprintf("%s-%d", p.prefix, number)}
}

func (p *barePods) setCount(ctx context.Context, count int) error {
	if count > MaxPods {
		return tooManyPods(count)
	}
	for ; p.count < count; p.count++ {
		if err := p.add(ctx, p.count); err != nil {
			return err
		}
		// A thousand pods take long on a busy machine, and that is no reason to time out.
		p.noteProgress()
	}
	for ; p.count > count; p.count-- {
		if err := p.client.Delete(ctx, p.ref(p.count-1)); err != nil {
			return err
		}
	}
	return nil
}

// add takes only what bears on scaling from the template, which the kind's own controller may complete.
func (p *barePods) add(ctx context.Context, number int) error {
	ref := p.ref(number)
	pod := corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, Labels: p.template.Labels},
		Spec: corev1.PodSpec{
			// A trigger with groupByNode counts nodes, so each pod has one of its own.
			NodeName:                      ref.Name,
			TerminationGracePeriodSeconds: new(int64(0)),
			Resources:                     p.template.Spec.Resources,
			Containers:                    bareContainers(p.template.Spec.Containers),
			InitContainers:                bareContainers(p.template.Spec.InitContainers),
		},
	}
	if value, isCounted := p.template.Annotations[countedAnnotation]; isCounted {
		pod.Annotations = map[string]string{countedAnnotation: value}
	}
	text, _ := json.Marshal(pod) // A Pod always marshals.
	_, err := p.client.Create(ctx, kube.MustParse("%s", text), metav1.CreateOptions{})
	if isRefusal(err) {
		return podsRefused(err.Error())
	}
	return err
}

func bareContainers(containers []corev1.Container) (bare []corev1.Container) {
	for _, container := range containers {
		bare = append(bare, corev1.Container{Name: container.Name, Image: kube.Image, Resources: container.Resources, RestartPolicy: container.RestartPolicy})
	}
	return bare
}
