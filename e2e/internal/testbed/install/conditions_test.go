package install

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

func withConditions(kind, uid, ready, active string) *kube.Object {
	return kube.MustParse(`{"apiVersion": "keda.sh/v1alpha1", "kind": %q, "metadata": {"uid": %q},
		"status": {"conditions": [{"type": "Ready", "status": %q}, {"type": "Active", "status": %q}]}}`, kind, uid, ready, active)
}

func TestAStateThatWasOverwrittenStillCounts(t *testing.T) {
	var conditions Conditions
	for _, status := range [][2]string{{"True", "Unknown"}, {"False", "False"}, {"False", "True"}, {"False", "Unknown"}, {"False", "False"}} {
		conditions.note(withConditions("ScaledObject", "a", status[0], status[1]), false)
	}
	assert.True(t, conditions.Reached("a").Ready)
	assert.Equal(t, 2, conditions.Reached("a").Polls)
}

func TestANewListForgetsOnlyWhatWentOfItsOwnKind(t *testing.T) {
	var conditions Conditions
	kept := withConditions("ScaledObject", "kept", "True", "False")
	conditions.note(kept, false)
	conditions.note(withConditions("ScaledObject", "gone", "True", "False"), false)
	conditions.note(withConditions("ScaledJob", "job", "True", "False"), false)

	conditions.replace("ScaledObject", []kube.Object{*kept})

	assert.Equal(t, 1, conditions.Reached("kept").Polls)
	assert.False(t, conditions.Reached("gone").Stored)
	assert.True(t, conditions.Reached("job").Stored)
}
