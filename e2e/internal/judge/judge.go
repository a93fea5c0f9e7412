// Package judge turns a trace into an outcome, a reason and a signature. It is pure: it has no
// cluster, clock, version or expectation. All that reads the meaning of an error is here.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// Judgement is an outcome with its grounds.
type Judgement struct {
	Outcome matrix.Outcome
	Reason  verdict.Reason
	// The message is the Explanation and then the Quote. Only the Quote comes from the cluster, and can hold a secret.
	Explanation, Quote string
	Warnings           []matrix.Warning
	Evidence           matrix.Evidence

	// These are set for a checked object.
	Triggers []matrix.Trigger
	Scaling  []matrix.LoadStep
	// Supplied says what stood in for servers and pods.
	Supplied []string
}

// Signature is a problem with its names, numbers and addresses taken out. It is empty for any other finding.
func (f Judgement) Signature() string {
	if !f.Reason.IsBroken() {
		return ""
	}
	return verdict.Signature(f.Reason, cmp.Or(f.Quote, f.Explanation))
}

// Judge applies the table in docs/outcomes.md: the first row that holds is the outcome.
func Judge(t *trace.Trace) Judgement {
	f := gather(t)
	judgement := f.judge()
	judgement.warn(f.warningsAsWritten())
	judgement.warn(crashWithMadeUp(t, judgement))
	return judgement
}

func (f facts) judge() Judgement {
	judgement := f.judgementOf(f.decide())
	if f.withoutStandIns != nil {
		return f.withoutTheStandIns(judgement)
	}
	if judgement.Reason.IsFine() || judgement.Reason.LacksServerOrCredential() {
		judgement = f.withVariations(judgement)
	}
	return f.withScaling(judgement)
}

// decision is the row that holds. From names who said the words, if they are a quote.
type decision struct {
	Reason            verdict.Reason
	lead, words, from string
}

func (f facts) judgementOf(d decision) Judgement {
	judgement := Judgement{Outcome: d.Reason.Outcome(), Reason: d.Reason, Explanation: d.lead, Quote: d.words, Warnings: []matrix.Warning{}}
	if d.from != "" {
		judgement.Evidence.Quotes = []matrix.Quote{{From: d.from, Text: d.words}}
	}
	if d.Reason == verdict.ClusterFault {
		return judgement
	}
	judgement.Evidence.Writes = f.writes
	for _, count := range f.replicas {
		judgement.Evidence.Replicas = append(judgement.Evidence.Replicas, matrix.ReplicaCount(count))
	}
	if hpa := f.hpa(); hpa != nil {
		judgement.Evidence.HPA = hpa.Spec
	}
	judgement.warn(f.warnings(judgement.Outcome))
	if d.Reason == verdict.HPARewritten || slices.Contains(judgement.Warnings, matrix.RedundantUpdate) {
		judgement.Evidence.Differences = lastWrite(f.state)
	}
	return judgement
}

// withVariations lets a fault that shows once some triggers are out of the way stand for the object.
func (f facts) withVariations(own Judgement) Judgement {
	var unknown *Judgement
	for _, variation := range f.variations {
		other := Judge(&variation.Trace)
		other.Explanation = fmt.Sprintf("tried without %s: %s", strings.Join(variation.Replaced, " and "), other.Explanation)
		switch {
		// The API server admitted the object itself, so a refusal is of the variation alone.
		case other.Outcome == matrix.Rejected:
		case other.Reason.IsBroken():
			// Its HPA is not the object's.
			other.Evidence.HPA = own.Evidence.HPA
			other.warn(own.Evidence.Quotes)
			return other
		case other.Outcome == matrix.Inconclusive && !other.Reason.LacksServerOrCredential():
			unknown = &other
		}
	}
	// Or a gate that tolerates absent servers would pass triggers that nobody has tried.
	if unknown != nil {
		own.Outcome, own.Reason, own.Explanation, own.Quote = unknown.Outcome, unknown.Reason, unknown.Explanation, unknown.Quote
	}
	return own
}

