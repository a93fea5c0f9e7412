package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// group is what an upgrade does to a scenario.
type group string

const (
	breaks      group = "breaks"
	refused     group = "refused"
	scales      group = "scales-differently"
	fixed       group = "fixed"
	stays       group = "stays"
	notCompared group = "not-compared"
	unaffected  group = "unaffected"
)

func groups() []group { return []group{breaks, refused, scales, fixed, stays, notCompared} }

func (g group) heading() string {
	return map[group]string{
		breaks: "Breaks", refused: "Starts to be refused", scales: "Scales differently", fixed: "Fixed",
		stays: "Stays as it is", notCompared: "Not compared",
	}[g]
}

func (g group) state() state {
	return map[group]state{breaks: unexpected, refused: unexpected, scales: knownIssue, fixed: ok, stays: knownIssue, notCompared: inconclusive}[g]
}

// effect is what an upgrade does to one scenario or object.
type effect struct {
	Scenario string       `json:"scenario"`
	Title    string       `json:"title,omitempty"`
	Group    group        `json:"group"`
	Class    matrix.Class `json:"class,omitempty"`
	Triggers []string     `json:"triggers,omitempty"`
	Before   string       `json:"before"`
	After    string       `json:"after"`
	// IsFix is set if a problem ends, which may also refuse the object or change its replicas.
	IsFix    bool   `json:"isFix,omitempty"`
	Message  string `json:"message,omitempty"`
	Cause    string `json:"cause,omitempty"`
	WhatToDo string `json:"whatToDo,omitempty"`
	Report   string `json:"report,omitempty"`
	details  []detail
}

// answer is what a pair says about a scenario: a cell or, if it is nil, why there is none.
type answer struct {
	cell *matrix.Cell
	text string
}

// answerAt takes the cells of one scenario or object.
func (x *index) answerAt(subject []*matrix.Cell, at square) answer {
	cells := slices.DeleteFunc(slices.Clone(x.bySlot[slot{subject[0].Scenario, at}]), func(cell *matrix.Cell) bool { return cell.Origin != subject[0].Origin })
	switch {
	case !x.status(at).isRunning():
		return answer{text: x.status(at).meaning()}
	case len(cells) == 0:
		return answer{text: notRun.meaning()}
	case len(distinct(cells, func(cell *matrix.Cell) string { return string(cell.Outcome) })) > 1:
		return answer{text: "differing outcomes"}
	case !isAnswer(cells[0]):
		return answer{text: stateOf(cells[0]).meaning()}
	case losesField(cells[0]):
		return answer{cells[0], string(cells[0].Outcome) + ", without a field"}
	}
	return answer{cells[0], string(cells[0].Outcome)}
}

// losesField reports whether a cell is fine only but for a field that was dropped.
func losesField(cell *matrix.Cell) bool {
	return stateOf(cell).isExpected() && cell.Outcome == matrix.Created && slices.Contains(cell.Warnings, matrix.DroppedField)
}

func (a answer) isProblem() bool {
	return a.cell != nil && (!stateOf(a.cell).isExpected() || losesField(a.cell))
}

func (a answer) hasWrongReplicas() bool {
	return a.cell.Outcome == matrix.Wrong && len(a.cell.Evidence.Replicas) > 0
}

func groupOf(before, after answer) group {
	if before.cell == nil || after.cell == nil {
		return notCompared
	}
	was, is := before.cell.Outcome, after.cell.Outcome
	switch {
	case is == matrix.Rejected && was != is:
		return refused
	case was == matrix.Created && after.hasWrongReplicas(), is == matrix.Created && before.hasWrongReplicas():
		return scales
	case after.isProblem() && (!before.isProblem() || was != is && isFailure(is)):
		return breaks
	case was == is && len(verdict.CompareScaling(*before.cell, *after.cell).Replicas) > 0:
		return scales
	case after.isProblem():
		return stays
	case before.isProblem():
		return fixed
	}
	return unaffected
}

func (x *index) effectOf(name string, before, after answer) effect {
	own := x.Scenarios[name]
	e := effect{
		Scenario: name, Title: own.Title, Group: groupOf(before, after), Class: own.Class, Triggers: signsOf(own).Triggers,
		Before: before.text, After: after.text, IsFix: before.isProblem() && after.cell != nil && !after.isProblem(),
	}
	if e.Group == unaffected || e.Group == notCompared && !after.isProblem() {
		return e
	}
	// A fix is explained by the problem that it ends.
	problem, label := after.cell, "message"
	if e.IsFix {
		problem = before.cell
	}
	advice := explain.AdviceFor(x.Results, *problem)
	e.Cause, e.Report, e.WhatToDo = advice.Cause, advice.Source, whatToDo(e, advice.Workaround)
	e.Message = complaint(after.cell)
	if e.IsFix && e.Group != refused {
		e.Message, label = complaint(before.cell), "was"
	}
	if e.Group == scales {
		e.Message = cmp.Or(verdict.CompareScaling(*before.cell, *after.cell).String(), e.Message)
	}
	e.details = withText(detail{Label: "origin", Text: problem.Origin}, detail{Label: "class", Text: scope(own)}, detail{label, e.Message, words}, detail{Label: "cause", Text: e.Cause})
	e.details = append(e.details, withText(detail{Label: "history", Text: advice.History}, detail{Label: "what to do", Text: e.WhatToDo}, reportLink(advice.Source))...)
	return e
}

// complaint is a cell's words about what is wrong, if it has any.
func complaint(cell *matrix.Cell) string {
	if isFailure(cell.Outcome) {
		return cell.Message
	}
	for _, quote := range cell.Evidence.Quotes {
		if quote.Warning == matrix.DroppedField {
			return quote.Text
		}
	}
	return ""
}

func whatToDo(e effect, workaround string) string {
	switch {
	case e.Group == refused:
		return strings.TrimSpace("Change the manifest first, or its next apply may fail. " + workaround)
	case e.Group == scales && e.IsFix:
		return "The new behaviour is the intended one. Make sure that you do not rely on the old."
	case e.Group == fixed:
		return "Nothing; a workaround is no longer needed."
	}
	return workaround
}

// change reads "loop → created".
func (e effect) change() string {
	text := e.Before + " → " + e.After
	if e.Before == e.After {
		text = e.After
	}
	if e.IsFix && e.Group != fixed {
		text += ", a fix"
	}
	return text
}
