package finding

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/internal/verdict/hpaspec"
	"github.com/keda-compat/keda-compat/matrix"
)

// Result is what steers the generator.
func (p Played) Result() (result vary.Result) {
	var outcomes []matrix.Outcome
	var problem, shape string
	for _, seen := range p.Seen {
		if seen != nil && (seen.Reason == verdict.ServerAbsent || seen.Reason == verdict.TimedOut || slices.Contains(seen.Warnings, matrix.BackendUnreachable)) {
			result.IsSlow = true
		}
		if !seen.IsDecisive() {
			continue
		}
		result.IsFine = result.IsFine || seen.isFine()
		result.Fails = result.Fails || seen.fails()
		result.IsRejected = result.IsRejected || seen.is(matrix.Rejected)
		result.Crashes = result.Crashes || seen.is(matrix.Crash)
		// Releases word one cause differently, so only the newest counts.
		if seen.isFine() {
			shape = fmt.Sprint(slices.Sorted(maps.Keys(hpaspec.Read(seen.Evidence.HPA))))
		} else {
			problem = verdict.RootCause(seen.Signature())
		}
		outcomes = append(outcomes, seen.Outcome)
	}
	result.Signature = fmt.Sprint(slices.Compact(outcomes), cmp.Or(problem, shape))
	return result
}

// HasDroppedField reports that some pair's API server did not know a field.
func (p Played) HasDroppedField() bool {
	return slices.ContainsFunc(p.Seen, func(seen *Observation) bool { return seen.IsDecisive() && seen.dropsField() })
}
