package rehearsal

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// underLoad gives each step of a rehearsal words such as "100=20", "asks=a" or "unread=why".
func underLoad(t *testing.T, answers string, steps ...string) *Rehearsal {
	t.Helper()
	r := rehearsalOf(answers)
	for step, words := range steps {
		cell := &r.Objects[0].Answers[step][verdict.Created]
		cell.Kubernetes = r.Steps[step].Kubernetes
		cell.KEDA = r.Steps[step].KEDA
		cell.Triggers = []matrix.Trigger{{Type: "redis", Read: true}}
		for word := range strings.FieldsSeq(words) {
			key, value, _ := strings.Cut(word, "=")
			switch key {
			case "asks":
				cell.Triggers[0].Request = value
			case "missing":
				cell.MissingLoads = []matrix.MissingLoad{{Load: value, Why: "too slow"}}
			case "unread":
				cell.Triggers[0] = matrix.Trigger{Type: "redis", Why: value}
			default:
				replicas, err := strconv.Atoi(value)
				require.NoError(t, err)
				cell.Scaling = append(cell.Scaling, matrix.LoadStep{Load: key, Replicas: replicas})
			}
		}
	}
	return r
}

func TestScalingBelongsToTheStepThatChangesIt(t *testing.T) {
	for name, c := range map[string]struct {
		steps []string
		code  int
		texts []string
	}{
		"equal":  {[]string{"0=0 100=20", "0=0 100=20"}, 0, []string{"\n    load 0 → 0 replicas, 100 → 20\n", "Fine: 1.\n"}},
		"absent": {[]string{"0=0 100=20 asks=a", "100=20", "100=20 asks=a"}, 0, []string{"\n    load 100 → 20 replicas\n", "Fine: 1.\n"}},
		"other replicas, once": {[]string{"100=20", "100=10", "100=10"}, 1, []string{
			"at step 1 (1.30/2.16.1): behaves differently\n    load 100 → 10 replicas instead of 20 at the start (1.30/2.16.1)\n", "brings: 1.", "Fine: 0.",
		}},
		"across a gap": {[]string{"1=1 down=3", "1=1", "1=2 down=0"}, 1, []string{
			"at step 2 (1.30/2.16.1): behaves differently", "load 1 → 2 replicas instead of 1 at step 1", "server down → 0 replicas instead of 3 at the start", "brings: 1.",
		}},
		"and back": {[]string{"1=1", "1=2", "1=1"}, 1, []string{"brings: 2."}},
		"another request": {[]string{"1=1 asks=a", "1=1", "1=1 asks=b\x1b", "1=1 asks=b\x1b"}, 0, []string{
			"Other changes that the upgrade brings", "at step 2 (1.30/2.16.1): sends another request", "asks `b\\x1b` instead of `a` at the start", "Other changes: 1.", "Fine: 0.",
		}},
		"both": {[]string{"1=1 asks=a", "1=2 asks=b"}, 1, []string{"asks `b` instead of `a`", "brings: 1. Other changes: 0."}},
		"never read": {[]string{"unread=why\x1b", "unread=why\x1b"}, 0, []string{
			"not read at every step: trigger 1 (redis): why", "Fine: 0. Objects not wholly read: 1.",
		}},
		"no longer read":      {[]string{"1=1", "unread=why"}, 0, []string{"Fine: 0.", "not read at step 1 (1.30/2.16.1): trigger 1"}},
		"a load step is lost": {[]string{"1=1 down=3", "1=1 missing=down"}, 0, []string{"Fine: 0. Objects not wholly read: 1."}},
	} {
		r := underLoad(t, strings.Repeat("ok ", len(c.steps)), c.steps...)
		var text strings.Builder
		require.NoError(t, r.Print(&text))
		assert.Equal(t, c.code, r.ExitCode(), name)
		for _, want := range c.texts {
			assert.Contains(t, text.String(), want, name)
		}
		assert.NotContains(t, text.String(), "\x1b", name)
	}
}

func TestCellsCarryTheScalingOfTheirStep(t *testing.T) {
	object := underLoad(t, "ok ok ok ok/rejected/ok", "100=20", "100=10", "100=10", "100=5").Objects[0]
	cells := object.Cells()
	for step, differs := range []bool{false, true, false, true} {
		loaded := object.Answers[step][verdict.Created]
		assert.Equal(t, loaded.Scaling, cells[step].Scaling)
		assert.Equal(t, loaded.Triggers, cells[step].Triggers)
		assert.Empty(t, loaded.Warnings, "the answers stay as they were")
		if differs {
			assert.Equal(t, matrix.VerdictUnexpected, cells[step].Verdict)
			assert.Equal(t, []matrix.Warning{matrix.ScalingDiffers}, cells[step].Warnings)
		} else {
			assert.Equal(t, matrix.VerdictOK, cells[step].Verdict)
			assert.Empty(t, cells[step].Warnings)
		}
	}
	assert.Equal(t, "load 100 → 10 replicas instead of 20 on 1.30/2.16.1", cells[1].Evidence.Quotes[0].Text)
	assert.Equal(t, matrix.Rejected, cells[3].Outcome, "the worse problem stands for the step")
	assert.NotEmpty(t, cells[3].Evidence.HPA, "or its replicas would read as Jobs")
}
