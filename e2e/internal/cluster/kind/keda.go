package kind

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

const (
	operatorMetricsPort = 8080
	operatorLease       = "operator.keda.sh"
	// retiredLogs, under logRoot, keeps the logs of the pods that Restart deletes.
	retiredLogs = "retired-pods"
)

// installation is KEDA as pods.
type installation struct {
	node      node
	client    *kube.Client
	images    artifact.KEDAImages
	workloads map[artifact.Component]workload
	logs      map[artifact.Component]*podLog
	exits     *exitRecord
}

func (c *kindCluster) InstallKEDA(ctx context.Context) (cluster.KEDA, error) {
	manifest, err := kube.ReadManifest(c.images.Manifest)
	if err != nil {
		return nil, err
	}
	// The operator makes certificates in those releases that have webhooks.
	makesCertificates := slices.ContainsFunc(manifest, cluster.IsOfWebhooks)
	manifest, err = cluster.ToInstall(manifest, c.keda, c.settings)
	if err != nil {
		return nil, err
	}
	k := &installation{
		node: c.node, client: c.client, images: c.images, exits: newExitRecord(makesCertificates),
		workloads: map[artifact.Component]workload{}, logs: map[artifact.Component]*podLog{},
	}
	for component, image := range c.images.Images {
		if k.workloads[component], err = useImage(manifest, component, c.keda.Version, image.Reference, c.settings); err != nil {
			return nil, err
		}
		k.logs[component] = &podLog{server: c.logs, prefix: cluster.KEDANamespace + "_" + component.Deployment() + "-", container: k.workloads[component].container}
	}
	var loads errgroup.Group
	for _, image := range c.images.Images {
		loads.Go(func() error { return c.node.loadImage(ctx, image.Archive) })
	}
	if err := loads.Wait(); err != nil {
		return nil, err
	}
	if err := c.client.Install(ctx, manifest); err != nil {
		return nil, err
	}
	return k, k.awaitStart(ctx, artifact.Operator)
}

// awaitStart waits until a component's container has started, whatever became of it.
func (k *installation) awaitStart(ctx context.Context, component artifact.Component) error {
	return await(ctx, component.Deployment()+" to start", func(ctx context.Context) error {
		pod, err := k.currentPod(ctx, component)
		if err != nil {
			return err
		}
		if len(terminations(pod)) > 0 {
			return nil
		}
		if len(pod.Status.ContainerStatuses) == 0 {
			return fmt.Errorf("pod %s is %s", pod.Name, pod.Status.Phase)
		}
		if waiting := pod.Status.ContainerStatuses[0].State.Waiting; waiting != nil {
			return fmt.Errorf("%s %s", waiting.Reason, waiting.Message)
		}
		return nil
	})
}

func (k *installation) pods(ctx context.Context, component artifact.Component) ([]corev1.Pod, error) {
	workload, ok := k.workloads[component]
	if !ok {
		return nil, fmt.Errorf("this KEDA has no %s", component)
	}
	return listPods(ctx, k.client, cluster.KEDANamespace, workload.selector)
}

func (k *installation) currentPod(ctx context.Context, component artifact.Component) (corev1.Pod, error) {
	pods, err := k.pods(ctx, component)
	if err != nil {
		return corev1.Pod{}, err
	}
	for _, pod := range pods {
		if pod.DeletionTimestamp == nil {
			return pod, nil
		}
	}
	return corev1.Pod{}, fmt.Errorf("%s has no pod", component.Deployment())
}

func (k *installation) Bumps() map[string]string { return k.images.Bumps }

func (k *installation) Manifest() string { return k.images.Manifest }

func (k *installation) Log(component artifact.Component) cluster.Tail {
	return k.logs[component].tail()
}

func (k *installation) Exits(ctx context.Context) ([]cluster.Exit, error) {
	all, err := listPods(ctx, k.client, cluster.KEDANamespace, nil)
	if err != nil {
		return nil, err
	}
	pods := map[artifact.Component][]corev1.Pod{}
	for component, workload := range k.workloads {
		for _, pod := range all {
			if workload.selector.AsSelector().Matches(labels.Set(pod.Labels)) {
				pods[component] = append(pods[component], pod)
			}
		}
	}
	return k.exits.note(pods), nil
}

// Restart replaces the pod, because the kubelet's back-off is per pod. It scales to zero and
// back, since a deleted pod's successor would start while that one still runs.
func (k *installation) Restart(ctx context.Context, component artifact.Component) error {
	if _, err := k.Exits(ctx); err != nil {
		return err
	}
	old, err := k.pods(ctx, component)
	if err != nil {
		return err
	}
	for _, pod := range old {
		if err := k.retire(ctx, component, pod); err != nil {
			return err
		}
	}
	if err := k.scale(ctx, component, 0); err != nil {
		return err
	}
	err = await(ctx, component.Deployment()+" to end", func(ctx context.Context) error {
		pods, err := k.pods(ctx, component)
		if err == nil && len(pods) > 0 {
			return errors.New("its pod is still there")
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := k.logs[component].finishRelocated(ctx); err != nil {
		return err
	}
	if component == artifact.Operator {
		// The next operator would wait for this to expire.
		lease := kube.Ref{APIVersion: "coordination.k8s.io/v1", Kind: "Lease", Namespace: cluster.KEDANamespace, Name: operatorLease}
		if err := k.client.Delete(ctx, lease); err != nil {
			return err
		}
	}
	if err := k.scale(ctx, component, 1); err != nil {
		return err
	}
	return k.awaitStart(ctx, component)
}

// retire links a pod's log files to a place where they outlive it, so that its last lines are kept.
func (k *installation) retire(ctx context.Context, component artifact.Component, pod corev1.Pod) error {
	k.exits.ignore(pod.UID)
	dir := fmt.Sprintf("%s_%s_%s", pod.Namespace, pod.Name, pod.UID)
	_, err := k.node.shell(ctx, nil, `mkdir -p "$2"; if test -d "$1"; then cp -alf "$1" "$2"; fi`, path.Join(logRoot, podLogs, dir), path.Join(logRoot, retiredLogs))
	if err == nil {
		k.logs[component].relocate(dir, retiredLogs)
	}
	return err
}

func (k *installation) scale(ctx context.Context, component artifact.Component, replicas int) error {
	deployment := kube.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: cluster.KEDANamespace, Name: component.Deployment()}
	return k.client.Patch(ctx, deployment, fmt.Sprintf(`{"spec": {"replicas": %d}}`, replicas))
}

func (k *installation) OperatorMetrics(ctx context.Context) ([]byte, error) {
	pod, err := k.currentPod(ctx, artifact.Operator)
	if err != nil {
		return nil, err
	}
	return k.client.Raw(ctx, fmt.Sprintf("/api/v1/namespaces/%s/pods/%s:%d/proxy/metrics", pod.Namespace, pod.Name, operatorMetricsPort))
}
