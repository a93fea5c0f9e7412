package keda

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

// The canaries. A watch delivers changes in order, so once KEDA has reacted to a change of a
// canary, it has seen every earlier change of that kind.
const (
	// working is a sound ScaledObject, which must get its HPA and its metric.
	working = "working"
	// bySpec and byHPA are ScaledObjects that are being deleted, but held by a finalizer. The
	// operator answers a change of one's spec, or of the other's HPA, with one line in its log,
	// and with no write that could bring a second.
	bySpec = "by-spec"
	byHPA  = "by-hpa"
	// invalid is a Deployment without requests, and an HPA that is not KEDA's. The webhook must
	// quote their newest content when it denies a ScaledObject.
	invalid = "invalid"

	holdFinalizer = "keda-compat/hold"
	cronTrigger   = `{"type": "cron", "metadata": {"timezone": "UTC", "start": "0 0 1 1 *", "end": "1 0 1 1 *", "desiredReplicas": "1"}}`
	cpuTrigger    = `{"type": "cpu", "metricType": "Utilization", "metadata": {"value": "50"}}`
)

type canary struct {
	namespace string
	marks     *atomic.Int32
}

func newCanary() canary {
	return canary{namespace: "keda-compat-canary-" + strings.ToLower(rand.Text()[:5]), marks: new(atomic.Int32)}
}

// mark returns a number that no earlier change of a canary has used.
func (c canary) mark() int32 { return c.marks.Add(1) }

func (c canary) scaledObject(name, target, trigger string) *kube.Object {
	return kube.MustParse(`{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": {"namespace": %q, "name": %q},
		"spec": {"scaleTargetRef": {"name": %q}, "minReplicaCount": 1, "triggers": [%s]}}`, c.namespace, name, target, trigger)
}

func (c canary) hpa(name string) *kube.Object {
	return kube.MustParse(`{"apiVersion": "autoscaling/v1", "kind": "HorizontalPodAutoscaler", "metadata": {"namespace": %q, "name": %q},
		"spec": {"maxReplicas": 1, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "none"}}}`, c.namespace, name)
}

func (c canary) ref(name string) kube.Ref {
	return kube.Ref{APIVersion: "keda.sh/v1alpha1", Kind: "ScaledObject", Namespace: c.namespace, Name: name}
}

// createCanaries may be called again, after an error or a crash.
func (m *Monitor) createCanaries(ctx context.Context) error {
	c := m.canary
	for _, object := range []*kube.Object{
		kube.NewNamespace(c.namespace, cluster.ScenarioLabel), kube.NewDeployment(c.namespace, working),
		kube.NewDeployment(c.namespace, invalid), c.hpa(invalid), c.scaledObject(working, working, cronTrigger),
	} {
		if err := m.ensure(ctx, object); err != nil {
			return err
		}
	}
	if _, err := m.createHeld(ctx, bySpec); err != nil {
		return err
	}
	owner, err := m.createHeld(ctx, byHPA)
	if err != nil {
		return err
	}
	hpa := c.hpa(byHPA)
	hpa.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
	return m.ensure(ctx, hpa)
}

func (m *Monitor) createHeld(ctx context.Context, name string) (*kube.Object, error) {
	object := m.canary.scaledObject(name, name, cronTrigger)
	object.SetFinalizers([]string{holdFinalizer})
	if err := errors.Join(m.ensure(ctx, object), m.client.Delete(ctx, m.canary.ref(name))); err != nil {
		return nil, err
	}
	held, err := m.client.Get(ctx, m.canary.ref(name))
	if err == nil && (held == nil || !slices.Contains(held.GetFinalizers(), holdFinalizer)) {
		err = fmt.Errorf("the canary %s was not held", name)
	}
	return held, err
}

func (m *Monitor) ensure(ctx context.Context, object *kube.Object) error {
	if _, err := m.client.Create(ctx, object, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

func (m *Monitor) canaryHPA() HPAWrites { return m.HPAWrites(m.canary.namespace, "keda-hpa-"+working) }

func (m *Monitor) awaitCanaryHPA(ctx context.Context) error {
	return m.Await(ctx, func() bool { return m.canaryHPA().Count > 0 })
}

// MetricsFlow returns nil if the adapter can give the HPA controller the canary's metric right now.
func (m *Monitor) MetricsFlow(ctx context.Context) error {
	var spec struct {
		Metrics []struct {
			External struct {
				Metric struct {
					Name     string
					Selector metav1.LabelSelector
				}
			}
		}
	}
	if json.Unmarshal(m.canaryHPA().Stored, &spec) != nil || len(spec.Metrics) == 0 {
		return errors.New("the canary's HPA has no metric")
	}
	metric := spec.Metrics[0].External.Metric
	_, err := m.client.Raw(ctx, fmt.Sprintf("/apis/external.metrics.k8s.io/v1beta1/namespaces/%s/%s?labelSelector=%s",
		m.canary.namespace, url.PathEscape(metric.Name), url.QueryEscape(labels.Set(metric.Selector.MatchLabels).String())))
	return err
}
