package keda

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

// The canaries. A watch delivers changes in order, so once KEDA has reacted to a change of a
// canary, it has seen every earlier change of that kind.
const (
	// bySpec is a ScaledObject whose spec is changed; the operator must update its HPA.
	bySpec = "by-spec"
	// byHPA is a ScaledObject whose HPA is changed; the operator must put it back.
	byHPA = "by-hpa"
	// invalid is a Deployment without requests, and an HPA that is not KEDA's. The webhook must
	// quote their newest content when it denies a ScaledObject.
	invalid = "invalid"

	cronTrigger = `{"type": "cron", "metadata": {"timezone": "UTC", "start": "0 0 1 1 *", "end": "1 0 1 1 *", "desiredReplicas": "1"}}`
	cpuTrigger  = `{"type": "cpu", "metricType": "Utilization", "metadata": {"value": "50"}}`
	// leastMaxReplicas is below every mark.
	leastMaxReplicas = 2
)

type canary struct {
	namespace string
	marks     *atomic.Int32
}

func newCanary() canary {
	return canary{namespace: "keda-compat-canary-" + strings.ToLower(rand.Text()[:5]), marks: new(atomic.Int32)}
}

// mark returns a number that no earlier change of a canary has used.
func (c canary) mark() int { return leastMaxReplicas + 1 + int(c.marks.Add(1)) }

func (c canary) scaledObject(name, target, trigger string) *kube.Object {
	return kube.MustParse(`{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": {"namespace": %q, "name": %q},
		"spec": {"scaleTargetRef": {"name": %q}, "minReplicaCount": 1, "maxReplicaCount": %d, "triggers": [%s]}}`,
		c.namespace, name, target, leastMaxReplicas, trigger)
}

func (c canary) hpa(name string) kube.Ref {
	return kube.Ref{APIVersion: "autoscaling/v1", Kind: "HorizontalPodAutoscaler", Namespace: c.namespace, Name: name}
}

func (c canary) objects() []*kube.Object {
	return []*kube.Object{
		kube.NewNamespace(c.namespace, cluster.ScenarioLabel),
		kube.NewDeployment(c.namespace, bySpec), kube.NewDeployment(c.namespace, byHPA), kube.NewDeployment(c.namespace, invalid),
		kube.MustParse(`{"apiVersion": "autoscaling/v1", "kind": "HorizontalPodAutoscaler", "metadata": {"namespace": %q, "name": %q},
			"spec": {"maxReplicas": 1, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "none"}}}`, c.namespace, invalid),
		c.scaledObject(bySpec, bySpec, cronTrigger), c.scaledObject(byHPA, byHPA, cronTrigger),
	}
}

// OperatorCaughtUp returns a channel that closes once the operator has seen every change of an
// HPA so far (with specs, of a ScaledObject too), has finished what those caused, and the journal
// holds all of that.
func (m *Monitor) OperatorCaughtUp(specs bool) <-chan struct{} { return m.operator.request(specs) }

func (m *Monitor) operatorRound(ctx context.Context, specs bool) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return m.changeCanaryHPA(groupCtx) })
	if specs {
		group.Go(func() error { return m.changeCanarySpec(groupCtx) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if err := m.awaitIdle(ctx); err != nil {
		return err
	}
	return m.Read(ctx)
}

func (m *Monitor) changeCanaryHPA(ctx context.Context) error {
	hpa := m.canary.hpa("keda-hpa-" + byHPA)
	before := m.HPAWrites(hpa.Namespace, hpa.Name).Count
	if err := m.client.Patch(ctx, hpa, fmt.Sprintf(`{"spec": {"maxReplicas": %d}}`, m.canary.mark())); err != nil {
		return err
	}
	return m.Await(ctx, func() bool { return m.HPAWrites(hpa.Namespace, hpa.Name).Count > before })
}

func (m *Monitor) changeCanarySpec(ctx context.Context) error {
	mark := m.canary.mark()
	ref := kube.Ref{APIVersion: "keda.sh/v1alpha1", Kind: "ScaledObject", Namespace: m.canary.namespace, Name: bySpec}
	if err := m.client.Patch(ctx, ref, fmt.Sprintf(`{"spec": {"maxReplicaCount": %d}}`, mark)); err != nil {
		return err
	}
	return m.Await(ctx, func() bool { return m.canarySpec(bySpec).MaxReplicas >= mark })
}

type canarySpec struct {
	MaxReplicas int `json:"maxReplicas"`
	Metrics     []struct {
		External struct {
			Metric struct {
				Name     string               `json:"name"`
				Selector metav1.LabelSelector `json:"selector"`
			} `json:"metric"`
		} `json:"external"`
	} `json:"metrics"`
}

// canarySpec is what the operator last stored in a canary's HPA; it is empty before the first write.
func (m *Monitor) canarySpec(name string) (spec canarySpec) {
	_ = json.Unmarshal(m.HPAWrites(m.canary.namespace, "keda-hpa-"+name).Stored, &spec)
	return spec
}

// MetricsFlow returns nil if the adapter can give the HPA controller a canary's metric right now.
func (m *Monitor) MetricsFlow(ctx context.Context) error {
	spec := m.canarySpec(byHPA)
	if len(spec.Metrics) == 0 {
		return errors.New("the canary ScaledObject has no HPA")
	}
	metric := spec.Metrics[0].External.Metric
	_, err := m.client.Raw(ctx, fmt.Sprintf("/apis/external.metrics.k8s.io/v1beta1/namespaces/%s/%s?labelSelector=%s",
		m.canary.namespace, url.PathEscape(metric.Name), url.QueryEscape(labels.Set(metric.Selector.MatchLabels).String())))
	return err
}
