package report

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// fewLines is how many lines a chart can keep apart. With more, pairs that scale alike share one.
const fewLines = 6

// pageChart is an object's replicas by load, for page/chart.js to draw.
type pageChart struct {
	Unit      scalingtext.Unit `json:"unit"`
	Loads     []string         `json:"loads"`
	Lines     []pageLine       `json:"lines"`
	Timelines []pageTimeline   `json:"timelines,omitempty"`
}

// pageTimeline is one cell's, or that of its base.
type pageTimeline struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Cells holds its position in pageData.Cells.
	Cells []int           `json:"cells"`
	From  int             `json:"from"`
	Up    []matrix.Moment `json:"up"`
	Down  []matrix.Moment `json:"down"`
}

type pageLine struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Cells holds positions in pageData.Cells.
	Cells []int `json:"cells"`
	// Replicas follows Loads, with null where there is no count.
	Replicas []*int `json:"replicas"`
}

// chart returns nil for an object that has no counts.
func (b pageBuilder) chart(object []*matrix.Cell) *pageChart {
	bases := lo.FilterMap(object, func(cell *matrix.Cell, _ int) (*matrix.Cell, bool) { return cell.Base, cell.Base != nil })
	points := scalingtext.Points(slices.Concat(object, bases)...)
	if len(points) == 0 {
		return nil
	}
	chart := &pageChart{Unit: scalingtext.UnitOf(object...)}
	for _, point := range points {
		chart.Loads = append(chart.Loads, plaintext.Line(point.Label()))
	}
	addLine := func(name string, shown *matrix.Cell, cells []*matrix.Cell) {
		positions := lo.Map(cells, func(cell *matrix.Cell, _ int) int { return b.positions[cell] })
		counts := scalingtext.Counts(shown)
		line := pageLine{Name: plaintext.Line(name), Text: plaintext.Line(scalingtext.LineOf(counts, chart.Unit)), Cells: positions, Replicas: make([]*int, len(points))}
		for _, count := range counts {
			line.Replicas[slices.Index(points, count.Point)] = &count.Replicas
		}
		chart.Lines = append(chart.Lines, line)
		if t := shown.Timeline; t != nil {
			chart.Timelines = append(chart.Timelines, pageTimeline{line.Name, plaintext.Line(scalingtext.Timeline(shown)), positions, t.From, t.Up, t.Down})
		}
	}
	for _, alike := range chartLines(filter(object, hasCounts)) {
		addLine(b.pairs(alike), alike[0], alike)
		if base := alike[0].Base; base != nil && hasCounts(base) {
			addLine("the base, on "+b.pairs(alike), base, alike)
		}
	}
	return chart
}

// chartLines lets cells share a line only if they have the same counts at the very same loads.
func chartLines(cells []*matrix.Cell) [][]*matrix.Cell {
	if len(cells) <= fewLines {
		return lo.Chunk(cells, 1)
	}
	return lo.PartitionBy(cells, func(cell *matrix.Cell) string {
		return fmt.Sprint(cell.Scaling, cell.Timeline, lo.FromPtr(cell.Base).Scaling)
	})
}
