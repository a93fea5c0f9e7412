package matrix

import (
	"encoding/json"
	"time"
)

// Redacted stands in results and logs where a secret was. It is valid in a URL, in JSON and as base64.
const Redacted = "REDACTED"

// Results is the content of results.json.
type Results struct {
	FormatVersion int `json:"formatVersion"`
	// Command is "check" for results about a user's manifests, and empty for scenarios.
	Command string `json:"command,omitempty"`
	// Scenarios describes the scenarios by name, so that a report needs no other file.
	Scenarios map[string]Description `json:"scenarios,omitempty"`
	// Problems describes by name the problems that cells can show.
	Problems map[string]Problem `json:"problems,omitempty"`
	// Windows holds the documented window of each KEDA version that has one.
	Windows map[Version]Window `json:"windows,omitempty"`
	// Schemas holds the CRDs of each KEDA version that was installed.
	Schemas map[Version]Schema `json:"schemas,omitempty"`
	// Fields names those of KEDA's CRDs that the checked objects set, as Schemas does.
	Fields []string `json:"fields,omitempty"`
	// Rehearsal is set for the results of an upgrade.
	Rehearsal *Rehearsal `json:"rehearsal,omitempty"`
	// Base is set for a check with --base, whose cells are only of the objects that differ from it.
	Base  *Base  `json:"base,omitempty"`
	Cells []Cell `json:"cells"`
}

// Base is what a check was compared with.
type Base struct {
	// Name is the revision or the directory, as the user gave it.
	Name string `json:"name"`
	// Unchanged counts the objects that were not run, as they are the same there.
	Unchanged int `json:"unchanged"`
}

// Description is what a scenario file says about its bug report.
type Description struct {
	Title      string `json:"title,omitempty"`
	Source     string `json:"source,omitempty"`
	Cause      string `json:"cause,omitempty"`
	Workaround string `json:"workaround,omitempty"`
	// FoundBy is "explore" for a problem that came from no report.
	FoundBy string `json:"foundBy,omitempty"`
	// Want is the outcome of a sound KEDA.
	Want  Outcome `json:"want,omitempty"`
	Class Class   `json:"class,omitempty"`
	Signs Signs   `json:"signs,omitzero"`
	// Features are those of KEDA that the scenario uses.
	Features []Feature `json:"features,omitempty"`
	// YAML is the file of a scenario that is not built in.
	YAML string `json:"yaml,omitempty"`
}

// Feature is a part of KEDA that only some of its users need, and so only they can meet its problems.
type Feature string

// The HTML report lets a reader choose among these.
const (
	Fallback   Feature = "fallback"
	Formulas   Feature = "formulas"
	ScaledJobs Feature = "ScaledJobs"
	Pausing    Feature = "pausing"
	Behavior   Feature = "behavior"
)

// Class says whose mistake a scenario's known issues are.
type Class string

// In a Fault a correct manifest goes wrong. In a Trap a wrong one is admitted, and fails later.
const (
	Fault Class = "fault"
	Trap  Class = "trap"
)

// Signs tell users whether a scenario's problem is theirs. docs/scenarios.md defines each.
type Signs struct {
	Triggers []string `json:"triggers,omitempty"`
	Field    string   `json:"field,omitempty"`
	Symptoms []string `json:"symptoms,omitempty"`
	Patterns []string `json:"patterns,omitempty"`
	Frame    string   `json:"frame,omitempty"`
	// UsualCause is the everyday mistake that gives the same words, if there is one.
	UsualCause string `json:"usualCause,omitempty"`
}

