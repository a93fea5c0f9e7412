package play

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// take performs a step, and returns once KEDA has dealt with it.
func (p *player) take(ctx context.Context, step scenarios.Step) error {
	switch {
	case step.Apply != nil:
		return p.apply(ctx, step)
	case step.Delete != nil:
		return p.delete(ctx, *step.Delete)
	case step.Restart != "":
		return p.restart(ctx)
	case step.Scale != nil:
		return p.scale(ctx, *step.Scale)
	case step.Metric != "":
		return p.setMetric(ctx, step.Metric)
	}
	return p.expect(ctx, step.Expect)
}

// beforeChange lets the webhook catch up, as it judges an object by what its caches hold.
func (p *player) beforeChange(ctx context.Context, ref kube.Ref, scalable bool) error {
	if scalable && p.webhooksBehind {
		if err := p.monitor.AwaitWebhooks(ctx); err != nil {
			return err
		}
	}
	if err := p.awaitLull(ctx, ref); err != nil {
		return err
	}
	p.webhooksBehind = true
	p.lastMark = p.monitor.Reconciles(p.subject).Started
	if scalable {
		p.followed[ref] = cmp.Or(p.followed[ref], new(progress))
		p.followed[ref].mark = p.monitor.Reconciles(ref).Started
	}
	return nil
}

// afterChange waits for the operator's reaction, of which there is none before the first ScaledObject.
func (p *player) afterChange(ctx context.Context) error {
	for _, ref := range p.present {
		object := p.followed[ref]
		if object == nil {
			continue
		}
		if err := p.monitor.Await(ctx, func() bool { return !object.due || p.monitor.Reconciles(ref).Started > object.mark }); err != nil {
			return err
		}
		object.due = false
		result, err := p.settle(ctx, ref, object.mark, true)
		if err != nil {
			return err
		}
		object.failure = result.failure
	}
	return nil
}

func (p *player) delete(ctx context.Context, reference scenarios.Reference) error {
	ref := p.ref(reference)
	if err := p.beforeChange(ctx, ref, reference.IsScalable()); err != nil {
		return err
	}
	before, err := p.client.Get(ctx, ref)
	if err == nil {
		err = p.client.Delete(ctx, ref)
	}
	if isRefusal(err) {
		p.evidence.Refusal = err.Error()
		return errDecided
	}
	if err == nil {
		err = p.afterChange(ctx)
	}
	p.present = slices.DeleteFunc(p.present, func(other kube.Ref) bool { return other == ref })
	delete(p.followed, ref)
	if err != nil || before == nil || ref.Kind != "ScaledObject" {
		return err
	}
	// Or a later step would race with the garbage collector for the HPA.
	return poll(ctx, func() (bool, error) {
		if held, err := p.client.Get(ctx, ref); held != nil || err != nil {
			return true, err
		}
		own, _, err := p.hpasOf(ctx, before)
		return own == nil, err
	})
}

func (p *player) restart(ctx context.Context) error {
	for ref, object := range p.followed {
		object.mark, object.due = p.monitor.Reconciles(ref).Started, true
	}
	if err := p.monitor.RestartOperator(ctx); err != nil {
		return err
	}
	return p.afterChange(ctx)
}

// scalable is the part of a ScaledObject or ScaledJob that the engine reads.
type scalable struct {
	Spec struct {
		Target struct {
			APIVersion string `json:"apiVersion"`
			Kind       string `json:"kind"`
			Name       string `json:"name"`
		} `json:"scaleTargetRef"`
		Triggers []struct {
			Type string `json:"type"`
		} `json:"triggers"`
		PollingInterval int `json:"pollingInterval"`
		Fallback        struct {
			FailureThreshold int `json:"failureThreshold"`
		} `json:"fallback"`
	} `json:"spec"`
	// Status names the metrics that the operator put into the HPA.
	Status struct {
		ExternalMetrics []string `json:"externalMetricNames"`
		ResourceMetrics []string `json:"resourceMetricNames"`
	} `json:"status"`
}

// readScalable also reads an HPA's target. The API server has checked the types of these fields.
func readScalable(object *kube.Object) (typed scalable) {
	_ = kube.Into(object, &typed)
	return typed
}

func targetOf(object *kube.Object) kube.Ref {
	target := readScalable(object).Spec.Target
	return kube.Ref{APIVersion: cmp.Or(target.APIVersion, "apps/v1"), Kind: cmp.Or(target.Kind, "Deployment"), Namespace: object.GetNamespace(), Name: target.Name}
}

// storedSubject returns nil if the subject is not there.
func (p *player) storedSubject(ctx context.Context) (*kube.Object, error) {
	subject, err := p.client.Get(ctx, p.subject)
	if meta.IsNoMatchError(err) {
		return nil, nil
	}
	return subject, err
}

func (p *player) scale(ctx context.Context, replicas int) error {
	subject, err := p.storedSubject(ctx)
	if err != nil {
		return err
	}
	target := kube.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: p.namespace, Name: defaultTarget}
	if subject != nil {
		target = targetOf(subject)
	}
	return p.client.Patch(ctx, target, fmt.Sprintf(`{"spec": {"replicas": %d}}`, replicas), "scale")
}

func (p *player) metricServer() string { return p.cluster.Files().URL() + "/" + p.namespace }

// setMetric publishes one answer that suits both a prometheus and a metrics-api trigger.
func (p *player) setMetric(ctx context.Context, text string) error {
	var body []byte
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		number := strconv.FormatFloat(value, 'f', -1, 64)
		body = fmt.Appendf(nil, `{"value": %s, "status": "success", "data": {"resultType": "vector", "result": [{"metric": {}, "value": [0, %q]}]}}`, number, number)
	}
	return p.cluster.Files().Put(ctx, p.namespace+"/api/v1/query", body)
}
