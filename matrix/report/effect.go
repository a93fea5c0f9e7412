package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// group is the section of an upgrade's report that lists the subjects with one effect.
type group struct {
	Name    verdict.Effect `json:"name"`
	Heading string         `json:"heading"`
	// IsAlwaysCounted is set if the summary says so when the group is empty.
	IsAlwaysCounted bool `json:"isAlwaysCounted,omitempty"`
	state           verdict.State
}

// groups is in the order of the report. What is fine on both pairs is only counted.
var groups = []group{
	{verdict.Breaks, "Breaks", true, verdict.Unexpected},
	{verdict.ScalesDifferently, "Scales differently", false, verdict.KnownIssue},
	{verdict.Fixed, "Fixed", false, verdict.OK},
	{verdict.Stays, "Stays as it is", false, verdict.KnownIssue},
	{verdict.NotCompared, "Not compared", false, verdict.Inconclusive},
}

func groupPosition(name verdict.Effect) int {
	return slices.IndexFunc(groups, func(g group) bool { return g.Name == name })
}

// effect is what an upgrade does to one scenario or object. docs/planning.md describes its JSON.
type effect struct {
	Scenario string         `json:"scenario"`
	Title    string         `json:"title,omitempty"`
	Group    verdict.Effect `json:"group"`
	How      how            `json:"how,omitempty"`
	Class    matrix.Class   `json:"class,omitempty"`
	Triggers []string       `json:"triggers,omitempty"`
	Before   string         `json:"before"`
	After    string         `json:"after"`
	IsFix    bool           `json:"isFix,omitempty"`
	Message  string         `json:"message,omitempty"`
	NotRead  []string       `json:"notRead,omitempty"`
	Cause    string         `json:"cause,omitempty"`
	WhatToDo string         `json:"whatToDo,omitempty"`
	Report   string         `json:"report,omitempty"`
	state    verdict.State
	details  []detail
}

// how is the way in which a subject breaks, is fixed or stays, where its outcomes do not say enough.
type how string

const (
	refused       how = "refused"
	stopsScaling  how = "stops-scaling"
	otherProblem  how = "other-problem"
	keyIgnored    how = "key-ignored"
	otherReplicas how = "other-replicas"
)

func howOf(change verdict.Change) how {
	switch {
	case change.Refused:
		return refused
	case change.StopsScaling:
		return stopsScaling
	case change.OtherProblem:
		return otherProblem
	case change.IgnoredKey != "":
		return keyIgnored
	case change.OtherReplicas:
		return otherReplicas
	}
	return ""
}

func (h how) words() string { return strings.ReplaceAll(string(h), "-", " ") }

// changeText reads "created → rejected (refused)".
func changeText(before, after string, h how) string {
	text := after
	if before != after {
		text = before + " → " + after
	}
	if h != "" {
		text += " (" + h.words() + ")"
	}
	return text
}

func (e effect) change() string { return changeText(e.Before, e.After, e.How) }

// side is what one end of an upgrade says about a subject.
type side struct {
	// cell is the answer. If it is nil, text says why there is none.
	cell     *matrix.Cell
	text     string
	kedaRuns bool
}

// sideAt takes any cell of the subject.
func (x *index) sideAt(subject *matrix.Cell, at square) side {
	if !x.status(at).isRunning() {
		return side{text: statusLooks[x.status(at)].meaning}
	}
	tries := x.triesAt(subject, at)
	if len(tries) == 0 {
		return side{text: looks[verdict.NotRun].meaning, kedaRuns: true}
	}
	switch cell := verdict.AnswerOf(tries, x.wantOf(subject)); {
	case cell == nil:
		return side{text: "differing results", kedaRuns: true}
	case !verdict.IsAnswer(*cell):
		return side{text: lookOf(cell).meaning, kedaRuns: true}
	case verdict.LosesField(*cell):
		return side{cell, string(cell.Outcome) + ", without a field", true}
	default:
		return side{cell, string(cell.Outcome), true}
	}
}

