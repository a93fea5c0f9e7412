package steps

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// question is what matters about an expect step for when its value is at rest.
type question struct {
	// met is set if the value is as expected.
	met bool
	// hasLeft is set for a value that was there before, and so may only be passing by.
	hasLeft bool
	// stays is set for a value that a timer may rightly hold.
	stays bool

	aboutReplicas bool
	wantsZero     bool
	// surplus is how many replicas there are beyond those expected, and is negative if there are fewer.
	surplus int
	// aboutStatus is set for the status of KEDA's own objects.
	aboutStatus bool
	// aboutWorkload is set for pods and their claims, and for the status of an object that is neither KEDA's nor an HPA.
	aboutWorkload bool
}

func questionOf(expect *scenarios.Expect, latest trace.Sample) question {
	isKEDAs := keda.IsScalable(expect.Kind)
	surplus := 0
	if wanted, err := strconv.Atoi(lo.FromPtr(expect.Fields[replicasPath])); err == nil && latest.Count != nil {
		surplus = *latest.Count - wanted
	}
	return question{
		met:           latest.Mismatch == "",
		surplus:       surplus,
		aboutReplicas: hasPath(expect, func(path string) bool { return strings.HasSuffix(strings.ToLower(path), "replicas") }),
		aboutStatus:   isKEDAs,
		aboutWorkload: isMadeByWorkloads(expect.Kind) || !isKEDAs && expect.Kind != hpaKind && hasPath(expect, isStatus),
		wantsZero:     lo.FromPtr(expect.Fields[replicasPath]) == "0",
		stays:         expect.Stays,
	}
}

// scalingState is one look at all that moves the subject's replicas.
type scalingState struct {
	isJob  bool
	hasHPA bool
	// pollsScale is set if KEDA's own polls can change the replicas, and not only the HPA.
	pollsScale    bool
	cachesMetrics bool
	// polls is nil for an object whose polls do not show, such as one that is paused or fails.
	polls           *pollCounter
	pollingInterval time.Duration

	// metricFails is set while the scenario has a server fail.
	metricFails      bool
	failureThreshold int
	fallsBackInPart  bool

	// holdsBack is the HPA's reason for not going all the way yet, if any.
	holdsBack   string
	atZero      bool
	coolingDown bool
	// hpaIsInactive is set if the HPA works out no count, as when it gets no metric.
	hpaIsInactive bool
	// podMetric describes a metric that the HPA cannot work out without pods.
	podMetric string
	hasPods   bool
	podWork   podWork
	// cannotLoad is set if the pods lack the requests from which the HPA's readings would be made up.
	cannotLoad bool
}

func (r *run) lookAtScaling(ctx context.Context) (scalingState, error) {
	subject, err := r.storedSubject(ctx)
	if subject == nil {
		return scalingState{}, err
	}
	hpa, _, err := r.hpasOf(ctx, subject)
	s := scalingOf(subject, hpa, r.metrics.fail())
	// At zero the HPA reads nothing, so the counts may never rise.
	s.fallsBackInPart = s.metricFails && s.hasHPA && !s.atZero && fallsBackInPart(readScalable(subject), r.metrics.allFail())
	if r.pollsShow(subject) {
		s.polls = r.pollCounter(subject)
	}
	if err != nil {
		return s, err
	}
	s.hasPods = r.kubelet != nil
	if hpa != nil {
		s.cannotLoad = s.hasPods && r.kubelet.cannotLoad(readHPA(hpa).podResources())
		// A rate limit is the scenario's own, and bounds the wait for the next step of the HPA.
		if time.Now().Before(readHPA(hpa).rateLimitEnds()) {
			r.noteProgress()
		}
	}
	s.podWork, err = r.lookAtPods(ctx)
	// If playing the pods has failed, they would be waited for in vain.
	if r.target.hasPods() && err == nil {
		_, err = r.target.takeCounts()
	}
	return s, err
}

