package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// These say whose words a quote holds.
const (
	fromAPIServer = "api-server"
	fromOperator  = "operator"
	fromSuite     = "keda-compat"
)

// decision is what one rule finds. Its reason is empty if the rule does not hold.
type decision struct {
	reason verdict.Reason
	// These make up the message, as in a Judgement.
	explanation, quote string
	evidence           matrix.Quote
}

// explained is a decision whose message is all in keda-compat's own words.
func explained(reason verdict.Reason, explanation string) decision {
	return decision{reason: reason, explanation: explanation}
}

// quoted is a decision whose message ends in the words of one of the cluster's programs.
func quoted(reason verdict.Reason, explanation, words, from string) decision {
	return decision{reason: reason, explanation: explanation, quote: words, evidence: matrix.Quote{From: from, Text: words}}
}

func (d decision) prefixed(prefix string) decision {
	d.explanation = prefix + d.explanation
	return d
}

// decide applies the rules of docs/outcomes.md, of which the first that holds gives the outcome.
// Those that find something come before ofStop, so that what was proven survives a later time-out.
func (f facts) decide() decision {
	for _, d := range []decision{f.ofCluster(), f.ofAdmission(), f.ofOperator(), f.ofExpectations(), ofFailedWrite(f.failedWrite), f.ofStop()} {
		if d.reason != "" {
			return d
		}
	}
	return f.ofState()
}

func (f facts) ofCluster() decision {
	lostWrite := f.lostToValidationRace()
	switch {
	case f.fault != "":
		return decision{reason: verdict.ClusterFault, quote: f.fault}
	case f.incompatible != nil:
		return quoted(verdict.APINotServed, "", f.incompatible.Words, f.incompatible.Component)
	case f.crash != nil:
		return f.ofCrash(*f.crash)
	case lostWrite != "":
		return quoted(verdict.ClusterFault, "a write was lost to a race in the API server, which 1.25.6 and 1.26.1 fix: ", lostWrite, fromAPIServer)
	case slices.Contains(f.played, trace.Played{Unavailable: true}):
		return explained(verdict.NeedsStandIns, "the scenario needs stand-in servers or pods, which only the process backend has, in its private network")
	}
	return decision{}
}

func (f facts) ofCrash(crash trace.Crash) decision {
	d := quoted(verdict.Crashed, crash.Component+" panicked and recovered: ", crash.Words, crash.Component)
	if crash.Exit != "" {
		d.explanation = fmt.Sprintf("%s exited (%s): ", crash.Component, crash.Exit)
	}
	switch {
	case crash.AtStart:
		d.reason = verdict.CrashedAtStart
		return d.prefixed("before any scenario began, the ")
	case crash.Unexplained:
		d.reason = verdict.UnexplainedCrash
		return d.prefixed("KEDA crashed once with this object on the cluster, and not when it was tried again; the ")
	case len(crash.Together) > 0:
		return d.prefixed("together with " + strings.Join(crash.Together, ", ") + ", the ")
	case f.crashedInCleanUp:
		return d.prefixed("by the time the object was deleted, the ")
	}
	return d
}

func (f facts) ofAdmission() decision {
	switch {
	case f.refusal != nil && f.refusal.ByWebhook:
		return quoted(verdict.RefusedByWebhook, "webhook: ", f.refusal.Words, fromAPIServer)
	case f.refusal != nil:
		return quoted(verdict.RefusedBySchema, "schema: ", f.refusal.Words, fromAPIServer)
	case f.log.FailedOpen != "":
		return explained(verdict.FailedOpen, "the webhook "+f.log.FailedOpen+" did not answer, so the object was admitted unchecked")
	}
	return decision{}
}

const admittedBut = "the API server admitted it and KEDA read it, but "

func (f facts) ofOperator() decision {
	reconcileError := f.reconcileError()
	triggerError := f.lastingFailure()
	switch {
	case f.failsInOwnOutage():
		return quoted(verdict.ReconcileFails, "while the scenario has its server down: ", reconcileError, fromOperator)
	case unreachable(reconcileError):
		return quoted(verdict.ServerAbsent, admittedBut+"a server that it needs is out of reach, so the HPA could not be tried: ", reconcileError, fromOperator)
	case lacksCredential(reconcileError, f.missing):
		return f.ofMissingCredential("the HPA", reconcileError)
	case reconcileError != "":
		return quoted(verdict.ReconcileFails, "", reconcileError, fromOperator)
	case f.lacksExternalMetrics():
		return explained(verdict.ServerAbsent, admittedBut+"its external scaler did not name its metrics, so the HPA could not be tried")
	case triggerError != "" && len(f.lastFailures()) == 0:
		return quoted(verdict.TriggerFails, "the HPA cannot get its metric: ", triggerError, "adapter")
	case triggerError != "":
		return quoted(verdict.TriggerFails, "a trigger fails each time that it is read: ", triggerError, fromOperator)
	case f.loops():
		return decision{reason: verdict.HPARewritten, explanation: "the operator keeps rewriting the HPA: ", quote: describe(lastWrite(f.state))}
	}
	return decision{}
}

