// Package keda reads and edits KEDA's objects, and knows some facts about their triggers.
//
// The objects may be of any release, and invalid on purpose. So they are read through a lenient
// view, which holds only the fields that keda-compat needs, and edited as a Document, which keeps
// every field as it was written.
package keda

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// These are KEDA's kinds, all of which have one API version.
const (
	APIVersion = "keda.sh/v1alpha1"

	ScaledObject                 = "ScaledObject"
	ScaledJob                    = "ScaledJob"
	TriggerAuthentication        = "TriggerAuthentication"
	ClusterTriggerAuthentication = "ClusterTriggerAuthentication"
)

// KEDA uses these values, in seconds, where an object sets none.
const (
	defaultPollingInterval = 30
	defaultCooldownPeriod  = 300
)

const defaultMaxReplicas = 100

// Scalable is a ScaledObject or a ScaledJob.
type Scalable struct {
	Kind     string
	Metadata Metadata
	Spec     Spec
	Status   Status
}

// Metadata is the part of an object's metadata that KEDA acts on.
type Metadata struct {
	Name, Namespace string
	Annotations     map[string]string
}

// Spec holds the fields of both kinds. A pointer is nil where the field is left out.
type Spec struct {
	Triggers        []Trigger
	PollingInterval int
	MinReplicaCount *int
	MaxReplicaCount *int

	// Only a ScaledObject has these.
	ScaleTargetRef        Target
	IdleReplicaCount      *int
	CooldownPeriod        *int
	InitialCooldownPeriod int
	Fallback              *Fallback
	Advanced              Advanced

	// Only a ScaledJob has these. ReadPod reads the pod of its Jobs.
	EnvSourceContainerName string
	ScalingStrategy        struct{ Strategy string }
}

// Target is the workload that a ScaledObject scales.
type Target struct {
	APIVersion, Kind, Name string
	EnvSourceContainerName string
}

// Fallback is the count that KEDA should give once a trigger has failed more often than the threshold.
type Fallback struct {
	FailureThreshold int
	Replicas         int
	Behavior         string
}

// Advanced holds what a ScaledObject passes on to its HPA.
type Advanced struct {
	HorizontalPodAutoscalerConfig struct {
		Name     string
		Behavior json.RawMessage
	}
	ScalingModifiers struct{ Formula, Target, ActivationTarget, MetricType string }
}

// Status is what the operator reports about the object.
type Status struct {
	// These name the metrics that the operator put into the HPA.
	ExternalMetricNames []string
	ResourceMetricNames []string

	// Health has an entry for each external metric, by its name.
	Health         map[string]Health
	LastActiveTime time.Time
}

// Health is how the reads of one metric have gone lately.
type Health struct {
	Status           string
	NumberOfFailures int
}

// IsFailing reports whether the last read of the metric failed. A patch of the status that
// is made from a stale copy can hold the count alone.
func (h Health) IsFailing() bool { return h.Status == "Failing" || h.NumberOfFailures > 0 }

// ReadScalable reads an object's JSON. A field of the wrong type is left empty, since it is for
// the API server to refuse it.
func ReadScalable(object []byte) Scalable {
	var scalable Scalable
	_ = json.Unmarshal(object, &scalable)
	return scalable
}

// IsScalable reports whether a kind is ScaledObject or ScaledJob.
func IsScalable(kind string) bool { return kind == ScaledObject || kind == ScaledJob }

// Target returns a ScaledObject's target, with KEDA's defaults filled in.
func (s Scalable) Target() Target {
	target := s.Spec.ScaleTargetRef
	target.APIVersion = cmp.Or(target.APIVersion, "apps/v1")
	target.Kind = cmp.Or(target.Kind, "Deployment")
	return target
}

// EnvSourceContainer names the container whose variables the triggers read. If it is empty, KEDA
// takes the first container.
func (s Scalable) EnvSourceContainer() string {
	if s.Kind == ScaledJob {
		return s.Spec.EnvSourceContainerName
	}
	return s.Spec.ScaleTargetRef.EnvSourceContainerName
}

// TriggerTypes lists the type of each trigger, in the object's order.
func (s Scalable) TriggerTypes() []string {
	var types []string
	for _, trigger := range s.Spec.Triggers {
		types = append(types, trigger.Type)
	}
	return types
}

// PollingInterval is the time between two of the operator's reads of the triggers.
func (s Scalable) PollingInterval() time.Duration {
	return time.Duration(cmp.Or(s.Spec.PollingInterval, defaultPollingInterval)) * time.Second
}

// CooldownPeriod is how long the triggers must be idle before KEDA scales to zero.
func (s Scalable) CooldownPeriod() time.Duration {
	if s.Spec.CooldownPeriod == nil {
		return defaultCooldownPeriod * time.Second
	}
	return time.Duration(*s.Spec.CooldownPeriod) * time.Second
}

// CanScaleToZero reports whether KEDA itself, and not the HPA, may take replicas away.
func (s Scalable) CanScaleToZero() bool {
	return s.Spec.IdleReplicaCount != nil || s.Spec.MinReplicaCount == nil || *s.Spec.MinReplicaCount == 0
}

// MaxReplicas is the most replicas, or Jobs, that the object allows.
func (s Scalable) MaxReplicas() int {
	if s.Spec.MaxReplicaCount == nil {
		return defaultMaxReplicas
	}
	return *s.Spec.MaxReplicaCount
}

// PollsScale reports whether KEDA's own polls can change the replicas. Otherwise only the HPA does.
func (s Scalable) PollsScale() bool {
	return s.Kind == ScaledJob || s.CanScaleToZero() || s.Spec.Fallback != nil || s.UsesCachedMetrics()
}

// UsesCachedMetrics reports whether the HPA gets any trigger's value from KEDA's last poll.
func (s Scalable) UsesCachedMetrics() bool {
	return slices.ContainsFunc(s.Spec.Triggers, func(trigger Trigger) bool { return trigger.UseCachedMetrics })
}
