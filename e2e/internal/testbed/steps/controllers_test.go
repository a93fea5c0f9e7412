package steps

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

func TestAWorkloadIsBehindUntilItsPodsAreReady(t *testing.T) {
	for status, want := range map[string]bool{
		`{"observedGeneration": 2, "replicas": 3, "readyReplicas": 3}`: false,
		`{"observedGeneration": 1, "replicas": 3, "readyReplicas": 3}`: true,
		`{"observedGeneration": 2, "replicas": 4, "readyReplicas": 3}`: true,
		`{"observedGeneration": 2, "replicas": 3, "readyReplicas": 2}`: true,
	} {
		var counts workloadCounts
		object := kube.MustParse(`{"kind": "Deployment", "metadata": {"generation": 2}, "spec": {"replicas": 3}, "status": %s}`, status)
		require.NoError(t, kube.Into(object, &counts))
		assert.Equal(t, want, counts.isBehind(), status)
	}
}

func TestAJobIsBehindWhileItsControllerWillAct(t *testing.T) {
	in := func(phase corev1.PodPhase) []corev1.Pod {
		return []corev1.Pod{{Status: corev1.PodStatus{Phase: phase}}}
	}
	terminating := in(corev1.PodRunning)
	terminating[0].DeletionTimestamp = new(metav1.Now())
	const failing = `"conditions": [{"type": "FailureTarget", "status": "True"}]`
	for name, test := range map[string]struct {
		spec, status string
		pods         []corev1.Pod
		want         bool
	}{
		"new":                        {``, ``, nil, true},
		"its pod is pending":         {``, `"active": 1`, in(corev1.PodPending), true},
		"running":                    {``, `"active": 1`, in(corev1.PodRunning), false},
		"its pod has just succeeded": {``, `"active": 1`, in(corev1.PodSucceeded), true},
		"complete":                   {``, `"conditions": [{"type": "Complete", "status": "True"}]`, in(corev1.PodSucceeded), false},
		"backing off":                {``, `"failed": 1`, in(corev1.PodFailed), true},
		"suspended":                  {`, "suspend": true`, ``, nil, false},
		"another controller's":       {`, "managedBy": "example.com/queue"`, ``, nil, false},
		"failing, with a slow pod":   {``, failing, terminating, false},
		"failing, with none left":    {``, failing, nil, true},
		"a slow pod to replace":      {``, ``, terminating, true},
		"a slow pod to wait for":     {`, "podReplacementPolicy": "Failed"`, ``, terminating, false},
	} {
		var job batchv1.Job
		require.NoError(t, json.Unmarshal([]byte(`{"spec": {"parallelism": 1`+test.spec+`}, "status": {`+test.status+`}}`), &job), name)
		assert.Equal(t, test.want, isJobBehind(job, test.pods), name)
	}
}

func TestAPodEndsOnlyIfItsContainerIsNotRestarted(t *testing.T) {
	assert.False(t, isRestarted(corev1.RestartPolicyNever, 1))
	assert.False(t, isRestarted(corev1.RestartPolicyOnFailure, 0))
	assert.True(t, isRestarted(corev1.RestartPolicyOnFailure, 1))
	assert.True(t, isRestarted(corev1.RestartPolicyAlways, 0))
}
