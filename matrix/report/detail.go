package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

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

// prose is one detail of plain text, or none if the text is empty.
func prose(label, text string) []detail { return withText(detail{Label: label, Text: text}) }

// joinDetails is for formats that have only plain text.
func joinDetails(details []detail, separator string) string {
	var texts []string
	for _, d := range details {
		texts = append(texts, d.Label+": "+d.Text)
	}
	return strings.Join(texts, separator)
}

func origin(cell *matrix.Cell) []detail { return prose("origin", cell.Origin) }

func message(cell *matrix.Cell) detail {
	if reason := whyNotCompiled(cell); reason != "" {
		return detail{Label: "reason", Text: reason}
	}
	return detail{"message", cell.Message, words}
}

var (
	failedBuild   = regexp.MustCompile(`^compiling (\S+ \S+?):`)
	needsNewerGo  = regexp.MustCompile(`requires go >= (\S+)`)
	refusedModule = regexp.MustCompile(`403 Forbidden|404 Not Found|410 Gone`)
)

// whyNotCompiled puts the commonest failures of Go's build into plain words. It is empty for any other cell.
func whyNotCompiled(cell *matrix.Cell) string {
	program := failedBuild.FindStringSubmatch(cell.Message)
	switch newerGo := needsNewerGo.FindStringSubmatch(cell.Message); {
	case cell.Outcome != matrix.NotRun || program == nil:
		return ""
	case newerGo != nil:
		return fmt.Sprintf("%s could not be compiled, as it needs Go %s or later.", program[1], newerGo[1])
	case refusedModule.MatchString(cell.Message):
		return program[1] + " could not be compiled, as the Go module mirror does not serve all that it depends on."
	}
	return ""
}

func warning(quote matrix.Quote) detail {
	return detail{"warning", fmt.Sprintf("%s (%s): %s", quote.Warning, quote.From, quote.Text), words}
}

// details is what a reader needs to understand a cell, wherever it ran.
func (x *index) details(cell *matrix.Cell) []detail {
	return slices.Concat(x.expectation(cell), evidence(cell), notRead(cell), x.scopeOf(cell), x.advice(cell))
}

// expectation says what a scenario should have done, where it did not.
func (x *index) expectation(cell *matrix.Cell) []detail {
	// Here the message alone would read as if all were well.
	if stateOf(cell) == verdict.KnownIssue && !verdict.IsFailure(cell.Outcome) && !x.isChecked(cell) {
		return prose("should be", string(x.Scenarios[cell.Scenario].Want))
	}
	if x.isCheck() {
		return nil
	}
	return prose("expected", verdict.UnmetExpectation(*cell))
}

// evidence is what was seen on the cluster.
func evidence(cell *matrix.Cell) []detail {
	details := messageAndQuotes(cell)
	if verdict.LacksOnlyStandIns(*cell) && !verdict.IsFine(*cell) {
		details = nil
	}
	if cell.Outcome == matrix.Loop {
		details = append(details, rewrites(cell)...)
	}
	if cell.Outcome == matrix.Wrong {
		details = append(details, replicasOverTime(cell)...)
	}
	details = append(details, prose("repeats", joinNames(cell.Evidence.Repeats))...)
	for _, quote := range cell.Evidence.Quotes {
		if quote.Warning != "" && !repeatsAbsentServer(cell, quote) {
			details = append(details, warning(quote))
		}
	}
	return withText(details...)
}

// repeatsAbsentServer reports a client library's error that the cell's message, or its unread trigger, already tells.
func repeatsAbsentServer(cell *matrix.Cell, quote matrix.Quote) bool {
	return quote.Warning == matrix.BackendUnreachable && (verdict.LacksOnlyStandIns(*cell) || verdict.ReasonOf(*cell) == verdict.ServerAbsent)
}

// messageAndQuotes is the words behind the outcome, less any that others of them contain.
func messageAndQuotes(cell *matrix.Cell) []detail {
	var quotes []detail
	showsMessage := true
	for _, quote := range cell.Evidence.Quotes {
		if quote.Warning != "" {
			continue
		}
		holdsMessage := strings.Contains(quote.Text, cell.Message)
		if holdsMessage {
			showsMessage = false
		}
		if holdsMessage || !strings.Contains(cell.Message, quote.Text) {
			quotes = append(quotes, detail{quote.From, quote.Text, words})
		}
	}
	if showsMessage {
		return append([]detail{message(cell)}, quotes...)
	}
	return quotes
}

// rewrites is how often the operator wrote the HPA, and any difference that the message leaves out.
func rewrites(cell *matrix.Cell) []detail {
	var writes string
	if cell.Evidence.Writes != nil {
		writes = describeWrites(cell.Evidence.Writes)
	}
	var differences []string
	for _, d := range cell.Evidence.Differences {
		text := fmt.Sprintf("%s: sent %s; stored %s", d.Path, cmp.Or(d.Sent, "none"), cmp.Or(d.Stored, "none"))
		if !strings.Contains(cell.Message, text) {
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

// shownCounts is enough to see that a target flaps.
const shownCounts = 12

// replicasOverTime gives each count with its time, and names each step in which one came.
func replicasOverTime(cell *matrix.Cell) []detail {
	all := cell.Evidence.Replicas
	shown := all[:min(len(all), shownCounts)]
	var steps []string
	for _, counts := range lo.PartitionBy(shown, func(count matrix.ReplicaCount) int { return count.Step }) {
		var texts []string
		for _, count := range counts {
			texts = append(texts, fmt.Sprintf("%d at %.1f s", count.Replicas, count.Seconds))
		}
		steps = append(steps, fmt.Sprintf("step %d: %s", counts[0].Step, strings.Join(texts, ", ")))
	}
	text := strings.Join(steps, "; ")
	if more := len(all) - len(shown); more > 0 {
		text += fmt.Sprintf(", and %d more", more)
	}
	return prose("replicas", text)
}

// supplied lists what check made up for any of the cells.
func supplied(cells ...*matrix.Cell) []detail {
	var all []string
	for _, cell := range cells {
		all = append(all, cell.Supplied...)
	}
	return prose("supplied", strings.Join(lo.Uniq(all), "; "))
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
	return slices.Concat(prose("versions", list(cell.Components)), prose("raised", list(cell.Bumps)))
}

// hpaDetails is what evidence leaves out about the HPA, for a reader who asks.
func hpaDetails(cell *matrix.Cell) (details []detail, err error) {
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
		return string(cell.Outcome) + madeUpNote(cell)
	}
	return fmt.Sprintf("%s with %s%s", cell.Outcome, joinNames(cell.Warnings), madeUpNote(cell))
}

// madeUpNote goes beside the mark of an object that works only as far as is known.
func madeUpNote(cell *matrix.Cell) string {
	if len(cell.MadeUp) == 0 || !verdict.IsFine(*cell) {
		return ""
	}
	return ", on a made-up " + strings.ReplaceAll(joinNames(cell.MadeUp), ", ", " and ")
}

// headlineWithVerdict leaves out a verdict that would add nothing.
func headlineWithVerdict(cell *matrix.Cell) string {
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
	if cell.Verdict == matrix.VerdictKnownIssue && !verdict.IsAnswer(*cell) {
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
