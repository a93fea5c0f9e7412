package verdict

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// These are the exit statuses of a run. Bad input gives 2, before there are any cells.
const (
	ExitOK           = 0
	ExitUnexpected   = 1
	ExitInconclusive = 3
)

// ExitStatus is what a run's cells earn together. A run that tried nothing does not pass.
func ExitStatus(cells []matrix.Cell) int {
	has := func(verdict matrix.Verdict) bool {
		return slices.ContainsFunc(cells, func(cell matrix.Cell) bool { return cell.Verdict == verdict })
	}
	switch {
	case has(matrix.VerdictUnexpected):
		return ExitUnexpected
	case has(matrix.VerdictInconclusive), !TriedAnything(cells):
		return ExitInconclusive
	}
	return ExitOK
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
