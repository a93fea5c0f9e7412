package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/matrix"
)

const checkCommand = "keda-compat check path/to/manifests --k8s VERSION --keda VERSION"

// searchIndex lets a search by words find a subject by what the report says of it.
func (x *index) searchIndex() *explain.Index {
	summaries := map[string]string{}
	for _, name := range x.names {
		summaries[name] = strings.Join(slices.Concat(distinct(x.byName[name], headline), distinct(x.byName[name], originOf), []string{x.sentence(name)}), " ")
	}
	return explain.NewIndex(x.Results, summaries)
}

func originOf(cell *matrix.Cell) string { return cell.Origin }

// hitDetails lays out what a search found, for the terminal and the page alike.
func (x *index) hitDetails(hit explain.Hit) []detail {
	advice := x.describe(explain.Advice{Problem: hit.Problem})
	if hit.Message == "" {
		if x.byName[hit.Name] == nil {
			return advice
		}
		return append([]detail{{Label: "result", Text: x.sentence(hit.Name)}}, advice...)
	}

	details := []detail{{"message", hit.Message, words}, {Label: "printed on", Text: x.printedOn(hit.Cells)}}
	if hit.Name == "" {
		return slices.Concat(details, advice, withText(detail{Label: "what to do", Text: x.wayOut(hit.Cells)}))
	}
	subjects := distinct(hit.Cells, func(cell *matrix.Cell) string { return cell.Scenario })
	if !slices.Equal(subjects, []string{hit.Name}) {
		slices.Sort(subjects)
		details = append(details, detail{Label: "shown by", Text: joinWithAnd(subjects)})
	}
	if hit.Frame != "" {
		details = append(details, prose("note", "Many faults panic with these words. It is this one only if the stack has "+hit.Problem.Frame+".")...)
	}
	return append(details, advice...)
}

// printedOn names the versions of some cells, and no others but those that cannot run.
func (x *index) printedOn(cells []*matrix.Cell) string {
	const printed matrix.Outcome = "printed"
	known := answers{}
	for at := range x.bySquare {
		if cells[0].Outcome != matrix.Incompatible && x.isIncompatible(at) {
			known[at] = matrix.Incompatible
		}
	}
	squares := lo.Uniq(lo.Map(cells, func(cell *matrix.Cell, _ int) square { return x.slotOf(cell).square }))
	var releases []matrix.Version
	for _, at := range squares {
		known[at] = printed
		releases = append(releases, at.keda)
	}
	text := strings.TrimPrefix(x.where(known, printed, len(squares)), "on ")
	if len(x.cover(known, printed)) > maxBlocks {
		text += ", with KEDA " + joinWithAnd(x.columns.ranges(releases))
	}
	return text
}

// wayOut names the releases that were seen to run on the Kubernetes versions of incompatible cells.
func (x *index) wayOut(cells []*matrix.Cell) string {
	minors := lo.Uniq(lo.Map(cells, func(cell *matrix.Cell, _ int) matrix.Version { return x.slotOf(cell).minor }))
	running := lo.Filter(x.columns.versions, func(keda matrix.Version, _ int) bool {
		return lo.EveryBy(minors, func(minor matrix.Version) bool { return x.status(square{minor, keda}).isRunning() })
	})
	if len(running) == 0 {
		return ""
	}
	return fmt.Sprintf("Move to a KEDA that runs on Kubernetes %s: %s. The grid shows which of them document your version.",
		joinWithAnd(x.rows.ranges(minors)), joinWithAnd(x.columns.ranges(running)))
}
