package install

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
)

// Canaries are objects of the suite's own, by which it tells that KEDA works and has caught up.
// A watch delivers changes in order, so once KEDA has reacted to a change of a canary, it has seen
// every earlier change of that kind. These are their names.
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

// canary builds the canaries of one installation, which have a namespace of their own.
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
func (k *KEDA) createCanaries(ctx context.Context) error {
	c := k.canary
	for _, object := range []*kube.Object{
		kube.NewNamespace(c.namespace, cluster.ScenarioLabel),
		kube.NewDeployment(c.namespace, working),
		kube.NewDeployment(c.namespace, invalid),
		c.hpa(invalid),
		c.scaledObject(working, working, cronTrigger),
	} {
		if err := k.ensure(ctx, object); err != nil {
			return err
		}
	}
	if _, err := k.createHeld(ctx, bySpec); err != nil {
		return err
	}
	owner, err := k.createHeld(ctx, byHPA)
	if err != nil {
		return err
	}
	hpa := c.hpa(byHPA)
	hpa.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
	return k.ensure(ctx, hpa)
}

// createHeld leaves a ScaledObject that is being deleted, but held by a finalizer.
func (k *KEDA) createHeld(ctx context.Context, name string) (*kube.Object, error) {
	object := k.canary.scaledObject(name, name, cronTrigger)
	object.SetFinalizers([]string{holdFinalizer})
	if err := errors.Join(k.ensure(ctx, object), k.client.Delete(ctx, k.canary.ref(name))); err != nil {
		return nil, err
	}
	held, err := k.client.Get(ctx, k.canary.ref(name))
	if err == nil && (held == nil || !slices.Contains(held.GetFinalizers(), holdFinalizer)) {
		err = fmt.Errorf("the canary %s was not held", name)
	}
	return held, err
}

// ensure creates an object, unless it exists.
func (k *KEDA) ensure(ctx context.Context, object *kube.Object) error {
	if _, err := k.client.Create(ctx, object, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

func (k *KEDA) canaryHPA() kedalog.HPAWrites {
	return k.Logs.HPAWrites(k.canary.namespace, "keda-hpa-"+working)
}

func (k *KEDA) awaitCanaryHPA(ctx context.Context) error {
	return k.Logs.Await(ctx, func() bool { return k.canaryHPA().Count > 0 })
}
