package steps

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// kubelet plays the kubelets of one namespace. It writes the status and the readings of pods, and
// runs no container.
type kubelet struct {
	*Cluster
	namespace string
	// bindsPods gives each pod a node, without which a deleted pod is gone at once.
	bindsPods bool
	// givesReadings is set if an HPA may ask for them.
	givesReadings bool

	lock sync.Mutex
	// running holds the pods that have started and not ended, oldest first, but for those that are only counted.
	running []*runningPod
	started map[types.UID]bool
	// terminating holds the deleted pods that end slowly.
	terminating map[types.UID]*corev1.Pod
	endsSlowly  bool
	readings    podReadings
	// mostPods is the highest number that have run at once.
	mostPods int
	// err is why the playing has ended, if it has.
	err error
}

type runningPod struct {
	*corev1.Pod
	// reported is nil until the pod's readings have been written.
	reported *scenarios.Readings
}

// playKubelet plays it until ctx ends, unless it is played already.
func (r *run) playKubelet(ctx context.Context) {
	if r.kubelet != nil {
		return
	}
	endsSlowly := func(step scenarios.Step) bool { return step.Pods == scenarios.PodsEndSlowly }
	k := &kubelet{
		Cluster:       r.Cluster,
		namespace:     r.namespace.Name,
		bindsPods:     slices.ContainsFunc(r.namespace.scenario.Steps, endsSlowly),
		givesReadings: !r.scalesJobs(),
		started:       map[types.UID]bool{},
		terminating:   map[types.UID]*corev1.Pod{},
	}
	r.kubelet = k
	r.namespace.hasPods = true
	go func() {
		err := k.client.WatchEach(ctx, podsIn(k.namespace), func(pod *kube.Object, isGone bool) error { return k.sync(ctx, pod, isGone) })
		if ctx.Err() == nil {
			r.abandonPods(ctx, err)
		}
	}()
}

func podsIn(namespace string) kube.Ref {
	return kube.Ref{APIVersion: "v1", Kind: "Pod", Namespace: namespace}
}

func refOfPod(pod *corev1.Pod) kube.Ref {
	return kube.Ref{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}
}

// sync takes a pod one step further in its life.
func (k *kubelet) sync(ctx context.Context, object *kube.Object, isGone bool) error {
	pod := new(corev1.Pod)
	if err := kube.Into(object, pod); err != nil {
		return err
	}
	k.lock.Lock()
	defer k.lock.Unlock()
	switch {
	case isGone:
		delete(k.terminating, pod.UID)
		delete(k.started, pod.UID)
		return k.forget(ctx, pod)
	case pod.DeletionTimestamp != nil:
		if err := k.forget(ctx, pod); err != nil {
			return err
		}
		if k.endsSlowly && !hasEnded(pod) {
			k.terminating[pod.UID] = pod
			return nil
		}
		return k.confirmDeletion(ctx, pod)
	case k.started[pod.UID] || hasEnded(pod):
		return nil
	}
	return k.start(ctx, pod)
}

func (k *kubelet) start(ctx context.Context, pod *corev1.Pod) error {
	k.started[pod.UID] = true
	isOnlyCounted := pod.Annotations[countedAnnotation] != ""
	if !isOnlyCounted {
		k.running = append(k.running, &runningPod{Pod: pod})
	}
	if len(k.running) > MaxPods {
		return tooManyPods(len(k.running))
	}
	// A thousand pods take long on a busy machine, and that is no reason to time out. Pods that
	// only replace others are no progress.
	if len(k.running) > k.mostPods {
		k.mostPods = len(k.running)
		k.noteProgress()
	}
	if k.bindsPods && pod.Spec.NodeName == "" {
		if err := k.bind(ctx, pod); err != nil {
			return unlessGone(err)
		}
	}
	// The readings come first, so that the HPA never finds a ready pod without them by chance.
	if err := k.reportReadings(ctx); err != nil {
		return err
	}
	return k.setStatus(ctx, pod, readyStatus(!isOnlyCounted && len(k.running) == 1))
}

// bind does a scheduler's work. The node need not exist.
func (k *kubelet) bind(ctx context.Context, pod *corev1.Pod) error {
	api, err := k.client.Resource(ctx, refOfPod(pod))
	if err != nil {
		return err
	}
	binding := kube.MustParse(`{"apiVersion": "v1", "kind": "Binding", "metadata": {"name": %q}, "target": {"kind": "Node", "name": "played"}}`, pod.Name)
	_, err = api.Create(ctx, binding, metav1.CreateOptions{}, "binding")
	return err
}