func scalingOf(subject, storedHPA *kube.Object, metricFails bool) scalingState {
	object := readScalable(subject)
	mayBePaused := len(pauseAnnotations(subject)) > 0
	s := scalingState{
		isJob:            object.Kind == keda.ScaledJob,
		hasHPA:           storedHPA != nil,
		pollsScale:       storedHPA == nil || mayBePaused || object.PollsScale(),
		cachesMetrics:    object.UsesCachedMetrics(),
		pollingInterval:  object.PollingInterval(),
		metricFails:      metricFails,
		failureThreshold: lo.FromPtr(object.Spec.Fallback).FailureThreshold,
	}
	if storedHPA == nil {
		return s
	}
	hpa := readHPA(storedHPA)
	active := hpa.condition("ScalingActive")
	s.atZero = active.Reason == "ScalingDisabled"
	s.hpaIsInactive = active.Status != "True"
	s.holdsBack = hpa.holdsBack()
	// Only the condition's reason tells, since its status is made unknown in order to count polls.
	isIdle := slices.Contains([]string{"ScalerNotActive", "ScalerCooldown"}, kube.ConditionOf(subject, "Active").Reason)
	headsForZero := object.CanScaleToZero() && isIdle && !s.atZero && !mayBePaused && !metricFails
	s.coolingDown = headsForZero && isCoolingDown(object, subject.GetCreationTimestamp().Time)
	if !s.atZero && hpa.minReplicas() < hpa.Spec.MaxReplicas {
		s.podMetric = hpa.podMetric()
	}
	return s
}

// restFor returns how long a value must stay in order to be at rest.
func (s scalingState) restFor(asked question) activity {
	rest := longRest
	switch {
	case asked.met && asked.hasLeft:
		rest = restAfterReturn
	case asked.met:
		rest = shortRest
	}
	// A fallback's threshold is in play only while reads fail. At zero, only polls read.
	if s.metricFails {
		rest.passes += s.failureThreshold
		if s.atZero {
			rest.polls += s.failureThreshold
		}
	}
	if !s.pollsScale && !asked.aboutStatus {
		rest.polls = 0
	}
	return rest
}

// isPending reports that the value may yet change with no further cause.
func (s scalingState) isPending(asked question) bool {
	switch {
	case s.lacksReadings(), s.fallsBackInPart, s.podWork.isDue:
		return true
	case asked.met:
		return asked.aboutReplicas && !asked.stays && (s.holdsBack != "" || s.coolingDown)
	case s.podWork.awaitsDeadline:
		return true
	// The HPA has gone past the count at which a timer was to hold it, and only waits to go further.
	case asked.stays && (asked.surplus > 0 && strings.HasPrefix(s.holdsBack, "ScaleUp") || asked.surplus < 0 && strings.HasPrefix(s.holdsBack, "ScaleDown")):
		return false
	}
	// Jobs, and scaling to or from zero, are the work of polls alone.
	byPolls := s.isJob || s.hasHPA && (s.atZero || asked.wantsZero)
	return s.holdsBack != "" || s.coolingDown && asked.wantsZero || byPolls && s.polls == nil
}

// lacksReadings reports that the HPA fails for want of readings that cannot be made up.
func (s scalingState) lacksReadings() bool {
	return s.cannotLoad && s.podMetric != "" && s.hpaIsInactive && !s.metricFails
}

// needsPods names what a value at rest depends on, if only running pods could give that.
func (s scalingState) needsPods(asked question) string {
	switch {
	case s.hasPods:
	case !asked.met && asked.aboutWorkload:
		return "a workload's pods"
	case !asked.met || asked.aboutReplicas && s.hpaIsInactive:
		return s.podMetric
	}
	return ""
}

func (s scalingState) whyNotAtRest() string {
	switch {
	case s.holdsBack != "":
		return fmt.Sprintf("the HPA is holding back (%s); shorten its stabilization window or its policy's period", s.holdsBack)
	case s.coolingDown:
		return "KEDA will scale to zero once cooldownPeriod has passed; shorten that"
	case s.lacksReadings():
		return "the HPA gets no readings; each container needs a request for them"
	case s.podWork.isDue:
		return "a workload controller has not brought the pods into line; a paused Deployment gets none"
	case s.fallsBackInPart:
		return "only some of the failing triggers have passed the fallback's threshold"
	case s.pollingInterval > stepTimeout/2:
		return "KEDA polls too rarely; set pollingInterval: 1"
	}
	return "it keeps changing, or the HPA controller has not run"
}
