package kind

import (
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
)

// Exit codes of a program that SIGKILL or SIGTERM ended.
const (
	codeKilled     = 137
	codeTerminated = 143
)

// exitRecord remembers container ends, of which a pod's status holds only the latest.
type exitRecord struct {
	lock  sync.Mutex
	exits []cluster.Exit
	seen  map[string]bool
	// ignored holds the pods that Restart ends, whose ends are not reported.
	ignored map[types.UID]bool
	// expectCertificateExit is set until an operator that makes its certificates has ended to load them.
	expectCertificateExit bool
}

func newExitRecord(makesCertificates bool) *exitRecord {
	return &exitRecord{seen: map[string]bool{}, ignored: map[types.UID]bool{}, expectCertificateExit: makesCertificates}
}

// note adds the ends that the pods show and returns all so far. The list only grows at its end.
func (r *exitRecord) note(pods map[artifact.Component][]corev1.Pod) []cluster.Exit {
	r.lock.Lock()
	defer r.lock.Unlock()
	type end struct {
		component artifact.Component
		state     *corev1.ContainerStateTerminated
	}
	var fresh []end
	for component, pods := range pods {
		for _, pod := range pods {
			for _, state := range terminations(pod) {
				if !r.ignored[pod.UID] && !r.seen[state.ContainerID] {
					r.seen[state.ContainerID] = true
					fresh = append(fresh, end{component, state})
				}
			}
		}
	}
	slices.SortStableFunc(fresh, func(a, b end) int { return a.state.FinishedAt.Compare(b.state.FinishedAt.Time) })
	for _, end := range fresh {
		if r.expectCertificateExit && end.component == artifact.Operator && end.state.ExitCode == 0 {
			r.expectCertificateExit = false
			continue
		}
		r.exits = append(r.exits, describeExit(end.component, end.state))
	}
	return slices.Clone(r.exits)
}

func (r *exitRecord) ignore(pod types.UID) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.ignored[pod] = true
}

func terminations(pod corev1.Pod) (states []*corev1.ContainerStateTerminated) {
	for _, status := range pod.Status.ContainerStatuses {
		for _, state := range []corev1.ContainerState{status.LastTerminationState, status.State} {
			if state.Terminated != nil {
				states = append(states, state.Terminated)
			}
		}
	}
	return states
}

func describeExit(component artifact.Component, state *corev1.ContainerStateTerminated) cluster.Exit {
	exit := cluster.Exit{Component: component, Status: fmt.Sprintf("exit status %d", state.ExitCode), Restarted: true}
	// KEDA ends with 0 when the kubelet asks it to, as after a failed liveness probe. The adapter also
	// does when it cannot start, which the readiness check waits out.
	exit.Killed = state.ExitCode == 0 || state.ExitCode == codeKilled || state.ExitCode == codeTerminated
	if state.Reason != "" && state.Reason != "Error" && state.Reason != "Completed" {
		exit.Status += " (" + state.Reason + ")"
	}
	return exit
}
