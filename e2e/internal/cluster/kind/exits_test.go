package kind

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
)

func ended(container string, code int32, at int64) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ContainerID: container, ExitCode: code, FinishedAt: metav1.Unix(at, 0)}}
}

func operatorPod(last, current corev1.ContainerState) map[artifact.Component][]corev1.Pod {
	return map[artifact.Component][]corev1.Pod{artifact.Operator: {{
		ObjectMeta: metav1.ObjectMeta{UID: "pod"},
		Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{LastTerminationState: last, State: current}}},
	}}}
}

func TestEachExitIsListedOnceAndRemembered(t *testing.T) {
	record, running := newExitRecord(false), corev1.ContainerState{}
	panicked := cluster.Exit{Component: artifact.Operator, Status: "exit status 2", Restarted: true}
	require.Equal(t, []cluster.Exit{panicked}, record.note(operatorPod(running, ended("a", 2, 1))))
	require.Equal(t, []cluster.Exit{panicked}, record.note(operatorPod(ended("a", 2, 1), running)))

	starved := ended("b", codeKilled, 2)
	starved.Terminated.Reason = "OOMKilled"
	want := []cluster.Exit{panicked, {Component: artifact.Operator, Status: "exit status 137 (OOMKilled)", Killed: true, Restarted: true}}
	require.Equal(t, want, record.note(operatorPod(starved, running)))
	require.Equal(t, want, record.note(nil))
}

func TestOnlyTheFirstCleanExitIsForCertificates(t *testing.T) {
	record := newExitRecord(true)
	require.Empty(t, record.note(operatorPod(ended("a", 0, 1), corev1.ContainerState{})))
	require.Equal(t, []cluster.Exit{{Component: artifact.Operator, Status: "exit status 0", Killed: true, Restarted: true}},
		record.note(operatorPod(ended("a", 0, 1), ended("b", 0, 2))))
}

func TestARestartIsNoExit(t *testing.T) {
	record := newExitRecord(false)
	record.ignore("pod")
	require.Empty(t, record.note(operatorPod(corev1.ContainerState{}, ended("a", 0, 1))))
}
