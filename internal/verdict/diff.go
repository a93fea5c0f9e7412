package verdict

import (
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

// RunDiff is the difference between two runs.
type RunDiff struct {
	// Changed holds the scenarios whose result on a pair differs.
	Changed []Comparison
	// Incomplete holds those that show no change, and could not be compared in full.
	Incomplete []Comparison
	// Unchanged counts the rest of those that ran in both.
	Unchanged int
	// OtherSettings counts those of all three for which KEDA had other settings on each side.
	OtherSettings int
	// OnlyBefore and OnlyAfter hold the cells that ran on one side only.
	OnlyBefore, OnlyAfter []matrix.Cell
}

// Comparison is one scenario or object on one pair in two runs.
type Comparison struct {
	// A side has several cells if it ran several backends or patches.
	Before, After []matrix.Cell
	// Change is set in RunDiff.Changed, and Gap in RunDiff.Incomplete.
	Change Change
	Gap    Gap
}

// Gap is why two cells that show no change may differ all the same.
type Gap string

const (
	// NoAnswer means that neither cell has a finding.
	NoAnswer Gap = "no-answer"
	// NotWhollyRead means that a trigger was not read, or a load step has no count.
	NotWhollyRead Gap = "not-read"
	// OtherLoads means that one cell has a count at a load that the other was not given.
	OtherLoads Gap = "other-loads"
	// NoSignature means that the words of a problem differ, and one cell is too old to tell whether its cause does.
	NoSignature Gap = "no-signature"
)

// Matched counts the scenarios that ran on the same pair in both runs.
func (d RunDiff) Matched() int { return len(d.Changed) + len(d.Incomplete) + d.Unchanged }

// ExitStatus fails a diff that has a change, and does not pass one that compared no answers.
func (d RunDiff) ExitStatus() int {
	unanswered := lo.CountBy(d.Incomplete, func(c Comparison) bool { return c.Gap == NoAnswer })
	switch {
	case len(d.Changed) > 0:
		return ExitUnexpected
	case d.Matched() == unanswered:
		return ExitInconclusive
	}
	return ExitOK
}

// matchKey is what a cell shares with its counterpart in the other run. An empty field matches anything.
type matchKey struct {
	scenario, settings string
	kubernetes, keda   matrix.Version
}

// Diff compares two runs, whatever their backends and patch versions. A not-run cell has nothing
// to compare, so it counts as absent.
func Diff(before, after *matrix.Results) RunDiff {
	diff := RunDiff{OnlyBefore: cellsThatRan(before), OnlyAfter: cellsThatRan(after)}
	// Equal versions and settings are matched first, because one run may hold a release and a checkout
	// that follows it, or a KEDA with its webhooks and without.
	diff.match(after, func(c matrix.Cell) matchKey {
		return matchKey{c.Scenario, c.Settings.String(), c.Kubernetes, c.KEDA}
	})
	diff.match(after, func(c matrix.Cell) matchKey {
		return matchKey{c.Scenario, c.Settings.String(), c.Kubernetes.Minor(), c.KEDA.Minor()}
	})
	// Against a single KEDA, a checkout of a later minor has only that one to be compared with.
	if hasOneKEDA(before) && hasOneKEDA(after) && after.Cells[0].KEDA.Commit() != "" {
		diff.match(after, func(c matrix.Cell) matchKey {
			return matchKey{c.Scenario, c.Settings.String(), c.Kubernetes.Minor(), ""}
		})
	}
	withEqualSettings := diff.Matched()
	diff.match(after, func(c matrix.Cell) matchKey {
		return matchKey{c.Scenario, "", c.Kubernetes.Minor(), c.KEDA.Minor()}
	})
	diff.OtherSettings = diff.Matched() - withEqualSettings
	return diff
}

func hasOneKEDA(results *matrix.Results) bool {
	return len(lo.UniqBy(results.Cells, func(c matrix.Cell) matrix.Version { return c.KEDA })) == 1
}

func cellsThatRan(results *matrix.Results) []matrix.Cell {
	// Merge sorts the cells, so the order of a file does not show in the diff.
	return lo.Filter(matrix.Merge(results).Cells, func(c matrix.Cell, _ int) bool { return c.Outcome != matrix.NotRun })
}

// match compares the cells that share a key, and takes them out of OnlyBefore and OnlyAfter.
// The newer results say what each scenario wants.
func (d *RunDiff) match(newer *matrix.Results, keyOf func(matrix.Cell) matchKey) {
	before := lo.GroupBy(d.OnlyBefore, keyOf)
	after := lo.GroupBy(d.OnlyAfter, keyOf)
	for _, first := range lo.UniqBy(d.OnlyBefore, keyOf) {
		key := keyOf(first)
		if after[key] != nil {
			d.add(before[key], after[key], WantOf(newer, first))
		}
	}
	d.OnlyBefore = slices.DeleteFunc(d.OnlyBefore, func(c matrix.Cell) bool { return after[keyOf(c)] != nil })
	d.OnlyAfter = slices.DeleteFunc(d.OnlyAfter, func(c matrix.Cell) bool { return before[keyOf(c)] != nil })
}

// add files one scenario. It has changed if a cell of either side differs from every cell of the other.
func (d *RunDiff) add(before, after []matrix.Cell, want matrix.Outcome) {
	comparison := Comparison{Before: before, After: after}
	for _, was := range before {
		for _, is := range after {
			isNew := lo.EveryBy(before, func(other matrix.Cell) bool { return Differ(other, is, want) })
			isGone := lo.EveryBy(after, func(other matrix.Cell) bool { return Differ(was, other, want) })
			if isNew || isGone {
				d.Changed = append(d.Changed, Comparison{Before: before, After: after, Change: Compare(was, is, want)})
				return
			}
			if _, gap := compareAcrossRuns(was, is, want); gap != "" {
				comparison.Gap = gap
			}
		}
	}
	if comparison.Gap == "" {
		d.Unchanged++
	} else {
		d.Incomplete = append(d.Incomplete, comparison)
	}
}

// Differ reports whether two tries of one scenario or object are known to have other results.
func Differ(a, b matrix.Cell, want matrix.Outcome) bool {
	differ, _ := compareAcrossRuns(a, b, want)
	return differ
}

// compareAcrossRuns is Compare for cells that other backends, or other releases of keda-compat, may
// have worded and judged in their own way. Neither other words nor another verdict alone is a change.
func compareAcrossRuns(before, after matrix.Cell, want matrix.Outcome) (differ bool, gap Gap) {
	change := Compare(before, after, want)
	isOtherCluster := before.Backend != after.Backend || before.Kubernetes != after.Kubernetes
	switch {
	case change.OtherOutcome, change.OtherReplicas:
		return true, ""
	case !IsAnswer(before) || !IsAnswer(after):
		return false, NoAnswer
	case !change.Differs(), SameProblem(before, after):
		return false, GapInScaling(before, after)
	case isOtherCluster && sameCause(before, after):
		return false, ""
	case before.Reason == "" || after.Reason == "":
		return false, NoSignature
	}
	return true, ""
}

// GapInScaling says why two cells may scale differently although no count shows it. It is empty if
// one of them is broken, and so is not expected to have counts.
func GapInScaling(before, after matrix.Cell) Gap {
	switch {
	case !IsFine(before) || !IsFine(after):
		return ""
	case !IsWhollyRead(before) || !IsWhollyRead(after):
		return NotWhollyRead
	case !haveSameLoads(before, after):
		return OtherLoads
	}
	return ""
}
