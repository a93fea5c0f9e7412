package scenarios

import (
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

// features returns those that any of the scenario's objects uses.
func (s *Scenario) features() (features []matrix.Feature) {
	for _, step := range s.Steps {
		if step.Apply == nil || !step.Apply.IsScalable() {
			continue
		}
		object := keda.ReadScalable(step.Apply.JSON)
		_, hasBehavior := object.Behavior()
		uses := func(feature matrix.Feature, isUsed bool) {
			if isUsed && !lo.Contains(features, feature) {
				features = append(features, feature)
			}
		}
		uses(matrix.Fallback, object.Spec.Fallback != nil)
		uses(matrix.Formulas, object.Spec.Advanced.ScalingModifiers.Formula != "")
		uses(matrix.ScaledJobs, step.Apply.Kind == keda.ScaledJob)
		uses(matrix.Pausing, lo.SomeBy(lo.Keys(object.Metadata.Annotations), func(key string) bool { return strings.HasPrefix(key, keda.Paused) }))
		// Most scenarios that scale have a behavior only so that they need not wait.
		uses(matrix.Behavior, hasBehavior && strings.Contains(strings.ToLower(s.Title+s.Cause+s.Problem), "behavior"))
	}
	return features
}