func (f facts) decide() decision {
	for _, rule := range []func() decision{f.ofCluster, f.ofAdmission, f.ofOperator, f.ofExpectations, f.ofStop} {
		if d := rule(); d.Reason != "" {
			return d
		}
	}
	return f.ofState()
}

func (f facts) ofCluster() decision {
	switch {
	case f.fault != "":
		return decision{Reason: verdict.ClusterFault, words: f.fault}
	case f.incompatible != nil:
		return decision{Reason: verdict.APINotServed, words: f.incompatible.Words, from: f.incompatible.Component}
	case f.crash != nil:
		return f.ofCrash(*f.crash)
	case slices.Contains(f.played, trace.Played{Unavailable: true}):
		return decision{Reason: verdict.NeedsStandIns, lead: "the scenario needs stand-in servers or pods, which only the process backend has, in its private network"}
	}
	return decision{}
}

func (f facts) ofCrash(crash trace.Crash) decision {
	d := decision{Reason: verdict.Crashed, lead: crash.Component + " panicked and recovered: ", words: crash.Words, from: crash.Component}
	if crash.Exit != "" {
		d.lead = fmt.Sprintf("%s exited (%s): ", crash.Component, crash.Exit)
	}
	switch {
	case crash.AtStart:
		d.Reason, d.lead = verdict.CrashedAtStart, "before any scenario began, the "+d.lead
	case crash.Unexplained:
		d.Reason, d.lead = verdict.UnexplainedCrash, "KEDA crashed once with this object on the cluster, and not when it was tried again; the "+d.lead
	case len(crash.Together) > 0:
		d.lead = "together with " + strings.Join(crash.Together, ", ") + ", the " + d.lead
	case f.crashedInCleanUp:
		d.lead = "by the time the object was deleted, the " + d.lead
	}
	return d
}

func (f facts) ofAdmission() decision {
	switch {
	case f.refusal != nil && f.refusal.ByWebhook:
		return decision{verdict.RefusedByWebhook, "webhook: ", f.refusal.Words, "api-server"}
	case f.refusal != nil:
		return decision{verdict.RefusedBySchema, "schema: ", f.refusal.Words, "api-server"}
	case f.log.FailedOpen != "":
		return decision{Reason: verdict.FailedOpen, lead: "the webhook " + f.log.FailedOpen + " did not answer, so the object was admitted unchecked"}
	}
	return decision{}
}

const admitted = "the API server admitted it and KEDA read it, but "

func (f facts) ofOperator() decision {
	switch failure, lasting := f.reconcileError(), f.lastingFailure(); {
	case unreachable(failure):
		return decision{verdict.ServerAbsent, admitted + "a server that it needs is out of reach, so the HPA could not be tried: ", failure, "operator"}
	case lacksCredential(failure, f.missing):
		return decision{verdict.CredentialMissing, admitted + "the input lacks " + describeMissing(f.missing) + ", so the HPA could not be tried: ", failure, "operator"}
	case failure != "":
		return decision{verdict.ReconcileFails, "", failure, "operator"}
	case f.lacksExternalMetrics():
		return decision{Reason: verdict.ServerAbsent, lead: admitted + "its external scaler did not name its metrics, so the HPA could not be tried"}
	case lasting != "" && len(f.lastFailures()) == 0:
		return decision{verdict.TriggerFails, "the HPA cannot get its metric: ", lasting, "adapter"}
	case lasting != "":
		return decision{verdict.TriggerFails, "a trigger fails each time that it is read: ", lasting, "operator"}
	case f.loops():
		return decision{Reason: verdict.HPARewritten, lead: "the operator keeps rewriting the HPA: ", words: describe(lastWrite(f.state))}
	}
	return decision{}
}

