package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// detail is one labelled fact about a cell. Every format shows the same details in its own way.
type detail struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	Kind  kind   `json:"kind,omitempty"`
}

// kind is empty for prose.
type kind string

const (
	// words are what the cluster said, and so what a user may search for.
	words kind = "words"
	code  kind = "code"
	link  kind = "link"
)

// withText drops the details that have nothing to say.
func withText(details ...detail) []detail {
	return slices.DeleteFunc(details, func(d detail) bool { return d.Text == "" })
}

// details is what a reader needs to understand a cell, wherever it ran.
func (x *index) details(cell *matrix.Cell) []detail {
	return slices.Concat(x.expectation(cell), evidence(cell), unreadTriggers(cell), x.scopeOf(cell), x.advice(cell))
}

func (x *index) expectation(cell *matrix.Cell) []detail {
	// Here the message alone would read as if all were well.
	if stateOf(cell) == knownIssue && !isFailure(cell.Outcome) && !x.isChecked(cell) {
		return withText(detail{Label: "should be", Text: string(x.Scenarios[cell.Scenario].Want)})
	}
	unmet := verdict.UnmetExpectation(*cell)
	if unmet == "" || x.isCheck() {
		return nil
	}
	return []detail{{Label: "expected", Text: unmet}}
}

func evidence(cell *matrix.Cell) []detail {
	details := spoken(cell)
	if cell.Outcome == matrix.Loop {
		details = append(details, rewrites(cell)...)
	}
	if cell.Outcome == matrix.Wrong {
		details = append(details, replicasOverTime(cell)...)
	}
	details = append(details, detail{Label: "repeats", Text: joinNames(cell.Evidence.Repeats)})
	for _, quote := range cell.Evidence.Quotes {
		if quote.Warning != "" {
			details = append(details, detail{"warning", fmt.Sprintf("%s (%s): %s", quote.Warning, quote.From, quote.Text), words})
		}
	}
	return withText(details...)
}

// spoken is the message and the quotes behind the outcome, less any that another one contains.
func spoken(cell *matrix.Cell) []detail {
	var quotes []detail
	message := detail{"message", cell.Message, words}
	for _, quote := range cell.Evidence.Quotes {
		switch {
		case quote.Warning != "":
		case strings.Contains(quote.Text, cell.Message):
			quotes, message.Text = append(quotes, detail{quote.From, quote.Text, words}), ""
		case !strings.Contains(cell.Message, quote.Text):
			quotes = append(quotes, detail{quote.From, quote.Text, words})
		}
	}
	return append([]detail{message}, quotes...)
}

// rewrites is how often the operator wrote the HPA, and any difference that the message leaves out.
func rewrites(cell *matrix.Cell) []detail {
	var writes string
	if cell.Evidence.Writes != nil {
		writes = describeWrites(cell.Evidence.Writes)
	}
	var differences []string
	for _, d := range cell.Evidence.Differences {
		if text := fmt.Sprintf("%s: sent %s; stored %s", d.Path, cmp.Or(d.Sent, "none"), cmp.Or(d.Stored, "none")); !strings.Contains(cell.Message, text) {
			differences = append(differences, text)
		}
	}
	return withText(detail{Label: "HPA writes", Text: writes}, detail{"difference", strings.Join(differences, "\n"), code})
}

func describeWrites(writes *matrix.Writes) string {
	var parts, counts []string
	if writes.Unprovoked > 0 {
		parts = append(parts, fmt.Sprintf("%d with no stimulus", writes.Unprovoked))
	}
	for _, n := range writes.AfterStatusChanges {
		counts = append(counts, strconv.Itoa(n))
	}
	if counts != nil {
		parts = append(parts, fmt.Sprintf("%s after %s", strings.Join(counts, ", "), plural(len(counts), "status change")))
	}
	if writes.AfterExtraLabel > 0 || writes.Unprovoked == 0 {
		parts = append(parts, fmt.Sprintf("%d after an extra label", writes.AfterExtraLabel))
	}
	return strings.Join(parts, "; ")
}

// supplied lists what check made up for any of the cells.
func supplied(cells ...*matrix.Cell) []detail {
	var all []string
	for _, cell := range cells {
		for _, item := range cell.Supplied {
			if !slices.Contains(all, item) {
				all = append(all, item)
			}
		}
	}
	return withText(detail{Label: "supplied", Text: strings.Join(all, "; ")})
}

func logs(cells ...*matrix.Cell) []detail {
	directories := distinct(cells, func(cell *matrix.Cell) string { return cell.Logs })
	return withText(detail{"logs", strings.Join(directories, "\n"), code})
}

func versions(cell *matrix.Cell) []detail {
	list := func(modules map[string]string) string {
		var entries []string
		for _, name := range slices.Sorted(maps.Keys(modules)) {
			entries = append(entries, name+" "+modules[name])
		}
		return strings.Join(entries, ", ")
	}
	return withText(detail{Label: "versions", Text: list(cell.Components)}, detail{Label: "raised", Text: list(cell.Bumps)})
}

// hpa is what evidence leaves out about the HPA, for a reader who asks.
func hpa(cell *matrix.Cell) (details []detail, err error) {
	if cell.Outcome != matrix.Loop {
		details = rewrites(cell)
	}
	if cell.Outcome != matrix.Wrong {
		details = append(details, replicasOverTime(cell)...)
	}
	var spec bytes.Buffer
	if len(cell.Evidence.HPA) > 0 {
		err = json.Indent(&spec, cell.Evidence.HPA, "", "  ")
	}
	return withText(append(details, detail{"stored spec", spec.String(), code})...), err
}

// headline is a cell's outcome and warnings.
func headline(cell *matrix.Cell) string {
	if len(cell.Warnings) == 0 {
		return string(cell.Outcome)
	}
	return fmt.Sprintf("%s with %s", cell.Outcome, joinNames(cell.Warnings))
}

// judged is the headline and, where that adds something, the verdict.
func judged(cell *matrix.Cell) string {
	if cell.Verdict == matrix.VerdictInconclusive {
		return headline(cell)
	}
	return fmt.Sprintf("%s (%s)", headline(cell), verdictText(cell))
}

// verdictText is how a cell's verdict reads. Where a check lets a cell pass without an answer, nothing
// is known about it, so "known-issue" would mislead.
func verdictText(cell *matrix.Cell) string {
	if cell.Accepted {
		return "accepted"
	}
	if cell.Verdict == matrix.VerdictKnownIssue && !isAnswer(cell) {
		return "tolerated"
	}
	return string(cell.Verdict)
}

func joinNames[T ~string](names []T) string {
	var texts []string
	for _, name := range names {
		texts = append(texts, string(name))
	}
	return strings.Join(texts, ", ")
}
