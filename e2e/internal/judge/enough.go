package judge

import (
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

// The functions of this file tell whoever records a trace when it holds enough. The rules use the
// same ones, so that waiting and judging cannot disagree.

const (
	// StatusChanges is how many changes of an HPA's status must each bring a write, for a loop.
	StatusChanges = 3
	// runawayWrites is how many writes to an HPA, after a single stimulus, show a loop that feeds itself.
	runawayWrites = 30

	// An error lasts once the operator's retries have met it lastingStreak times over
	// lastingSeconds. One that a stale cache could cause must stay for staleCacheSeconds.
	lastingStreak     = 3
	lastingSeconds    = 0.5
	staleCacheSeconds = 10

	// lastingReadings is how many readings in a row must fail, for a trigger's failure to last.
	lastingReadings = 3
	// flapsAfter is how often one value must come, with others between, to be flapping.
	flapsAfter = 3
)

// Lasts reports whether further retries of a failing reconcile could tell nothing new.
func Lasts(failures trace.Failures) bool {
	// This can only be inconclusive, and each further try may hold a worker for seconds.
	if WaitsForServer(failures) {
		return true
	}
	// This error only reports progress. If the HPA controller gets in its way, it goes on until KEDA's next poll.
	if strings.Contains(failures.Error, "paused replicas are being scaled") {
		return false
	}
	seconds := lastingSeconds
	if strings.Contains(failures.Error, "the object has been modified") || strings.Contains(failures.Error, "already exists") {
		seconds = staleCacheSeconds
	}
	return failures.InARow >= lastingStreak && failures.Seconds >= seconds
}

// WaitsForServer reports whether reconciles fail because a server does not answer. Their retries
// come slowly, and hold one of the operator's few workers.
func WaitsForServer(failures trace.Failures) bool { return unreachable(failures.Error) }

// IsRunaway reports whether the operator never stopped writing the HPA.
func IsRunaway(reconciles trace.Reconciles) bool { return reconciles.HPAWrites >= runawayWrites }

// Flaps reports whether a value keeps coming back after others, and so has no rest to wait for.
func Flaps[T comparable](values []T) bool {
	return lo.Max(lo.Values(lo.CountValues(values))) >= flapsAfter
}

// NeedsAnotherReading reports whether the last reading shows a failure that is not yet known to last.
func NeedsAnotherReading(t *trace.Trace) bool {
	f := gather(t)
	return len(f.readings) == 0 || len(f.readings) < lastingReadings && f.ownFailure(f.readings[len(f.readings)-1]) != ""
}

// AbsentServer returns the first of KEDA's errors that says that a server did not answer, if any.
// No further reading can add to that, and each may take a minute.
func AbsentServer(errors []string) string {
	return lo.FindOrElse(errors, "", unreachable)
}

// HoldsUpOperator reports whether the subject takes the operator's workers from other objects.
func HoldsUpOperator(t *trace.Trace) bool {
	f := gather(t)
	return IsRunaway(f.reconciles) || f.reconciles.Failures != nil && WaitsForServer(*f.reconciles.Failures)
}

// IsWrongAndFlapping reports whether an expect step has failed, and the replicas went back and forth
// within one step. Each such change brings a reconcile, so a few of these objects keep an old
// operator from ever catching up, and every other object's barrier from ending.
func IsWrongAndFlapping(t *trace.Trace) bool {
	f := gather(t)
	byStep := lo.GroupByMap(f.replicas, func(count trace.Count) (step, replicas int) { return count.Step, count.Replicas })
	return f.ofExpectations().reason.Outcome() == matrix.Wrong && lo.SomeBy(lo.Values(byStep), Flaps)
}

// Hidden is what an absent server or credential may keep from being seen.
type Hidden int

const (
	// NothingHidden also holds for a trace that has a finding already.
	NothingHidden Hidden = iota
	// OtherTriggers may fail unseen beside the one that could not be read.
	OtherTriggers
	// Everything may be wrong unseen, as KEDA stops at the first trigger that it cannot build.
	Everything
)

// Hides says which variations of a scenario could show more than its trace does.
func Hides(t *trace.Trace) Hidden {
	f := gather(t)
	switch reason := f.decide().reason; {
	case reason.LacksServerOrCredential():
		return Everything
	case reason.IsFine() && f.absentServer() != "":
		return OtherTriggers
	}
	return NothingHidden
}

// WasRefused reports whether the API server refused a step that may not be rejected.
func WasRefused(t *trace.Trace) bool { return gather(t).refusal != nil }

// TimeOutOf returns the wait that ran out, if one ended the scenario.
func TimeOutOf(t *trace.Trace) *trace.Stop {
	if stop := gather(t).stop; stop != nil && stop.TimedOut {
		return stop
	}
	return nil
}