// ofExpectations comes before ofStop, so that what was proven survives a later time-out.
func (f facts) ofExpectations() decision {
	var undecided decision
	for _, expectation := range f.expectations {
		samples := expectation.Samples
		broken := slices.IndexFunc(samples, func(sample trace.Sample) bool { return sample.Mismatch != "" })
		switch {
		case expectation.Stays && broken >= 0:
			return decision{Reason: verdict.Unmet, lead: "an expected value did not stay: ", words: samples[broken].Mismatch}
		case expectation.NeedsPods != "":
			undecided = decision{Reason: verdict.NeedsPods, lead: "an expect step depends on " + expectation.NeedsPods + ", and no pod runs here"}
		case Flaps(samples):
			return decision{Reason: verdict.Flapping, lead: "an expected value does not come to rest: ", words: describeFlapping(samples)}
		case expectation.AtRest && len(samples) > 0 && samples[len(samples)-1].Mismatch != "":
			return decision{Reason: verdict.Unmet, words: samples[len(samples)-1].Mismatch}
		}
	}
	return undecided
}

func describeFlapping(samples []trace.Sample) string {
	var values []string
	for _, sample := range samples[max(0, len(samples)-4):] {
		values = append(values, sample.Value)
	}
	slices.Sort(values)
	return "it goes back and forth between " + strings.Join(slices.Compact(values), " and ")
}

func (f facts) ofStop() decision {
	switch {
	case f.stop == nil:
		return decision{}
	case f.stop.TimedOut:
		return decision{Reason: verdict.TimedOut, words: f.stop.Words}
	}
	return decision{Reason: verdict.StepFailed, words: f.stop.Words}
}

func (f facts) ofState() decision {
	said := func(reason verdict.Reason, lead string) decision { return decision{Reason: reason, lead: lead} }
	state := f.state
	uncredentialed := slices.IndexFunc(f.lastFailures(), func(words string) bool { return lacksCredential(words, f.missing) })
	switch {
	case state == nil:
	case state.Kind == "" && f.deleted, state.Deleting && !state.Finalizer:
		return said(verdict.Released, "KEDA let go of the object")
	case state.Kind == "" && f.subjectWasAdmitted() && !f.subjectWasStored():
		return said(verdict.DryRun, "the dry run was admitted, and nothing was stored")
	case state.Kind == "":
	case state.Deleting:
		return said(verdict.NoEvidence, "the deleted object keeps KEDA's finalizer, but the operator reports no error")
	case ignoredPause(state) != "":
		return said(verdict.PauseIgnored, ignoredPause(state))
	case uncredentialed >= 0:
		return decision{verdict.CredentialMissing, admitted + "the input lacks " + describeMissing(f.missing) + ", so a trigger could not be tried: ", f.lastFailures()[uncredentialed], "operator"}
	case state.HPA != nil && keda.AsksForPause(state.Pause):
		return said(verdict.HPAPinned, "KEDA made the HPA "+state.HPA.Name+", and holds it at one count")
	case state.HPA != nil:
		return said(verdict.HPACreated, "KEDA made the HPA "+state.HPA.Name)
	case state.Paused && keda.AsksForPause(state.Pause):
		return said(verdict.Paused, "KEDA reports the object paused, and there is no HPA")
	case state.Paused:
		return said(verdict.PausedUnasked, "KEDA reports the object paused, although its annotations do not ask for that, and there is no HPA")
	case state.Kind == "ScaledJob" && state.Ready:
		return said(verdict.JobReady, "KEDA reports the ScaledJob ready")
	case state.Kind == "ScaledObject" && keda.AsksForPause(state.Pause):
		return said(verdict.Paused, "KEDA reconciled the paused object without an error, and there is no HPA")
	case state.Kind == "ScaledObject":
		return said(verdict.HPAMissing, "KEDA reconciled the object without an error, and there is no HPA")
	}
	return said(verdict.NoEvidence, "nothing shows that KEDA dealt with the object")
}
