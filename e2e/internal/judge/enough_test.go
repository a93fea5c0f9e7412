package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

func TestOnlyAWrongObjectThatKeepsFlappingIsLeftAtOnce(t *testing.T) {
	traceOf := func(mismatch string, countsPerStep int) *trace.Trace {
		var counts []trace.Count
		for i, replicas := range []int{1, 4, 1, 4, 1, 4} {
			counts = append(counts, trace.Count{Step: i / countsPerStep, Replicas: replicas})
		}
		expectation := &trace.Expectation{AtRest: true, Samples: []trace.Sample{{Value: "1", Mismatch: mismatch}}}
		return &trace.Trace{Events: []trace.Event{{Expectation: expectation}, {Replicas: counts}}}
	}
	assert.True(t, IsWrongAndFlapping(traceOf("1, not 4", 6)))
	assert.False(t, IsWrongAndFlapping(traceOf("", 6)), "nothing is proven yet")
	assert.False(t, IsWrongAndFlapping(traceOf("1, not 4", 2)), "the steps themselves asked for each change")
}
