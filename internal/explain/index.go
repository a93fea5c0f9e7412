package explain

import (
	"maps"
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// loopLine is what the operator logs at each write. The pattern's group is the HPA, if the line names it.
	loopLine    = "Updated HPA according to ScaledObject"
	loopPattern = loopLine + `(?:.{0,800}?("HPA\.Namespace": ?"[^"]*", ?"HPA\.Name": ?"[^"]*"))?`
	// loopWrites is more writes of one HPA than a few edits explain.
	loopWrites = 5

	panicPattern = `panic: |Observed a panic|nil pointer dereference`
)

// Index is all that a search of some results needs. The command and the page search the same one.
type Index struct {
	Signs []Sign
	// Subjects are the scenarios or objects, which only a search by words finds.
	Subjects []Hit
}

// Sign is a symptom, and the problems that have it.
type Sign struct {
	Pattern Pattern `json:"pattern"`
	// Repeats, if set, is how often one object must give a line that is harmless by itself.
	Repeats int   `json:"repeats,omitempty"`
	Hits    []Hit `json:"hits"`
}

// NewIndex takes the results, and what a report says of each scenario or object that has a cell in them.
func NewIndex(results *matrix.Results, summaries map[string]string) *Index {
	var index Index
	messages := recordedMessages(results)
	for _, name := range slices.Sorted(maps.Keys(summaries)) {
		texts := lo.Map(messages[name], func(own recorded, _ int) string { return own.message })
		index.Subjects = append(index.Subjects, wholeHit(results, name, append(texts, summaries[name])...))
	}
	signs := incompatibleSigns(results, messages[""])
	panics := Sign{Pattern: panicPattern}
	loops := Sign{Pattern: loopPattern, Repeats: loopWrites}
	for _, name := range slices.Sorted(slices.Values(lo.UniqKeys(results.Problems, problemsOf(results.Scenarios)))) {
		hit := wholeHit(results, name)
		if pattern := patternOf(hit.Problem); pattern != "" {
			own := hit.seenIn(messages[name], pattern.isIn)
			own.UsualCause = hit.Problem.UsualCause
			signs = append(signs, Sign{Pattern: pattern, Hits: []Hit{own}})
		}
		if hit.Problem.Frame != "" {
			own := hit.seenIn(messages[name], isOf(matrix.Crash))
			// Only a panic's stack has arguments. That of a logged error may pass through the same function.
			own.Frame = flatten(hit.Problem.Frame) + "("
			panics.Hits = append(panics.Hits, own)
		}
		if own := hit.seenIn(messages[name], isOf(matrix.Loop)); own.Cells != nil {
			own.Message = loopLine
			own.UsualCause = "One such line after an edit is normal. It is a loop only if it keeps coming for an object that nobody changes."
			loops.Hits = append(loops.Hits, own)
		}
	}
	index.Signs = lo.Filter(append(signs, panics, loops), func(sign Sign, _ int) bool { return len(sign.Hits) > 0 })
	return &index
}

func problemsOf(scenarios map[string]matrix.Description) map[string]matrix.Problem {
	return lo.MapValues(scenarios, func(description matrix.Description, _ string) matrix.Problem { return description.Problem() })
}

func (p Pattern) isIn(own recorded) bool { return p.compile().MatchString(flatten(own.message)) }

func isOf(outcome matrix.Outcome) func(recorded) bool {
	return func(own recorded) bool { return own.cells[0].Outcome == outcome }
}

// incompatibleSigns has one for each version of the HPA's API that some KEDA needs.
func incompatibleSigns(results *matrix.Results, messages []recorded) (signs []Sign) {
	for _, api := range []string{"autoscaling/v2", "autoscaling/v2beta2"} {
		pattern := Pattern(regexp.QuoteMeta(`no matches for kind "HorizontalPodAutoscaler" in version "`+api+`"`) + "|" + api + ": the server could not find the requested resource")
		hit := Hit{Title: "KEDA cannot run on this Kubernetes at all"}.seenIn(messages, pattern.isIn)
		if hit.Cells != nil {
			hit.Problem = AdviceFor(results, *hit.Cells[0]).Problem
			hit.UsualCause = "If kubectl or Helm says this, it is about an HPA in your own manifests; correct its apiVersion. What follows holds if KEDA logs it."
			signs = append(signs, Sign{Pattern: pattern, Hits: []Hit{hit}})
		}
	}
	return signs
}
