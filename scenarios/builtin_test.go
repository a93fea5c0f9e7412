package scenarios

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func eachBuiltIn(t *testing.T, test func(*testing.T, *Scenario)) {
	t.Helper()
	all, err := Load()
	require.NoError(t, err)
	for _, scenario := range all {
		t.Run(scenario.Name, func(t *testing.T) { test(t, scenario) })
	}
}

func TestBuiltInScenariosExplainThemselves(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, s *Scenario) {
		assert.NotEmpty(t, s.Problems())
		for name, problem := range s.Problems() {
			assert.Regexp(t, `^https://\S+$`, problem.Source, name)
			assert.NotEmpty(t, problem.Title, "title of %s", name)
			assert.NotEmpty(t, problem.Cause, "cause of %s", name)
			assert.NotEmpty(t, problem.Workaround, "workaround of %s", name)
		}
		for i, known := range s.Known {
			assert.NotEmpty(t, known.Cause, "cause of known[%d]", i)
			if known.Outcome == matrix.Crash {
				assert.True(t, s.RunsAlone(), "a crash harms the scenarios beside it: set alone")
			}
		}
	})
}

func TestBuiltInScenariosNameTheirReasonsAndSymptoms(t *testing.T) {
	versions := builtInMatrix(t)
	// The message of these outcomes says no more than the reason does.
	withoutSymptom := []matrix.Outcome{matrix.Created, matrix.Deleted, matrix.NoHPA}
	eachBuiltIn(t, func(t *testing.T, s *Scenario) {
		assert.NotEmpty(t, s.WantReason, "wantReason")
		for i, known := range s.Known {
			assert.NotEmpty(t, known.Reason, "reason of known[%d]", i)
			if !slices.Contains(withoutSymptom, known.Outcome) {
				assert.NotEmpty(t, known.Symptom, "symptom of known[%d]", i)
			}
		}
		// Nobody knows the words of a refusal that no release gives yet.
		for _, kubernetes := range versions.Kubernetes {
			for _, keda := range versions.KEDA {
				isWanted := s.expectationOn(versions, kubernetes.Release, keda.Version).Outcome == s.Want
				if isWanted && !slices.Contains(withoutSymptom, s.Want) {
					require.NotEmpty(t, s.WantSymptom, "wantSymptom, for %s/%s", kubernetes.Minor, keda.Version)
				}
			}
		}
	})
}

func TestASharedProblemIsShared(t *testing.T) {
	shownBy := map[string]int{}
	eachBuiltIn(t, func(_ *testing.T, s *Scenario) {
		for name := range s.Problems() {
			shownBy[name]++
		}
	})
	for name := range sharedProblems() {
		assert.Greater(t, shownBy[name], 1, "describe %s in the one scenario that shows it", name)
	}
}

func TestBuiltInScenariosNameNoServerOfTheirOwn(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, s *Scenario) {
		for _, step := range s.Steps {
			if step.Apply != nil {
				text := regexp.MustCompile(`://[\w:@.-]+\$\{STAND_IN\}`).ReplaceAllString(string(step.Apply.JSON), "")
				assert.NotRegexp(t, `://|localhost|\d+\.\d+\.\d+\.\d+`, text, "use ${METRIC_SERVER} or ${STAND_IN}")
			}
		}
	})
}

// Where ranges overlap the first one wins, and the report would show the wrong cause in silence.
func TestBuiltInRangesDoNotOverlap(t *testing.T) {
	versions, err := matrix.Load("")
	require.NoError(t, err)
	eachBuiltIn(t, func(t *testing.T, s *Scenario) {
		for _, kubernetes := range versions.Kubernetes {
			for _, keda := range versions.KEDA {
				var covering []string
				for i, known := range s.Known {
					if known.Kubernetes.Contains(kubernetes.Release) && known.KEDA.Contains(keda.Version) {
						covering = append(covering, fmt.Sprintf("known[%d]", i))
					}
				}
				require.LessOrEqual(t, len(covering), 1, "%v cover %s/%s", covering, kubernetes.Minor, keda.Version)
			}
		}
	})
}
