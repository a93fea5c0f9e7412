package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/fields"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

func TestAContradictionFailsAnObjectWhateverKEDAMadeOfIt(t *testing.T) {
	judge := func(seen events, contradictions ...trace.Contradiction) Judgement {
		return Judge(&trace.Trace{Events: seen, Contradictions: contradictions})
	}
	key := trace.Contradiction{Text: "a slip", IsMisspeltKey: true}
	reference := trace.Contradiction{Text: "no such key"}
	fine := withHPA("{}", nil)
	assert.Equal(t, verdict.HPACreated, judge(fine).Reason)
	assert.Equal(t, verdict.MisspeltKey, judge(fine, key).Reason)
	assert.Equal(t, verdict.BrokenReference, judge(fine, key, reference).Reason)
	assert.Equal(t, verdict.BrokenReference, judge(failing("dial tcp 10.0.0.1:1: connect: connection refused", 5, 5), reference).Reason)

	failed := judge(failing("no host given", 5, 5), reference)
	assert.Equal(t, verdict.ReconcileFails, failed.Reason)
	assert.Equal(t, "no such key. On the cluster: no host given", failed.Message())
	assert.Equal(t, verdict.ClusterFault, judge(events{{Fault: "etcd died"}}, reference).Reason)
}

func TestUnknownFieldsAreThoseThatWereDropped(t *testing.T) {
	const sent = `{"metadata": {"name": "a", "labels": {}, "lables": {"a": "b"}}, "status": {"a": 1},
		"spec": {"min": 0, "paused": false, "gone": null, "advance": {"a": 1}, "triggers": [{"type": "a", "cached": false}]}}`
	const stored = `{"metadata": {"name": "a", "uid": "1"}, "spec": {"min": 0, "triggers": [{"type": "a"}]}}`
	assert.Equal(t, []string{"metadata.lables", "spec.advance", "spec.paused", "spec.triggers[0].cached"}, fields.Unknown([]byte(sent), []byte(stored)))
	assert.Empty(t, fields.Unknown([]byte(stored), []byte(stored)))
}
