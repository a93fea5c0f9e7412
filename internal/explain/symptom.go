package explain

import (
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// bestMatch names the problem with the longest symptom that the text has. If two problems fit
// equally well it names neither, because the advice of the wrong one would mislead.
func bestMatch(problems map[string]matrix.Problem, text string) string {
	best := ""
	longest := 0
	for name, problem := range problems {
		switch length := longestSymptom(problem, text); {
		case length > longest:
			best = name
			longest = length
		case length == longest:
			best = ""
		}
	}
	return best
}

// warnedOf names the problem whose symptom is in one of the cell's warnings.
func warnedOf(problems map[string]matrix.Problem, cell matrix.Cell) string {
	for _, quote := range cell.Evidence.Quotes {
		if quote.Warning == "" {
			continue
		}
		if name := bestMatch(problems, quote.Text); name != "" {
			return name
		}
	}
	return ""
}

// longestSymptom returns the length of the problem's longest symptom that the text has, or 0.
func longestSymptom(problem matrix.Problem, text string) int {
	longest := 0
	for _, symptom := range problem.Symptoms {
		if strings.Contains(text, symptom) {
			longest = max(longest, len(symptom))
		}
	}
	return longest
}
