package steps

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/scenarios"
)

func podWithSidecars(t *testing.T) (spec corev1.PodSpec) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(`{
		"containers": [{"name": "main", "resources": {"requests": {"cpu": "200m"}}}],
		"initContainers": [
			{"name": "migrate", "resources": {"requests": {"memory": "1Gi"}}},
			{"name": "proxy", "restartPolicy": "Always"}]}`), &spec))
	return spec
}

func TestOnlyContainersThatRunHaveReadings(t *testing.T) {
	for want, readings := range map[string]scenarios.Readings{
		`[{"name": "main", "usage": {"cpu": "300m"}}, {"name": "proxy", "usage": {"cpu": "0"}}]`: {CPU: 150, Memory: 50},
		`[{"name": "proxy", "usage": {"cpu": "0"}}]`:                                             {CPU: 150, Without: "main"},
	} {
		text, err := json.Marshal(containerReadings(podWithSidecars(t), readings))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(text))
	}
}

func TestALoadNeedsARequestToBeAPercentageOf(t *testing.T) {
	k := &kubelet{running: []*runningPod{{Pod: &corev1.Pod{Spec: podWithSidecars(t)}}}}
	assert.False(t, k.cannotLoad([]podResource{{name: corev1.ResourceCPU}, {name: corev1.ResourceCPU, container: "main"}}))
	assert.True(t, k.cannotLoad([]podResource{{name: corev1.ResourceCPU, container: "proxy"}}))
	assert.True(t, k.cannotLoad([]podResource{{name: corev1.ResourceMemory}}))
}

func TestAPodKeepsItsOwnReadingsUntilAllAreSet(t *testing.T) {
	readings := podReadings{}.with(scenarios.Readings{CPU: 300}, 0).with(scenarios.Readings{Absent: true}, 2)
	assert.Equal(t, []scenarios.Readings{{CPU: 300}, {Absent: true}, {}}, []scenarios.Readings{readings.of(1), readings.of(2), readings.of(3)})
	assert.Zero(t, readings.with(scenarios.Readings{CPU: 1}, 0).of(2))
	assert.True(t, readings.with(scenarios.Readings{Absent: true}, 0).of(3).Absent)
}
