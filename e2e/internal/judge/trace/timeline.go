package trace

// Timeline is a load that comes and goes, for a copy whose timers are all divided by one factor.
// Its times have been multiplied by that factor again.
type Timeline struct {
	LoadAt
	// Replicas is the count that the load gave without any timer.
	Replicas int `json:"replicas"`
	// UpOnly is set if the way down is of no interest.
	UpOnly bool `json:"upOnly,omitempty"`
	// PollingInterval is the object's own, or 0 if polls cannot scale it.
	PollingInterval int `json:"pollingInterval,omitempty"`
	// Rounded holds the timers that the factor does not divide.
	Rounded []RoundedTimer `json:"rounded,omitempty"`

	// The rest is what was seen.

	From int      `json:"from"`
	Up   []Moment `json:"up,omitempty"`
	Down []Moment `json:"down,omitempty"`
	// Period is the mean time between two passes of the HPA controller, which a busy machine lengthens.
	Period int `json:"period,omitempty"`
	// GaveUpAfter is set if the count was still on its way after so many seconds.
	GaveUpAfter int `json:"gaveUpAfter,omitempty"`
	// HasPods is set if pods were played.
	HasPods bool `json:"hasPods,omitempty"`
}

// RoundedTimer is one that ran as another number of seconds than it has.
type RoundedTimer struct {
	Name    string `json:"name"`
	Seconds int    `json:"seconds"`
	RanAs   int    `json:"ranAs"`
	// Repeats is set for a policy's period, whose error adds up with each step.
	Repeats bool `json:"repeats,omitempty"`
}

// Moment is a change of the count.
type Moment struct {
	Seconds  int `json:"seconds"`
	Replicas int `json:"replicas"`
}
