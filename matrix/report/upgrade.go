package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	routeHeading   = "Route"
	fieldsHeading  = "Fields of KEDA's CRDs"
	commandHeading = "Try your own manifests"
	onlyRecorded   = "This covers only what was recorded, each on a fresh cluster."
	noRoute        = "There is no route: an upgrade goes one Kubernetes minor at a time, and never through a pair that cannot run."
)

// Upgrade is a move between two pairs, each written as in "1.30/2.17".
type Upgrade struct {
	From, To string
	// Matrix holds the versions that a route may go by.
	Matrix *matrix.Matrix
}

// Render writes what results say about the upgrade, as a table, markdown or json. It reports
// whether they have tested both pairs.
func (u Upgrade) Render(w io.Writer, format string, results *matrix.Results, colour bool) (tested bool, err error) {
	p := planner{newIndex(results), u.Matrix}
	from, fromErr := p.resolve("--from", u.From)
	to, toErr := p.resolve("--to", u.To)
	switch err := errors.Join(fromErr, toErr); {
	case err != nil:
		return false, err
	case from == to:
		return false, fmt.Errorf("--from and --to are both %s; name two pairs", flagValue(from))
	case to.minor.Compare(from.minor) < 0 || to.keda.Compare(from.keda) < 0:
		return false, fmt.Errorf("--to %s is older than --from %s in one of its versions; only upgrades are planned", flagValue(to), flagValue(from))
	}
	result := p.plan(from, to)
	switch format {
	case "table":
		_, err = io.WriteString(w, result.table(p.provenance(), colour))
	case "markdown":
		_, err = io.WriteString(w, result.markdown(p.provenance()))
	case "json":
		err = writeJSON(w, result.encode)
	default:
		err = fmt.Errorf("--from and --to take the format table, markdown or json, not %q; the html report has a view for every upgrade without them", format)
	}
	return result.From.Status != notTested && result.To.Status != notTested, err
}

func (p plan) table(provenance string, colour bool) string {
	t := terminal{colour: colour}
	section := func(heading string) {
		t.line()
		t.line(span{heading, bold})
	}
	t.paragraph(span{p.title(), bold})
	t.paragraph(span{text: p.summary()})
	section(routeHeading)
	t.labelled(2, p.steps())
	for _, g := range groups {
		for i, e := range p.effectsIn(g) {
			if i == 0 {
				section(g.Heading)
			} else if len(e.details) > 0 {
				t.line()
			}
			t.paragraph(span{text: e.Scenario + ": " + e.change()}, bullet(e.state))
			if len(e.details) > 0 {
				t.labelled(4, slices.Concat(prose("case", e.Title), e.details))
			}
		}
	}
	section(fieldsHeading)
	t.paragraph(span{p.FieldsNote, faint}, spaces(2))
	t.labelled(2, fieldDetails(p.Fields))
	section(commandHeading)
	t.line(spaces(2), span{text: p.Command})
	t.line()
	t.paragraph(span{onlyRecorded + " " + provenance, faint})
	return t.String()
}

func (p plan) markdown(provenance string) string {
	var parts []part
	add := func(format string, args ...any) { parts = append(parts, part{text: fmt.Sprintf(format, args...)}) }
	inline := markdowntext.Inline
	add("# %s\n\n%s\n\n%s %s\n", inline(p.title()), inline(p.summary()), onlyRecorded, inline(provenance))
	add("## %s\n%s", routeHeading, markdownDetails(p.steps()))
	for _, g := range groups {
		for i, e := range p.effectsIn(g) {
			if i == 0 {
				add("## %s\n", g.Heading)
			}
			add("### %s: %s\n%s", inline(e.Scenario), inline(e.change()), markdownDetails(slices.Concat(prose("case", e.Title), e.details)))
		}
	}
	add("## %s\n\n%s\n%s", fieldsHeading, inline(p.FieldsNote), markdownDetails(fieldDetails(p.Fields)))
	add("## %s\n\n%s", commandHeading, markdowntext.Fenced("", "text", p.Command))
	return fit(parts)
}

func (p plan) encode(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(p)
}

func (p plan) title() string { return fmt.Sprintf("From %s to %s", p.From, p.To) }

func (p plan) effectsIn(g group) []effect {
	return filter(p.Effects, func(e effect) bool { return e.Group == g.Name })
}

// summary counts each group. page/upgrade.js words it alike, for the subjects that its filters show.
func (p plan) summary() string {
	for _, end := range []stop{p.To, p.From} {
		if !end.Status.isRunning() {
			return fmt.Sprintf("%s: %s, so nothing can be compared.", end, statusLooks[end.Status].meaning)
		}
	}
	text := "Both pairs run."
	for _, g := range groups {
		if effects := p.effectsIn(g); len(effects) > 0 || g.IsAlwaysCounted {
			text += fmt.Sprintf(" %s: %d%s.", g.Heading, len(effects), countHows(effects))
		}
	}
	return fmt.Sprintf("%s Fine on both: %d.", text, p.Unaffected)
}

// countHows reads " (refused: 3, other replicas: 1)", or is empty.
func countHows(effects []effect) string {
	var counts []string
	for _, alike := range lo.PartitionBy(effects, func(e effect) how { return e.How }) {
		if alike[0].How != "" {
			counts = append(counts, fmt.Sprintf("%s: %d", alike[0].How.words(), len(alike)))
		}
	}
	if counts == nil {
		return ""
	}
	return " (" + strings.Join(counts, ", ") + ")"
}

// steps are the route, or else its two ends.
func (p plan) steps() []detail {
	step := func(label string, s stop) []detail {
		return prose(label, fmt.Sprintf("%s/%s %s", s.Kubernetes, s.KEDA, s.facts()))
	}
	if len(p.Route) == 0 {
		return slices.Concat(step("from", p.From), step("to", p.To), prose("route", noRoute))
	}
	steps := step("start", p.Route[0])
	for number := 1; number < len(p.Route); number++ {
		steps = append(steps, step(fmt.Sprint("step ", number), p.Route[number])...)
	}
	return steps
}
