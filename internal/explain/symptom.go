package explain

import "github.com/keda-compat/keda-compat/matrix"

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

// Shows reports whether a message has one of a problem's symptoms.
func Shows(problem matrix.Problem, message string) bool { return longestSymptom(problem, message) > 0 }

// longestSymptom returns the length of the longest piece of the text that is a symptom of the problem, or 0.
func longestSymptom(problem matrix.Problem, text string) (longest int) {
	if pattern := patternOf(problem); pattern != "" {
		for _, piece := range pattern.compile().FindAllString(flatten(text), -1) {
			longest = max(longest, len(piece))
		}
	}
	return longest
}
