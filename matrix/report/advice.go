package report

import (
	"net/url"
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// advice lays out what is known about the problem that a cell shows.
func (x *index) advice(cell *matrix.Cell) []detail {
	advice := explain.AdviceFor(x.Results, *cell)
	var name detail
	switch {
	case x.isChecked(cell):
		name = detail{Label: "resembles", Text: advice.Name}
	case advice.Name != cell.Scenario:
		name = detail{Label: "problem", Text: advice.Name}
	}
	var usual detail
	if x.isChecked(cell) {
		usual = detail{Label: "usually", Text: advice.UsualCause}
	}
	return append(withText(usual, name), x.describe(advice)...)
}

// describe lays out a problem's cause, workaround and report.
func (x *index) describe(advice explain.Advice) []detail {
	return withText(
		detail{Label: "cause", Text: advice.Cause},
		detail{Label: "history", Text: advice.History},
		detail{Label: "workaround", Text: advice.Workaround + x.untestedIn(advice.Workaround)},
		reportLink(advice.Source),
		detail{Label: "found by", Text: advice.FoundBy},
	)
}

var kedaRelease = regexp.MustCompile(`\b2\.\d{1,2}(\.\d+)?\b`)

// untestedIn says which of the releases that a text names have no answer in a run of the whole matrix.
// Any other results are not meant to have them all.
func (x *index) untestedIn(text string) string {
	if x.isCheck() || len(x.columns.versions) < manyReleases {
		return ""
	}
	untested := filter(lo.Uniq(kedaRelease.FindAllString(text, -1)), func(named string) bool {
		isNamed := func(keda matrix.Version) bool { return string(keda) == named || string(keda.Minor()) == named }
		isInRange := matrix.Version(named).Compare(x.columns.versions[0].Minor()) >= 0
		return isInRange && !slices.ContainsFunc(x.squares(), func(at square) bool { return isNamed(at.keda) && x.status(at).isRunning() })
	})
	if len(untested) == 0 {
		return ""
	}
	return " (Not run here: KEDA " + joinWithAnd(untested) + ".)"
}

// manyReleases is how many make results a run of the whole matrix.
const manyReleases = 10

// reportLink makes a link only of a web address, since results may come from anywhere.
func reportLink(source string) detail {
	report := detail{Label: "report", Text: source}
	address, err := url.Parse(source)
	if err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https") {
		report.Kind = link
	}
	return report
}

var classMeanings = map[matrix.Class]string{
	matrix.Fault: "fault: a correct manifest goes wrong",
	matrix.Trap:  "trap: a wrong manifest is admitted",
}

// scope says whom a scenario's known issues concern. It is empty for results that record no class.
func scope(description matrix.Description) string {
	class := classMeanings[description.Class]
	triggers := description.Signs.Triggers
	switch {
	case class == "":
		return ""
	case len(triggers) == 0:
		return class + "; any trigger"
	}
	return class + "; " + joinWithAnd(triggers) + " triggers"
}

// scopeOf is the scope of a scenario that has a known issue in one of the cells.
func (x *index) scopeOf(cells ...*matrix.Cell) []detail {
	if x.isChecked(cells[0]) || lo.CountValuesBy(cells, stateOf)[verdict.KnownIssue] == 0 {
		return nil
	}
	return withText(detail{Label: "class", Text: scope(x.Scenarios[cells[0].Scenario])})
}

// about is what holds for a scenario on every pair.
func (x *index) about(name string) []detail {
	description := x.Scenarios[name]
	return slices.Concat(
		x.scopeOf(x.byName[name]...),
		x.describe(explain.Advice{Problem: description.Problem()}),
		withText(detail{"scenario", description.YAML, code}),
	)
}
