package steps

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// podMetricsDefinition serves metrics.k8s.io from stored objects, so that no metrics server is needed.
const podMetricsDefinition = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
	"metadata": {"name": "pods.metrics.k8s.io", "annotations": {"api-approved.kubernetes.io": "unapproved, a stand-in"}},
	"spec": {"group": "metrics.k8s.io", "scope": "Namespaced", "names": {"kind": "PodMetrics", "plural": "pods", "singular": "podmetrics"},
		"versions": [{"name": "v1beta1", "served": true, "storage": true,
			"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`

// pods are Pod objects that are ready, although no container runs.
type pods struct {
	*Cluster
	namespace, prefix string
	template          corev1.PodTemplateSpec
	hasReadings       bool

	lock     sync.Mutex
	count    int
	readings scenarios.Readings
}

func (r *run) newPods(prefix string, template corev1.PodTemplateSpec, hasReadings bool) *pods {
	if len(template.Spec.Containers) == 0 {
		template.Spec.Containers = []corev1.Container{{Name: "main"}}
	}
	r.namespace.hasPods = true
	return &pods{Cluster: r.Cluster, namespace: r.namespace.Name, prefix: prefix, template: template, hasReadings: hasReadings}
}

func (p *pods) ref(number int) kube.Ref {
	return kube.Ref{APIVersion: "v1", Kind: "Pod", Namespace: p.namespace, Name: fmt.Sprintf("%s-%d", p.prefix, number)}
}

// readingOf returns the PodMetrics object that holds a pod's readings.
func readingOf(pod kube.Ref) kube.Ref {
	return kube.Ref{APIVersion: "metrics.k8s.io/v1beta1", Kind: "PodMetrics", Namespace: pod.Namespace, Name: pod.Name}
}

func (p *pods) setCount(ctx context.Context, count int) error {
	if count > maxPods {
		return tooManyPods(count)
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.count == 0 && count > 0 {
		if err := p.prepare(ctx); err != nil {
			return err
		}
	}
	for ; p.count < count; p.count++ {
		if err := p.add(ctx, p.count); err != nil {
			return err
		}
		// A thousand pods take long on a busy machine, and that is no reason to time out.
		p.noteProgress()
	}
	for ; p.count > count; p.count-- {
		err := p.client.Delete(ctx, p.ref(p.count-1))
		if err == nil && p.hasReadings {
			err = p.client.Delete(ctx, readingOf(p.ref(p.count-1)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prepare creates what pods and their readings need, and what no controller creates here.
func (p *pods) prepare(ctx context.Context) error {
	account := kube.MustParse(`{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"namespace": %q, "name": "default"}}`, p.namespace)
	if _, err := p.client.Create(ctx, account, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if !p.hasReadings {
		return nil
	}
	p.podMetrics.Lock()
	defer p.podMetrics.Unlock()
	if p.podMetrics.defined {
		return nil
	}
	err := p.client.Install(ctx, []*kube.Object{kube.MustParse(podMetricsDefinition)})
	p.podMetrics.defined = err == nil
	return err
}

func (p *pods) add(ctx context.Context, number int) error {
	ref := p.ref(number)
	pod := corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, Labels: p.template.Labels},
		Spec: corev1.PodSpec{
			// A trigger with groupByNode counts nodes, so each pod has one of its own.
			NodeName: ref.Name,
			// No kubelet would ever confirm that the pod has stopped.
			TerminationGracePeriodSeconds: new(int64(0)),
			AutomountServiceAccountToken:  new(false),
			Resources:                     p.template.Spec.Resources,
		},
	}
	for _, container := range p.template.Spec.Containers {
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: container.Name, Image: kube.Image, Resources: container.Resources})
	}
	text, _ := json.Marshal(pod) // A Pod always marshals.
	stored, err := p.client.Create(ctx, kube.MustParse("%s", text), metav1.CreateOptions{})
	if isRefusal(err) {
		return limitError("its pods cannot be played: " + err.Error())
	}
	if err != nil {
		return err
	}
	// The API server has filled in the requests, from the limits or a LimitRange.
	if err := kube.Into(stored, &pod); err != nil {
		return err
	}
	p.template.Spec.Containers = pod.Spec.Containers
	// The HPA distrusts the cpu readings of a pod that has just started.
	started := time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	err = p.client.Patch(ctx, ref, fmt.Sprintf(`{"status": {"phase": "Running", "startTime": %q,
		"conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": %[1]q}]}}`, started), "status")
	if err == nil && p.hasReadings {
		_, err = p.client.Create(ctx, p.reading(number), metav1.CreateOptions{})
	}
	return err
}

type containerReading struct {
	Name  string              `json:"name"`
	Usage corev1.ResourceList `json:"usage"`
}

// reading gives all the load to the first pod. The HPA uses only the sum, which so stays the same
// while pods come and go.
func (p *pods) reading(number int) *kube.Object {
	percent := map[corev1.ResourceName]int{corev1.ResourceCPU: p.readings.CPU, corev1.ResourceMemory: p.readings.Memory}
	var containers []containerReading
	for _, container := range p.template.Spec.Containers {
		usage := corev1.ResourceList{}
		for name, request := range container.Resources.Requests {
			usage[name] = resource.Quantity{}
			if number == 0 {
				thousandths := float64(request.MilliValue()) * float64(percent[name]) / 100
				usage[name] = *resource.NewMilliQuantity(int64(thousandths), resource.DecimalSI)
			}
		}
		containers = append(containers, containerReading{container.Name, usage})
	}
	ref := readingOf(p.ref(number))
	metadata, _ := json.Marshal(metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, Labels: p.template.Labels})
	readings, _ := json.Marshal(containers)
	return kube.MustParse(`{"apiVersion": %q, "kind": %q, "metadata": %s, "timestamp": %q, "window": "30s", "containers": %s}`,
		ref.APIVersion, ref.Kind, metadata, time.Now().UTC().Format(time.RFC3339), readings)
}

func (p *pods) setReadings(ctx context.Context, readings scenarios.Readings) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.readings = readings
	if p.count == 0 {
		return nil
	}
	patch, _ := p.reading(0).MarshalJSON()
	return p.client.Patch(ctx, readingOf(p.ref(0)), string(patch))
}
