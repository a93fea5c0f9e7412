package report

import (
	"fmt"
	"slices"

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

// chartOf returns nil for an object that has no counts.
func (x *index) chartOf(object []*matrix.Cell, positions map[*matrix.Cell]int) *pageChart {
	points := scalingtext.Points(object...)
	if len(points) == 0 {
		return nil
	}
	chart := &pageChart{Unit: scalingtext.UnitOf(object...)}
	for _, point := range points {
		chart.Loads = append(chart.Loads, plaintext.Line(point.Label()))
	}
	for _, alike := range chartLines(withCounts(object)) {
		line := pageLine{Name: plaintext.Line(x.pairs(alike)), Replicas: make([]*int, len(points))}
		var counts []scalingtext.Count
		for i, point := range points {
			replicas, found := scalingtext.At(alike[0], point)
			if found {
				line.Replicas[i] = &replicas
				counts = append(counts, scalingtext.Count{Point: point, Replicas: replicas})
			}
		}
		line.Text = plaintext.Line(scalingtext.LineOf(counts, chart.Unit))
		for _, cell := range alike {
			line.Cells = append(line.Cells, positions[cell])
		}
		chart.Lines = append(chart.Lines, line)
	}
	return chart
}

func chartLines(cells []*matrix.Cell) [][]*matrix.Cell {
	if len(cells) <= fewLines {
		return slices.Collect(slices.Chunk(cells, 1))
	}
	return groupBy(cells, func(cell *matrix.Cell) string { return fmt.Sprint(cell.Scaling) })
}