func (f facts) ofMissingCredential(untried, words string) decision {
	explanation := fmt.Sprintf("%sthe input lacks %s, so %s could not be tried: ", admittedBut, describeMissing(f.missing), untried)
	return quoted(verdict.CredentialMissing, explanation, words, fromOperator)
}

func (f facts) ofExpectations() decision {
	var undecided decision
	for _, expectation := range f.expectations {
		firstMismatch, hasMismatch := lo.Find(expectation.Samples, func(sample trace.Sample) bool { return sample.Mismatch != "" })
		last := lo.LastOrEmpty(expectation.Samples)
		switch {
		case expectation.Stays && hasMismatch:
			return decision{reason: verdict.Unmet, explanation: "an expected value did not stay: ", quote: firstMismatch.Mismatch}
		// A later step may still prove something, so this one does not end the search.
		case expectation.NeedsPods != "":
			undecided = explained(verdict.NeedsPods, "an expect step depends on "+expectation.NeedsPods+", and no pod runs here")
		case Flaps(expectation.Values()):
			return decision{reason: verdict.Flapping, explanation: "an expected value does not come to rest: ", quote: describeFlapping(expectation.Values())}
		case expectation.AtRest && last.Mismatch != "":
			return decision{reason: verdict.Unmet, quote: last.Mismatch}
		}
	}
	return undecided
}

// describeFlapping names only the latest values, since the first ones may have led up to the cycle.
func describeFlapping[T int | string](values []T) string {
	latest := lo.Uniq(values[max(0, len(values)-4):])
	slices.Sort(latest)
	texts := lo.Map(latest, func(value T, _ int) string { return fmt.Sprint(value) })
	return "it goes back and forth between " + strings.Join(texts, " and ")
}

func (f facts) ofStop() decision {
	switch {
	case f.stop == nil:
		return decision{}
	case f.stop.TimedOut:
		return decision{reason: verdict.TimedOut, quote: f.stop.Words}
	}
	return decision{reason: verdict.StepFailed, quote: f.stop.Words}
}

// ofState goes by how the subject stands, once nothing else has gone wrong.
func (f facts) ofState() decision {
	noEvidence := explained(verdict.NoEvidence, "nothing shows that KEDA dealt with the object")
	state := f.state
	if state == nil {
		return noEvidence
	}
	isStored := state.Kind != ""
	asksForPause := keda.AsksForPause(state.Pause)
	failure, lacksOne := lo.Find(f.lastFailures(), func(words string) bool { return lacksCredential(words, f.missing) })
	switch {
	case !isStored && f.deleted, state.Deleting && !state.Finalizer:
		return explained(verdict.Released, "KEDA let go of the object")
	case !isStored && f.subjectWasAdmitted() && !f.subjectWasStored():
		return explained(verdict.DryRun, "the dry run was admitted, and nothing was stored")
	case !isStored:
		return noEvidence
	case state.Deleting:
		return explained(verdict.NoEvidence, "the deleted object keeps KEDA's finalizer, but the operator reports no error")
	case ignoredPause(state) != "":
		return explained(verdict.PauseIgnored, ignoredPause(state))
	case lacksOne:
		return f.ofMissingCredential("a trigger", failure)
	case state.HPA != nil && asksForPause:
		return explained(verdict.HPAPinned, "KEDA made the HPA "+state.HPA.Name+", and holds it at one count")
	case state.HPA != nil:
		return explained(verdict.HPACreated, "KEDA made the HPA "+state.HPA.Name)
	case state.Paused && asksForPause:
		return explained(verdict.Paused, "KEDA reports the object paused, and there is no HPA")
	case state.Paused:
		return explained(verdict.PausedUnasked, "KEDA reports the object paused, although its annotations do not ask for that, and there is no HPA")
	case state.Kind == keda.ScaledJob && state.Ready:
		return explained(verdict.JobReady, "KEDA reports the ScaledJob ready")
	case state.Kind == keda.ScaledObject && asksForPause:
		return explained(verdict.Paused, "KEDA reconciled the paused object without an error, and there is no HPA")
	case state.Kind == keda.ScaledObject:
		return explained(verdict.HPAMissing, "KEDA reconciled the object without an error, and there is no HPA")
	}
	return noEvidence
}
