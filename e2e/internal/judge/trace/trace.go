// Package trace is the record of everything seen about one object on one pair, in order. It is
// plain data, with no version and no expectation in it, so that neither can feed into an outcome.
package trace

import (
	"encoding/json"
	"time"
)

// Trace is one scenario's record.
type Trace struct {
	Scenario string    `json:"scenario"`
	Start    time.Time `json:"start"`
	// Missing is what a checked object needs and its input lacks.
	Missing []Credential `json:"missing,omitempty"`
	// Contradictions are where a checked object disagrees with the rest of its input.
	Contradictions []Contradiction `json:"contradictions,omitempty"`
	// MadeUp names the values that it was played with in their place.
	MadeUp []string `json:"madeUp,omitempty"`
	// Triggers are a checked object's, in its order.
	Triggers []PlayedTrigger `json:"triggers,omitempty"`
	// Loads are the load steps that were asked for, whether or not the object got as far as those.
	Loads []string `json:"loads,omitempty"`
	// OwnLoads are the further steps that were asked of this object alone.
	OwnLoads []LoadAt `json:"ownLoads,omitempty"`
	Events   []Event  `json:"events"`
}

// PlayedTrigger is one of a checked object's, and the stand-in that it had.
type PlayedTrigger struct {
	Type string `json:"type"`
	// StandIn holds the addresses that one answered on. NoStandIn says why there was none.
	StandIn   []string `json:"standIn,omitempty"`
	NoStandIn string   `json:"noStandIn,omitempty"`
	// MayReachServer is set if KEDA had a route to the real server.
	MayReachServer bool `json:"mayReachServer,omitempty"`
	// Supplied is what the stand-in made up, and Requests what KEDA asked of it.
	Supplied []string `json:"supplied,omitempty"`
	Requests []string `json:"requests,omitempty"`
}

// Credential is something absent, such as `Secret "db"`, and the parameters that it would supply.
type Credential struct {
	Name       string   `json:"name"`
	Parameters []string `json:"parameters"`
}

// Contradiction is a mistake that a stand-in would let pass, or that KEDA would pass over in silence.
type Contradiction struct {
	Text string `json:"text"`
	// IsMisspeltKey is set for a slip in a trigger's metadata. Any other is a reference that leads nowhere.
	IsMisspeltKey bool `json:"isMisspeltKey,omitempty"`
}

// These stand for a parameter's name in a Credential.
const (
	// AnyParameter is what a TriggerAuthentication that nobody has seen might supply.
	AnyParameter = "any parameter"
	// Identity is what a cloud or a vault gives to a pod that runs in the right place.
	Identity = "an identity"
)

// Event is one thing seen. Beside Seconds, exactly one field is set.
type Event struct {
	// Seconds counts from the trace's start.
	Seconds float64 `json:"seconds"`

	Step        *Step        `json:"step,omitempty"`
	Admission   *Admission   `json:"admission,omitempty"`
	Refusal     *Refusal     `json:"refusal,omitempty"`
	Expectation *Expectation `json:"expectation,omitempty"`
	Played      *Played      `json:"played,omitempty"`
	// Replicas follows a scenario that waits for scaling. For a ScaledJob they are Jobs.
	Replicas []Count `json:"replicas,omitempty"`

	// These follow the last step.
	Outage      *Outage      `json:"outage,omitempty"`
	Reconciles  *Reconciles  `json:"reconciles,omitempty"`
	Provocation *Provocation `json:"provocation,omitempty"`
	Jobs        *Jobs        `json:"jobs,omitempty"`
	Reading     *Reading     `json:"reading,omitempty"`
	FailedWrite *FailedWrite `json:"failedWrite,omitempty"`
	State       *State       `json:"state,omitempty"`
	Log         *Log         `json:"log,omitempty"`
	Variation   *Variation   `json:"variation,omitempty"`
	// Requests are those that a scenario file's stand-ins have had.
	Requests []string `json:"requests,omitempty"`

	// WithoutStandIns is the scenario again, with its servers absent.
	WithoutStandIns *Trace `json:"withoutStandIns,omitempty"`
	// WithMadeUp is the crash that the scenario brought to an upgrade with made-up values. The rest
	// of the trace is without them.
	WithMadeUp *Trace `json:"withMadeUp,omitempty"`
	// UnderLoad is a copy of the scenario with short timers. It holds the Load events.
	UnderLoad *Trace `json:"underLoad,omitempty"`
	Load      *Load  `json:"load,omitempty"`
	// JobsAtEdit is what a harmless edit of that copy did to its Jobs.
	JobsAtEdit *Jobs `json:"jobsAtEdit,omitempty"`
	// Timed is a copy with divided timers. It holds a Timeline event, if it came so far.
	Timed    *Trace    `json:"timed,omitempty"`
	Timeline *Timeline `json:"timeline,omitempty"`

	// These cut a scenario short.
	Stop         *Stop  `json:"stop,omitempty"`
	Crash        *Crash `json:"crash,omitempty"`
	Incompatible *Quote `json:"incompatible,omitempty"`
	// Fault is a failure of the cluster or the machine.
	Fault string `json:"fault,omitempty"`
}

