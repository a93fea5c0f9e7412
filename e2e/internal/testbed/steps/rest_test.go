package steps

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

const never = time.Duration(-1)

// pollingEvery is a KEDA whose polls show only after they were asked to.
func pollingEvery(interval time.Duration) *pollCounter {
	var shown int
	var due time.Time
	return &pollCounter{
		shown: func() int {
			if !due.IsZero() && !time.Now().Before(due) {
				shown, due = shown+1, time.Time{}
			}
			return shown
		},
		forget: func(context.Context) error {
			due = time.Now().Add(interval)
			return nil
		},
	}
}

// timeToRest is how long an unchanging value takes to be at rest, beside an HPA controller with that period.
func timeToRest(t *testing.T, look scalingState, asked question, period time.Duration, adapter error) (took time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), stepTimeout)
		defer cancel()
		start := time.Now()
		clock := &restClock{
			passes:       func() int { return int(time.Since(start) / period) },
			look:         func(context.Context) (scalingState, error) { return look, nil },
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
	polled := func(s scalingState, interval time.Duration) scalingState {
		s.pollsScale, s.pollingInterval, s.polls = true, second, pollingEvery(interval)
		return s
	}
	for name, test := range map[string]struct {
		look    scalingState
		asked   question
		period  time.Duration
		adapter error
		want    time.Duration
	}{
		"met":                       {scalingState{hasHPA: true, pollingInterval: time.Hour}, met, second, nil, 2 * second},
		"a slow controller":         {scalingState{hasHPA: true}, met, 15 * second, nil, 30 * second},
		"a stalled controller":      {scalingState{hasHPA: true}, met, time.Hour, nil, never},
		"unmet":                     {scalingState{hasHPA: true, failureThreshold: 2}, unmet, second, nil, 10 * second},
		"a fallback still to come":  {scalingState{hasHPA: true, metricFails: true, failureThreshold: 5}, met, second, nil, 7 * second},
		"half of a fallback":        {scalingState{hasHPA: true, metricFails: true, fallsBackInPart: true}, met, second, nil, never},
		"met for the second time":   {scalingState{hasHPA: true}, question{met: true, hasLeft: true}, second, nil, 30 * second},
		"a dead adapter":            {scalingState{hasHPA: true}, met, second, errors.New("down"), never},
		"a rate limit":              {scalingState{hasHPA: true, holdsBack: "ScaleUpLimit"}, met, second, nil, never},
		"a cooldown":                {scalingState{hasHPA: true, coolingDown: true}, met, second, nil, never},
		"what a cooldown may hold":  {scalingState{hasHPA: true, coolingDown: true}, question{met: true, aboutReplicas: true, stays: true}, second, nil, 2 * second},
		"pods without readings":     {scalingState{hasHPA: true, cannotLoad: true, podMetric: "cpu", hpaIsInactive: true}, unmet, second, nil, never},
		"an HPA that fails on them": {scalingState{hasHPA: true, hasPods: true, podMetric: "cpu", hpaIsInactive: true}, unmet, second, nil, 10 * second},
		"pods still to come":        {scalingState{hasHPA: true, podWork: podWork{isDue: true}}, met, second, nil, never},
		"a deadline to come":        {scalingState{hasHPA: true, podWork: podWork{awaitsDeadline: true}}, unmet, second, nil, never},
		"short of a held count":     {scalingState{hasHPA: true, holdsBack: "ScaleUpLimit"}, question{stays: true, surplus: -1}, second, nil, never},
		"past a held count":         {scalingState{hasHPA: true, holdsBack: "ScaleUpLimit"}, question{stays: true, surplus: 1}, second, nil, 10 * second},

		"slow polls":                {polled(scalingState{hasHPA: true}, 20*second), met, second, nil, 40 * second},
		"polls too soon to be real": {polled(scalingState{isJob: true}, second/5), unmet, second, nil, 2 * second},
		"stalled polls":             {polled(scalingState{isJob: true}, time.Hour), met, second, nil, never},
		"cached metrics":            {polled(scalingState{hasHPA: true, cachesMetrics: true}, 20*second), met, second, nil, 42 * second},
		"unmet Jobs":                {polled(scalingState{isJob: true}, second), unmet, second, nil, 3 * second},
		"zero that does not come":   {polled(scalingState{hasHPA: true}, 5*second), question{wantsZero: true}, second, nil, 15 * second},
		"zero after a cooldown":     {polled(scalingState{hasHPA: true, coolingDown: true}, second), question{wantsZero: true}, second, nil, never},
		"a fallback from zero":      {polled(scalingState{hasHPA: true, atZero: true, metricFails: true, failureThreshold: 2}, 5*second), unmet, second, nil, 25 * second},
		"polls that do not show":    {scalingState{hasHPA: true, pollsScale: true, pollingInterval: 30 * second}, met, second, nil, 60 * second},
		"unmet Jobs without polls":  {scalingState{isJob: true, pollsScale: true}, unmet, second, nil, never},
	} {
		assert.Equal(t, test.want, timeToRest(t, test.look, test.asked, test.period, test.adapter), name)
	}
}

