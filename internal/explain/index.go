package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// loopLine is what the operator logs at each write. The pattern's group is the HPA, if the line names it.
	loopLine    = "Updated HPA according to ScaledObject"
	loopPattern = `updated hpa according to scaledobject(?:.{0,800}?("hpa\.namespace": ?"[^"]*", ?"hpa\.name": ?"[^"]*"))?`
	// loopWrites is more writes of one HPA than a few edits explain.
	loopWrites = 5
)

// Index is all that a search of some results needs. The command and the page search the same one.
type Index struct {
	// Signs are in the order in which they are tried: whole messages, the longest first, and then symptoms.
	Signs []Sign
	// Subjects are the scenarios or objects, which only a search by words finds.
	Subjects []Hit
}

// Sign is a pattern, and the problems that show it.
type Sign struct {
	Pattern Pattern `json:"pattern"`
	// IsSymptom is set for a piece of a message, which adds nothing once the whole has matched.
	IsSymptom bool `json:"isSymptom,omitempty"`
	// Repeats, if set, is how often one object must give a line that is harmless by itself.
	Repeats int   `json:"repeats,omitempty"`
	Hits    []Hit `json:"hits"`
}

// NewIndex takes the results, and what a report says of each scenario or object that has a cell in them.
func NewIndex(results *matrix.Results, summaries map[string]string) *Index {
	var index Index
	for _, name := range slices.Sorted(maps.Keys(summaries)) {
		index.Subjects = append(index.Subjects, wholeHit(results, name, summaries[name]))
	}
	recorded := recordedHits(results)
	signs := slices.Concat(
		longestFirst(messageSigns(recorded)),
		longestFirst(symptomSigns(results, recorded, index.Subjects)),
		[]Sign{loopSign(recorded)},
	)
	index.Signs = lo.Filter(signs, func(sign Sign, _ int) bool { return sign.Pattern != "" && len(sign.Hits) > 0 })
	return &index
}

func longestFirst(signs []Sign) []Sign {
	slices.SortFunc(signs, func(a, b Sign) int {
		return cmp.Or(cmp.Compare(b.Pattern.specificity(), a.Pattern.specificity()), cmp.Compare(a.Pattern, b.Pattern))
	})
	return signs
}

// messageSigns has a sign for each recorded message, with any names, numbers and addresses.
func messageSigns(recorded []Hit) []Sign {
	patterns := map[Pattern]bool{}
	for _, hit := range recorded {
		// A panic that is recovered is logged with other words before its own.
		message := strings.TrimPrefix(hit.Message, "panic: ")
		isIncompatible := hit.Name == ""
		patterns[messagePattern(message, isIncompatible)] = true
	}
	var signs []Sign
	for pattern := range patterns {
		// The problems that are known by these words come before those that merely print them.
		known, others := lo.FilterReject(matching(pattern, recorded), func(hit Hit, _ int) bool {
			return longestSymptom(hit.Problem, hit.Message) > 0
		})
		signs = append(signs, Sign{Pattern: pattern, Hits: append(known, others...)})
	}
	return signs
}

// symptomSigns has a sign for each symptom of the problems that the results are about.
func symptomSigns(results *matrix.Results, recorded, subjects []Hit) []Sign {
	hitsByName := lo.GroupBy(recorded, func(hit Hit) string { return hit.Name })
	names := lo.Uniq(lo.Map(slices.Concat(subjects, recorded), func(hit Hit, _ int) string { return hit.Name }))
	hitsByPattern := map[Pattern][]Hit{}
	for _, name := range names {
		for _, symptom := range results.ProblemNamed(name).Symptoms {
			pattern := symptomPattern(symptom)
			hits := matching(pattern, hitsByName[name])
			// No cell may show a symptom, such as the memory trigger's form of an error about cpu.
			if len(hits) == 0 {
				hits = []Hit{wholeHit(results, name, "")}
			}
			hitsByPattern[pattern] = append(hitsByPattern[pattern], hits...)
		}
	}
	return lo.MapToSlice(hitsByPattern, func(pattern Pattern, hits []Hit) Sign {
		return Sign{Pattern: pattern, IsSymptom: true, Hits: hits}
	})
}

// loopSign recognises a loop in the operator's log, which does not have the words of a cell's message.
func loopSign(recorded []Hit) Sign {
	var loops []Hit
	for _, hit := range recorded {
		if hit.Warning == "" && hit.Cells[0].Outcome == matrix.Loop {
			hit.Message = loopLine
			hit.Words = flatten(loopLine)
			hit.Note = "One such line after an edit is normal. It is a loop if it keeps coming for an object that nobody changes."
			loops = append(loops, hit)
		}
	}
	return Sign{Pattern: loopPattern, IsSymptom: true, Repeats: loopWrites, Hits: joinByName(loops)}
}

// matching returns one hit for each problem that has a message with the pattern.
func matching(pattern Pattern, hits []Hit) []Hit {
	expression := pattern.compile()
	return joinByName(lo.Filter(hits, func(hit Hit, _ int) bool { return expression.MatchString(hit.Words) }))
}