// Step is the start of a step. Number counts from 1, and is 0 for what follows the last one.
type Step struct {
	Number int    `json:"number,omitempty"`
	Action Action `json:"action"`
	// Object is the kind and name of what the step acts on, or the metric that it sets.
	Object string `json:"object,omitempty"`
	// Subject is set if that is the ScaledObject or ScaledJob that the outcome is about.
	Subject bool `json:"subject,omitempty"`
}

// Action is a kind of step.
type Action string

// All but Observe and CleanUp are the steps of a scenario file.
const (
	Apply           Action = "apply"
	Delete          Action = "delete"
	Restart         Action = "restart"
	Scale           Action = "scale"
	Metric          Action = "metric"
	Readings        Action = "readings"
	Pods            Action = "pods"
	NamespaceLabels Action = "namespace-labels"
	Expect          Action = "expect"
	Observe         Action = "observe"
	CleanUp         Action = "clean-up"
)

// Admission is the API server's acceptance of the subject, or of an HPA.
type Admission struct {
	Kind    string `json:"kind"`
	Subject bool   `json:"subject,omitempty"`
	DryRun  bool   `json:"dryRun,omitempty"`
	// Dropped holds the paths that were sent and not stored.
	Dropped []string `json:"dropped,omitempty"`
	// Complaints are the webhook's log lines about the object that it admitted.
	Complaints []string `json:"complaints,omitempty"`
	// Warnings are those that the API server sent with its answer about the subject.
	Warnings []string `json:"warnings,omitempty"`
}

// Refusal is the API server's answer to a step that it refused.
type Refusal struct {
	Words     string `json:"words"`
	ByWebhook bool   `json:"byWebhook,omitempty"`
	// Tolerated is set if the step may be rejected.
	Tolerated bool `json:"tolerated,omitempty"`
}

// Expectation is what an expect step saw.
type Expectation struct {
	// Samples holds each value that differed from the one before.
	Samples []Sample `json:"samples"`
	// AtRest is set if the last value stayed while the controllers responsible ran.
	AtRest bool `json:"atRest,omitempty"`
	// NeedsPods names what only running pods could give, if the value depends on that.
	NeedsPods string `json:"needsPods,omitempty"`
	// Stays is set for a value that was met, and then followed to the end. None may be another.
	Stays bool `json:"stays,omitempty"`
}

// Values returns the value of each sample.
func (e Expectation) Values() []string {
	var values []string
	for _, sample := range e.Samples {
		values = append(values, sample.Value)
	}
	return values
}

// Played is something that stood in for a scenario file's servers or pods.
type Played struct {
	// Server is a trigger's stand-in.
	Server *PlayedTrigger `json:"server,omitempty"`
	// Pods is set if the kubelet was played, with readings unless the pods were those of Jobs.
	Pods   bool `json:"pods,omitempty"`
	OfJobs bool `json:"ofJobs,omitempty"`
	// Unavailable is set if the scenario needs either, and the cluster can have none.
	Unavailable bool `json:"unavailable,omitempty"`
	// NeverLookedUp is set if KEDA asked for the address of none of the scenario's stand-ins.
	NeverLookedUp bool `json:"neverLookedUp,omitempty"`
}

// Count is a number of replicas, and the step during which it came.
type Count struct {
	Seconds  float64 `json:"seconds"`
	Step     int     `json:"step"`
	Replicas int     `json:"replicas"`
}

// Sample is one value of what an expect step looks at.
type Sample struct {
	Value string `json:"value"`
	// Count is set if the value is a number of objects, or a target's replicas.
	Count *int `json:"count,omitempty"`
	// Mismatch says how it differs from the step's, if it does.
	Mismatch string `json:"mismatch,omitempty"`
}

// Outage says that the scenario ends with a stand-in down, because a step of its own asked for that.
type Outage struct {
	// OfAll is set if none of its stand-ins answers.
	OfAll bool `json:"ofAll,omitempty"`
	// WasSound is set if the subject reconciled without an error until then, and no step has changed anything since.
	WasSound bool `json:"wasSound,omitempty"`
}

// Reconciles is how the operator came to rest on an object, or failed to.
type Reconciles struct {
	// Failures is set if its last reconcile failed.
	Failures *Failures `json:"failures,omitempty"`
	// HPAWrites counts its writes since the last stimulus.
	HPAWrites int `json:"hpaWrites"`
}

// Failures is a run of failed reconciles, with the error of the last.
type Failures struct {
	Error   string  `json:"error"`
	InARow  int     `json:"inARow"`
	Seconds float64 `json:"seconds"`
}

// Provocation is a change of the HPA, and the operator's writes after it.
type Provocation struct {
	Stimulus  Stimulus `json:"stimulus"`
	HPAWrites int      `json:"hpaWrites"`
}

// Stimulus is a way to change an HPA.
type Stimulus string

