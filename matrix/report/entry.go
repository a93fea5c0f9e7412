package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// entry is cells that read the same, so that a report prints them once.
type entry struct {
	cells   []*matrix.Cell
	details []detail
}

func (e entry) first() *matrix.Cell { return e.cells[0] }

// entryTitle reads "error (unexpected) on 1.30/2.20.2".
func (x *index) entryTitle(e entry) string {
	return headlineWithVerdict(e.first()) + " on " + x.pairs(e.cells)
}

func entriesOf(cells []*matrix.Cell, details func(*matrix.Cell) []detail) []entry {
	text := func(cell *matrix.Cell) string {
		return fmt.Sprintf("%q %q %q", headline(cell), verdictText(cell), details(cell))
	}
	var entries []entry
	for _, alike := range lo.PartitionBy(cells, text) {
		entries = append(entries, entry{alike, details(alike[0])})
	}
	return entries
}

// splitBlocked returns an entry for each fault that kept whole clusters from being tried, and the
// cells that have something of their own to say.
func (x *index) splitBlocked(clusters ...cluster) (blocked []entry, rest []*matrix.Cell) {
	var blockedCells []*matrix.Cell
	for _, c := range clusters {
		cells := verdict.Blocked(c.cells)
		if len(cells) == 0 {
			rest = append(rest, c.cells...)
			continue
		}
		blockedCells = append(blockedCells, cells...)
		rest = append(rest, filter(c.cells, func(cell *matrix.Cell) bool { return verdict.IsUnplayed(*cell) })...)
	}
	return entriesOf(blockedCells, x.blockedDetails), rest
}

func (x *index) blockedDetails(cell *matrix.Cell) []detail {
	var details []detail
	if len(x.expectation(cell)) > 0 {
		details = prose("expected", "a pair that works, but saw "+string(cell.Outcome))
	}
	return slices.Concat(details, evidence(cell), prose("cause", cell.Cause))
}

// attention returns what a reader of a large run must see: pairs that were blocked unexpectedly,
// and cells that are unexpected, unanswered or contradicted by another cell.
func (x *index) attention() (blocked, others []entry) {
	isWorthSeeing := func(cell *matrix.Cell) bool { return needsAttention(cell) || x.isDisputed(cell) }
	blocked, rest := x.splitBlocked(x.clusters...)
	blocked = filter(blocked, func(e entry) bool { return slices.ContainsFunc(e.cells, isWorthSeeing) })
	// A crash that could not be traced spoils all that was under way, and is said once for them.
	spoilt, rest := lo.FilterReject(rest, func(cell *matrix.Cell, _ int) bool { return cell.Reason == string(verdict.UnexplainedCrash) })
	for _, alike := range lo.PartitionBy(spoilt, func(cell *matrix.Cell) string { return cell.Message }) {
		names := detail{Label: x.noun() + "s", Text: strings.Join(distinct(alike, nameOf), ", ")}
		blocked = append(blocked, entry{alike, []detail{{"message", alike[0].Message, words}, names}})
	}
	for _, subject := range worstSubjectsFirst(filter(rest, isWorthSeeing)) {
		others = append(others, entriesOf(subject, x.attentionDetails)...)
	}
	return blocked, others
}

func (x *index) attentionDetails(cell *matrix.Cell) []detail {
	details := slices.Concat(origin(cell), ownScaling(cell), x.details(cell), supplied(cell))
	if x.isDisputed(cell) {
		details = append(details, prose("note", "another patch, backend or setting of this pair has a different result")...)
	}
	return details
}

// missingFrom makes up a cell for each subject that other pairs have and the pair of a cluster
// lacks. Of several clusters on one pair only the first has any, so that each counts once.
func (x *index) missingFrom(c cluster) []*matrix.Cell {
	first := c.cells[0]
	at := x.squareOf(first)
	if x.bySquare[at][0] != first {
		return nil
	}
	var cells []*matrix.Cell
	for _, name := range x.names {
		if len(x.bySlot[slot{name, at}]) > 0 {
			continue
		}
		cells = append(cells, &matrix.Cell{
			Scenario:   name,
			Kubernetes: c.kubernetes,
			KEDA:       c.keda,
			Backend:    c.backend,
			Source:     first.Source,
			Settings:   first.Settings,
			Outcome:    matrix.NotRun,
			Message:    "missing from the results of this pair",
		})
	}
	return cells
}

func (x *index) missing() []*matrix.Cell {
	return lo.FlatMap(x.clusters, func(c cluster, _ int) []*matrix.Cell { return x.missingFrom(c) })
}

// missingNote names the pairs that lack a subject which other pairs have, or is empty.
func (x *index) missingNote() string {
	cells := x.missing()
	if len(cells) == 0 {
		return ""
	}
	pairs := x.pairs(cells)
	// A list that is longer than a line tells less than the marks in the grid do.
	if len(pairs) > 100 {
		pairs = fmt.Sprintf("%d pairs", len(lo.UniqBy(cells, x.squareOf)))
	}
	return fmt.Sprintf("some %ss are missing on %s", x.noun(), pairs)
}
