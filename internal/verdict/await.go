package verdict

import "github.com/keda-compat/keda-compat/matrix"

// Await marks a cell that its backend was expected to play and did not, so that it fails the run
// whatever other backends found. A scenario that needs stand-ins is excused only on a backend that
// never has them.
func Await(cell *matrix.Cell, backendHasStandIns bool) {
	if WasPlayed(*cell) {
		return
	}
	if backendHasStandIns && ReasonOf(*cell) == NeedsStandIns {
		cell.Verdict = matrix.VerdictInconclusive
	}
	cell.Awaited = Fails(cell.Verdict)
}
