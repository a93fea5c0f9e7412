package verdict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// Baseline holds the cells of an earlier check, by object. Their problems fail no later check.
type Baseline map[string][]matrix.Cell

// NewBaseline takes the cells of an earlier check.
func NewBaseline(cells []matrix.Cell) Baseline {
	return lo.GroupBy(cells, func(cell matrix.Cell) string { return cell.Scenario })
}

// HoldsAny reports whether the baseline knows at least one of the cells' objects.
func (b Baseline) HoldsAny(cells []matrix.Cell) bool {
	return slices.ContainsFunc(cells, func(cell matrix.Cell) bool { return b[cell.Scenario] != nil })
}

// IsStaleFor reports whether an object is fine now, while the baseline would accept its old problem.
func (b Baseline) IsStaleFor(cell matrix.Cell) bool {
	earlier := onPairOf(cell, b[cell.Scenario])
	return IsFine(cell) && len(earlier) > 0 && lo.EveryBy(earlier, IsBroken)
}

// isOld compares a failing cell with the baseline's on the same pair. On a pair that the baseline
// lacks, a problem is old only if the object had it on every pair.
func (g Gate) isOld(cell matrix.Cell) bool {
	earlier := g.Baseline[cell.Scenario]
	if !IsUnplayed(cell) {
		earlier = lo.Filter(earlier, func(old matrix.Cell, _ int) bool { return WasPlayed(old) })
	}
	showsIt := func(old matrix.Cell) bool { return g.showsAllThatFails(old, cell) }
	if onSamePair := onPairOf(cell, earlier); len(onSamePair) > 0 {
		return slices.ContainsFunc(onSamePair, showsIt)
	}
	return len(earlier) > 0 && lo.EveryBy(earlier, showsIt)
}

func onPairOf(cell matrix.Cell, cells []matrix.Cell) []matrix.Cell {
	return lo.Filter(cells, func(other matrix.Cell, _ int) bool {
		return other.Kubernetes.Minor() == cell.Kubernetes.Minor() && other.KEDA.Minor() == cell.KEDA.Minor()
	})
}

func (g Gate) showsAllThatFails(earlier, cell matrix.Cell) bool {
	for _, warning := range g.failingWarnings(cell) {
		// The words of this warning are compared without their numbers, which are the replicas.
		hasOtherCounts := warning == matrix.ScalingDiffers && CompareScaling(earlier, cell).Replicas != nil
		if hasOtherCounts || !hasWarningsOf(earlier, cell, warning) {
			return false
		}
	}
	return !Fails(g.verdictOfOutcome(cell)) || showsOutcome(earlier, cell)
}

// showsOutcome asks for the same words even on another pair. A root cause such as "invalid syntax"
// fits many faults, and a baseline that accepted a new one would be a false pass.
func showsOutcome(earlier, cell matrix.Cell) bool {
	reason := ReasonOf(cell)
	switch {
	// A driver has many ways to say that its server is absent.
	case reason.LacksServerOrCredential():
		sameTriggers := slices.EqualFunc(earlier.Triggers, cell.Triggers, func(a, b matrix.Trigger) bool { return a.Type == b.Type })
		return ReasonOf(earlier) == reason && sameTriggers
	// A cluster or a KEDA that failed is never passed over.
	case cell.Outcome == matrix.Inconclusive, cell.Outcome == matrix.Flaky, reason == CrashedAtStart:
		return false
	}
	return earlier.Outcome == cell.Outcome && (sameWords(earlier, cell) || spellsOutSecrets(earlier, cell))
}

// spellsOutSecrets reports whether a baseline has a cell's message, but with a value where the cell
// hides one. The release that wrote the baseline may not have known that the value is a secret.
func spellsOutSecrets(earlier, cell matrix.Cell) bool {
	if !strings.Contains(cell.Message, matrix.Redacted) {
		return false
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(withoutNumbers(cell.Message)), matrix.Redacted, `[^"\s]+`)
	matches, _ := regexp.MatchString("^"+pattern+"$", withoutNumbers(earlier.Message)) // A pattern that is too large matches nothing.
	return matches
}
