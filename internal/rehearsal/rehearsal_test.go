package rehearsal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

// story reads steps such as "created/rejected": whether the object works, and what applying it does.
func story(steps string) *Rehearsal {
	r := &Rehearsal{Objects: []Object{{Name: "shop/app\x1b[2J"}}}
	for step := range strings.FieldsSeq(steps) {
		works, applied, _ := strings.Cut(step, "/")
		cell := func(outcome string) matrix.Cell {
			return matrix.Cell{Outcome: matrix.Outcome(outcome), Message: "words"}
		}
		r.Steps = append(r.Steps, Step{Kubernetes: "1.30.3", KEDA: "2.16.1"})
		r.Objects[0].Standings = append(r.Objects[0].Standings, Standing{Works: cell(works), Applied: cell(applied)})
	}
	return r
}

func TestProblemsBelongToTheStepThatBringsThem(t *testing.T) {
	for steps, want := range map[string]struct {
		code int
		text string
	}{
		"created/created no-hpa/no-hpa":                     {0, "Fine: 1."},
		"created/created created/created error/error":       {1, "step 2 (1.30/2.16.1): no longer reconciles"},
		"created/created created/rejected":                  {1, "keeps working, but can no longer be edited"},
		"created/created error/error created/created":       {1, "ends: at step 2"},
		"loop/loop created/created":                         {0, "ends: at step 1"},
		"error/error error/error":                           {0, "brings: 0. At the start: 1."},
		"rejected/rejected rejected/rejected":               {0, "brings: 0. At the start: 1."},
		"error/error error/rejected":                        {1, "brings: 1. At the start: 1."},
		"rejected/rejected error/error":                     {0, "brings: 0. At the start: 1."},
		"error/error inconclusive/inconclusive error/error": {3, "brings: 0. At the start: 1. Objects inconclusive: 1."},
		"inconclusive/inconclusive error/error":             {1, "brings: 1."},
		"created/created crash/crash not-run/not-run":       {1, "crashes KEDA"},
	} {
		var text strings.Builder
		require.NoError(t, story(steps).Print(&text))
		assert.Equal(t, want.code, story(steps).ExitCode(), steps)
		assert.Contains(t, text.String(), want.text, steps)
		assert.NotContains(t, text.String(), "\x1b")
	}
}
