package trace

// LoadAt names a load step: a load for all triggers, or for one alone.
type LoadAt struct {
	// Trigger counts from 1. It is 0 for all.
	Trigger int    `json:"trigger,omitempty"`
	Load    string `json:"load"`
}

// Load is one load step.
type Load struct {
	Load string `json:"load"`
	// Trigger counts from 1, and is set if only that trigger has the load.
	Trigger int `json:"trigger,omitempty"`
	// Return is set for load 0 once more, after the others.
	Return bool `json:"return,omitempty"`
	// Limit says why keda-compat could not take the step.
	Limit string `json:"limit,omitempty"`

	// Replicas holds each count that differed from the one before. For a ScaledJob they are Jobs.
	Replicas []int `json:"replicas"`
	// AtRest is set if the last count stayed while KEDA polled and the HPA controller ran.
	AtRest bool `json:"atRest,omitempty"`
	// Failure holds the words with which the triggers, or the HPA, were failing at the end.
	Failure     string       `json:"failure,omitempty"`
	FailedWrite *FailedWrite `json:"failedWrite,omitempty"`

	// Pods is set if ready pods were played, and Resources names the readings that the HPA got of them.
	Pods      bool     `json:"pods,omitempty"`
	Resources []string `json:"resources,omitempty"`
	// CountedPods is set if pods were played for a kubernetes-workload trigger.
	CountedPods bool `json:"countedPods,omitempty"`

	// The rest is set only for a ScaledObject whose servers are down.

	// FailedReads counts the failures of its triggers that KEDA logged.
	FailedReads int `json:"failedReads,omitempty"`
	// FallsFrom holds each count from which KEDA scaled the target to zero while reads failed. The
	// target was then set back to that count, and Replicas starts anew from there.
	FallsFrom []int     `json:"fallsFrom,omitempty"`
	Fallback  *Fallback `json:"fallback,omitempty"`
}

// At returns the name of the step.
func (l *Load) At() LoadAt { return LoadAt{Trigger: l.Trigger, Load: l.Load} }

// Add appends a count if it differs from the last.
func (l *Load) Add(count int) {
	if len(l.Replicas) == 0 || l.Last() != count {
		l.Replicas = append(l.Replicas, count)
	}
}

// Last returns the latest count. There must be one.
func (l *Load) Last() int { return l.Replicas[len(l.Replicas)-1] }

// FailedWrite is the API server's answer to the last attempt to create a Job or to scale a target.
type FailedWrite struct {
	OfJob bool `json:"ofJob,omitempty"`
	// Code is the answer's HTTP status.
	Code  int    `json:"code"`
	Words string `json:"words"`
}

// Fallback is an object's fallback, and how far KEDA has come with it.
type Fallback struct {
	// These are as the object has them.
	Threshold int    `json:"threshold"`
	Replicas  int    `json:"replicas"`
	Behavior  string `json:"behavior,omitempty"`

	// Counted is KEDA's own count of failures, up to the first that is past the threshold.
	Counted int `json:"counted,omitempty"`
	// Started is set once KEDA has fallen back. InPart is set while it has for only some failing triggers.
	Started bool `json:"started,omitempty"`
	InPart  bool `json:"inPart,omitempty"`
	// WonRace is set if one poll started it, and any read for the HPA could have kept that poll from its scalers.
	WonRace bool `json:"wonRace,omitempty"`
	// Stalled is set if it has not, and its count has stood still for long while reads went on failing.
	Stalled bool `json:"stalled,omitempty"`
	// Declined is set if KEDA logged that a trigger's type of metric can have no fallback.
	Declined bool `json:"declined,omitempty"`
}
