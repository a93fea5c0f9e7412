package rehearsal

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

var reasons = map[string]verdict.Reason{
	"ok": verdict.HPACreated, "pinned": verdict.HPAPinned, "paused": verdict.Paused, "unasked": verdict.PausedUnasked, "ignored": verdict.PauseIgnored,
	"no-hpa": verdict.HPAMissing, "error": verdict.ReconcileFails, "loop": verdict.HPARewritten, "rejected": verdict.RefusedBySchema,
	"crash": verdict.Crashed, "absent": verdict.ServerAbsent, "no-jobs": verdict.JobRefused,
}

// rehearsalOf reads steps such as "ok/rejected": the three answers, of which the last given stands for
// the rest. A suffix, as in "error:b", tells problems apart.
func rehearsalOf(steps string) *Rehearsal {
	r := &Rehearsal{Objects: []Object{{Name: "shop/app\x1b[2J"}}}
	for step := range strings.FieldsSeq(steps) {
		var answers verdict.Answers
		words := strings.Split(step, "/")
		for question := range answers {
			word, problem, _ := strings.Cut(words[min(question, len(words)-1)], ":")
			reason := reasons[word]
			answers[question] = matrix.Cell{Outcome: reason.Outcome(), Reason: string(reason), Signature: word + ": " + cmp.Or(problem, "a"), Message: "words " + problem}
			if reason.Outcome() == matrix.Created {
				answers[question].Evidence.HPA = []byte("{}")
			}
		}
		r.Steps = append(r.Steps, Step{Kubernetes: "1.30.3", KEDA: "2.16.1"})
		r.Objects[0].Answers = append(r.Objects[0].Answers, answers)
	}
	return r
}

func TestProblemsBelongToTheStepThatBringsThem(t *testing.T) {
	for steps, want := range map[string]struct {
		code int
		text string
	}{
		"ok ok":                 {0, "Fine: 1."},
		"paused paused":         {0, "Fine: 1."},
		"ok ok error":           {1, "step 2 (1.30/2.16.1): no longer reconciles"},
		"ok ok/rejected":        {1, "keeps working, but can no longer be edited"},
		"ok ok/ok/rejected":     {1, "keeps working, but cannot be created again"},
		"ok ok/ok/no-jobs":      {1, "its Jobs are refused"},
		"ok error ok":           {1, "ends: at step 2"},
		"loop ok":               {0, "ends: at step 1"},
		"loop error":            {1, "no longer reconciles"},
		"error error":           {0, "brings: 0. Other changes: 0. At the start: 1."},
		"error error:b":         {1, "fails in another way"},
		"rejected rejected":     {0, "brings: 0. Other changes: 0. At the start: 1."},
		"error error/rejected":  {1, "brings: 1. Other changes: 0. At the start: 1."},
		"rejected error":        {1, "brings: 1."},
		"error absent error":    {3, "At the start: 1. Objects inconclusive: 1."},
		"absent error":          {1, "brings: 1."},
		"ok crash not-run":      {1, "crashes KEDA"},
		"ok no-hpa":             {1, "stops scaling"},
		"ok unasked":            {1, "stops scaling"},
		"ignored paused paused": {1, "brings: 1. Other changes: 0. At the start: 1."},
		"pinned paused":         {0, "created becomes no-hpa"},
		"unasked ok":            {0, "starts scaling"},
	} {
		var text strings.Builder
		require.NoError(t, rehearsalOf(steps).Print(&text))
		assert.Equal(t, want.code, rehearsalOf(steps).ExitCode(), steps)
		assert.Contains(t, text.String(), want.text, steps)
		assert.Equal(t, want.text == "Fine: 1.", strings.Contains(text.String(), "Fine: 1."), steps)
		assert.NotContains(t, text.String(), "\x1b")
	}
}

func TestAStepThatDeletesRunningJobsIsAProblem(t *testing.T) {
	r := rehearsalOf("ok ok ok")
	stored := &r.Objects[0].Answers[1][verdict.Stored]
	stored.Warnings, stored.Evidence.Quotes = []matrix.Warning{matrix.JobsDeleted}, []matrix.Quote{{Text: "2 of 2 were deleted", Warning: matrix.JobsDeleted}}
	var text strings.Builder
	require.NoError(t, r.Print(&text))
	assert.Regexp(t, `step 1 .*: behaves differently: the step deletes its running Jobs\n +seen: 2 of 2`, text.String())
	assert.Equal(t, 1, r.ExitCode())
	assert.Equal(t, matrix.VerdictOK, r.Objects[0].Cells()[2].Verdict)
}

func printed(t *testing.T, r *Rehearsal) string {
	var text strings.Builder
	require.NoError(t, r.Print(&text))
	return text.String()
}

func TestAKeyThatIsMerelyIgnoredIsNotCured(t *testing.T) {
	withUnreadKey := func(steps, key string) *Rehearsal {
		r := rehearsalOf(steps)
		created := &r.Objects[0].Answers[len(r.Steps)-1][verdict.Created]
		created.Warnings = []matrix.Warning{matrix.UnreadKey}
		created.Evidence.Quotes = []matrix.Quote{{Text: "Unmatched input property " + key, Warning: matrix.UnreadKey, Key: key}}
		return r
	}
	// The release in the middle neither objects to the key, nor says which keys it does not read.
	r := withUnreadKey("error:cortexOrgID ok ok", "cortexOrgID")
	assert.Contains(t, printed(t, r), "not cured: at step 2 (1.30/2.16.1) the error has gone, but only because KEDA does not read cortexOrgID")
	assert.NotContains(t, printed(t, r), "ends:")
	assert.Contains(t, printed(t, r), "Other changes: 0.")
	last := r.Objects[0].Cells()[2]
	assert.Equal(t, []matrix.Warning{matrix.UnreadKey}, last.Warnings)
	assert.Equal(t, matrix.VerdictKnownIssue, last.Verdict)

	r = withUnreadKey("error:cortexOrgID ok ok", "metricName")
	assert.Contains(t, printed(t, r), "ends: at step 1")
	assert.Contains(t, printed(t, r), "at step 2 (1.30/2.16.1): unread-key: Unmatched input property metricName")
	assert.Equal(t, matrix.VerdictOK, r.Objects[0].Cells()[2].Verdict)
}

func TestAFieldThatTheUpgradeDropsIsAProblem(t *testing.T) {
	droppingFrom := func(first int) *Rehearsal {
		r := rehearsalOf("ok ok")
		for step := first; step < len(r.Steps); step++ {
			created := &r.Objects[0].Answers[step][verdict.Created]
			verdict.Warn(created, matrix.DroppedField, "the stored ScaledJob has no spec.rolloutStrategy")
		}
		return r
	}
	assert.Equal(t, 1, droppingFrom(1).ExitCode())
	assert.Contains(t, printed(t, droppingFrom(1)), "seen: the stored ScaledJob has no spec.rolloutStrategy")
	assert.Equal(t, 0, droppingFrom(0).ExitCode())
	assert.Contains(t, printed(t, droppingFrom(0)), "At the start: 1.")
}