// effectOf lays out how one side differs from the other. Its group is empty if it is not worth
// listing: where KEDA does not run on a side, only a problem at the end of the upgrade is.
func (x *index) effectOf(subject *matrix.Cell, before, after side) effect {
	description := x.Scenarios[subject.Scenario]
	e := effect{
		Scenario: subject.Scenario,
		Title:    description.Title,
		Class:    description.Class,
		Triggers: description.Signs.Triggers,
		Before:   before.text,
		After:    after.text,
		Group:    verdict.NotCompared,
		state:    verdict.Inconclusive,
	}
	switch want := x.wantOf(subject); {
	case before.cell != nil && after.cell != nil:
		x.describeChange(&e, before.cell, after.cell, verdict.Compare(*before.cell, *after.cell, want))
	case after.cell != nil && verdict.HasProblem(*after.cell, want):
		x.describeProblem(&e, after.cell, after.cell, verdict.Change{})
	case !before.kedaRuns || !after.kedaRuns:
		e.Group = ""
	}
	return e
}

func (x *index) describeChange(e *effect, before, after *matrix.Cell, change verdict.Change) {
	e.Group = change.Effect
	if e.Group == verdict.Unaffected {
		return
	}
	e.IsFix = e.Group == verdict.Fixed
	e.state = groups[groupPosition(e.Group)].state
	if e.Group != verdict.ScalesDifferently {
		e.How = howOf(change)
	}
	if e.Group != verdict.NotCompared {
		x.describeProblem(e, before, after, change)
	}
	switch {
	// Even where a refusal is the fix, the user has to act.
	case change.Refused:
		e.state = verdict.Unexpected
	// A ✓ would claim more than was seen, and a ? less.
	case e.Group == verdict.NotCompared, e.IsFix && stateOf(after) == verdict.NotRead:
		e.state = verdict.NotRead
	}
	for _, d := range notReadOnEither(before, after) {
		e.NotRead = append(e.NotRead, d.Text)
		e.details = append(e.details, d)
	}
}

func (x *index) describeProblem(e *effect, before, after *matrix.Cell, change verdict.Change) {
	// A fix is explained by the problem that it ends, and an ignored key by the error that it used to give.
	explainsBefore := e.IsFix || change.IgnoredKey != ""
	advice := explain.AdviceFor(x.Results, *after)
	if explainsBefore {
		advice = explain.AdviceFor(x.Results, *before)
	}
	was := ""
	if explainsBefore || change.OtherProblem {
		was = complaint(before)
	}
	e.Message = cmp.Or(complaint(after), change.Scaling.String(), was)
	e.Cause = advice.Cause
	e.Report = advice.Source
	e.WhatToDo = whatToDo(change, after, advice.Workaround)
	e.details = slices.Concat(
		origin(after),
		prose("class", scope(x.Scenarios[e.Scenario])),
		withText(detail{"was", was, words}, detail{"message", complaint(after), words}),
		prose("scaling", change.Scaling.String()),
		prose("cause", advice.Cause),
		prose("history", advice.History),
		prose("what to do", e.WhatToDo),
		withText(reportLink(advice.Source)),
	)
}

// complaint is a cell's words about what is wrong, if it has any.
func complaint(cell *matrix.Cell) string {
	if verdict.IsFailure(cell.Outcome) {
		return cell.Message
	}
	for _, quote := range cell.Evidence.Quotes {
		if quote.Warning == matrix.DroppedField {
			return quote.Text
		}
	}
	return ""
}

func whatToDo(change verdict.Change, after *matrix.Cell, workaround string) string {
	switch {
	case change.Refused:
		return strings.TrimSpace("Change the manifest first, or its next apply may fail. " + workaround)
	case change.StopsScaling:
		return "KEDA now obeys the annotation that pauses it. Remove that first, if the workload should keep scaling."
	case change.IgnoredKey != "":
		return "KEDA no longer objects to " + change.IgnoredKey + ", but it does not read it either. " + cmp.Or(workaround, "Replace or remove it.")
	case change.Effect == verdict.Fixed && change.OtherReplicas:
		return "The new behaviour is the intended one. Make sure that you do not rely on the old."
	case change.Effect == verdict.Fixed:
		return "Nothing; a workaround is no longer needed."
	case verdict.LosesField(*after):
		return cmp.Or(workaround, "The dropped field has no effect. Correct its name, or take it out.")
	}
	return workaround
}
