package steps

import (
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

const behaviorPath = "spec.advanced.horizontalPodAutoscalerConfig.behavior"

// unlimitedPolicies let an HPA go all the way in one pass.
const unlimitedPolicies = `[{"type": "Pods", "value": 1000000, "periodSeconds": 1}]`

// ShortenTimers edits a ScaledObject or ScaledJob so that nothing in it waits.
func ShortenTimers(subject *keda.Document) {
	object := keda.ReadScalable(subject.JSON())
	// Polls cost much, and only matter where they can scale.
	if object.PollsScale() {
		subject.Set(keda.PathOf("spec.pollingInterval"), "1")
	}
	if object.Kind != keda.ScaledObject {
		return
	}
	subject.Set(keda.PathOf("spec.cooldownPeriod"), "0")
	subject.Set(keda.PathOf("spec.initialCooldownPeriod"), keda.Absent)
	for _, direction := range []string{"scaleUp", "scaleDown"} {
		subject.Set(keda.PathOf(behaviorPath).With(direction, "stabilizationWindowSeconds"), "0")
		subject.Set(keda.PathOf(behaviorPath).With(direction, "policies"), unlimitedPolicies)
	}
}

// DivideTimers edits a ScaledObject or ScaledJob so that it runs cluster.TimeFactor times as fast.
// Timers are whole seconds, so it returns those that had to be rounded.
func DivideTimers(subject *keda.Document) (rounded []trace.RoundedTimer) {
	divide := func(path keda.Path, name string, seconds int, repeats bool) {
		divided := (seconds + cluster.TimeFactor/2) / cluster.TimeFactor
		if seconds > 0 {
			divided = max(divided, 1)
		}
		subject.Set(path, keda.ValueOf(divided))
		if ranAs := divided * cluster.TimeFactor; ranAs != seconds {
			rounded = append(rounded, trace.RoundedTimer{Name: name, Seconds: seconds, RanAs: ranAs, Repeats: repeats})
		}
	}
	object := keda.ReadScalable(subject.JSON())
	if object.PollsScale() {
		divide(keda.PathOf("spec.pollingInterval"), "pollingInterval", int(object.PollingInterval().Seconds()), false)
	}
	if object.Kind != keda.ScaledObject {
		return rounded
	}
	// A timeline starts from an object that has long been there.
	subject.Set(keda.PathOf("spec.initialCooldownPeriod"), keda.Absent)
	if object.CanScaleToZero() {
		divide(keda.PathOf("spec.cooldownPeriod"), "cooldownPeriod", int(object.CooldownPeriod().Seconds()), false)
	}
	// Without a behavior the controller's own timers apply, and it must not be given one.
	behavior, isGiven := object.Behavior()
	if !isGiven {
		return rounded
	}
	divideRules := func(direction string, rules keda.Rules) {
		path := keda.PathOf(behaviorPath).With(direction)
		divide(path.With("stabilizationWindowSeconds"), direction+".stabilizationWindowSeconds", *rules.StabilizationWindowSeconds, false)
		subject.Set(path.With("policies"), keda.ValueOf(rules.Policies))
		for i, policy := range subject.Children(path.With("policies")) {
			divide(policy.With("periodSeconds"), "a period of "+direction, rules.Policies[i].PeriodSeconds, true)
		}
	}
	divideRules("scaleUp", behavior.ScaleUp)
	divideRules("scaleDown", behavior.ScaleDown)
	return lo.Uniq(rounded)
}

// UnblockPods edits a workload so that its controller makes all of its pods at once.
func UnblockPods(kind string, workload *keda.Document) {
	switch kind {
	case "Deployment":
		// A Deployment that is paused from the start never gets a ReplicaSet. The user's has one.
		workload.Set(keda.PathOf("spec.paused"), keda.Absent)
	case "StatefulSet":
		workload.Set(keda.PathOf("spec.podManagementPolicy"), keda.ValueOf("Parallel"))
	}
}
