package verdict

import (
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// Effect is what a change of versions or of manifests does to a scenario or an object.
type Effect string

const (
	// Breaks means that it was fine and is not, or that it fails in another way.
	Breaks Effect = "breaks"
	// ScalesDifferently means that it works on both sides, with other replicas at the same load.
	ScalesDifferently Effect = "scales-differently"
	// Fixed means that it had a problem and is fine.
	Fixed Effect = "fixed"
	// Stays means that it has the same problem on both sides.
	Stays Effect = "stays"
	// NotCompared means that a side has no answer, or was not wholly read and shows no difference.
	NotCompared Effect = "not-compared"
	// Unaffected means that it is fine on both sides, and scales the same.
	Unaffected Effect = "unaffected"
)

// Change is how a later cell differs from an earlier one. The fields after Effect say how.
type Change struct {
	Effect Effect
	// OtherOutcome is set if the outcomes differ, whether or not they are findings.
	OtherOutcome bool
	// Refused is set if the API server refuses what it used to admit. That can be a fix.
	Refused bool
	// OtherProblem is set if it failed before, and now fails in another way.
	OtherProblem bool
	// OtherReplicas is set if a load gives another count, or a scenario's count becomes wrong or right.
	OtherReplicas bool
	Scaling       ScalingDifferences
	// StopsScaling is set if a user's object loses its HPA to a pause that had no effect before.
	// KEDA then does as it was asked, but the workload loses the scaling that it has today.
	StopsScaling bool
	// IgnoredKey is a key of a trigger that KEDA used to object to, and now merely does not read.
	IgnoredKey string
}

// Differs reports whether the two cells are known to differ in their result.
func (c Change) Differs() bool {
	return c.OtherOutcome || c.OtherReplicas || c.Effect == Breaks || c.Effect == Fixed
}

// Compare is the one answer to "what changed?". want is as for HasProblem.
func Compare(before, after matrix.Cell, want matrix.Outcome) Change {
	change := Change{Effect: NotCompared, OtherOutcome: before.Outcome != after.Outcome}
	if !IsAnswer(before) || !IsAnswer(after) {
		return change
	}
	change.Scaling = CompareScaling(before, after)
	change.Refused = change.OtherOutcome && after.Outcome == matrix.Rejected
	change.OtherReplicas = len(change.Scaling.Replicas) > 0 || countGoesWrong(before, after) || countGoesWrong(after, before)
	change.StopsScaling = want == "" && stopsScaling(before, after)
	change.IgnoredKey = ignoredKey(before, after)

	hadProblem := HasProblem(before, want)
	hasProblem := HasProblem(after, want)
	change.OtherProblem = hadProblem && hasProblem && !SameProblem(before, after) && !onlyKeepsLosingFields(before, after)
	switch {
	case change.StopsScaling, change.OtherProblem, hasProblem && !hadProblem:
		change.Effect = Breaks
	case hadProblem && !hasProblem && change.IgnoredKey == "":
		change.Effect = Fixed
	case change.OtherReplicas:
		change.Effect = ScalesDifferently
	case hadProblem:
		change.Effect = Stays
	case IsWhollyRead(before) && IsWhollyRead(after) && haveSameLoads(before, after):
		change.Effect = Unaffected
	}
	return change
}

// onlyKeepsLosingFields reports whether all that is left of a failure is a field that was dropped
// before, too. That is less of a problem, and no new one.
func onlyKeepsLosingFields(before, after matrix.Cell) bool {
	return LosesField(after) && slices.Contains(before.Warnings, matrix.DroppedField) && countDroppedFields(after) <= countDroppedFields(before)
}

// haveSameLoads is false if only one cell has a count at some load. Earlier releases could lose a
// load step without recording it.
func haveSameLoads(a, b matrix.Cell) bool {
	all := len(scalingtext.Points(&a, &b))
	return all == len(a.Scaling) && all == len(b.Scaling)
}

// countGoesWrong reports whether a scenario that waits for scaling gets its count on one side only.
func countGoesWrong(right, wrong matrix.Cell) bool {
	return right.Outcome == matrix.Created && wrong.Outcome == matrix.Wrong && len(wrong.Evidence.Replicas) > 0
}

func stopsScaling(before, after matrix.Cell) bool {
	was := ReasonOf(before)
	wasScaling := was == PauseIgnored || was != HPAPinned && before.Evidence.HPA != nil
	return wasScaling && ReasonOf(after) == Paused
}

func ignoredKey(before, after matrix.Cell) string {
	if !IsBroken(before) || !IsFine(after) {
		return ""
	}
	words := strings.FieldsFunc(strings.ToLower(before.Message), func(r rune) bool { return strings.ContainsRune(" \n\"'`:,;.()[]", r) })
	for _, quote := range after.Evidence.Quotes {
		if quote.Warning == matrix.UnreadKey && slices.Contains(words, strings.ToLower(quote.Key)) {
			return quote.Key
		}
	}
	return ""
}
