package steps

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/samber/lo"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/internal/keda"
)

const hpaKind = "HorizontalPodAutoscaler"

// hpasOf returns the HPA that an object controls, if any, and the names of the others on its target.
func (r *run) hpasOf(ctx context.Context, object *kube.Object) (own *kube.Object, others []string, err error) {
	if object.GetKind() != keda.ScaledObject {
		return nil, nil, nil
	}
	hpas, err := r.client.List(ctx, kube.Ref{APIVersion: r.hpaAPI, Kind: hpaKind, Namespace: r.namespace.Name})
	for i := range hpas {
		hpa := &hpas[i]
		if own == nil && metav1.IsControlledBy(hpa, object) {
			own = hpa
		} else if targetOf(hpa) == targetOf(object) {
			others = append(others, hpa.GetName())
		}
	}
	return own, others, err
}

// hpaPasses returns how often the HPA controller has looked at the targets in the namespace.
func (r *run) hpaPasses() int { return r.keda.Logs.Notes(r.namespace.Name).HPAPasses }

// typedHPA is an HPA of autoscaling/v2 or of v2beta2, which have the same fields.
type typedHPA autoscalingv2.HorizontalPodAutoscaler

func readHPA(object *kube.Object) typedHPA {
	var hpa autoscalingv2.HorizontalPodAutoscaler
	_ = kube.Into(object, &hpa) // The API server has checked the types.
	return typedHPA(hpa)
}

func (h typedHPA) condition(name autoscalingv2.HorizontalPodAutoscalerConditionType) autoscalingv2.HorizontalPodAutoscalerCondition {
	found, _ := lo.Find(h.Status.Conditions, func(c autoscalingv2.HorizontalPodAutoscalerCondition) bool { return c.Type == name })
	return found
}

func (h typedHPA) minReplicas() int32 { return lo.FromPtr(h.Spec.MinReplicas) }

// holdsBack returns the HPA's reason for not going all the way yet, if a timer is the cause. A bound
// or a disabled policy is no timer, since the HPA will never go further.
func (h typedHPA) holdsBack() string {
	reason := h.condition(autoscalingv2.AbleToScale).Reason
	if !strings.HasSuffix(reason, "Stabilized") {
		reason = h.condition(autoscalingv2.ScalingLimited).Reason
	}
	behavior := lo.FromPtr(h.Spec.Behavior)
	canRise := h.Status.DesiredReplicas < h.Spec.MaxReplicas && !judge.IsDisabled(behavior.ScaleUp)
	canFall := h.Status.DesiredReplicas > h.minReplicas() && !judge.IsDisabled(behavior.ScaleDown)
	if canRise && strings.HasPrefix(reason, "ScaleUp") || canFall && strings.HasPrefix(reason, "ScaleDown") {
		return reason
	}
	return ""
}

// podMetric describes a metric that the HPA cannot work out without pods, if it has one.
func (h typedHPA) podMetric() string {
	for _, metric := range h.Spec.Metrics {
		if metric.External == nil {
			return "the cpu or memory readings of pods"
		}
		if metric.External.Target.Type == autoscalingv2.ValueMetricType {
			return "the ready pods by which the HPA weighs a metric of type Value"
		}
	}
	return ""
}

// podResources returns what the HPA's cpu and memory metrics read.
func (h typedHPA) podResources() (resources []podResource) {
	for _, metric := range h.Spec.Metrics {
		if metric.Resource != nil {
			resources = append(resources, podResource{name: metric.Resource.Name})
		}
	}
	return append(resources, h.singleContainerResources()...)
}

func (h typedHPA) singleContainerResources() (resources []podResource) {
	for _, metric := range h.Spec.Metrics {
		if source := metric.ContainerResource; source != nil {
			resources = append(resources, podResource{name: source.Name, container: source.Container})
		}
	}
	return resources
}

// rateLimitEnds returns when the policies that hold the HPA back let it take its next step at the
// latest. It is the zero time if none does.
func (h typedHPA) rateLimitEnds() time.Time {
	behavior := lo.FromPtr(h.Spec.Behavior)
	rules := map[string]*autoscalingv2.HPAScalingRules{"ScaleUpLimit": behavior.ScaleUp, "ScaleDownLimit": behavior.ScaleDown}[h.holdsBack()]
	if rules == nil || h.Status.LastScaleTime == nil {
		return time.Time{}
	}
	longest := lo.Max(lo.Map(rules.Policies, func(policy autoscalingv2.HPAScalingPolicy, _ int) int32 { return policy.PeriodSeconds }))
	return h.Status.LastScaleTime.Add(time.Duration(longest) * time.Second)
}

// resourcesRead names the resources, such as cpu, of which the HPA has got readings.
func (h typedHPA) resourcesRead() []string {
	var names []string
	for _, metric := range h.Status.CurrentMetrics {
		name := cmp.Or(lo.FromPtr(metric.Resource).Name, lo.FromPtr(metric.ContainerResource).Name)
		if name != "" {
			names = append(names, string(name))
		}
	}
	return names
}
