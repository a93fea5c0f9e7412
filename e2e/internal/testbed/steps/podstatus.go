package steps

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const exitCodeOfSIGTERM = 143

func hasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// isRestarted reports whether a kubelet starts a container again after it has exited, so that its pod does not end.
func isRestarted(policy corev1.RestartPolicy, exitCode int32) bool {
	return policy == corev1.RestartPolicyAlways || policy == corev1.RestartPolicyOnFailure && exitCode != 0
}

// readyStatus dates a pod's start back, since the HPA distrusts the cpu readings of a pod that has
// just started. The first pod carries the load. It is dated back much further, because a ReplicaSet
// keeps the pod that has been ready for longest.
func readyStatus(isFirst bool) corev1.PodStatus {
	age := 24 * time.Hour
	if isFirst {
		age *= 30
	}
	started := metav1.NewTime(time.Now().Add(-age))
	return corev1.PodStatus{
		Phase:     corev1.PodRunning,
		StartTime: &started,
		Conditions: []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: started},
			{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: started},
		},
	}
}

// endedStatus is that of a pod whose containers have all just exited.
func endedStatus(pod *corev1.Pod, exitCode int32) corev1.PodStatus {
	now := metav1.Now()
	status := corev1.PodStatus{
		Phase:      corev1.PodSucceeded,
		Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: now}},
	}
	exit := &corev1.ContainerStateTerminated{ExitCode: exitCode, Reason: "Completed", FinishedAt: now}
	if exitCode != 0 {
		status.Phase = corev1.PodFailed
		exit.Reason = "Error"
	}
	for _, container := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, State: corev1.ContainerState{Terminated: exit},
		})
	}
	return status
}
