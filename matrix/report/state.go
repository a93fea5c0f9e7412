package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// state is how a cell is drawn. Each has a mark of its own, so that colour is never needed.
type state string

const (
	ok           state = "ok"
	notRead      state = "not-read"
	knownIssue   state = "known-issue"
	unexpected   state = "unexpected"
	inconclusive state = "inconclusive"
	incompatible state = "incompatible"
	notRun       state = "not-run"
	excluded     state = "excluded"
)

func states() []state {
	return []state{ok, notRead, knownIssue, unexpected, inconclusive, incompatible, notRun, excluded}
}

func stateOf(cell *matrix.Cell) state {
	switch {
	case cell.Verdict == matrix.VerdictUnexpected:
		return unexpected
	case cell.Outcome == matrix.NotRun && cell.Verdict == matrix.VerdictOK:
		return excluded
	case cell.Outcome == matrix.NotRun:
		return notRun
	case cell.Verdict == matrix.VerdictInconclusive, cell.Outcome == matrix.Inconclusive, cell.Outcome == matrix.Flaky:
		return inconclusive
	case cell.Outcome == matrix.Incompatible:
		return incompatible
	case cell.Verdict == matrix.VerdictKnownIssue:
		return knownIssue
	case hasUnreadTrigger(cell):
		return notRead
	}
	return ok
}

// isExpected reports whether nothing was found wrong, whether or not every trigger was read.
func (s state) isExpected() bool { return s == ok || s == notRead }

func (s state) symbol() string {
	return map[state]string{
		ok: "✓", notRead: scalingtext.NotReadMark, knownIssue: "▲", unexpected: "!", inconclusive: "?",
		incompatible: "✕", notRun: "·", excluded: "–",
	}[s]
}

func (s state) meaning() string {
	return map[state]string{
		ok: "works as expected", knownIssue: "known issues", unexpected: "unexpected", inconclusive: "no answer",
		incompatible: "incompatible", notRun: "not run", excluded: "does not apply",
		notRead: "not read (KEDA got no value for a trigger)",
	}[s]
}

// count words a number of cells in this state.
func (s state) count(n int) string {
	switch s {
	case knownIssue:
		return plural(n, "known issue")
	case notRead:
		return fmt.Sprintf("%d not read", n)
	case notRun:
		return fmt.Sprintf("%d not run", n)
	case excluded:
		return fmt.Sprintf("%d not applicable", n)
	default:
		return fmt.Sprintf("%d %s", n, s)
	}
}

func countStates(cells []*matrix.Cell) map[state]int {
	counts := map[state]int{}
	for _, cell := range cells {
		counts[stateOf(cell)]++
	}
	return counts
}

// mark is one sign in a square of the main grid.
type mark struct {
	State state `json:"state"`
	// Subjects are positions in the names. It is nil where the mark speaks for the whole square.
	Subjects []int `json:"subjects,omitempty"`
}

func (m mark) String() string {
	if m.Subjects == nil {
		return m.State.symbol()
	}
	return m.State.symbol() + strconv.Itoa(len(m.Subjects))
}

// marks sums up a square, the most pressing first. A scenario that other squares have and this
// one lacks counts as unanswered, so that a partial run never reads as "works".
func (x *index) marks(at square) []mark {
	subjects := map[state][]int{}
	for position, name := range x.names {
		cells := x.bySlot[slot{name, at}]
		if len(cells) == 0 {
			subjects[notRun] = append(subjects[notRun], position)
		}
		for s := range countStates(cells) {
			subjects[s] = append(subjects[s], position)
		}
	}
	tried := slices.ContainsFunc([]state{ok, notRead, knownIssue, unexpected, inconclusive}, func(s state) bool { return subjects[s] != nil })
	switch {
	case !tried && subjects[incompatible] != nil, x.isCheck() && x.isIncompatible(at):
		return []mark{{State: incompatible}}
	case !tried && subjects[notRun] != nil:
		return []mark{{State: notRun}}
	case !tried:
		return []mark{{State: excluded}}
	}
	subjects[inconclusive] = append(subjects[inconclusive], subjects[notRun]...)
	var marks []mark
	for _, s := range []state{unexpected, knownIssue, incompatible, inconclusive, notRead} {
		if subjects[s] != nil {
			marks = append(marks, mark{s, subjects[s]})
		}
	}
	if marks == nil {
		return []mark{{State: ok}}
	}
	return marks
}

// legend explains the marks that the main grid uses.
func (x *index) legend(marksAt func(square) []mark) string {
	used := map[state]bool{}
	for _, at := range x.squares() {
		for _, m := range marksAt(at) {
			used[m.State] = true
		}
	}
	var entries []string
	for _, s := range states() {
		if used[s] {
			entries = append(entries, s.symbol()+" "+s.meaning())
		}
	}
	return strings.Join(entries, ", ")
}
