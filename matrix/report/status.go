package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// status is the first thing to know about a pair, before any scenario.
type status string

const (
	runs        status = "runs"
	runsOutside status = "runs-outside-window"
	cannotRun   status = "cannot-run"
	notTested   status = "not-tested"
)

func statuses() []status { return []status{runs, runsOutside, cannotRun, notTested} }

func (s status) isRunning() bool { return s == runs || s == runsOutside }

func (s status) symbol() string {
	return map[status]string{runs: "●", runsOutside: "◐", cannotRun: incompatible.symbol(), notTested: notRun.symbol()}[s]
}

func (s status) meaning() string {
	return map[status]string{runs: "runs", runsOutside: "runs outside its documented window", cannotRun: "cannot run", notTested: "not tested"}[s]
}

func (s status) style() style {
	return map[status]style{runs: ok.style(), runsOutside: ok.style(), cannotRun: incompatible.style(), notTested: faint}[s]
}

func (x *index) status(at square) status { return cmp.Or(x.statuses[at], notTested) }

// findStatus says "runs" only where some scenario got an answer from a KEDA that had started.
func (x *index) findStatus(at square) status {
	isRefused := func(cell *matrix.Cell) bool {
		return cell.Outcome == matrix.Incompatible || cell.Reason == "crashed-at-start"
	}
	cells := x.bySquare[at]
	answered := slices.ContainsFunc(cells, func(cell *matrix.Cell) bool { return isAnswer(cell) && !isRefused(cell) })
	switch {
	case answered && x.documented(at):
		return runs
	case answered:
		return runsOutside
	case slices.ContainsFunc(cells, isRefused):
		return cannotRun
	}
	return notTested
}

// windowText is empty for a KEDA that documents none.
func windowText(window *matrix.Window) string {
	if window == nil {
		return ""
	}
	return fmt.Sprintf("%s–%s", window.From.Minor(), window.To.Minor())
}

// excludedAt lists the positions of the scenarios that do not apply to a pair.
func (x *index) excludedAt(at square) []int {
	var positions []int
	for position, name := range x.names {
		cells := x.bySlot[slot{name, at}]
		if len(cells) > 0 && len(withoutExcluded(cells)) == 0 {
			positions = append(positions, position)
		}
	}
	return positions
}

// issues are the marks that follow a pair's status, less one that only repeats it.
func (x *index) issues(at square) []mark {
	isRunning := x.status(at).isRunning()
	return slices.DeleteFunc(x.marks(at), func(m mark) bool { return !isRunning && m.Subjects == nil })
}

// squareText is a square of the main grid. Known issues are counted out of the scenarios that
// apply, so that an old KEDA does not look better for lacking features.
func (x *index) squareText(at square) string {
	texts := []string{x.status(at).symbol()}
	for _, m := range x.issues(at) {
		text := m.String()
		if m.State == knownIssue {
			text += fmt.Sprint("/", len(x.names)-len(x.excludedAt(at)))
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " ")
}

// statusLegend explains the statuses and marks that the main grid of a run uses.
func (x *index) statusLegend() string {
	var entries []string
	for _, s := range statuses() {
		if slices.ContainsFunc(x.squares(), func(at square) bool { return x.status(at) == s }) {
			entries = append(entries, s.symbol()+" "+s.meaning())
		}
	}
	text := "KEDA: " + strings.Join(entries, ", ") + "."
	if marks := x.legend(x.issues); marks != "" {
		text += " Then the scenarios: " + marks + ". A number counts them; after a slash come all that apply."
	}
	return text
}

func (x *index) squares() []square {
	var all []square
	for _, minor := range x.rows.versions {
		for _, keda := range x.columns.versions {
			all = append(all, square{minor, keda})
		}
	}
	return all
}
