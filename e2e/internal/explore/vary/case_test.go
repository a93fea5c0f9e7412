package vary_test

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary/varytest"
)

const cron = "triggers: [{type: cron, metadata: {timezone: UTC}}]"

func TestFreshIsTheLastManifestWithoutItsPast(t *testing.T) {
	first, last := varytest.Apply("maxReplicaCount: 3, "+cron), varytest.Apply(cron)
	history := varytest.Case(t, first, varytest.Count, varytest.Delete, last, "restart: operator", varytest.Count)
	assert.Equal(t, "delete, apply, restart", history.History())
	fresh, exists := history.Fresh()
	require.True(t, exists)
	assert.Equal(t, varytest.Case(t, last, varytest.Count).ID(), fresh.ID())

	_, exists = varytest.Case(t, last).Fresh()
	assert.False(t, exists, "it has no past")
	_, exists = varytest.Case(t, last, varytest.Delete).Fresh()
	assert.False(t, exists, "nothing is left")
}

func TestAllRemovalsTogetherLeaveWhatTheCRDRequires(t *testing.T) {
	c := varytest.Case(t, "apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
		varytest.Apply("fallback: {replicas: 1, failureThreshold: 2}, triggers: [{type: a, metadata: {b: c}}, {type: d, name: e, metadata: {}}]"))
	smallest := c.Without(varytest.Releases(t, "2.20.2").Removals(c)...)
	assert.Equal(t, varytest.Case(t, varytest.Apply("triggers: []")).ID(), smallest.ID())
	assert.Contains(t, varytest.Spec(c), "fallback", "the case itself is left alone")
}

func TestAStepWithNothingToActOnIsNotPlayable(t *testing.T) {
	c := varytest.Case(t, varytest.Apply(`triggers: [{type: a, metadata: {url: "${METRIC_SERVER}"}}]`), "metric: 3", varytest.Delete, varytest.Apply(cron))
	require.True(t, c.IsPlayable())
	c.Steps = c.Steps[1:]
	assert.False(t, c.IsPlayable())
}

func TestTheUsersServersMoveIntoTheStandInDomain(t *testing.T) {
	address := base64.StdEncoding.EncodeToString([]byte("amqp://app:pw@amqp:5672/"))
	written := varytest.Case(t,
		"apply: {apiVersion: v1, kind: Secret, metadata: {name: s}, data: {host: "+address+"}}",
		"apply: {apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, metadata: {name: s}, spec: {secretTargetRef: [{parameter: host, name: s, key: host}]}}",
		varytest.Apply(`triggers: [{type: redis, metadata: {address: "redis:6379", listName: redis-jobs}},`+
			` {type: rabbitmq, authenticationRef: {name: s}, metadata: {queueName: q, mode: QueueLength, value: "1"}}]`))
	moved := vary.FromManifest(written.Scenario("own"))
	assert.Contains(t, string(moved.Steps[0].Apply.JSON), `"stringData":{"host":"amqp://app:pw@amqp.${STAND_IN}:5672/"}`)
	assert.Contains(t, varytest.Spec(moved), "address: redis.${STAND_IN}:6379")
	assert.Contains(t, varytest.Spec(moved), "listName: redis-jobs")
	assert.Equal(t, []string{"redis", "rabbitmq"}, moved.TriggerTypes())
}
