package judge

import (
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

// facts is a trace, sorted by the questions that the rules ask. Of several faults, stops
// or refusals the first counts, and of several states the last.
type facts struct {
	missing      []trace.Credential
	madeUp       []string
	fault        string
	incompatible *trace.Quote
	crash        *trace.Crash
	// crashedInCleanUp is set if the crash came when the scenario's objects were removed.
	crashedInCleanUp bool
	stop             *trace.Stop
	refusal          *trace.Refusal
	// refusals holds the words of every refusal, the tolerated ones too.
	refusals []string

	admissions []trace.Admission
	// deleted is set if a step deleted the subject after it was last stored.
	deleted      bool
	expectations []trace.Expectation
	played       []trace.Played
	replicas     []trace.Count
	outage       *trace.Outage
	reconciles   trace.Reconciles
	writes       *matrix.Writes
	jobs         trace.Jobs
	readings     []trace.Reading
	failedWrite  *trace.FailedWrite
	state        *trace.State
	log          trace.Log
	variations   []trace.Variation

	triggers                   []trace.PlayedTrigger
	withoutStandIns, underLoad *trace.Trace
	askedLoads                 []string
	ownLoads                   []trace.LoadAt
	loads                      []trace.Load
	jobsAtEdit                 trace.Jobs
	timed                      []*trace.Trace
	timeline                   *trace.Timeline
}

// gather sorts the events of a trace into facts.
func gather(t *trace.Trace) facts {
	f := facts{missing: t.Missing, madeUp: t.MadeUp, triggers: t.Triggers, askedLoads: t.Loads, ownLoads: t.OwnLoads}
	var step trace.Step
	for _, event := range t.Events {
		switch {
		case event.Step != nil:
			step = *event.Step
			if step.Action == trace.Delete && step.Subject && f.subjectWasStored() {
				f.deleted = true
			}
		case event.Admission != nil:
			f.admissions = append(f.admissions, *event.Admission)
			if event.Admission.Subject && !event.Admission.DryRun {
				f.deleted = false
			}
		case event.Refusal != nil:
			f.refusals = append(f.refusals, event.Refusal.Words)
			if !event.Refusal.Tolerated && f.refusal == nil {
				f.refusal = event.Refusal
			}
		case event.Expectation != nil:
			f.expectations = append(f.expectations, *event.Expectation)
		case event.Played != nil:
			f.played = append(f.played, *event.Played)
		case event.Replicas != nil:
			f.replicas = event.Replicas
		case event.Outage != nil:
			f.outage = event.Outage
		case event.Reconciles != nil:
			f.reconciles = *event.Reconciles
		case event.Provocation != nil:
			f.addProvocation(*event.Provocation)
		case event.Reading != nil && !wasCutShort(*event.Reading):
			f.readings = append(f.readings, *event.Reading)
		case event.Jobs != nil:
			f.jobs = *event.Jobs
		case event.FailedWrite != nil:
			f.failedWrite = event.FailedWrite
		case event.State != nil:
			f.state = event.State
		case event.Log != nil:
			f.log = *event.Log
		case event.Variation != nil:
			f.variations = append(f.variations, *event.Variation)
		case event.WithoutStandIns != nil:
			f.withoutStandIns = event.WithoutStandIns
		case event.UnderLoad != nil:
			f.underLoad = event.UnderLoad
		case event.Load != nil:
			f.loads = append(f.loads, *event.Load)
		case event.JobsAtEdit != nil:
			f.jobsAtEdit = *event.JobsAtEdit
		case event.Timed != nil:
			f.timed = append(f.timed, event.Timed)
		case event.Timeline != nil:
			f.timeline = event.Timeline
		case event.Stop != nil && f.stop == nil:
			f.stop = event.Stop
		case event.Crash != nil && f.crash == nil:
			f.crash = event.Crash
			f.crashedInCleanUp = step.Action == trace.CleanUp
		// A panic is logged before it is known to end the program, so a later record of it says more.
		case event.Crash != nil && !event.Crash.Unexplained:
			f.crash = event.Crash
		case event.Incompatible != nil:
			f.incompatible = event.Incompatible
		case event.Fault != "" && f.fault == "":
			f.fault = event.Fault
		}
	}
	if IsRunaway(f.reconciles) {
		f.writes = &matrix.Writes{Unprovoked: f.reconciles.HPAWrites}
	}
	return f
}

func (f *facts) addProvocation(provocation trace.Provocation) {
	if f.writes == nil {
		f.writes = new(matrix.Writes)
	}
	if provocation.Stimulus == trace.StatusChange {
		f.writes.AfterStatusChanges = append(f.writes.AfterStatusChanges, provocation.HPAWrites)
	} else {
		f.writes.AfterExtraLabel = provocation.HPAWrites
	}
}

func (f facts) subjectWasStored() bool {
	return slices.ContainsFunc(f.admissions, func(a trace.Admission) bool { return a.Subject && !a.DryRun })
}

func (f facts) subjectWasAdmitted() bool {
	return slices.ContainsFunc(f.admissions, func(a trace.Admission) bool { return a.Subject })
}

// reconcileError is the error with which the operator keeps failing, if any. That a sound object
// cannot be reconciled while the scenario has its server down is no finding.
func (f facts) reconcileError() string {
	if f.outage != nil && f.outage.WasSound {
		return ""
	}
	if failures := f.reconciles.Failures; failures != nil && Lasts(*failures) {
		return failures.Error
	}
	return ""
}

// failsInOwnOutage reports whether reconciles fail, and no stand-in that answers can be the cause.
func (f facts) failsInOwnOutage() bool {
	words := f.reconcileError()
	return words != "" && f.outage != nil && (f.outage.OfAll || unreachable(words))
}

// loops reports whether the operator writes the HPA without end, or after every change of its status.
func (f facts) loops() bool {
	if f.writes == nil {
		return false
	}
	afterChanges := f.writes.AfterStatusChanges
	return f.writes.Unprovoked > 0 || len(afterChanges) >= StatusChanges && !slices.Contains(afterChanges, 0)
}

func (f facts) hpa() *trace.HPA {
	if f.state == nil {
		return nil
	}
	return f.state.HPA
}
