// Package verdict draws every conclusion from cells: whether one is fine, whether two problems are
// the same, what changed between two cells, and what fails a run. It is pure, and every command
// and report takes its answers from here.
package verdict

import (
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// Reason is why a cell has its outcome. Each belongs to one outcome; docs/outcomes.md lists them.
type Reason string

// The reasons, by outcome.
const (
	APINotServed Reason = "api-not-served"

	Crashed        Reason = "crashed"
	CrashedAtStart Reason = "crashed-at-start"

	RefusedBySchema  Reason = "refused-by-schema"
	RefusedByWebhook Reason = "refused-by-webhook"

	ReconcileFails  Reason = "reconcile-fails"
	TriggerFails    Reason = "trigger-fails"
	JobRefused      Reason = "job-refused"
	ScaleRefused    Reason = "scale-refused"
	BrokenReference Reason = "broken-reference"
	MisspeltKey     Reason = "misspelt-key"

	HPARewritten Reason = "hpa-rewritten"

	Unmet              Reason = "unmet"
	Flapping           Reason = "flapping"
	PauseIgnored       Reason = "pause-ignored"
	FallbackNotStarted Reason = "fallback-not-started"

	Released Reason = "released"

	Paused        Reason = "paused"
	PausedUnasked Reason = "paused-unasked"
	DryRun        Reason = "dry-run"
	HPAMissing    Reason = "hpa-missing"

	HPACreated Reason = "hpa-created"
	HPAPinned  Reason = "hpa-pinned"
	JobReady   Reason = "job-ready"

	ServerAbsent      Reason = "server-absent"
	CredentialMissing Reason = "credential-missing"
	NeedsPods         Reason = "needs-pods"
	StandInFailed     Reason = "stand-in-failed"
	ClusterFault      Reason = "cluster-fault"
	UnexplainedCrash  Reason = "unexplained-crash"
	FailedOpen        Reason = "failed-open"
	TimedOut          Reason = "timed-out"
	StepFailed        Reason = "step-failed"
	NoEvidence        Reason = "no-evidence"

	NeedsStandIns     Reason = "needs-stand-ins"
	NeedsArchitecture Reason = "needs-architecture"
	NotTried          Reason = "not-tried"
	APIVersionOnly    Reason = "api-version-only"
	Removed           Reason = "removed"
)

var outcomes = map[Reason]matrix.Outcome{
	APINotServed: matrix.Incompatible,
	Crashed:      matrix.Crash, CrashedAtStart: matrix.Crash,
	RefusedBySchema: matrix.Rejected, RefusedByWebhook: matrix.Rejected,
	ReconcileFails: matrix.Error, TriggerFails: matrix.Error, JobRefused: matrix.Error, ScaleRefused: matrix.Error,
	BrokenReference: matrix.Error, MisspeltKey: matrix.Error,
	HPARewritten: matrix.Loop,
	Unmet:        matrix.Wrong, Flapping: matrix.Wrong, PauseIgnored: matrix.Wrong, FallbackNotStarted: matrix.Wrong,
	Released: matrix.Deleted,
	Paused:   matrix.NoHPA, PausedUnasked: matrix.NoHPA, DryRun: matrix.NoHPA, HPAMissing: matrix.NoHPA,
	HPACreated: matrix.Created, HPAPinned: matrix.Created, JobReady: matrix.Created,
	NeedsStandIns: matrix.NotRun, NeedsArchitecture: matrix.NotRun, NotTried: matrix.NotRun, APIVersionOnly: matrix.NotRun,
	Removed: matrix.NotRun,
}

// Outcome is the outcome that the reason gives.
func (r Reason) Outcome() matrix.Outcome {
	if outcome, listed := outcomes[r]; listed {
		return outcome
	}
	return matrix.Inconclusive
}

// IsFine is the one definition of "this object is fine": KEDA scales it, or has paused it as asked.
func (r Reason) IsFine() bool {
	return slices.Contains([]Reason{HPACreated, JobReady, Paused, HPAPinned}, r)
}

// IsBroken reports a finding that no user wants for an object of theirs.
func (r Reason) IsBroken() bool {
	return IsFinding(r.Outcome()) && !r.IsFine()
}

// IsContradiction reports a finding that comes from comparing a user's object with the rest of its input.
func (r Reason) IsContradiction() bool { return r == BrokenReference || r == MisspeltKey }

// LacksServerOrCredential reports that there is no finding just for want of a server or a credential.
func (r Reason) LacksServerOrCredential() bool { return r == ServerAbsent || r == CredentialMissing }

// WasAdmitted reports whether the reason shows that the API server and the webhook took the object.
func (r Reason) WasAdmitted() bool {
	return r.LacksServerOrCredential() ||
		slices.Contains([]matrix.Outcome{matrix.Error, matrix.Loop, matrix.Wrong, matrix.NoHPA, matrix.Created}, r.Outcome())
}

// ReasonOf returns a cell's reason. It is empty for one whose repeats disagree, or whose pair did not run.
func ReasonOf(cell matrix.Cell) Reason {
	if cell.Reason != "" || cell.Outcome != matrix.NotRun {
		return Reason(cell.Reason)
	}
	// Stored results may be from before these two reasons were recorded, and have only their messages.
	switch {
	case strings.HasPrefix(cell.Message, "not tried: "):
		return NotTried
	case cell.Message == "only its apiVersion is checked":
		return APIVersionOnly
	}
	return ""
}
