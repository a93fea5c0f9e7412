package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict"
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

var statusOrder = []status{runs, runsOutside, cannotRun, notTested}

var statusLooks = map[status]look{
	runs:        {symbol: "●", style: green, meaning: "runs"},
	runsOutside: {symbol: "◐", style: green, meaning: "runs outside its documented window"},
	cannotRun:   {symbol: "✕", style: cyan, meaning: "cannot run"},
	notTested:   {symbol: "·", style: faint, meaning: "not tested"},
}

func (s status) isRunning() bool { return s == runs || s == runsOutside }

func (x *index) status(at square) status { return cmp.Or(x.statuses[at], notTested) }

func (x *index) findStatus(at square) status {
	switch cells := x.bySquare[at]; {
	case verdict.CannotRun(cells):
		return cannotRun
	case !verdict.Runs(cells):
		return notTested
	case x.isDocumented(at):
		return runs
	}
	return runsOutside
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
		if len(cells) > 0 && worstState(cells) == verdict.NotApplicable {
			positions = append(positions, position)
		}
	}
	return positions
}

// marksAfterStatus leaves out a mark that would only repeat that KEDA does not run.
func (x *index) marksAfterStatus(at square) []mark {
	return filter(x.marks(at), func(m mark) bool { return m.Subjects != nil || x.status(at).isRunning() })
}

// squareText is a square of the main grid. Known issues are counted out of the scenarios that
// apply, so that an old KEDA does not look better for lacking features.
func (x *index) squareText(at square) string {
	texts := []string{statusLooks[x.status(at)].symbol}
	for _, m := range x.marksAfterStatus(at) {
		text := m.String()
		if m.State == verdict.KnownIssue {
			text += fmt.Sprint("/", len(x.names)-len(x.excludedAt(at)))
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " ")
}

// statusLegend explains the statuses and marks that the main grid of a run uses.
func (x *index) statusLegend() string {
	var entries []string
	for _, s := range statusOrder {
		if slices.ContainsFunc(x.squares(), func(at square) bool { return x.status(at) == s }) {
			entries = append(entries, statusLooks[s].symbol+" "+statusLooks[s].meaning)
		}
	}
	text := "KEDA: " + strings.Join(entries, ", ") + "."
	if marks := x.legend(x.marksAfterStatus); marks != "" {
		text += " Then the scenarios: " + marks + ". A number counts them; after a slash come all that apply."
	}
	return text
}
