package steps

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

const never = time.Duration(-1)

// timeToRest is how long an unchanging value takes to be at rest, beside an HPA controller with that period.
func timeToRest(t *testing.T, look scaling, asked question, period time.Duration, adapter error) (took time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), stepTimeout)
		defer cancel()
		start := time.Now()
		clock := &scalingClock{
			passes:       func() int { return int(time.Since(start) / period) },
			look:         func(context.Context) (scaling, error) { return look, nil },
			adapterWorks: func(context.Context) error { return adapter },
		}
		since := clock.now()
		clock.start = since
		took = never
		if poll(ctx, func(ctx context.Context) (bool, error) { return clock.isAtRest(ctx, since, asked) }) == nil {
			took = time.Since(start)
		}
	})
	return took
}

func TestRestIsCountedInPassesAndPolls(t *testing.T) {
	const second = time.Second
	met, unmet := question{met: true, aboutReplicas: true}, question{aboutReplicas: true}
	for name, test := range map[string]struct {
		look    scaling
		asked   question
		period  time.Duration
		adapter error
		want    time.Duration
	}{
		"met":                      {scaling{hasHPA: true, pollingInterval: time.Hour}, met, second, nil, 3 * second},
		"a slow controller":        {scaling{hasHPA: true}, met, 15 * second, nil, 45 * second},
		"a stalled controller":     {scaling{hasHPA: true}, met, time.Hour, nil, never},
		"unmet":                    {scaling{hasHPA: true, failureThreshold: 2}, unmet, second, nil, 12 * second},
		"polls that can scale":     {scaling{hasHPA: true, pollsScale: true, pollingInterval: 30 * second}, met, second, nil, 45 * second},
		"a fallback still to come": {scaling{hasHPA: true, metricFails: true, failureThreshold: 5}, met, second, nil, 8 * second},
		"a dead adapter":           {scaling{hasHPA: true}, met, second, errors.New("down"), never},
		"a rate limit":             {scaling{hasHPA: true, holdsBack: "ScaleUpLimit"}, met, second, nil, never},
		"a cooldown":               {scaling{hasHPA: true, coolingDown: true}, met, second, nil, never},
		"unmet Jobs":               {scaling{isJob: true}, unmet, second, nil, never},
		"zero that does not come":  {scaling{hasHPA: true}, question{wantsZero: true}, second, nil, never},
	} {
		assert.Equal(t, test.want, timeToRest(t, test.look, test.asked, test.period, test.adapter), name)
	}
}

func lookAt(metric, conditions, behavior string) scaling {
	return scalingOf(kube.MustParse(`{"kind": "ScaledObject", "spec": {"minReplicaCount": 1}}`), kube.MustParse(
		`{"kind": "HorizontalPodAutoscaler", "spec": {"minReplicas": 1, "maxReplicas": 9, "behavior": {%s}, "metrics": [%s]}, "status": {"desiredReplicas": 9, "conditions": [%s]}}`,
		behavior, metric, conditions), false)
}

func TestOnlyWhatPodsWouldDecideNeedsPods(t *testing.T) {
	const (
		average = `{"external": {"target": {"type": "AverageValue"}}}`
		value   = `{"external": {"target": {"type": "Value"}}}`
		cpu     = `{"resource": {"name": "cpu"}}`
		active  = `{"type": "ScalingActive", "status": "True"}`
		atZero  = `{"type": "ScalingActive", "status": "False", "reason": "ScalingDisabled"}`
	)
	met, unmet := question{met: true, aboutReplicas: true}, question{aboutReplicas: true}
	assert.Empty(t, lookAt(average, active, "").needsPods(unmet))
	assert.Contains(t, lookAt(value, "", "").needsPods(unmet), "Value")
	assert.Contains(t, lookAt(cpu, "", "").needsPods(met), "cpu")
	assert.Empty(t, lookAt(cpu+","+average, active, "").needsPods(met))
	assert.Empty(t, lookAt(value, atZero, "").needsPods(met))
	assert.NotEmpty(t, lookAt(average, active, "").needsPods(question{aboutWorkload: true}))
}

func TestABoundOrADisabledPolicyIsNoTimer(t *testing.T) {
	const limited = `{"type": "ScalingLimited", "reason": "ScaleDownLimit"}`
	assert.Equal(t, "ScaleDownLimit", lookAt("", limited, "").holdsBack)
	assert.Empty(t, lookAt("", limited, `"scaleDown": {"selectPolicy": "Disabled"}`).holdsBack)
	assert.Empty(t, lookAt("", `{"type": "ScalingLimited", "reason": "TooManyReplicas"}`, "").holdsBack)
	assert.Empty(t, lookAt("", `{"type": "AbleToScale", "reason": "ScaleUpStabilized"}`, "").holdsBack)
}
