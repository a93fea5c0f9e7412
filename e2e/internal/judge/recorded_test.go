package judge

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// judgeRecorded judges each trace of a file that testdata/record.sh has made, by the name of its object.
func judgeRecorded(t *testing.T, name string) map[string]Judgement {
	text, err := os.ReadFile("testdata/" + name + ".jsonl")
	require.NoError(t, err)
	judgements := map[string]Judgement{}
	for line := range strings.Lines(string(text)) {
		recorded := new(trace.Trace)
		require.NoError(t, json.Unmarshal([]byte(line), recorded))
		judgements[strings.TrimPrefix(recorded.Scenario, "default/")] = Judge(recorded)
	}
	return judgements
}

// summary reads "hpa-created 0:0 60:12 down:?", where the last step has a reason in place of a count.
func summary(judgement Judgement) string {
	parts := []string{string(judgement.Reason)}
	for _, step := range judgement.Scaling {
		parts = append(parts, fmt.Sprint(step.Load, ":", step.Replicas))
	}
	for _, step := range judgement.MissingLoads {
		parts = append(parts, step.Load+":?")
	}
	return strings.Join(parts, " ")
}

func TestRecordedLoadStepsAreJudgedRightly(t *testing.T) {
	const (
		fine         = "hpa-created 0:0 60:12 "
		neverStarts  = "fallback-not-started 0:0 60:12 down:12"
		jobsAdmitted = "job-ready 0:0 60:5 down:0"
		jobsRefused  = "job-refused 0:0 down:0 60:?"
	)
	// The first is right on 1.25/2.12.1, and the second on 1.30/2.20.2.
	want := map[string][2]string{
		"jobs-refused":         {jobsAdmitted, jobsRefused},
		"jobs-refused-made-up": {jobsAdmitted, jobsRefused},
		"jobs-refused-at-once": {"job-ready 0:1 60:5 down:1", "job-refused"},
		"jobs-admitted":        {jobsAdmitted, jobsAdmitted},

		"fallback-redis":            {fine + "down:5", neverStarts},
		"fallback-kafka":            {fine + "down:5", neverStarts},
		"fallback-redis-at-maximum": {fine + "down:12", neverStarts},
		"fallback-redis-current":    {fine + "down:5", fine + "down:12"},
		"fallback-prometheus":       {fine + "down:5", fine + "down:5"},
		"fallback-two-triggers":     {fine + "down:5", fine + "down:5"},
		"fallback-cached":           {fine + "down:5", fine + "down:5"},
		"fallback-equal":            {fine + "down:12", fine + "down:12"},
		"fallback-if-higher":        {fine + "down:5", fine + "down:12"},
		"fallback-zero":             {fine + "down:0", fine + "down:1"},
		"fallback-value":            {"hpa-created 0:0 60:8 down:5", "hpa-created 0:0 60:8 down:5"},
		"fallback-patient":          {fine + "down:?", fine + "down:?"},
		"no-fallback":               {fine + "down:12", fine + "down:12"},

		"selector-in":    {"hpa-created 0:0 60:12", "hpa-created 0:0 60:12"},
		"selector-two":   {"hpa-created 0:0 60:12", "hpa-created 0:0 60:12"},
		"selector-empty": {"hpa-created 0:? 60:?", "hpa-created 0:? 60:?"},
		"unread":         {"hpa-created 0:? 60:? down:?", "hpa-created 0:? 60:? down:?"},
	}
	for i, pair := range []string{"1.25-2.12.1", "1.30-2.20.2"} {
		judgements := judgeRecorded(t, pair)
		assert.ElementsMatch(t, lo.Keys(want), lo.Keys(judgements), pair)
		for name, judgement := range judgements {
			assert.Equal(t, want[name][i], summary(judgement), "%s on %s", name, pair)
		}
	}
}

func TestRecordedProblemsUnderLoadSayWhatHappened(t *testing.T) {
	judgements := judgeRecorded(t, "1.30-2.20.2")
	refused := judgements["jobs-refused"]
	assert.Equal(t, matrix.Error, refused.Outcome)
	assert.Contains(t, refused.Quote, `only "Never" is supported when podFailurePolicy is specified`)
	assert.NotContains(t, refused.Warnings, matrix.NeverScalesUp)

	stalled := judgements["fallback-redis"]
	assert.Equal(t, matrix.Wrong, stalled.Outcome)
	assert.Contains(t, stalled.Explanation, "the fallback never starts")
	assert.Equal(t, judgements["fallback-kafka"].Signature(), stalled.Signature())

	assert.Contains(t, judgements["fallback-patient"].MissingLoads[0].Why, "1000 failed reads")
	assert.Contains(t, judgements["selector-empty"].MissingLoads[0].Why, "no pod can match")
	assert.Equal(t, "trigger 2 (graphite) was not read", judgements["unread"].MissingLoads[0].Why)
}

func TestARecordedRefusalToScaleIsAnError(t *testing.T) {
	judgements := judgeRecorded(t, "scenarios")
	assert.Equal(t, verdict.ScaleRefused, judgements["scale-refused"].Reason)
	assert.Contains(t, judgements["scale-refused"].Quote, "less than or equal to 10")
	assert.Equal(t, verdict.HPACreated, judgements["scale-admitted"].Reason)
}

// KEDA falls to zero only by chance, so record.sh cannot renew this trace. It is of an object like
// no-fallback, on 1.30/2.20.2.
func TestARecordedFallToZeroIsAWarningAndNoCount(t *testing.T) {
	judgement := judgeRecorded(t, "fall-to-zero")["same9"]
	assert.Equal(t, "hpa-created 60:12 down:12", summary(judgement))
	assert.Contains(t, judgement.Warnings, matrix.FallsToZero)
}
