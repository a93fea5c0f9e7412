package steps

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// storedSubject returns the ScaledObject or ScaledJob that the scenario is about, or nil if it is not there.
func (r *run) storedSubject(ctx context.Context) (*kube.Object, error) {
	subject, err := r.client.Get(ctx, r.subject)
	if meta.IsNoMatchError(err) {
		return nil, nil
	}
	return subject, err
}

// stopTrackingFields empties the subject's managedFields, which KEDA never reads. The API server then
// spends a third less on each of the many patches of its status. A refusal only costs that time.
func (r *run) stopTrackingFields(ctx context.Context) {
	_ = r.client.Patch(ctx, r.subject, `{"metadata": {"managedFields": [{}]}}`)
}

func readScalable(object *kube.Object) keda.Scalable {
	text, _ := object.MarshalJSON() // It came from JSON.
	return keda.ReadScalable(text)
}

func specOf(object *kube.Object) json.RawMessage {
	spec, _ := json.Marshal(object.Object["spec"]) // It came from JSON.
	return spec
}

// targetOf returns the target of a ScaledObject or of an HPA, which both call it scaleTargetRef.
func targetOf(object *kube.Object) kube.Ref {
	target := readScalable(object).Target()
	return kube.Ref{APIVersion: target.APIVersion, Kind: target.Kind, Namespace: object.GetNamespace(), Name: target.Name}
}

func pauseAnnotations(object *kube.Object) map[string]string {
	return lo.PickBy(object.GetAnnotations(), func(key, _ string) bool { return strings.HasPrefix(key, keda.Paused) })
}

// isCoolingDown reports whether a timer still keeps KEDA from scaling to zero.
func isCoolingDown(object keda.Scalable, created time.Time) bool {
	initialCooldown := time.Duration(object.Spec.InitialCooldownPeriod) * time.Second
	return time.Since(created) <= initialCooldown || time.Since(object.Status.LastActiveTime) <= object.CooldownPeriod()
}

// mostFailures returns KEDA's count for the metric that has failed most often in a row.
func mostFailures(object keda.Scalable) int {
	most := 0
	for _, health := range object.Status.Health {
		most = max(most, health.NumberOfFailures)
	}
	return most
}

func failingMetrics(object keda.Scalable) int {
	return lo.CountBy(lo.Values(object.Status.Health), keda.Health.IsFailing)
}

// fallsBackInPart reports that one failing metric is past the fallback's threshold, and another is
// not yet. KEDA counts for each metric. When it is busy it loses counts, or ends a read after the
// first trigger, so passes alone do not tell. allFail says that every server is known to fail.
func fallsBackInPart(object keda.Scalable, allFail bool) bool {
	if object.Spec.Fallback == nil {
		return false
	}
	past := lo.CountBy(lo.Values(object.Status.Health), func(health keda.Health) bool {
		return health.NumberOfFailures > object.Spec.Fallback.FailureThreshold
	})
	failing := failingMetrics(object)
	if allFail {
		failing = max(failing, lo.CountBy(object.TriggerTypes(), keda.NeedsServer))
	}
	return past > 0 && past < failing
}