func TestAPollThatComesAtOnceIsNotMissed(t *testing.T) {
	shown := 0
	counter := &pollCounter{shown: func() int { return shown }, forget: func(context.Context) error {
		shown++
		return nil
	}}
	require.NoError(t, counter.expectPoll(t.Context()))
	assert.True(t, counter.hasPolled())
}

func TestACooldownEnds(t *testing.T) {
	for spec, want := range map[string]bool{``: true, `"cooldownPeriod": 30`: false, `"cooldownPeriod": 0, "initialCooldownPeriod": 7200`: true} {
		object := kube.MustParse(`{"kind": "ScaledObject", "spec": {%s}, "status": {"lastActiveTime": %q}}`, spec, time.Now().Add(-time.Minute).Format(time.RFC3339))
		assert.Equal(t, want, isCoolingDown(readScalable(object), time.Now().Add(-time.Hour)), spec)
	}
}

func TestAFallbackIsInPartWhileOnlySomeFailingMetricsArePastTheThreshold(t *testing.T) {
	for health, want := range map[[4]any][2]bool{
		{"Failing", 3, "Failing", 2}: {true, true},
		{"Failing", 3, "Failing", 3}: {false, false},
		{"Failing", 2, "Failing", 1}: {false, false},
		{"Failing", 9, "Happy", 0}:   {false, true},
	} {
		typed := readScalable(kube.MustParse(`{"kind": "ScaledObject",
			"spec": {"fallback": {"failureThreshold": 2}, "triggers": [{"type": "redis"}, {"type": "cron"}, {"type": "redis"}]},
			"status": {"health": {"a": {"status": %q, "numberOfFailures": %d}, "b": {"status": %q, "numberOfFailures": %d}}}}`, health[:]...))
		assert.Equal(t, want, [2]bool{fallsBackInPart(typed, false), fallsBackInPart(typed, true)}, health)
	}
	assert.True(t, metrics{everyTrigger: scenarios.MetricFails}.allFail())
	assert.False(t, metrics{everyTrigger: scenarios.MetricFails, "refunds": "2"}.allFail())
	assert.False(t, metrics{"refunds": scenarios.MetricFails}.allFail())
}

func lookAt(metric, conditions, behavior string) scalingState {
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

func TestARateLimitEndsOnePeriodAfterTheLastStep(t *testing.T) {
	scaled := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	ends := func(reason string) time.Time {
		return readHPA(kube.MustParse(`{"kind": "HorizontalPodAutoscaler",
			"spec": {"minReplicas": 1, "maxReplicas": 20, "behavior": {"scaleUp": {"policies": [{"periodSeconds": 15}, {"periodSeconds": 60}]}}},
			"status": {"desiredReplicas": 5, "lastScaleTime": %q, "conditions": [{"type": "ScalingLimited", "reason": %q}]}}`,
			scaled.Format(time.RFC3339), reason)).rateLimitEnds()
	}
	assert.WithinDuration(t, scaled.Add(time.Minute), ends("ScaleUpLimit"), 0)
	assert.Zero(t, ends("DesiredWithinRange"))
}
