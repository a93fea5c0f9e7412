package steps

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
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

// podReadings are what the readings steps have set.
type podReadings struct {
	// shared is what all pods use between them.
	shared scenarios.Readings
	// own holds the readings of single pods, by their number.
	own map[int]scenarios.Readings
}

// with returns the readings after a step. number is 0 for all pods.
func (p podReadings) with(readings scenarios.Readings, number int) podReadings {
	if number == 0 {
		return podReadings{shared: readings}
	}
	if p.own == nil {
		p.own = map[int]scenarios.Readings{}
	}
	p.own[number] = readings
	return p
}

// of gives all the shared load to the first pod. The HPA uses only the sum, which so stays the same
// while pods come and go.
func (p podReadings) of(number int) scenarios.Readings {
	readings, hasOwn := p.own[number]
	switch {
	case hasOwn:
		return readings
	case number == 1:
		return p.shared
	}
	return scenarios.Readings{Absent: p.shared.Absent, Without: p.shared.Without}
}

func (k *kubelet) setReadings(ctx context.Context, readings scenarios.Readings, number int) error {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.readings = k.readings.with(readings, number)
	return k.reportReadings(ctx)
}

// reportReadings writes those that have changed.
func (k *kubelet) reportReadings(ctx context.Context) error {
	if !k.givesReadings {
		return nil
	}
	for i, pod := range k.running {
		readings := k.readings.of(i + 1)
		if pod.reported != nil && *pod.reported == readings {
			continue
		}
		if err := k.report(ctx, pod.Pod, readings); err != nil {
			return fmt.Errorf("writing a pod's readings: %w", err)
		}
		pod.reported = &readings
	}
	return nil
}

func (k *kubelet) report(ctx context.Context, pod *corev1.Pod, readings scenarios.Readings) error {
	if err := k.definePodMetrics(ctx); err != nil {
		return err
	}
	ref := readingOf(refOfPod(pod))
	if readings.Absent {
		return k.client.Delete(ctx, ref)
	}
	metadata, _ := json.Marshal(metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, Labels: pod.Labels})
	containers, _ := json.Marshal(containerReadings(pod.Spec, readings))
	text := fmt.Sprintf(`{"apiVersion": %q, "kind": %q, "metadata": %s, "timestamp": %q, "window": "30s", "containers": %s}`,
		ref.APIVersion, ref.Kind, metadata, time.Now().UTC().Format(time.RFC3339), containers)
	_, err := k.client.Create(ctx, kube.MustParse("%s", text), metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return k.client.Patch(ctx, ref, text)
	}
	return err
}

func (c *Cluster) definePodMetrics(ctx context.Context) error {
	c.podMetrics.Lock()
	defer c.podMetrics.Unlock()
	if c.podMetrics.defined {
		return nil
	}
	err := c.client.Install(ctx, []*kube.Object{kube.MustParse(podMetricsDefinition)})
	c.podMetrics.defined = err == nil
	return err
}

// readingOf returns the PodMetrics object that holds a pod's readings.
func readingOf(pod kube.Ref) kube.Ref {
	return kube.Ref{APIVersion: "metrics.k8s.io/v1beta1", Kind: "PodMetrics", Namespace: pod.Namespace, Name: pod.Name}
}

type containerReading struct {
	Name  string              `json:"name"`
	Usage corev1.ResourceList `json:"usage"`
}

// containerReadings gives each container its share of the load, by its request. A resource that no
// container asks for has no reading, since a percentage of it means nothing.
func containerReadings(spec corev1.PodSpec, readings scenarios.Readings) []containerReading {
	percents := map[corev1.ResourceName]int{corev1.ResourceCPU: readings.CPU, corev1.ResourceMemory: readings.Memory}
	all := []containerReading{}
	for _, container := range runningContainers(spec) {
		if container.Name == readings.Without {
			continue
		}
		usage := corev1.ResourceList{}
		for name, percent := range percents {
			if isRequested(spec, podResource{name: name}) {
				request := container.Resources.Requests[name]
				thousandths := float64(request.MilliValue()) * float64(percent) / 100
				usage[name] = *resource.NewMilliQuantity(int64(thousandths), resource.DecimalSI)
			}
		}
		all = append(all, containerReading{container.Name, usage})
	}
	return all
}

// runningContainers returns a pod's containers and its native sidecars.
func runningContainers(spec corev1.PodSpec) []corev1.Container {
	hasExited := func(init corev1.Container) bool {
		return init.RestartPolicy == nil || *init.RestartPolicy != corev1.ContainerRestartPolicyAlways
	}
	return slices.Concat(spec.Containers, slices.DeleteFunc(slices.Clone(spec.InitContainers), hasExited))
}

// podResource is what a cpu or memory metric reads. Its container is empty if it reads all of them.
type podResource struct {
	name      corev1.ResourceName
	container string
}

// isRequested reports whether a load can show in a pod's readings of a resource.
func isRequested(spec corev1.PodSpec, read podResource) bool {
	return slices.ContainsFunc(runningContainers(spec), func(container corev1.Container) bool {
		_, hasRequest := container.Resources.Requests[read.name]
		return hasRequest && (read.container == "" || read.container == container.Name)
	})
}

// cannotLoad reports whether pods run, and none has the request from which one of these readings is made up.
func (k *kubelet) cannotLoad(resources []podResource) bool {
	k.lock.Lock()
	defer k.lock.Unlock()
	return len(k.running) > 0 && slices.ContainsFunc(resources, func(read podResource) bool {
		return !slices.ContainsFunc(k.running, func(pod *runningPod) bool { return isRequested(pod.Spec, read) })
	})
}
