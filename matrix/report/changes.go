package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// changedObject is one of which a check with --base has something to say.
type changedObject struct {
	cells []*matrix.Cell
	state verdict.State
	news  []string
}

// symbol is never ✓, which would read as "nothing has changed".
func (c changedObject) symbol() span {
	if c.state.NeedsAttention() {
		return bullet(c.state)
	}
	return span{"~ ", yellow}
}

// changedObjects puts those that fail first.
func (x *index) changedObjects() (changed []changedObject) {
	_, cells := x.splitBlocked(x.clusters...)
	for _, object := range worstSubjectsFirst(cells) {
		news := lo.Uniq(lo.FlatMap(object, func(cell *matrix.Cell, _ int) []string { return verdict.NewSinceBase(*cell) }))
		for i, text := range news {
			on := filter(object, func(cell *matrix.Cell) bool { return slices.Contains(verdict.NewSinceBase(*cell), text) })
			if len(on) < len(object) {
				news[i] += " (on " + x.pairs(on) + ")"
			}
		}
		if len(news) > 0 {
			changed = append(changed, changedObject{object, worstState(object), news})
		}
	}
	return changed
}

// baseSummary is the conclusion of a check with --base.
func (x *index) baseSummary() string {
	changed := x.changedObjects()
	failing := lo.CountBy(changed, func(c changedObject) bool {
		return slices.ContainsFunc(c.cells, func(cell *matrix.Cell) bool { return verdict.Fails(cell.Verdict) })
	})
	blocked, cells := x.splitBlocked(x.clusters...)
	var parts []string
	count := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(plural(n, "object"), " ", lo.Ternary(n == 1, one, many)))
		}
	}
	count(failing, "fails the check", "fail the check")
	count(len(changed)-failing, "changes", "change")
	same := filter(bySubject(cells), func(object []*matrix.Cell) bool {
		return !slices.ContainsFunc(changed, func(c changedObject) bool { return slices.Contains(c.cells, object[0]) })
	})
	accepted := lo.CountBy(same, func(object []*matrix.Cell) bool { return !worstState(object).IsAsExpected() })
	count(len(same)-accepted, "was run, and scales as before", "were run, and scale as before")
	count(accepted, "has the problem that it had", "have the problems that they had")
	count(x.Base.Unchanged, "is unchanged, and was not run", "are unchanged, and were not run")
	if n := len(lo.UniqBy(lo.FlatMap(blocked, func(e entry, _ int) []*matrix.Cell { return e.cells }), x.squareOf)); n > 0 {
		parts = append(parts, "nothing could be tried on "+plural(n, "pair"))
	}
	return fmt.Sprintf("Compared with %s: %s.", x.Base.Name, strings.Join(parts, "; "))
}

// markdownChanges has one line for each object, so that the first lines of a page name them all.
func (x *index) markdownChanges() (parts []part) {
	for _, c := range x.changedObjects() {
		name := markdowntext.Inline(c.cells[0].Scenario)
		parts = append(parts, part{text: fmt.Sprintf("- %s **%s**: %s", markdowntext.Inline(strings.TrimSpace(c.symbol().text)), name, markdowntext.Inline(strings.Join(c.news, "; ")))})
	}
	if parts != nil {
		parts[len(parts)-1].text += "\n"
	}
	return parts
}

func (t *tableWriter) printChanges() {
	blocked, _ := t.splitBlocked(t.clusters...)
	t.printBlocked(blocked)
	for _, c := range t.changedObjects() {
		t.printName(c.symbol(), c.cells, span{})
		for _, text := range c.news {
			t.paragraph(span{text: text}, spaces(4))
		}
		failing := filter(c.cells, needsAttention)
		t.labelled(4, lo.Uniq(lo.FlatMap(failing, func(cell *matrix.Cell, _ int) []detail { return t.advice(cell) })))
		t.line()
	}
}
