package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/input/scenariofile"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

const maxValueInTitle = 40

// Claim is a finding as a scenario: what the good pair did is now expected of all.
type Claim struct {
	Finding
	Want matrix.Outcome
}

// Claim turns a finding into expectations, from the play that showed it.
func (f Finding) Claim(p Played) Claim {
	var good *Observation
	switch {
	case f.Kind == History:
		good = p.Fresh[f.Good]
	case f.Good != None:
		good = p.Seen[f.Good]
	// A loop is KEDA's fault even with no good pair, so the object should be created and not refused.
	case f.Kind == Loops:
		return Claim{f, matrix.Created}
	case strings.HasSuffix(f.Case.History(), "delete"):
		return Claim{f, matrix.Deleted}
	default:
		return Claim{f, matrix.Rejected}
	}
	f.Case = withCounts(f.Case, good.Counts)
	var expect *scenarios.Expect
	switch d := f.difference; {
	case d.hpaField != "":
		expect = &scenarios.Expect{Kind: "HorizontalPodAutoscaler", Name: good.HPAName, Fields: map[string]*string{d.hpaField: d.hpaValue}}
	case d.request != "":
		expect = &scenarios.Expect{Request: d.request, Absent: d.isAdded}
		f.Case = f.Case.PolledQuickly()
	}
	if expect != nil {
		f.Case.Steps = append(f.Case.Steps, scenarios.Step{Expect: expect})
	}
	return Claim{f, good.Outcome}
}

// withCounts expects the counts, matched from the end, and leaves out the steps that have none.
func withCounts(c vary.Case, counts []Count) vary.Case {
	c.Steps = slices.Clone(c.Steps)
	for i, step := range slices.Backward(c.Steps) {
		if !vary.IsCount(step) {
			continue
		}
		if len(counts) > 0 && counts[len(counts)-1] >= 0 {
			c.Steps[i] = vary.Expecting(step, int(counts[len(counts)-1]))
		} else {
			c.Steps = slices.Delete(c.Steps, i, i+1)
		}
		counts = counts[:max(0, len(counts)-1)]
	}
	return c
}

// Holds reports whether a play of the claim shows the finding, and `run` would tell its pairs apart.
func (c Claim) Holds(p Played) bool {
	if !slices.ContainsFunc(p.Findings(), c.IsLike) {
		return false
	}
	bad := p.Seen[c.Bad]
	isGood := c.Good == None || c.Kind == History || p.Seen[c.Good].IsDecisive() && p.Seen[c.Good].AsScenario.Outcome == c.Want
	return isGood && bad.IsDecisive() && bad.AsScenario.Outcome != c.Want && verdict.IsFinding(bad.AsScenario.Outcome)
}

// Scenario is the claim, with the outcomes of its play as known issues. The play's secrets must be hidden.
func (c Claim) Scenario(p Played) scenarios.Scenario {
	field, _ := c.Case.Change()
	name := strings.Join(slices.Concat([]string{c.Kind.String()}, slices.Compact(c.Case.TriggerTypes()), []string{field}), "-")
	scenario := *c.Case.Scenario(name)
	scenario.Title = c.Title()
	scenario.Want = c.Want
	scenario.FoundBy = "explore"
	var cells []matrix.Cell
	for i, seen := range p.Seen {
		if seen.IsDecisive() || seen != nil && seen.WasCutShort {
			cell := seen.AsScenario.Cell()
			cell.Kubernetes = p.Pairs[i].Kubernetes.Minor
			cell.KEDA = p.Pairs[i].KEDA.Version
			cells = append(cells, cell)
		}
	}
	return scenariofile.WithKnown(scenario, cells)
}

// Title is one line about the input, and what becomes of it.
func (f Finding) Title() string {
	object := "A " + f.Case.Subject.Kind
	if types := f.Case.TriggerTypes(); types != nil {
		object += " (" + strings.Join(types, ", ") + ")"
	}
	switch field, value := f.Case.Change(); {
	case field == "":
	case value == "":
		object += " without " + field
	case len(value) > maxValueInTitle:
		object += " with a long " + field
	default:
		object += fmt.Sprintf(" with %s: %s", field, value)
	}
	if history := f.Case.History(); history != "" {
		object += ", after " + history + ","
	}
	what := map[Kind]string{
		Stops: "stops working on a newer version", Scales: "scales differently on a newer version", Refused: "is refused by a newer version",
		Crashes: "crashes KEDA", Loops: "makes the operator rewrite the HPA for ever", History: "ends unlike its last manifest applied fresh",
		Fails: "is admitted, and then fails",
	}[f.Kind]
	switch {
	case f.Kind != Differs:
	case f.difference.request != "":
		what = "sends another request on a newer version"
	case f.difference.jobField != "" && f.IsRegression:
		what = "gets Jobs without that on a newer version"
	case f.difference.jobField != "":
		what = "gets Jobs without that on an older version"
	case f.IsRegression:
		what = "has another outcome on a newer version"
	}
	return plaintext.Line(object + " " + cmp.Or(what, "works only on a newer version"))
}