// The HPA controller changes the status all the time. An extra label forces a reconcile.
const (
	StatusChange Stimulus = "status"
	ExtraLabel   Stimulus = "label"
)

// Jobs is what an upgrade did to those of a ScaledJob that were running.
type Jobs struct {
	Running int `json:"running"`
	Deleted int `json:"deleted"`
}

// Reading is one time that KEDA read the subject's triggers.
type Reading struct {
	// Failures are KEDA's distinct words for the triggers that gave no value.
	Failures []string `json:"failures,omitempty"`
	// Unserved is the adapter's answer, if it gave no value for one of the HPA's metrics.
	Unserved string `json:"unserved,omitempty"`
}

// State is how the subject stands after the last step. Its Kind is empty if it is not stored.
type State struct {
	Kind     string `json:"kind,omitempty"`
	Deleting bool   `json:"deleting,omitempty"`
	// Finalizer is set if it has KEDA's.
	Finalizer bool `json:"finalizer,omitempty"`
	// Pause holds its annotations that concern pausing.
	Pause map[string]string `json:"pause,omitempty"`
	// Triggers holds each trigger's type.
	Triggers     []string        `json:"triggers,omitempty"`
	IdleReplicas *int            `json:"idleReplicas,omitempty"`
	MinReplicas  *int            `json:"minReplicas,omitempty"`
	Behavior     json.RawMessage `json:"behavior,omitempty"`

	// These are what KEDA reports: two conditions, and how many metrics it put into the HPA.
	Ready           bool `json:"ready,omitempty"`
	Paused          bool `json:"paused,omitempty"`
	ExternalMetrics int  `json:"externalMetrics,omitempty"`
	ResourceMetrics int  `json:"resourceMetrics,omitempty"`

	HPA *HPA `json:"hpa,omitempty"`
	// OtherHPAs are further HPAs on its target.
	OtherHPAs []string `json:"otherHPAs,omitempty"`

	UnmatchedKeys []UnmatchedKey `json:"unmatchedKeys,omitempty"`
}

// UnmatchedKey is a key of a trigger's metadata that KEDA's parser took no value from.
type UnmatchedKey struct {
	// Type is the trigger's, and Words are KEDA's.
	Type  string `json:"type"`
	Key   string `json:"key"`
	Words string `json:"words"`
	// Blank is set if the key has no value in a trigger of that type.
	Blank bool `json:"blank,omitempty"`
}

// HPA is the one that the subject controls.
type HPA struct {
	Name string          `json:"name"`
	Spec json.RawMessage `json:"spec"`
	// Sent and Stored are the specs in the operator's last write, as the audit log has them.
	Sent   json.RawMessage `json:"sent,omitempty"`
	Stored json.RawMessage `json:"stored,omitempty"`
}

// Log is what else the logs say about the scenario's namespace.
type Log struct {
	// Errors are the distinct errors that the operator logged.
	Errors []string `json:"errors,omitempty"`
	// FailedOpen names a webhook that did not answer, so that a request went unchecked.
	FailedOpen string `json:"failedOpen,omitempty"`
}

// Variation is the scenario again, with harmless triggers in place of some.
type Variation struct {
	// Replaced names those triggers, as in "trigger 1 (kafka)".
	Replaced []string `json:"replaced"`
	// Positions counts them from 0.
	Positions []int `json:"positions,omitempty"`
	Trace     Trace `json:"trace"`
}

// Stop is a wait that ran out, or a request of the suite's own that failed.
type Stop struct {
	// Reconciling is set if, at a time-out, the operator had begun a reconcile that nothing shows to have ended.
	Reconciling bool `json:"reconciling,omitempty"`

	Words    string `json:"words"`
	TimedOut bool   `json:"timedOut,omitempty"`
	// IsLimit is set if keda-compat cannot play what the object needs.
	IsLimit bool `json:"isLimit,omitempty"`
}

// Crash is the exit or panic of one of KEDA's components.
type Crash struct {
	Component string `json:"component"`
	Words     string `json:"words"`
	// Exit is the exit status, if the component ended.
	Exit string `json:"exit,omitempty"`
	// AtStart is set if no scenario had begun.
	AtStart bool `json:"atStart,omitempty"`
	// Together names the other scenarios without which it does not happen.
	Together []string `json:"together,omitempty"`
	// Unexplained is set if it did not happen again, so that its cause is not known.
	Unexplained bool `json:"unexplained,omitempty"`
}

// Quote is a component's own words.
type Quote struct {
	Component string `json:"component"`
	Words     string `json:"words"`
}

// New returns a trace that starts now.
func New(scenario string, missing []Credential) *Trace {
	return &Trace{Scenario: scenario, Start: time.Now(), Missing: missing}
}

// Add appends an event, with the time that has passed.
func (t *Trace) Add(event Event) {
	event.Seconds = t.Seconds()
	t.Events = append(t.Events, event)
}

// Seconds is the time since the trace's start.
func (t *Trace) Seconds() float64 { return float64(time.Since(t.Start).Milliseconds()) / 1000 }
