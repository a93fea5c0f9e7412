package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	routeHeading   = "Route"
	fieldsHeading  = "Fields of KEDA's CRDs"
	commandHeading = "Try your own manifests"
	onlyRecorded   = "This covers only what was recorded, each on a fresh cluster."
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
		err = result.writeJSON(w)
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
	for _, g := range groups() {
		for i, e := range p.in(g) {
			if i == 0 {
				section(g.heading())
			} else if e.details != nil {
				t.line()
			}
			t.paragraph(span{text: e.Scenario + ": " + e.change()}, bullet(g.state()))
			if e.details != nil {
				t.labelled(4, append(withText(detail{Label: "case", Text: e.Title}), e.details...))
			}
		}
	}
	section(fieldsHeading)
	t.paragraph(span{p.FieldsNote, faint}, spaces(2))
	t.labelled(2, p.fieldDetails())
	section(commandHeading)
	t.line(spaces(2), span{text: p.Command})
	t.line()
	t.paragraph(span{onlyRecorded + " " + provenance, faint})
	return t.String()
}

func (p plan) markdown(provenance string) string {
	parts := []part{
		{text: fmt.Sprintf("# %s\n\n%s\n\n%s %s\n", markdowntext.Inline(p.title()), markdowntext.Inline(p.summary()), onlyRecorded, markdowntext.Inline(provenance))},
		{text: "## " + routeHeading + "\n" + markdownDetails(p.steps())},
	}
	for _, g := range groups() {
		for i, e := range p.in(g) {
			if i == 0 {
				parts = append(parts, part{text: "## " + g.heading() + "\n"})
			}
			details := append(withText(detail{Label: "case", Text: e.Title}), e.details...)
			parts = append(parts, part{text: fmt.Sprintf("### %s: %s\n%s", markdowntext.Inline(e.Scenario), markdowntext.Inline(e.change()), markdownDetails(details))})
		}
	}
	return fit(append(parts,
		part{text: fmt.Sprintf("## %s\n\n%s\n%s", fieldsHeading, markdowntext.Inline(p.FieldsNote), markdownDetails(p.fieldDetails()))},
		part{text: "## " + commandHeading + "\n\n" + markdowntext.Fenced("", "text", p.Command)}))
}

func (p plan) writeJSON(w io.Writer) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(p); err != nil {
		return err
	}
	_, err := w.Write(plaintext.JSON(text.Bytes()))
	return err
}
