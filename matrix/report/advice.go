package report

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// advice explains a known issue, or a checked object by the scenario that it resembles.
func (x *index) advice(cell *matrix.Cell) []detail {
	description, own := x.Scenarios[cell.Resembles], x.Scenarios[cell.Scenario]
	isOwn := !x.isChecked(cell) && cell.Outcome != matrix.Incompatible
	if isOwn && (stateOf(cell) == knownIssue || warnsOfSymptom(cell, own)) {
		description = own
	}
	description.Cause = cmp.Or(description.Cause, cell.Cause)
	details := describe(description)
	// A range's own words tell which releases brought or ended the fault, and so follow its cause.
	if cell.Cause != "" && cell.Cause != description.Cause {
		details = slices.Insert(details, 1, detail{Label: "history", Text: cell.Cause})
	}
	return append(withText(detail{Label: "resembles", Text: cell.Resembles}), details...)
}

func warnsOfSymptom(cell *matrix.Cell, description matrix.Description) bool {
	return slices.ContainsFunc(cell.Evidence.Quotes, func(quote matrix.Quote) bool {
		return quote.Warning != "" && showsSymptom(quote.Text, description)
	})
}

func showsSymptom(text string, description matrix.Description) bool {
	return slices.ContainsFunc(signsOf(description).Symptoms, func(symptom string) bool { return strings.Contains(text, symptom) })
}

func signsOf(description matrix.Description) matrix.Signs {
	if description.Signs == nil {
		return matrix.Signs{}
	}
	return *description.Signs
}

func describe(description matrix.Description) []detail {
	return withText(detail{Label: "cause", Text: description.Cause}, detail{Label: "workaround", Text: description.Workaround}, reportLink(description),
		detail{Label: "found by", Text: description.FoundBy})
}

func reportLink(description matrix.Description) detail {
	report := detail{Label: "report", Text: description.Source}
	if address, err := url.Parse(report.Text); err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https") {
		report.Kind = link
	}
	return report
}

// scope says whom a scenario's known issues concern. Results from before classes have none.
func scope(description matrix.Description) string {
	class := map[matrix.Class]string{matrix.Fault: "fault: a correct manifest goes wrong", matrix.Trap: "trap: a wrong manifest is admitted"}[description.Class]
	triggers := signsOf(description).Triggers
	switch {
	case class == "":
		return ""
	case triggers == nil:
		return class + "; any trigger"
	}
	return class + "; " + joinWithAnd(triggers) + " triggers"
}

// scopeOf is the scope of a scenario that has a known issue in one of the cells.
func (x *index) scopeOf(cells ...*matrix.Cell) []detail {
	if x.isChecked(cells[0]) || countStates(cells)[knownIssue] == 0 {
		return nil
	}
	return withText(detail{Label: "class", Text: scope(x.Scenarios[cells[0].Scenario])})
}

// about is what holds for a scenario on every pair.
func (x *index) about(name string) []detail {
	description := x.Scenarios[name]
	return slices.Concat(x.scopeOf(x.byName[name]...), describe(description), withText(detail{"scenario", description.YAML, code}))
}
