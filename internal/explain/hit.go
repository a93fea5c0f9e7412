package explain

import (
	"cmp"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// commonPanic starts the panics whose first line says nothing about their cause.
const commonPanic = "panic: runtime error: "

// Hit is what a search can find. The page's script gets the fields that have a name in JSON.
type Hit struct {
	// Name is a problem's. For words that belong to no known problem it is that of their warning,
	// scenario or object, and it is empty for the pairs that cannot run.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Words is the flattened text in which a search by words looks.
	Words string `json:"words"`
	// NeedsFrame is set for a common panic, which matches only if the text holds Frame too.
	NeedsFrame bool   `json:"needsFrame,omitempty"`
	Frame      string `json:"frame,omitempty"`

	// Message was printed in the Cells. A hit without one stands for a whole scenario or problem.
	Message string         `json:"-"`
	Cells   []*matrix.Cell `json:"-"`
	Warning matrix.Warning `json:"-"`
	// Note says what else must hold before the message means this problem.
	Note    string         `json:"-"`
	Problem matrix.Problem `json:"-"`
}

// recordedHits returns a hit for each message of the results that tells of something wrong.
func recordedHits(results *matrix.Results) []Hit {
	type origin struct {
		scenario, problem, text string
		verdict                 matrix.Verdict
		warning                 matrix.Warning
	}
	var hits []Hit
	position := map[origin]int{}
	for i := range results.Cells {
		cell := &results.Cells[i]
		for _, quote := range append([]matrix.Quote{{Text: cell.Message}}, cell.Evidence.Quotes...) {
			isComplaint := quote.Warning != "" || verdict.IsFailure(cell.Outcome)
			if quote.Text == "" || !isComplaint || !verdict.IsAnswer(*cell) {
				continue
			}
			key := origin{cell.Scenario, cell.Problem, quote.Text, cell.Verdict, quote.Warning}
			if _, seen := position[key]; !seen {
				position[key] = len(hits)
				hits = append(hits, newHit(results, cell, quote))
			}
			hit := &hits[position[key]]
			hit.Cells = append(hit.Cells, cell)
		}
	}
	return hits
}

// newHit finds out which problem some words of a cell belong to.
func newHit(results *matrix.Results, cell *matrix.Cell, quote matrix.Quote) Hit {
	message := errorIn(quote.Text)
	hit := Hit{Message: message, Words: flatten(message), Warning: quote.Warning}
	advice := AdviceFor(results, *cell)
	problem := advice.Name
	switch {
	case cell.Outcome == matrix.Incompatible:
		hit.Title = "KEDA cannot run on this Kubernetes at all"
		hit.Problem = advice.Problem
		return hit
	// A warning that came by the way has another cause than the cell's outcome.
	case quote.Warning != "" && longestSymptom(advice.Problem, message) == 0:
		problem = bestMatch(results.Problems, message)
	// The scenario is about a wrong manifest, and this is the refusal that it should get.
	case problem == "" && cell.Verdict == matrix.VerdictOK:
		problem = cell.Scenario
	}
	hit.Name = cmp.Or(problem, string(quote.Warning), cell.Scenario)
	if problem != "" {
		hit.Problem = results.ProblemNamed(problem)
	}
	hit.Title = results.ProblemNamed(hit.Name).Title

	if strings.Contains(message, commonPanic) {
		hit.NeedsFrame = strings.HasPrefix(message, commonPanic)
		hit.Frame = flatten(hit.Problem.Frame)
		hit.Note = "Many faults panic with these words."
		if hit.Frame != "" {
			hit.Note += " It is this one only if the stack has " + hit.Problem.Frame + "."
		}
	}
	return hit
}

// wholeHit stands for a scenario, an object or a problem, and is found by the words that describe it.
func wholeHit(results *matrix.Results, name, summary string) Hit {
	problem := results.ProblemNamed(name)
	title := cmp.Or(results.Scenarios[name].Title, problem.Title)
	texts := append([]string{name, title, summary, problem.Cause, problem.Workaround, problem.Source, problem.FoundBy}, problem.Triggers...)
	return Hit{Name: name, Title: title, Words: flatten(strings.Join(texts, " ")), Problem: problem}
}

// joinByName makes one hit of all that have one name. It takes the shortest of their messages, which
// is the one that most versions print.
func joinByName(hits []Hit) []Hit {
	var joined []Hit
	position := map[string]int{}
	for _, hit := range hits {
		i, seen := position[hit.Name]
		if !seen {
			i = len(joined)
			position[hit.Name] = i
			joined = append(joined, Hit{})
		}
		cells := append(joined[i].Cells, hit.Cells...)
		if !seen || len(hit.Message) < len(joined[i].Message) {
			joined[i] = hit
		}
		joined[i].Cells = cells
	}
	return joined
}