func (k *kubelet) setStatus(ctx context.Context, pod *corev1.Pod, status corev1.PodStatus) error {
	text, _ := json.Marshal(status) // A status always marshals.
	// The UID keeps the patch from a StatefulSet's next pod of the same name.
	patch := fmt.Sprintf(`{"metadata": {"uid": %q}, "status": %s}`, pod.UID, text)
	return unlessGone(k.client.Patch(ctx, refOfPod(pod), patch, "status"))
}

// unlessGone drops the error of a request about a pod that has been deleted or replaced meanwhile.
func unlessGone(err error) error {
	cause, hasCause := apierrors.StatusCause(err, metav1.CauseTypeFieldValueInvalid)
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) || hasCause && cause.Field == "metadata.uid" {
		return nil
	}
	return err
}

// forget takes a pod from those that run, together with its readings.
func (k *kubelet) forget(ctx context.Context, pod *corev1.Pod) error {
	i := slices.IndexFunc(k.running, func(running *runningPod) bool { return running.UID == pod.UID })
	if i < 0 {
		return nil
	}
	k.running = slices.Delete(k.running, i, i+1)
	if !k.givesReadings {
		return nil
	}
	if err := k.client.Delete(ctx, readingOf(refOfPod(pod))); err != nil {
		return err
	}
	return k.reportReadings(ctx)
}

// confirmDeletion ends a deleted pod, which the API server keeps until its kubelet has done so.
func (k *kubelet) confirmDeletion(ctx context.Context, pod *corev1.Pod) error {
	// Only a finalizer lets anyone see how the pod has ended.
	if len(pod.Finalizers) > 0 && !hasEnded(pod) {
		if err := k.setStatus(ctx, pod, endedStatus(pod, exitCodeOfSIGTERM)); err != nil {
			return err
		}
	}
	if grace := pod.DeletionGracePeriodSeconds; grace == nil || *grace == 0 {
		return nil
	}
	api, err := k.client.Resource(ctx, refOfPod(pod))
	if err != nil {
		return err
	}
	options := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: &metav1.Preconditions{UID: &pod.UID}}
	return unlessGone(api.Delete(ctx, pod.Name, options))
}

// act takes a pods step. number is 0 for all pods that run.
func (k *kubelet) act(ctx context.Context, action scenarios.PodAction, number int) error {
	k.lock.Lock()
	defer k.lock.Unlock()
	switch action {
	case scenarios.PodsSucceed:
		return k.end(ctx, number, 0)
	case scenarios.PodsFail:
		return k.end(ctx, number, 1)
	case scenarios.PodsEndSlowly:
		k.endsSlowly = true
	case scenarios.PodsReady:
		k.endsSlowly = false
		for _, pod := range k.terminating {
			if err := k.confirmDeletion(ctx, pod); err != nil {
				return err
			}
		}
		clear(k.terminating)
	}
	return nil
}

func (k *kubelet) end(ctx context.Context, number int, exitCode int32) error {
	if len(k.running) < max(number, 1) {
		return fmt.Errorf("pod %d cannot end, as %d are running", max(number, 1), len(k.running))
	}
	ending := slices.Clone(k.running)
	if number > 0 {
		ending = ending[number-1 : number]
	}
	for _, pod := range ending {
		if isRestarted(pod.Spec.RestartPolicy, exitCode) {
			return limitError(fmt.Sprintf("with restartPolicy %s a kubelet would restart the container, which is not played", pod.Spec.RestartPolicy))
		}
		if err := k.setStatus(ctx, pod.Pod, endedStatus(pod.Pod, exitCode)); err != nil {
			return err
		}
		if err := k.forget(ctx, pod.Pod); err != nil {
			return err
		}
	}
	return nil
}

// podCounts returns how many pods run and how many end slowly, or why the playing has ended.
func (k *kubelet) podCounts() (running, terminating int, err error) {
	k.lock.Lock()
	defer k.lock.Unlock()
	return len(k.running), len(k.terminating), k.err
}

// fail records why pods are no longer played. The first reason is the one that counts.
func (k *kubelet) fail(err error) {
	k.lock.Lock()
	defer k.lock.Unlock()
	if k.err == nil {
		k.err = err
	}
}
