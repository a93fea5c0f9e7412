package steps

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// question is what matters about an expect step for when its value is at rest.
type question struct {
	met           bool
	aboutReplicas bool
	// aboutStatus is set for the status of KEDA's own objects, and aboutWorkload for that of others than HPAs.
	aboutStatus, aboutWorkload bool
	wantsZero                  bool
	// stays is set for a value that a timer may rightly hold.
	stays bool
	// hasLeft is set for a value that was as expected before, and may only be passing by.
	hasLeft bool
}

func questionOf(expect *scenarios.Expect, met bool) question {
	replicas, isKEDAs := expect.Fields["spec.replicas"], referenceOf(expect).IsScalable()
	return question{
		met:           met,
		aboutReplicas: hasPath(expect, func(path string) bool { return strings.HasSuffix(strings.ToLower(path), "replicas") }),
		aboutStatus:   isKEDAs,
		aboutWorkload: !isKEDAs && expect.Kind != hpaKind && hasPath(expect, isStatus),
		wantsZero:     replicas != nil && *replicas == "0",
		stays:         expect.Stays,
	}
}

// scaling is one look at what moves the subject's replicas.
type scaling struct {
	isJob, hasHPA bool
	// pollsScale is set if KEDA's own polls can change the replicas, and not only the HPA.
	pollsScale, cachesMetrics bool
	// polls is nil for an object whose polls do not show, as one that is paused or fails.
	polls                        *pollCounter
	pollingInterval              time.Duration
	failureThreshold             int
	metricFails, fallsBackInPart bool

	// holdsBack is the HPA's reason for not going all the way yet, if any.
	holdsBack           string
	atZero, coolingDown bool
	// podMetric names a metric that the HPA cannot compute without pods. isBlind is set if it computes nothing.
	podMetric        string
	isBlind, hasPods bool
}

func (r *run) lookAtScaling(ctx context.Context) (scaling, error) {
	subject, err := r.storedSubject(ctx)
	if subject == nil {
		return scaling{}, err
	}
	hpa, _, err := r.hpasOf(ctx, subject)
	s := scalingOf(subject, hpa, r.metrics.fail())
	// At zero the HPA reads nothing, so the counts may never rise.
	s.fallsBackInPart = s.metricFails && s.hasHPA && !s.atZero && readScalable(subject).fallsBackInPart(r.metrics.allFail())
	if r.pollsShow(subject) {
		s.polls = r.pollCounter(subject)
	}
	s.hasPods = r.target != nil && r.target.pods != nil
	if s.hasPods && err == nil {
		_, err = r.target.takeCounts()
	}
	return s, err
}

func scalingOf(subject, hpa *kube.Object, metricFails bool) scaling {
	typed := readScalable(subject)
	s := scaling{isJob: subject.GetKind() == "ScaledJob", hasHPA: hpa != nil, pollingInterval: typed.pollingInterval(), metricFails: metricFails}
	mayBePaused := len(pauseAnnotations(subject)) > 0
	s.pollsScale, s.cachesMetrics = hpa == nil || mayBePaused || typed.pollsScale(), typed.usesCachedMetrics()
	if typed.Spec.Fallback != nil {
		s.failureThreshold = typed.Spec.Fallback.FailureThreshold
	}
	if hpa == nil {
		return s
	}
	spec := hpaSpecOf(hpa)
	active := kube.ConditionOf(hpa, "ScalingActive")
	s.atZero, s.isBlind, s.holdsBack = active.Reason == "ScalingDisabled", active.Status != "True", spec.holdsBack(hpa)
	// Its status may be unknown for the sake of counting polls.
	inactive := slices.Contains([]string{"ScalerNotActive", "ScalerCooldown"}, kube.ConditionOf(subject, "Active").Reason)
	s.coolingDown = typed.canScaleToZero() && inactive && !s.atZero && !mayBePaused && !metricFails && typed.isCoolingDown(subject.GetCreationTimestamp().Time)
	if !s.atZero && spec.MinReplicas < spec.MaxReplicas {
		s.podMetric = spec.podMetric()
	}
	return s
}

type hpaSpec struct {
	MinReplicas, MaxReplicas int
	Behavior                 struct{ ScaleUp, ScaleDown struct{ SelectPolicy string } }
	Metrics                  []struct {
		External *struct{ Target struct{ Type string } }
	}
}

func hpaSpecOf(hpa *kube.Object) (spec hpaSpec) {
	_ = json.Unmarshal(specOf(hpa), &spec) // The API server has checked the types.
	return spec
}

func (s hpaSpec) holdsBack(hpa *kube.Object) string {
	reason := kube.ConditionOf(hpa, "AbleToScale").Reason
	if !strings.HasSuffix(reason, "Stabilized") {
		reason = kube.ConditionOf(hpa, "ScalingLimited").Reason
	}
	desired, _, _ := unstructured.NestedInt64(hpa.Object, "status", "desiredReplicas")
	// A bound or a disabled policy is no timer: the HPA will never go further.
	canRise := int(desired) < s.MaxReplicas && s.Behavior.ScaleUp.SelectPolicy != "Disabled"
	canFall := int(desired) > s.MinReplicas && s.Behavior.ScaleDown.SelectPolicy != "Disabled"
	if canRise && strings.HasPrefix(reason, "ScaleUp") || canFall && strings.HasPrefix(reason, "ScaleDown") {
		return reason
	}
	return ""
}

func (s hpaSpec) podMetric() string {
	for _, metric := range s.Metrics {
		if metric.External == nil {
			return "the cpu or memory readings of pods"
		} else if metric.External.Target.Type == "Value" {
			return "the ready pods by which the HPA weighs a metric of type Value"
		}
	}
	return ""
}

// isPending reports that the value may yet change with no further cause.
func (s scaling) isPending(asked question) bool {
	switch {
	case s.lacksReadings(), s.fallsBackInPart:
		return true
	case asked.met:
		return asked.aboutReplicas && !asked.stays && (s.holdsBack != "" || s.coolingDown)
	}
	// Jobs, and scaling to or from zero, are the work of polls alone.
	byPolls := s.isJob || s.hasHPA && (s.atZero || asked.wantsZero)
	return s.holdsBack != "" || s.coolingDown && asked.wantsZero || byPolls && s.polls == nil
}

// lacksReadings reports that the HPA has not yet found the pods that are played.
func (s scaling) lacksReadings() bool {
	return s.hasPods && s.podMetric != "" && s.isBlind && !s.metricFails
}

// needsPods names what a value at rest depends on, if only running pods could give that.
func (s scaling) needsPods(asked question) string {
	switch {
	case !asked.met && asked.aboutWorkload:
		return "a workload's status"
	case !s.hasPods && (!asked.met || asked.aboutReplicas && s.isBlind):
		return s.podMetric
	}
	return ""
}

func (s scaling) whyNotAtRest() string {
	switch {
	case s.holdsBack != "":
		return fmt.Sprintf("the HPA is holding back (%s); shorten its stabilization window or its policy's period", s.holdsBack)
	case s.coolingDown:
		return "KEDA will scale to zero once cooldownPeriod has passed; shorten that"
	case s.lacksReadings():
		return "the HPA gets no readings; each container needs a request for them"
	case s.fallsBackInPart:
		return "only some of the failing triggers have passed the fallback's threshold"
	case s.pollingInterval > stepTimeout/2:
		return "KEDA polls too rarely; set pollingInterval: 1"
	}
	return "it keeps changing, or the HPA controller has not run"
}
