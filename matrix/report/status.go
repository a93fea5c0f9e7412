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
	cannotRun:   {symbol: "✕", style: cyan, meaning: "incompatible"},
	notTested:   {symbol: "·", style: faint, meaning: "not run"},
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

// marksAfterStatus leaves out a mark that would only repeat that KEDA does not run.
func (x *index) marksAfterStatus(at square) []mark {
	return filter(x.marks(at), func(m mark) bool { return m.Subjects != nil || x.status(at).isRunning() })
}

// squareText is a square of the main grid.
func (x *index) squareText(at square) string {
	texts := []string{statusLooks[x.status(at)].symbol}
	for _, m := range x.marksAfterStatus(at) {
		texts = append(texts, m.String())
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
		text += " Then come counts: " + marks + "."
	}
	return text
}
