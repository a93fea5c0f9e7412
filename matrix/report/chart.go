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
	Unit  scalingtext.Unit `json:"unit"`
	Loads []string         `json:"loads"`
	Lines []pageLine       `json:"lines"`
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
	points := scalingtext.Points(object...)
	if len(points) == 0 {
		return nil
	}
	chart := &pageChart{Unit: scalingtext.UnitOf(object...)}
	for _, point := range points {
		chart.Loads = append(chart.Loads, plaintext.Line(point.Label()))
	}
	for _, alike := range chartLines(filter(object, hasCounts)) {
		line := pageLine{
			Name:     plaintext.Line(b.pairs(alike)),
			Text:     plaintext.Line(scalingtext.LineOf(scalingtext.Counts(alike[0]), chart.Unit)),
			Replicas: make([]*int, len(points)),
		}
		for _, count := range scalingtext.Counts(alike[0]) {
			line.Replicas[slices.Index(points, count.Point)] = &count.Replicas
		}
		for _, cell := range alike {
			line.Cells = append(line.Cells, b.positions[cell])
		}
		chart.Lines = append(chart.Lines, line)
	}
	return chart
}

// chartLines lets cells share a line only if they have the same counts at the very same loads.
func chartLines(cells []*matrix.Cell) [][]*matrix.Cell {
	if len(cells) <= fewLines {
		return lo.Chunk(cells, 1)
	}
	return lo.PartitionBy(cells, func(cell *matrix.Cell) string { return fmt.Sprint(cell.Scaling) })
}
