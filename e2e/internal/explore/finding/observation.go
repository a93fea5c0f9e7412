// Package finding tells what is wrong with a case from what the pairs did with it, with no
// expectation, and words that as a scenario and as a draft for a report.
package finding

import (
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Observation is what one pair did with a case.
type Observation struct {
	// Judgement is made without the expect steps, and AsScenario with them, as `run` would.
	judge.Judgement
	AsScenario judge.Judgement

	HPAName  string
	Requests []string
	// Counts has one for each step that asks for replicas.
	Counts []Count
	// JobField is what the check of the Jobs saw. It is nil if there was none, or it did not come to rest.
	JobField *JobField
	// WasCutShort is set if a step before the last manifest was refused.
	WasCutShort bool

	wantsIdentity bool
}

// JobField is a field that a case sets in its Job spec.
type JobField struct {
	// Path leads to it in a Job.
	Path string
	// IsKept is set if the Jobs have the value that was set.
	IsKept bool
}

// Count is replicas or Jobs at rest, or one of the two below.
type Count int

const (
	// Unknown did not come to rest, or depends on what the suite cannot play.
	Unknown Count = -1
	// Flapping keeps going back and forth.
	Flapping Count = -2
)

// Observe reads a case's trace.
func Observe(c vary.Case, seen *trace.Trace) *Observation {
	unexpecting := *seen
	unexpecting.Events = lo.Filter(seen.Events, func(event trace.Event, _ int) bool { return event.Expectation == nil })
	o := &Observation{Judgement: judge.Judge(&unexpecting), AsScenario: judge.Judge(seen)}
	o.wantsIdentity = o.Outcome == matrix.Error && judge.WantsIdentity(o.Quote)
	byStep := map[int]Count{}
	step := 0
	for _, event := range seen.Events {
		switch {
		case event.Step != nil:
			step = event.Step.Number - 1
		case event.Expectation != nil:
			byStep[step] = countOf(*event.Expectation)
			if step >= 0 && vary.IsJobCheck(c.Steps[step]) {
				o.JobField = jobFieldOf(c.Steps[step].Expect, *event.Expectation)
			}
		case event.Refusal != nil:
			o.WasCutShort = step < c.LastApply()
		case event.State != nil && event.State.HPA != nil:
			o.HPAName = event.State.HPA.Name
		case event.Requests != nil:
			o.Requests = event.Requests
		}
	}
	for i, step := range c.Steps {
		count, found := byStep[i]
		if !found {
			count = Unknown
		}
		if vary.IsCount(step) {
			o.Counts = append(o.Counts, count)
		}
	}
	return o
}

func countOf(seen trace.Expectation) Count {
	if judge.Flaps(seen.Values()) && seen.NeedsPods == "" {
		return Flapping
	}
	if !seen.AtRest || seen.NeedsPods != "" || len(seen.Samples) == 0 {
		return Unknown
	}
	count := seen.Samples[len(seen.Samples)-1].Count
	if count == nil {
		return Unknown
	}
	return Count(*count)
}

func jobFieldOf(check *scenarios.Expect, seen trace.Expectation) *JobField {
	if !seen.AtRest || len(seen.Samples) == 0 {
		return nil
	}
	return &JobField{Path: lo.Keys(check.Fields)[0], IsKept: seen.Samples[len(seen.Samples)-1].Mismatch == ""}
}

// IsDecisive is false for a case that was not played, and for all that is the pair's or the suite's doing.
func (o *Observation) IsDecisive() bool {
	return o != nil && !o.WasCutShort && verdict.IsFinding(o.Outcome) &&
		o.Reason != verdict.APINotServed && o.Reason != verdict.CrashedAtStart && !o.wantsIdentity
}

// IsBesideRareCrash reports that KEDA crashed, and did not when the case was played again.
func (o *Observation) IsBesideRareCrash() bool {
	return o != nil && o.Reason == verdict.UnexplainedCrash
}

func (o *Observation) isFine() bool {
	return o.IsDecisive() && (o.Reason.IsFine() || o.Reason == verdict.Released)
}

func (o *Observation) is(outcome matrix.Outcome) bool { return o.IsDecisive() && o.Outcome == outcome }

// fails is for an object that was admitted, and neither crashes nor loops.
func (o *Observation) fails() bool {
	return o.IsDecisive() && !o.isFine() && !slices.Contains([]matrix.Outcome{matrix.Rejected, matrix.Crash, matrix.Loop}, o.Outcome)
}

// dropsField reports that the API server did not store all of the object or its HPA.
func (o *Observation) dropsField() bool { return slices.Contains(o.Warnings, matrix.DroppedField) }
