// Package observe turns what was seen on a cluster into an outcome. It touches no cluster itself.
package observe

import (
	"encoding/json"

	"github.com/keda-compat/keda-compat/e2e/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

// Evidence is all that was seen of one scenario. It holds no version and no expectation, so that
// neither can feed into an outcome.
type Evidence struct {
	// Fault is a failure of the cluster or of the suite, which voids everything else.
	Fault string
	// Incompatibility is IncompatibleComponent's statement that it cannot work here.
	Incompatibility, IncompatibleComponent string
	Crash                                  *keda.Crash
	// Refusal is the API server's answer to the step that it refused.
	Refusal string
	// FailedOpen names a webhook that did not answer, so that a request went unchecked.
	FailedOpen string
	// Undecided says which wait ran out.
	Undecided string
	// Failure is the error with which the operator keeps failing.
	Failure string
	// Unmet describes the first expect step that did not hold.
	Unmet string

	// Subject is how the scenario's ScaledObject or ScaledJob ended up.
	Subject State
	// HPAName and HPA, its spec, are empty if the subject has none.
	HPAName string
	HPA     json.RawMessage
	// OtherHPAs are further HPAs on the subject's target.
	OtherHPAs []string
	Writes    *matrix.Writes
	// Differences compares the last HPA that the operator sent with what was stored.
	Differences []matrix.Difference
	// Unanswered is set if an external trigger's server gave KEDA no metric for the HPA.
	Unanswered bool

	// Dropped, Ignored and OperatorErrors are the grounds for warnings.
	Dropped, Ignored, OperatorErrors []string
	// MissingCredentials is what a checked object needs and its input lacks.
	MissingCredentials []string
}

// State is where a ScaledObject or ScaledJob stands after the last step.
type State int

// Unknown is the state of a scenario that was cut short.
const (
	Unknown State = iota
	// NeverStored was only sent as a dry run.
	NeverStored
	// Reconciled is a ScaledObject whose last reconcile succeeded.
	Reconciled
	Paused
	// JobReady is a ScaledJob that KEDA has reported ready.
	JobReady
	// Released was deleted, and is gone or free of KEDA's finalizer.
	Released
	// Held was deleted, and still has KEDA's finalizer.
	Held
)

// Finding is an outcome with its grounds.
type Finding struct {
	Outcome  matrix.Outcome
	Message  string
	Warnings []matrix.Warning
	Evidence matrix.Evidence
}
