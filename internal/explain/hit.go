package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// Hit is what a search can find. The page's script gets the fields that have a name in JSON.
type Hit struct {
	// Name is that of a problem, a scenario or an object. It is empty for the pairs that cannot run.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Words is the text, flattened and in lower case, in which a search by words looks.
	Words string `json:"words"`
	// Frame, if set, must be in the text too, since many faults panic with the same words.
	Frame string `json:"frame,omitempty"`
	// UsualCause is the everyday mistake that gives the same words. A reader must be told that first.
	UsualCause string `json:"usualCause,omitempty"`

	// Message was printed in the Cells. A hit without one stands for a whole scenario or problem.
	Message string         `json:"-"`
	Cells   []*matrix.Cell `json:"-"`
	Problem matrix.Problem `json:"-"`
}

// recorded is a message of the results that tells of something wrong, and the cells that have it.
// It only shows where a problem's symptom was seen, and never becomes a symptom itself.
type recorded struct {
	message string
	cells   []*matrix.Cell
}

// recordedMessages returns them by the name of their problem, or else of their scenario or object.
// Those of the pairs that cannot run have no name.
func recordedMessages(results *matrix.Results) map[string][]recorded {
	byName := map[string][]recorded{}
	position := map[[2]string]int{}
	for i := range results.Cells {
		cell := &results.Cells[i]
		name := cmp.Or(problemOf(results, *cell), cell.Scenario)
		if cell.Outcome == matrix.Incompatible {
			name = ""
		}
		for _, quote := range append([]matrix.Quote{{Text: cell.Message}}, cell.Evidence.Quotes...) {
			isComplaint := quote.Warning != "" || verdict.IsFailure(cell.Outcome)
			if quote.Text == "" || !isComplaint || !verdict.IsAnswer(*cell) {
				continue
			}
			key := [2]string{name, quote.Text}
			if _, seen := position[key]; !seen {
				position[key] = len(byName[name])
				byName[name] = append(byName[name], recorded{message: errorIn(quote.Text)})
			}
			own := &byName[name][position[key]]
			own.cells = append(own.cells, cell)
		}
	}
	return byName
}

// wholeHit stands for a scenario, an object or a problem, and is found by the words that describe it.
func wholeHit(results *matrix.Results, name string, more ...string) Hit {
	problem := results.ProblemNamed(name)
	title := cmp.Or(results.Scenarios[name].Title, problem.Title)
	texts := slices.Concat([]string{name, title, problem.Cause, problem.Workaround, problem.Source, problem.FoundBy}, problem.Triggers, more)
	return Hit{Name: name, Title: title, Words: wordsOf(texts...), Problem: problem}
}

func wordsOf(texts ...string) string {
	return strings.Join(lo.Uniq(strings.Fields(strings.ToLower(flatten(strings.Join(texts, " "))))), " ")
}

// seenIn gives a hit the cells of those messages that fit, and the shortest of them, which is the
// one that most versions print.
func (h Hit) seenIn(messages []recorded, fits func(recorded) bool) Hit {
	for _, own := range messages {
		if !fits(own) {
			continue
		}
		h.Cells = slices.Concat(h.Cells, own.cells)
		if h.Message == "" || len(own.message) < len(h.Message) {
			h.Message = own.message
		}
	}
	h.Words = wordsOf(h.Words, h.Message)
	return h
}
