package verdict

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// State is all that a summary says of a cell. Reports draw a mark for each.
type State string

// docs/results.md gives each state's mark and meaning.
const (
	OK            State = "ok"
	NotRead       State = "not-read"
	KnownIssue    State = "known-issue"
	Unexpected    State = "unexpected"
	Inconclusive  State = "inconclusive"
	Incompatible  State = "incompatible"
	NotRun        State = "not-run"
	NotApplicable State = "excluded"
)

// StateOf sums up a cell that has its verdict.
func StateOf(cell matrix.Cell) State {
	switch {
	case cell.Verdict == matrix.VerdictUnexpected:
		return Unexpected
	case cell.Outcome == matrix.NotRun && cell.Verdict == matrix.VerdictOK:
		return NotApplicable
	case cell.Outcome == matrix.NotRun:
		return NotRun
	case !IsAnswer(cell):
		return Inconclusive
	case cell.Outcome == matrix.Incompatible:
		return Incompatible
	case cell.Verdict == matrix.VerdictKnownIssue:
		return KnownIssue
	case !IsWhollyRead(cell):
		return NotRead
	}
	return OK
}

// IsFinding reports whether an outcome says something about KEDA, good or bad.
func IsFinding(outcome matrix.Outcome) bool { return slices.Contains(matrix.Findings(), outcome) }

// IsFailure reports whether the message of a cell with this outcome says what went wrong.
func IsFailure(outcome matrix.Outcome) bool {
	return outcome != matrix.Created && outcome != matrix.Deleted && outcome != matrix.NoHPA
}

// IsAnswer reports whether a cell has a finding that a conclusion may rest on.
func IsAnswer(cell matrix.Cell) bool {
	return IsFinding(cell.Outcome) && cell.Verdict != matrix.VerdictInconclusive
}

// WasPlayed reports whether a working cluster got the scenario, whatever became of it there.
func WasPlayed(cell matrix.Cell) bool {
	return cell.Outcome != matrix.NotRun && ReasonOf(cell) != ClusterFault
}

// IsUnplayed reports whether a checked object's cell follows from the input alone, so that it is
// the same whatever becomes of the pair.
func IsUnplayed(cell matrix.Cell) bool {
	reason := ReasonOf(cell)
	return reason == NotTried || reason == APIVersionOnly || reason == Removed
}

// IsWhollyRead is false if KEDA got no value for a trigger, or a load step has no count.
func IsWhollyRead(cell matrix.Cell) bool {
	isUnread := func(trigger matrix.Trigger) bool { return !trigger.Read }
	return len(cell.MissingLoads) == 0 && !slices.ContainsFunc(cell.Triggers, isUnread)
}

// LacksOnlyStandIns reports whether KEDA's complaints about an object are just those about servers
// that could not be there. They then tell a reader nothing that the list of unread triggers does not.
func LacksOnlyStandIns(cell matrix.Cell) bool {
	hadNoServer := func(trigger matrix.Trigger) bool { return trigger.HadNoServer }
	return slices.ContainsFunc(cell.Triggers, hadNoServer) && (IsFine(cell) || ReasonOf(cell) == ServerAbsent)
}

// IsFine reports whether KEDA scales a user's object, or has paused it as asked.
func IsFine(cell matrix.Cell) bool {
	// The earliest results record no reason. There, only a paused object is ok without an HPA.
	if cell.Reason == "" {
		return cell.Outcome == matrix.Created || cell.Outcome == matrix.NoHPA && cell.Verdict == matrix.VerdictOK
	}
	return ReasonOf(cell).IsFine()
}

// IsBroken reports a finding that no user wants for an object of theirs.
func IsBroken(cell matrix.Cell) bool { return IsFinding(cell.Outcome) && !IsFine(cell) }

// HasProblem reports whether a cell shows something wrong, known or not. want is the outcome that a
// sound KEDA gives the cell's scenario. It is empty for a user's object, which should be fine.
func HasProblem(cell matrix.Cell, want matrix.Outcome) bool {
	switch {
	case !IsAnswer(cell):
		return false
	case LosesField(cell):
		return true
	case cell.Verdict == matrix.VerdictOK:
		return false
	case want == "":
		return IsBroken(cell)
	case cell.Outcome != want, cell.Verdict == matrix.VerdictKnownIssue:
		return true
	}
	// The outcome is the wanted one. Either a known issue has gone, or it came for another reason.
	return cell.Expected == want
}

// LosesField reports whether an object works, but without a field that the API server dropped.
func LosesField(cell matrix.Cell) bool {
	return cell.Outcome == matrix.Created && slices.Contains(cell.Warnings, matrix.DroppedField)
}
