package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// look is how a state is drawn. Each has a symbol of its own, so that colour is never needed.
type look struct {
	symbol string
	style  style
	// meaning is for a legend, and counted follows a number in a summary.
	meaning, counted string
}

var looks = map[verdict.State]look{
	verdict.OK:            {"✓", green, "ok", "ok"},
	verdict.NotRead:       {scalingtext.NotReadMark, blue, "not read (KEDA got no value for a trigger, or a load step has no count)", "not read"},
	verdict.KnownIssue:    {"▲", yellow, "known issues", "known issue"},
	verdict.Unexpected:    {"!", boldRed, "unexpected", "unexpected"},
	verdict.Inconclusive:  {"?", magenta, "inconclusive", "inconclusive"},
	verdict.Incompatible:  {"✕", cyan, "incompatible", "incompatible"},
	verdict.NotRun:        {"·", faint, "not run", "not run"},
	verdict.NotApplicable: {"–", faint, "not applicable", "not applicable"},
	flagged:               {"⚑", yellow, "works, but scales differently, has a warning, or ran on made-up values", ""},
}

// legendOrder is the order of the states in legends and summaries.
var legendOrder = []verdict.State{
	verdict.OK, flagged, verdict.NotRead, verdict.KnownIssue, verdict.Unexpected,
	verdict.Inconclusive, verdict.Incompatible, verdict.NotRun, verdict.NotApplicable,
}

func stateOf(cell *matrix.Cell) verdict.State { return verdict.StateOf(*cell) }

func lookOf(cell *matrix.Cell) look { return looks[stateOf(cell)] }

func worstState(cells []*matrix.Cell) verdict.State { return stateOf(verdict.Worst(cells)) }

func needsAttention(cell *matrix.Cell) bool { return stateOf(cell).NeedsAttention() }

// mark is one sign in a square of the main grid.
type mark struct {
	State verdict.State `json:"state"`
	// Subjects are positions in the names. It is nil where the mark speaks for the whole square.
	Subjects []int `json:"subjects,omitempty"`
}

func (m mark) String() string {
	if m.Subjects == nil {
		return looks[m.State].symbol
	}
	return looks[m.State].symbol + strconv.Itoa(len(m.Subjects))
}

// subjectsByState gives the positions of the subjects that have each state on a square. One that
// other squares have and this one lacks is not run, so that a partial run never reads as "works".
func (x *index) subjectsByState(at square) map[verdict.State][]int {
	subjects := map[verdict.State][]int{}
	for position, name := range x.names {
		cells := x.bySlot[slot{name, at}]
		if len(cells) == 0 {
			subjects[verdict.NotRun] = append(subjects[verdict.NotRun], position)
		}
		for state := range lo.CountValuesBy(cells, stateOf) {
			subjects[state] = append(subjects[state], position)
		}
		if len(caveatsOf(cells...)) > 0 {
			subjects[flagged] = append(subjects[flagged], position)
		}
	}
	// The first scenario that shows a known issue stands for all that do.
	if known := subjects[verdict.KnownIssue]; known != nil && !x.isCheck() {
		subjects[verdict.KnownIssue] = lo.UniqBy(known, func(position int) string {
			return x.problemName(filter(x.bySlot[slot{x.names[position], at}], isKnownIssue)[0])
		})
	}
	return subjects
}

// marks sums up a square, the worst first.
func (x *index) marks(at square) []mark {
	if x.isCheck() && x.isIncompatible(at) {
		return []mark{{State: verdict.Incompatible}}
	}
	subjects := x.subjectsByState(at)
	states := filter(verdict.WorstFirst(), func(state verdict.State) bool { return subjects[state] != nil })
	if !slices.ContainsFunc(states, verdict.State.WasTried) {
		return []mark{{State: states[0]}}
	}
	// Beside subjects that were tried, one that was not run is simply one more without an answer.
	subjects[verdict.Inconclusive] = append(subjects[verdict.Inconclusive], subjects[verdict.NotRun]...)
	var marks []mark
	for _, state := range []verdict.State{verdict.Unexpected, verdict.KnownIssue, verdict.Incompatible, verdict.Inconclusive, verdict.NotRead, flagged} {
		if subjects[state] != nil {
			marks = append(marks, mark{state, subjects[state]})
		}
	}
	if marks == nil {
		return []mark{{State: verdict.OK}}
	}
	return marks
}

// legend explains the marks that the main grid uses.
func (x *index) legend(marksAt func(square) []mark) string {
	used := map[verdict.State]bool{}
	for _, at := range x.squares() {
		for _, m := range marksAt(at) {
			used[m.State] = true
		}
	}
	var entries []string
	for _, state := range legendOrder {
		if used[state] {
			entries = append(entries, looks[state].symbol+" "+looks[state].meaning)
		}
	}
	return strings.Join(entries, ", ")
}

// outcomeInGrid is the word beside a cell's symbol in its subject's grid. It is empty where the
// symbol says it all.
func outcomeInGrid(cell *matrix.Cell) string {
	state := stateOf(cell)
	if state == verdict.Incompatible || cell.Outcome == matrix.NotRun || state == verdict.OK && cell.Outcome == matrix.Created {
		return ""
	}
	return string(cell.Outcome)
}
