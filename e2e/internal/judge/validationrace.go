package judge

import (
	"regexp"
	"slices"

	"github.com/samber/lo"
)

// validationRace matches the answer of an API server that panicked while it evaluated a CRD's
// validation rule. Before 1.25.6 and 1.26.1, two requests at the same moment can cause that:
// https://github.com/kubernetes/kubernetes/issues/114661. The answer reads like a refusal of the
// object, but says nothing about it.
var validationRace = regexp.MustCompile(`: internal error: runtime error: [^"]* evaluating rule: `)

// lostToValidationRace returns the answer to a write, of the steps or of the operator, that the race
// has cost. Whatever came of the scenario after that may have come of the lost write.
func (f facts) lostToValidationRace() string {
	answer, _ := lo.Find(slices.Concat(f.refusals, f.log.Errors), func(words string) bool {
		return validationRace.MatchString(withoutValues(words))
	})
	return answer
}
