package followup

import (
	"fmt"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

func withSpec(kind, triggers, more string) testbed.Scenario {
	scenario := scenarioOf(kind, triggers)
	scenario.Steps[0].Apply.JSON = fmt.Appendf(nil, `{"kind": %q, "spec": {"scaleTargetRef": {"name": "app"}, "triggers": [%s], %s}}`, kind, triggers, more)
	target := &scenarios.Object{
		Reference: scenarios.Reference{Kind: "Deployment", Name: "app"},
		JSON:      []byte(`{"kind": "Deployment", "metadata": {"name": "app"}, "spec": {"replicas": 9, "template": {"spec": {"containers": [{"resources": {"requests": {"cpu": "200m"}}}]}}}}`),
	}
	scenario.Steps = append([]scenarios.Step{{Apply: target}}, scenario.Steps...)
	return scenario
}

func TestATriggersLoadsComeFromItsOwnThreshold(t *testing.T) {
	const upTo40 = `"maxReplicaCount": 40`
	for _, test := range []struct{ trigger, more, want string }{
		{`{"type": "prometheus", "metadata": {"threshold": "5000"}}`, upTo40, "[1 105000 200000]"},
		{`{"type": "kafka", "metadata": {"activationLagThreshold": "50"}}`, upTo40, "[50 51 210 400]"},
		{`{"type": "kafka", "metadata": {"activationLagThreshold": "50"}}`, upTo40 + `, "minReplicaCount": 2`, "[210 400]"},
		{`{"type": "prometheus", "metadata": {"threshold": "0.1"}}`, `"maxReplicaCount": 30`, "[1 2 3]"},
		{`{"type": "prometheus", "metricType": "Value", "metadata": {"threshold": "300"}}`, upTo40, "[1 300 600]"},
		{`{"type": "redis", "metadata": {"listLength": "100"}}`, upTo40 + `, "minReplicaCount": 38`, "[4370]"},
		{`{"type": "cpu", "metricType": "Utilization", "metadata": {"value": "70"}}`, upTo40, "[1470 2800]"},
		{`{"type": "cpu", "metricType": "AverageValue", "metadata": {"value": "100m"}}`, upTo40, "[1050 2000]"},
		{`{"type": "kubernetes-workload", "metadata": {"value": "100"}}`, upTo40, "[1 1000]"},
		{`{"type": "prometheus", "metadata": {"threshold": "1"}}`, upTo40 + `, "advanced": {"scalingModifiers": {"formula": "a", "target": "2"}}`, "[1 42 80 80000]"},
		{`{"type": "prometheus", "metadata": {"threshold": "NaN"}}`, upTo40, "[1]"},
		{`{"type": "cron"}`, upTo40, "[cron-open]"},
	} {
		assert.Equal(t, test.want, fmt.Sprint(LoadsOfTriggers(withSpec(keda.ScaledObject, test.trigger, test.more))[0]), test.trigger)
	}
}

func TestAStepIsNotTakenTwice(t *testing.T) {
	taken := func(triggers string, asked ...trace.LoadAt) []trace.LoadAt {
		steps := ownStepsOf(&run{loads: []string{"100"}, ownLoads: asked}, scenarioOf(keda.ScaledObject, triggers))
		return lo.Map(steps, func(step testbed.OwnStep, _ int) trace.LoadAt { return step.LoadAt })
	}
	at100 := trace.LoadAt{Trigger: 1, Load: "100"}
	at200 := trace.LoadAt{Trigger: 1, Load: "200"}
	assert.Equal(t, []trace.LoadAt{at200}, taken(`{"type": "redis"}`, at100, at200))
	assert.Equal(t, []trace.LoadAt{at100, at200}, taken(`{"type": "redis"}, {"type": "cpu"}`, at100, at200))

	first := trace.LoadAt{Trigger: 1, Load: "cron-open"}
	second := trace.LoadAt{Trigger: 2, Load: "cron-open"}
	both := trace.LoadAt{Load: "cron-open"}
	assert.Equal(t, []trace.LoadAt{{Trigger: 2, Load: "5"}, both}, taken(`{"type": "cron"}, {"type": "redis"}`, first, trace.LoadAt{Trigger: 2, Load: "5"}))
	assert.Equal(t, []trace.LoadAt{first, second, both}, taken(`{"type": "cron"}, {"type": "cron"}`, first, second))
}

func TestATriggerWhoseRequestsWereNotRecognisedGetsNoLoadOfItsOwn(t *testing.T) {
	served := testbed.Served{PlayedTrigger: trace.PlayedTrigger{StandIn: []string{"redis.shop:6379"}}}
	owner := &run{ownLoads: []trace.LoadAt{{Trigger: 1, Load: "5"}}, served: []testbed.Served{served}}
	assert.NotEmpty(t, ownStepsOf(owner, scenarioOf(keda.ScaledObject, `{"type": "redis"}`))[0].Limit)
	owner.served[0].Requests = []string{"length of list jobs"}
	assert.Empty(t, ownStepsOf(owner, scenarioOf(keda.ScaledObject, `{"type": "redis"}`))[0].Limit)
}

func TestTheCopyToTimeHasEveryTimerDivided(t *testing.T) {
	plain := copyForTimeline(withSpec(keda.ScaledObject, `{"type": "redis"}`, `"initialCooldownPeriod": 600`), trace.Timeline{})
	_, hasBehavior := plain.ReadSubject().Behavior()
	assert.False(t, hasBehavior, "an HPA without one scales up by another rule")
	assert.Subset(t, plain.ReadSubject().Timing(), map[string]string{"pollingInterval": "2 s", "cooldownPeriod": "20 s", "initialCooldownPeriod": "0 s"})
	assert.Equal(t, trace.Timeline{PollingInterval: 30}, plain.Timeline)
	assert.Contains(t, string(plain.Steps[0].Apply.JSON), `"replicas":1,`)

	limited := copyForTimeline(withSpec(keda.ScaledObject, `{"type": "redis"}`, `"pollingInterval": 5,
		"advanced": {"horizontalPodAutoscalerConfig": {"behavior": {"scaleUp": {"policies": [{"type": "Pods", "value": 4, "periodSeconds": 50}]}}}}`), trace.Timeline{})
	assert.Subset(t, limited.ReadSubject().Timing(), map[string]string{
		"scaleUp.policies": "4 pods in 3 s", "scaleDown.policies": "100% in 1 s", "scaleDown.stabilizationWindowSeconds": "20 s",
	})
	assert.Equal(t, []trace.RoundedTimer{
		{Name: "pollingInterval", Seconds: 5, RanAs: 15}, {Name: "a period of scaleUp", Seconds: 50, RanAs: 45, Repeats: true},
	}, limited.Timeline.Rounded)
}

func TestTheTriggerToTime(t *testing.T) {
	formula := withSpec(keda.ScaledObject, `{"type": "cpu"}, {"type": "redis", "name": "rate"}, {"type": "redis", "name": "backlog"}`, `"advanced": {"scalingModifiers": {"formula": "backlog / rate"}}`)
	index, _ := TriggerToTime(formula.ReadSubject())
	assert.Equal(t, 2, index)
	_, whyNone := TriggerToTime(scenarioOf(keda.ScaledObject, `{"type": "cron"}`).ReadSubject())
	assert.NotEmpty(t, whyNone)
}
