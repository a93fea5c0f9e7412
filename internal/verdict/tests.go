package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// ApplyTests gives a cell the user's tests with their results. An unmet one makes a fine object
// wrong, and one that cannot be decided makes it inconclusive.
func ApplyTests(cell *matrix.Cell, tests []matrix.Test, timelines []matrix.Timeline) {
	for _, test := range tests {
		test.Result, test.Seen = resultOf(test, *cell, timelines)
		cell.Tests = append(cell.Tests, test)
	}
	if !IsFine(*cell) {
		return
	}
	for _, failure := range []struct {
		result matrix.TestResult
		reason Reason
	}{{matrix.TestUnmet, Unmet}, {matrix.TestUndecided, NoEvidence}} {
		texts := lo.FilterMap(cell.Tests, func(test matrix.Test, _ int) (string, bool) {
			return fmt.Sprintf("%s: at %s %s", test.Origin, scalingtext.StepName(test.Trigger, test.Load), test.Seen), test.Result == failure.result
		})
		if len(texts) > 0 {
			cell.Outcome = failure.reason.Outcome()
			cell.Reason = string(failure.reason)
			cell.Message = strings.Join(texts, "; ")
			break
		}
	}
	if IsBroken(*cell) {
		cell.Signature = Signature(Unmet, cell.Message)
	}
}

func hasTest(cell matrix.Cell, result matrix.TestResult) bool {
	return slices.ContainsFunc(cell.Tests, func(test matrix.Test) bool { return test.Result == result })
}

func resultOf(test matrix.Test, cell matrix.Cell, timelines []matrix.Timeline) (result matrix.TestResult, seen string) {
	unit := scalingtext.UnitOf(&cell)
	replicas, hasCount := countAt(cell, test.Trigger, test.Load)
	switch {
	case !hasCount:
		return matrix.TestUndecided, "there is no count, as " + whyNoCount(test, cell)
	case replicas != test.Replicas:
		return matrix.TestUnmet, fmt.Sprintf("it has %s, and the test expects %d", unit.Amount(replicas), test.Replicas)
	case test.Within == 0:
		return matrix.TestMet, ""
	}
	timeline, wasTimed := lo.Find(timelines, func(t matrix.Timeline) bool { return t.Trigger == test.Trigger && t.Load == test.Load })
	if !wasTimed {
		return matrix.TestUndecided, "it could not be timed: " + cell.NoTimeline
	}
	return resultInTime(test, timeline, unit)
}

func whyNoCount(test matrix.Test, cell matrix.Cell) string {
	missing, _ := lo.Find(cell.MissingLoads, func(missing matrix.MissingLoad) bool { return missing.Load == test.Load })
	switch {
	case IsPaused(cell):
		return "it is paused"
	case !IsFine(cell):
		return cmp.Or(missing.Why, "it did not come as far as the load steps")
	}
	return cmp.Or(missing.Why, lo.FirstOrEmpty(cell.MissingLoads).Why, "load steps need the process backend and its stand-ins")
}

// resultInTime does not fail a test by less than the timeline's precision.
func resultInTime(test matrix.Test, timeline matrix.Timeline, unit scalingtext.Unit) (result matrix.TestResult, seen string) {
	moments := slices.Concat([]matrix.Moment{{Replicas: timeline.From}}, timeline.Up)
	reached, wasReached := lo.Find(moments, func(moment matrix.Moment) bool { return moment.Replicas >= test.Replicas })
	inTime, _, _ := lo.FindLastIndexOf(moments, func(moment matrix.Moment) bool { return moment.Seconds <= test.Within })
	allowed := scalingtext.Duration(test.Within)
	lacks := fmt.Sprintf("it has %s after %s, and the test expects %d", unit.Amount(inTime.Replicas), allowed, test.Replicas)
	took := scalingtext.Duration(reached.Seconds)
	switch {
	case !wasReached:
		return matrix.TestUnmet, fmt.Sprintf("%s; with its own timers it stops at %d", lacks, moments[len(moments)-1].Replicas)
	case reached.Seconds <= test.Within:
		return matrix.TestMet, ""
	case reached.Seconds-timeline.Precision > test.Within:
		return matrix.TestUnmet, fmt.Sprintf("%s, which takes %s", lacks, took)
	}
	return matrix.TestUndecided, fmt.Sprintf("it took %s to reach %d, which may be off by %s, and so is too near the test's %s to tell; allow more time",
		took, test.Replicas, scalingtext.Duration(timeline.Precision), allowed)
}
