package verdict

import (
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// These are the exit statuses of a run. Bad input gives 2, before there are any cells.
const (
	ExitOK           = 0
	ExitUnexpected   = 1
	ExitInconclusive = 3
)

// ExitStatus is what a run's cells earn together. A run that tried nothing does not pass.
func ExitStatus(results *matrix.Results) int {
	has := func(verdict matrix.Verdict) bool {
		return slices.ContainsFunc(results.Cells, func(cell matrix.Cell) bool { return cell.Verdict == verdict })
	}
	switch {
	case has(matrix.VerdictUnexpected):
		return ExitUnexpected
	case has(matrix.VerdictInconclusive), TriedNothing(results):
		return ExitInconclusive
	}
	return ExitOK
}

// TriedNothing is false for a check against a base in which no object needed a cluster, since none had changed.
func TriedNothing(results *matrix.Results) bool {
	hadNothingToTry := results.Base != nil && lo.EveryBy(results.Cells, IsUnplayed)
	return !hadNothingToTry && !TriedAnything(results.Cells)
}

// TriedAnything reports whether some scenario or object reached a cluster. That a pair is
// incompatible is an answer for the matrix, but it says nothing of a user's object.
func TriedAnything(cells []matrix.Cell) bool {
	return slices.ContainsFunc(cells, func(cell matrix.Cell) bool {
		isUsersObject := cell.Origin != ""
		return WasPlayed(cell) && (!isUsersObject || cell.Outcome != matrix.Incompatible)
	})
}

// Fails reports whether a cell with this verdict keeps its run from passing.
func Fails(verdict matrix.Verdict) bool {
	return verdict == matrix.VerdictUnexpected || verdict == matrix.VerdictInconclusive
}
