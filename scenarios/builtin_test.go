package scenarios

import (
	"fmt"
	"regexp"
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
		assert.Regexp(t, `^https://\S+$`, s.Source)
		assert.NotEmpty(t, s.Cause, "cause")
		assert.NotEmpty(t, s.Workaround, "workaround")
		for i, known := range s.Known {
			assert.NotEmpty(t, known.Cause, "cause of known[%d]", i)
			if known.Outcome == matrix.Crash {
				assert.True(t, s.RunsAlone(), "a crash harms the scenarios beside it: set alone")
			}
		}
	})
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
