package steps

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

func TestAStepIsLeftOutOnlyPastALimit(t *testing.T) {
	workload := keda.Scalable{Spec: keda.Spec{Triggers: []keda.Trigger{{Type: keda.KubernetesWorkload}}}}
	assert.Empty(t, limitAt(trace.LoadAt{Load: "1000"}, workload))
	assert.Contains(t, limitAt(trace.LoadAt{Load: "1001"}, workload), "1001 pods")

	withThreshold := func(threshold int) keda.Scalable {
		return keda.Scalable{Spec: keda.Spec{Fallback: &keda.Fallback{FailureThreshold: threshold}}}
	}
	assert.Empty(t, limitAt(trace.LoadAt{Load: "down"}, withThreshold(50)))
	assert.Contains(t, limitAt(trace.LoadAt{Load: "down"}, withThreshold(51)), "51 failed reads")
	assert.Empty(t, limitAt(trace.LoadAt{Load: "1001"}, withThreshold(51)))
}

func TestAFallIsAStepDownToTheIdleCount(t *testing.T) {
	for name, test := range map[string]struct {
		counts     []int
		idle, from int
	}{
		"a fall":                 {[]int{40, 0}, 0, 40},
		"and then a fallback":    {[]int{40, 0, 1, 3}, 0, 40},
		"to an idle count":       {[]int{40, 1, 2}, 1, 40},
		"only a fallback":        {[]int{40, 3}, 0, 0},
		"at zero from the start": {[]int{0, 1, 3}, 0, 0},
	} {
		from, fell := countBeforeFall(test.counts, test.idle)
		assert.Equal(t, test.from, from, name)
		assert.Equal(t, test.from > 0, fell, name)
	}
}

func TestAFallbackIsFollowedUntilNothingMoreCanComeOfIt(t *testing.T) {
	var done activity
	started := trace.Fallback{Started: true}
	inPart := trace.Fallback{Started: true, InPart: true}
	one := trace.Fallback{Counted: 1}
	for name, test := range map[string]struct {
		before, now trace.Fallback
		round       activity
		readsFail   bool
		want        activity
	}{
		"it has just started":          {one, started, longRest, true, shortRest},
		"it started a round ago":       {started, started, shortRest, true, done},
		"one trigger is behind":        {inPart, inPart, shortRest, true, shortRest},
		"that one has just caught up":  {inPart, started, shortRest, true, shortRest},
		"no read fails":                {trace.Fallback{}, trace.Fallback{}, shortRest, false, done},
		"the count stands for a while": {one, one, shortRest, true, longRest},
		"the count rises slowly":       {one, trace.Fallback{Counted: 2}, longRest, true, longRest},
		"the count stands for long":    {one, one, longRest, true, done},
	} {
		assert.Equal(t, test.want, nextFallbackRound(test.before, test.now, test.round, test.readsFail), name)
	}
}

func TestShortTimersKeepADisabledPolicy(t *testing.T) {
	subject := keda.Edit([]byte(`{"kind": "ScaledObject", "spec": {"minReplicaCount": 1, "initialCooldownPeriod": 60,
		"advanced": {"horizontalPodAutoscalerConfig": {"behavior": {"scaleDown": {"selectPolicy": "Disabled"}}}}}}`))
	ShortenTimers(subject)
	const noWait = `"stabilizationWindowSeconds": 0, "policies": ` + unlimitedPolicies
	assert.JSONEq(t, `{"kind": "ScaledObject", "spec": {"minReplicaCount": 1, "cooldownPeriod": 0, "advanced": {"horizontalPodAutoscalerConfig":
		{"behavior": {"scaleUp": {`+noWait+`}, "scaleDown": {"selectPolicy": "Disabled", `+noWait+`}}}}}}`, string(subject.JSON()))

	job := keda.Edit([]byte(`{"kind": "ScaledJob", "spec": {"minReplicaCount": 1}}`))
	ShortenTimers(job)
	assert.JSONEq(t, `{"kind": "ScaledJob", "spec": {"minReplicaCount": 1, "pollingInterval": 1}}`, string(job.JSON()))
}
