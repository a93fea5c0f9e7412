package report

import (
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/matrix"
)

const windowLegend = `**\[Brackets\]** mark the window that KEDA documents.`

// markdownOverview is the main grid, with its legend.
func (x *index) markdownOverview() string {
	if !x.isCheck() {
		return x.markdownGrid(x.squareText) + "\n" + x.statusLegend() + "\n"
	}
	grid := x.markdownGrid(func(at square) string {
		marks := lo.Map(x.marks(at), func(m mark, _ int) string { return m.String() })
		return x.inBracketsIfDocumented(at, strings.Join(marks, " "))
	})
	return grid + "\n" + x.legend(x.marks) + ". A number counts objects. " + windowLegend + "\n"
}

func (x *index) inBracketsIfDocumented(at square, content string) string {
	if x.isDocumented(at) {
		return `**\[` + content + `\]**`
	}
	return content
}

// markdownRow is one or several Kubernetes minors, and the squares that each of them has.
type markdownRow struct {
	minors  []matrix.Version
	squares string
}

func (x *index) markdownGrid(content func(square) string) string {
	var grids []string
	for _, releases := range x.columns.parts() {
		grid := "| Kubernetes ↓ KEDA → |"
		for _, keda := range releases {
			grid += " " + markdowntext.Inline(string(keda)) + " |"
		}
		grid += "\n|---|" + strings.Repeat(":-:|", len(releases)) + "\n"
		for _, row := range x.markdownRows(releases, content) {
			grid += "| **" + x.rows.ranges(row.minors)[0] + "** |" + row.squares + "\n"
		}
		grids = append(grids, grid)
	}
	return strings.Join(grids, "\n")
}

// markdownRows lets neighbours that say the same share a row, in a grid so large that it is split.
func (x *index) markdownRows(releases []matrix.Version, content func(square) string) []markdownRow {
	isSplit := len(releases) < len(x.columns.versions)
	var rows []markdownRow
	for i, minor := range x.rows.versions {
		squares := ""
		for _, keda := range releases {
			squares += " " + content(square{minor, keda}) + " |"
		}
		last := len(rows) - 1
		if isSplit && i > 0 && rows[last].squares == squares && follows(x.rows.versions[i-1], minor) {
			rows[last].minors = append(rows[last].minors, minor)
		} else {
			rows = append(rows, markdownRow{[]matrix.Version{minor}, squares})
		}
	}
	return rows
}
