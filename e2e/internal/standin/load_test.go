package standin

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/scenarios"
)

func TestLoadsAreReadAsPeopleTypeThem(t *testing.T) {
	loads, err := ParseLoads(" 0, 050 ,Down,")
	require.NoError(t, err)
	assert.Equal(t, []Load{"0", "50", Down}, loads)
	loads, err = ParseLoads("none")
	require.NoError(t, err)
	assert.Nil(t, loads)
	for list, want := range map[string]string{"1k": `"1k"`, "-1": `"-1"`, "2.5": "whole number", "1,none": `"none"`, "1,01": "twice", ",": "1 to 20", "absent": `"absent"`} {
		_, err := ParseLoads(list)
		assert.ErrorContains(t, err, want, list)
	}
}

func TestTriggersAreResolvedAsKEDAResolvesThem(t *testing.T) {
	scenario := new(scenarios.Scenario)
	for _, object := range []string{
		`{"kind": "Secret", "metadata": {"name": "s", "namespace": "keda"}, "data": {"host": "c2hhcmVk"}}`,
		`{"kind": "Secret", "metadata": {"name": "s"}, "stringData": {"host": "own", "TOPIC": "orders"}}`,
		`{"kind": "TriggerAuthentication", "metadata": {"name": "a"}, "spec": {"secretTargetRef": [{"parameter": "host", "name": "s", "key": "host"}]}}`,
		`{"kind": "ClusterTriggerAuthentication", "metadata": {"name": "a"}, "spec": {"podIdentity": {"provider": "aws"},
			"secretTargetRef": [{"parameter": "host", "name": "s", "key": "host"}]}}`,
		`{"kind": "Deployment", "metadata": {"name": "d"}, "spec": {"template": {"spec": {"containers": [
			{"name": "proxy"}, {"name": "main", "envFrom": [{"prefix": "APP_", "secretRef": {"name": "s"}}]}]}}}}`,
	} {
		scenario.Steps = append(scenario.Steps, scenarios.Step{Apply: &scenarios.Object{JSON: []byte(object)}})
	}
	scenario.Steps = append(scenario.Steps, scenarios.Step{Apply: &scenarios.Object{Reference: scenarios.Reference{Kind: "ScaledObject", Name: "o"}, JSON: []byte(
		`{"kind": "ScaledObject", "metadata": {"name": "o"}, "spec": {"scaleTargetRef": {"name": "d", "envSourceContainerName": "main"}, "triggers": [
			{"type": "kafka", "metadata": {"topicFromEnv": "APP_TOPIC", "host": "written", "query": "$${x}"}, "authenticationRef": {"name": "a"}},
			{"type": "redis", "authenticationRef": {"name": "a", "kind": "ClusterTriggerAuthentication"}}]}}`)}})
	assert.Equal(t, []ResolvedTrigger{
		{Type: "kafka", Parameters: map[string]string{"topic": "orders", "host": "own", "query": "${x}"}},
		{Type: "redis", Parameters: map[string]string{"host": "shared", PodIdentity: "aws"}},
	}, TriggersOf(scenario))
}
