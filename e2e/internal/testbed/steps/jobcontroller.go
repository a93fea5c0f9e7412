package steps

import (
	"context"
	"slices"

	"github.com/samber/lo"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// maxDeadlineSeconds is the longest activeDeadlineSeconds that a step waits for.
const maxDeadlineSeconds = 60

// lookAtJobs tells whether the Job controller has more to do of its own accord.
func (r *run) lookAtJobs(ctx context.Context) (work podWork, err error) {
	jobs, err := kube.ListAs[batchv1.Job](ctx, r.client, r.jobs(), metav1.ListOptions{})
	if err != nil {
		return work, err
	}
	pods, err := kube.ListAs[corev1.Pod](ctx, r.client, podsIn(r.namespace.Name), metav1.ListOptions{})
	if err != nil {
		return work, err
	}
	refusals, err := r.podRefusals(ctx)
	for _, job := range jobs {
		own := lo.Filter(pods, func(pod corev1.Pod, _ int) bool { return metav1.IsControlledBy(&pod, &job) })
		work.isDue = work.isDue || refusals[job.UID] == "" && isJobBehind(job, own)
		work.awaitsDeadline = work.awaitsDeadline || awaitsDeadline(job)
	}
	return work, err
}

// isJobBehind reports whether a Job's status or pods will change although nothing else happens.
func isJobBehind(job batchv1.Job, pods []corev1.Pod) bool {
	isOthers := lo.FromPtrOr(job.Spec.ManagedBy, batchv1.JobControllerName) != batchv1.JobControllerName
	if isOthers || hasJobCondition(job, batchv1.JobComplete, batchv1.JobFailed) {
		return false
	}
	var active, terminating int32
	for _, pod := range pods {
		switch {
		case hasEnded(&pod):
		case pod.DeletionTimestamp != nil:
			terminating++
		case pod.Status.Phase != corev1.PodRunning:
			return true
		default:
			active++
		}
	}
	replacesOnlyFailed := lo.FromPtr(job.Spec.PodReplacementPolicy) == batchv1.Failed
	switch {
	case job.Status.Active != active:
		return true
	case lo.FromPtr(job.Spec.Suspend):
		return active > 0
	case isEnding(job):
		return terminating == 0
	case terminating > 0 && replacesOnlyFailed:
		return false
	}
	// The controller backs off for ten seconds or more before it replaces a pod that has failed.
	return active < wantedPods(job) || active == 0 && lo.FromPtr(job.Spec.Parallelism) > 0
}

// wantedPods is how many pods a Job that goes on has at least.
func wantedPods(job batchv1.Job) int32 {
	parallelism := lo.FromPtr(job.Spec.Parallelism)
	switch {
	case job.Spec.Completions != nil:
		return min(parallelism, *job.Spec.Completions-job.Status.Succeeded)
	case job.Status.Succeeded > 0:
		return 0
	}
	return parallelism
}

// isEnding reports whether a Job's result is settled, and it only waits for its pods to end.
func isEnding(job batchv1.Job) bool {
	return hasJobCondition(job, batchv1.JobFailureTarget, batchv1.JobSuccessCriteriaMet)
}

func awaitsDeadline(job batchv1.Job) bool {
	deadline := job.Spec.ActiveDeadlineSeconds
	return deadline != nil && *deadline <= maxDeadlineSeconds && job.Status.Active > 0
}

func hasJobCondition(job batchv1.Job, types ...batchv1.JobConditionType) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(condition batchv1.JobCondition) bool {
		return condition.Status == corev1.ConditionTrue && slices.Contains(types, condition.Type)
	})
}
