package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// KEDA's defaults, in seconds.
const (
	defaultPollingInterval = 30
	defaultCooldownPeriod  = 300
)

// scalable is the part of a ScaledObject or ScaledJob that steps read.
type scalable struct {
	Spec struct {
		Target struct {
			APIVersion, Kind, Name string
		} `json:"scaleTargetRef"`
		Triggers                          []trigger
		PollingInterval                   int
		CooldownPeriod                    *int
		InitialCooldownPeriod             int
		IdleReplicaCount, MinReplicaCount *int
		Fallback                          *struct{ FailureThreshold int }
		Advanced                          struct {
			HorizontalPodAutoscalerConfig struct{ Behavior json.RawMessage }
		}
	}
	Status struct {
		// These name the metrics that the operator put into the HPA.
		ExternalMetricNames, ResourceMetricNames []string
		Health                                   map[string]metricHealth
		LastActiveTime                           time.Time
	}
}

type trigger struct {
	Type, MetricType string
	Metadata         map[string]string
	UseCachedMetrics bool
	Authentication   struct{ Kind, Name string } `json:"authenticationRef"`
}

type metricHealth struct {
	Status           string
	NumberOfFailures int
}

// failures is KEDA's count for the metric that has failed most often in a row.
func (s scalable) failures() (most int) {
	for _, health := range s.Status.Health {
		most = max(most, health.NumberOfFailures)
	}
	return most
}

// fallsBackInPart reports that one failing metric is past the fallback's threshold, and another is
// not yet. KEDA counts for each, and when it is busy loses counts or ends a read after the first
// trigger, so passes alone do not tell. allFail is set if every server is known to fail.
func (s scalable) fallsBackInPart(allFail bool) bool {
	if s.Spec.Fallback == nil {
		return false
	}
	past, failing, withServer := 0, 0, 0
	for _, health := range s.Status.Health {
		if health.isFailing() {
			failing++
		}
		if health.NumberOfFailures > s.Spec.Fallback.FailureThreshold {
			past++
		}
	}
	for _, triggerType := range s.triggerTypes() {
		if keda.NeedsServer(triggerType) {
			withServer++
		}
	}
	return past > 0 && (past < failing || allFail && past < withServer)
}

func (h metricHealth) isFailing() bool { return h.Status == "Failing" }

// readScalable also reads an HPA's target. A field of the wrong type is left empty.
func readScalable(object *kube.Object) (typed scalable) {
	text, _ := object.MarshalJSON()
	_ = json.Unmarshal(text, &typed)
	return typed
}

func (s scalable) pollingInterval() time.Duration {
	return time.Duration(cmp.Or(s.Spec.PollingInterval, defaultPollingInterval)) * time.Second
}

// isCoolingDown reports whether only a timer keeps KEDA from scaling to zero.
func (s scalable) isCoolingDown(created time.Time) bool {
	return time.Since(created).Seconds() <= float64(s.Spec.InitialCooldownPeriod) ||
		time.Since(s.Status.LastActiveTime).Seconds() <= float64(*cmp.Or(s.Spec.CooldownPeriod, new(defaultCooldownPeriod)))
}

func (s scalable) usesCachedMetrics() bool {
	return slices.ContainsFunc(s.Spec.Triggers, func(t trigger) bool { return t.UseCachedMetrics })
}

func (s scalable) canScaleToZero() bool {
	return s.Spec.IdleReplicaCount != nil || s.Spec.MinReplicaCount == nil || *s.Spec.MinReplicaCount == 0
}

// pollsScale reports whether KEDA's own polls can change a ScaledObject's replicas, and not only its HPA.
func (s scalable) pollsScale() bool {
	return s.canScaleToZero() || s.Spec.Fallback != nil || s.usesCachedMetrics()
}

// hasScalingPolls is that for any object: a ScaledJob has nothing but its polls.
func hasScalingPolls(object *kube.Object) bool {
	return object.GetKind() == "ScaledJob" || readScalable(object).pollsScale()
}

func (s scalable) triggerTypes() []string {
	var types []string
	for _, trigger := range s.Spec.Triggers {
		types = append(types, trigger.Type)
	}
	return types
}

func pauseAnnotations(object *kube.Object) map[string]string {
	annotations := object.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return !strings.HasPrefix(key, keda.Paused) })
	return annotations
}

func targetOf(object *kube.Object) kube.Ref {
	target := readScalable(object).Spec.Target
	return kube.Ref{APIVersion: cmp.Or(target.APIVersion, "apps/v1"), Kind: cmp.Or(target.Kind, "Deployment"), Namespace: object.GetNamespace(), Name: target.Name}
}

// storedSubject returns nil if the subject is not there.
func (r *run) storedSubject(ctx context.Context) (*kube.Object, error) {
	subject, err := r.client.Get(ctx, r.subject)
	if meta.IsNoMatchError(err) {
		return nil, nil
	}
	return subject, err
}

// hpasOf returns the HPA that the object controls, if any, and the others on its target.
func (r *run) hpasOf(ctx context.Context, object *kube.Object) (own *kube.Object, others []string, err error) {
	if object.GetKind() != "ScaledObject" {
		return nil, nil, nil
	}
	hpas, err := r.client.List(ctx, kube.Ref{APIVersion: r.hpaAPI, Kind: hpaKind, Namespace: r.namespace.Name})
	for i := range hpas {
		if hpa := &hpas[i]; own == nil && metav1.IsControlledBy(hpa, object) {
			own = hpa
		} else if targetOf(hpa) == targetOf(object) {
			others = append(others, hpa.GetName())
		}
	}
	return own, others, err
}

func specOf(object *kube.Object) json.RawMessage {
	spec, _ := json.Marshal(object.Object["spec"]) // It came from JSON.
	return spec
}

// stopTrackingFields empties the subject's managedFields, which KEDA never reads. The API server then
// spends a third less on each of the many patches of its status. A refusal only costs that time.
func (r *run) stopTrackingFields(ctx context.Context) {
	_ = r.client.Patch(ctx, r.subject, `{"metadata": {"managedFields": [{}]}}`)
}
