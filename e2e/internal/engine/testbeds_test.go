package engine

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestASecondClusterNeedsWorkForBoth(t *testing.T) {
	alone := func(count int) []testbed.Scenario {
		return slices.Repeat([]testbed.Scenario{{Scenario: &scenarios.Scenario{Alone: true}}}, count)
	}
	scaling := testbed.Scenario{Scenario: &scenarios.Scenario{Steps: []scenarios.Step{{Metric: "2"}}}}
	assert.True(t, isWorthTwoClusters(append(alone(minHeldUp), scaling)))
	assert.False(t, isWorthTwoClusters(append(alone(minHeldUp-1), scaling)))
	assert.False(t, isWorthTwoClusters(alone(minHeldUp)))
}
