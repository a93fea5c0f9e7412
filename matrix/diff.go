package matrix

import "slices"

// Changes is the difference between two runs.
type Changes struct {
	// Changed lists the scenarios whose outcome on a pair differs; Unchanged counts the others.
	Changed   []Change
	Unchanged int
	// OtherSettings counts those of both for which KEDA had other settings on each side.
	OtherSettings int
	// OnlyBefore and OnlyAfter hold the cells that ran on one side only.
	OnlyBefore, OnlyAfter []Cell
}

// Change is one scenario on one pair. A side has several cells if it ran several backends or patches.
type Change struct {
	Before, After []Cell
}

// Differ reports whether an outcome changed. A cell that ran on one side only is no change.
func (c Changes) Differ() bool { return len(c.Changed) > 0 }

// Compared counts the scenarios that ran on the same pair in both.
func (c Changes) Compared() int { return len(c.Changed) + c.Unchanged }

// Diff compares outcomes, whatever the backend and the patch versions. A not-run cell has no
// outcome to compare, so it counts as absent.
func Diff(before, after *Results) Changes {
	changes := Changes{OnlyBefore: cellsThatRan(before), OnlyAfter: cellsThatRan(after)}
	// Equal KEDA versions and settings pair off first: one run may hold a release and a checkout
	// that follows it, or a KEDA with its webhooks and without.
	changes.pairOff((*Cell).question)
	changes.pairOff(func(c *Cell) question {
		return question{c.Scenario, c.Settings.String(), c.Kubernetes.Minor(), c.KEDA.Minor()}
	})
	// Against a single KEDA, a checkout of a later minor has only that one to be compared with.
	if isOneKEDA(before) && isOneKEDA(after) && after.Cells[0].KEDA.isCheckout() {
		changes.pairOff(func(c *Cell) question { return question{c.Scenario, c.Settings.String(), c.Kubernetes.Minor(), ""} })
	}
	withEqualSettings := changes.Compared()
	changes.pairOff(func(c *Cell) question { return question{c.Scenario, "", c.Kubernetes.Minor(), c.KEDA.Minor()} })
	changes.OtherSettings = changes.Compared() - withEqualSettings
	return changes
}

func isOneKEDA(results *Results) bool {
	return len(results.Cells) > 0 && !slices.ContainsFunc(results.Cells, func(c Cell) bool { return c.KEDA != results.Cells[0].KEDA })
}

func cellsThatRan(results *Results) []Cell {
	cells := slices.DeleteFunc(slices.Clone(results.Cells), func(c Cell) bool { return c.Outcome == NotRun })
	sortCells(cells)
	return cells
}

// pairOff compares the cells that share a key, and takes them out of OnlyBefore and OnlyAfter.
func (c *Changes) pairOff(key func(*Cell) question) {
	var order []question
	sides := map[question]Change{}
	for _, cell := range c.OnlyBefore {
		k := key(&cell)
		if len(sides[k].Before) == 0 {
			order = append(order, k)
		}
		sides[k] = Change{Before: append(sides[k].Before, cell)}
	}
	for _, cell := range c.OnlyAfter {
		k := key(&cell)
		sides[k] = Change{sides[k].Before, append(sides[k].After, cell)}
	}
	for _, k := range order {
		switch both := sides[k]; {
		case len(both.After) == 0:
		case slices.Equal(distinctOutcomes(both.Before), distinctOutcomes(both.After)):
			c.Unchanged++
		default:
			c.Changed = append(c.Changed, both)
		}
	}
	paired := func(cell Cell) bool {
		both := sides[key(&cell)]
		return len(both.Before) > 0 && len(both.After) > 0
	}
	c.OnlyBefore, c.OnlyAfter = slices.DeleteFunc(c.OnlyBefore, paired), slices.DeleteFunc(c.OnlyAfter, paired)
}

func distinctOutcomes(cells []Cell) []Outcome {
	var outcomes []Outcome
	for _, cell := range cells {
		outcomes = append(outcomes, cell.Outcome)
	}
	slices.Sort(outcomes)
	return slices.Compact(outcomes)
}
