package keda

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const oddObject = `{"kind": "ScaledObject", "spec": {
	"future": 12345678901234567890, "minReplicaCount": "two", "cooldownPeriod": 0,
	"scaleTargetRef": {"name": "web"},
	"triggers": [{"type": "cpu", "metadata": {"value": 50}}, {"type": "redis"}]}}`

func TestAFieldOfTheWrongTypeHidesNoOther(t *testing.T) {
	object := ReadScalable([]byte(oddObject))
	assert.Equal(t, []string{"cpu", "redis"}, object.TriggerTypes())
	assert.Equal(t, Target{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}, object.Target())
	assert.Equal(t, 30*time.Second, object.PollingInterval())
	assert.Zero(t, object.CooldownPeriod())
	assert.Equal(t, 5*time.Minute, Scalable{}.CooldownPeriod())
}

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	document := Edit([]byte(oddObject))
	assert.JSONEq(t, oddObject, string(document.JSON()))

	document.Set(PathOf("spec.advanced.name"), Absent)
	assert.False(t, document.Has(PathOf("spec.advanced")), "removing a field makes no block for it")

	document.Set(document.Triggers()[0], Absent)
	document.Set(PathOf("spec.triggers.9.type"), ValueOf("cron"))
	document.Set(PathOf("metadata.annotations").With(Paused), ValueOf("true"))
	edited := ReadScalable(document.JSON())
	assert.Equal(t, []string{"redis", "cron"}, edited.TriggerTypes())
	assert.True(t, AsksForPause(edited.Metadata.Annotations))
	assert.Equal(t, Value("12345678901234567890"), document.Get(PathOf("spec.future")))
	assert.Equal(t, Absent, document.Get(PathOf("spec.triggers.-1")))
}

func TestOnlyAPlainFalseIsNoPause(t *testing.T) {
	for value, want := range map[string]bool{"true": true, "yes": true, "": true, "false": false} {
		assert.Equal(t, want, AsksForPause(map[string]string{Paused: value}), value)
	}
	assert.False(t, AsksForPause(map[string]string{PausedScaleIn: "true"}))
}

func TestAnInvalidQuantityHidesNeitherTriggersNorVariables(t *testing.T) {
	job := []byte(`{"kind": "ScaledJob", "spec": {
		"jobTargetRef": {"template": {"spec": {"containers": [{"resources": {"limits": {"memory": "512MB"}}, "env": [{"name": "HOST"}]}]}}},
		"triggers": [{"type": "redis"}]}}`)
	assert.Equal(t, []string{"redis"}, ReadScalable(job).TriggerTypes())
	assert.Len(t, ReadPod(ScaledJob, job).Container("").Env, 1)
	assert.Empty(t, ReadPod("Deployment", job).Container(""))
}