// Cell is what one scenario did on one pair.
type Cell struct {
	// Scenario is a scenario's name or, for check, the object's namespace/name.
	Scenario string `json:"scenario"`
	// Kubernetes is what the running server reported or, if none ran, the version asked for.
	Kubernetes Version   `json:"kubernetes"`
	KEDA       Version   `json:"keda"`
	Backend    string    `json:"backend"`
	Source     string    `json:"source,omitempty"`
	Outcome    Outcome   `json:"outcome"`
	Verdict    Verdict   `json:"verdict"`
	Message    string    `json:"message"`
	Warnings   []Warning `json:"warnings"`

	// Settings are those that KEDA ran with, less any secret value.
	Settings *Settings `json:"settings,omitempty"`
	// Accepted is set if the cell would have failed a check, had the baseline not shown the same.
	Accepted bool `json:"accepted,omitempty"`
	// Awaited is set on a cell that its backend was expected to play, and did not. A result from
	// another backend neither makes up for it nor contradicts it.
	Awaited bool `json:"awaited,omitempty"`

	// Reason says which of the outcome's grounds holds. Signature is a problem's message without its
	// names, numbers and addresses. docs/outcomes.md defines both.
	Reason    string `json:"reason,omitempty"`
	Signature string `json:"signature,omitempty"`

	// Expected is the outcome that the verdict compared with. Cause explains a known issue.
	Expected Outcome `json:"expected,omitempty"`
	Cause    string  `json:"cause,omitempty"`
	// ExpectedReasons and ExpectedSymptoms are set if the outcome is the expected one, and the cell is
	// unexpected because it has none of the reasons or none of the symptoms.
	ExpectedReasons  []string `json:"expectedReasons,omitempty"`
	ExpectedSymptoms []string `json:"expectedSymptoms,omitempty"`
	// Problem names the entry of Results.Problems that the cell shows.
	Problem string `json:"problem,omitempty"`

	// Origin is the file and line of a checked object.
	Origin string `json:"origin,omitempty"`
	// Resembles names the entry of Results.Scenarios whose symptom a checked object shows.
	Resembles string `json:"resembles,omitempty"`
	// Supplied says what check made up because the input lacked it.
	Supplied []string `json:"supplied,omitempty"`
	// MadeUp says which of those could be otherwise on the user's cluster, and change the outcome there.
	MadeUp []MadeUp `json:"madeUp,omitempty"`

	// Triggers follows the order of a checked object's. Scaling holds its replicas at each load
	// that gave a decisive count; for a ScaledJob they are Jobs.
	Triggers []Trigger  `json:"triggers,omitempty"`
	Scaling  []LoadStep `json:"scaling,omitempty"`
	// MissingLoads holds each load step that applies to a fine object, and gave no count.
	MissingLoads []MissingLoad `json:"missingLoads,omitempty"`
	// MaxReplicas is the most replicas, or Jobs, that the object allows.
	MaxReplicas int `json:"maxReplicas,omitempty"`
	// Timeline is set if the object was timed. NoTimeline says why it was not, if that was asked for.
	Timeline   *Timeline `json:"timeline,omitempty"`
	NoTimeline string    `json:"noTimeline,omitempty"`
	// Tests holds the user's own, from --expect.
	Tests []Test `json:"tests,omitempty"`

	// Base is the cell of the same object on the same pair, as --base has it.
	Base *Cell `json:"base,omitempty"`
	// Timing holds the object's timers and policies in words. It is set only with --base.
	Timing map[string]string `json:"timing,omitempty"`
	// EditedFields names the fields of the object's own spec that differ from the base's.
	EditedFields []string `json:"editedFields,omitempty"`

	// Components holds the exact version of every program that ran.
	Components map[string]string `json:"components,omitempty"`
	// Bumps holds the modules that were raised above what KEDA's go.mod asks for.
	Bumps   map[string]string `json:"bumps,omitempty"`
	Time    time.Time         `json:"time,omitzero"`
	Seconds float64           `json:"seconds,omitempty"`
	// Fingerprint changes with all that could change the outcome; --resume reads it.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Logs is the directory of the pair's logs, relative to results.json.
	Logs     string   `json:"logs,omitempty"`
	Evidence Evidence `json:"evidence,omitzero"`
}

// MadeUp is a kind of thing that a checked object needs, and that its input is silent on.
type MadeUp string

// A stand-in at an address that the input names is none of these.
const (
	MadeUpTarget     MadeUp = "target"
	MadeUpHost       MadeUp = "host"
	MadeUpCredential MadeUp = "credential"
)

// Evidence is what was seen on the cluster.
type Evidence struct {
	// Quotes are the cluster's own words.
	Quotes []Quote `json:"quotes,omitempty"`
	// HPA is the spec of the object's HPA, as the API server returned it.
	HPA    json.RawMessage `json:"hpa,omitempty"`
	Writes *Writes         `json:"writes,omitempty"`
	// Differences compares the HPA that the operator last sent with the one that was stored.
	Differences []Difference `json:"differences,omitempty"`
	// Repeats lists the outcome of each try of a flaky cell.
	Repeats []Outcome `json:"repeats,omitempty"`
	// Replicas holds each new count of a scenario that waits for scaling; for a ScaledJob they are Jobs.
	Replicas []ReplicaCount `json:"replicas,omitempty"`
}

// ReplicaCount is a count, with the seconds since the scenario began and the step that was under way.
type ReplicaCount struct {
	Seconds  float64 `json:"seconds"`
	Step     int     `json:"step"`
	Replicas int     `json:"replicas"`
}

// Quote is one message, and who said it: "api-server", "operator", "webhooks", "etcd" and so on.
type Quote struct {
	From string `json:"from"`
	Text string `json:"text"`
	// Warning is set if the quote is the reason for that warning.
	Warning Warning `json:"warning,omitempty"`
	// Key is the key of a trigger's metadata that the warning unread-key is about.
	Key string `json:"key,omitempty"`
}

// Writes counts the operator's writes to the HPA, from the API server's audit log.
type Writes struct {
	AfterStatusChanges []int `json:"afterStatusChanges,omitempty"`
	AfterExtraLabel    int   `json:"afterExtraLabel"`
	// Unprovoked is set if the operator kept writing with no stimulus.
	Unprovoked int `json:"unprovoked,omitempty"`
}

// Difference is one field as JSON text, or the names in spec.metrics. An empty side was absent.
type Difference struct {
	Path   string `json:"path"`
	Sent   string `json:"sent"`
	Stored string `json:"stored"`
}
