package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestWhatChangedForAnObject(t *testing.T) {
	const retired = "error parsing prometheus metadata: cortexOrgID is deprecated, please use customHeaders"
	newer := onKEDA("2.20.2")
	reaching := func(replicas int) func(*matrix.Cell) {
		return func(c *matrix.Cell) { c.Scaling = []matrix.LoadStep{{Load: "1000", Replicas: replicas}} }
	}
	unread := func(c *matrix.Cell) { c.Triggers = []matrix.Trigger{{Type: "solr"}} }
	lostLoad := func(c *matrix.Cell) { c.MissingLoads = []matrix.MissingLoad{{Load: "down", Why: "too slow"}} }
	ignoring := func(key string) func(*matrix.Cell) {
		return func(c *matrix.Cell) { c.Evidence.Quotes = []matrix.Quote{{Warning: matrix.UnreadKey, Key: key}} }
	}
	unsigned := func(c *matrix.Cell) { c.Reason, c.Signature = "", "" }
	fine := func(changes ...func(*matrix.Cell)) matrix.Cell { return cellWith(HPACreated, "made", changes...) }
	failing := func(words string, changes ...func(*matrix.Cell)) matrix.Cell {
		return cellWith(ReconcileFails, words, changes...)
	}
	dropped := warned(matrix.DroppedField, "spec.a")
	for name, test := range map[string]struct {
		before, after matrix.Cell
		want          Effect
	}{
		"the same counts":                   {fine(reaching(40)), fine(reaching(40)), Unaffected},
		"a lower maximum":                   {fine(reaching(40)), fine(reaching(4)), ScalesDifferently},
		"other counts, and a step lost":     {fine(reaching(40)), fine(reaching(4), lostLoad), ScalesDifferently},
		"a trigger not read":                {fine(), fine(unread), NotCompared},
		"a step lost":                       {fine(lostLoad), fine(), NotCompared},
		"a step lost by an old release":     {fine(reaching(40)), fine(), NotCompared},
		"a time-out":                        {failing("no query given"), cellWith(TimedOut, ""), NotCompared},
		"an error":                          {fine(), failing("no query given"), Breaks},
		"a refusal":                         {fine(), cellWith(RefusedByWebhook, "denied it"), Breaks},
		"an error becomes a refusal":        {failing("no query given"), cellWith(RefusedByWebhook, "no query given"), Breaks},
		"another error":                     {failing("no query given"), failing("no host given", newer), Breaks},
		"an error in another wrapping":      {failing("metadata: no query given"), failing("trigger 0: bad scaler: no query given", newer), Stays},
		"the same in old results":           {failing("metadata: no query given", unsigned), failing("bad scaler: no query given", newer), Stays},
		"another error in old results":      {failing("no query given", unsigned), failing("no host given", newer), Breaks},
		"another field on one pair":         {failing("bad threshold: invalid syntax"), failing("bad activation: invalid syntax"), Breaks},
		"an error ends":                     {failing("no query given"), fine(), Fixed},
		"a key is now ignored":              {failing(retired), fine(newer, ignoring("cortexOrgID")), Stays},
		"an error ends beside another key":  {failing(retired), fine(newer, ignoring("metricName")), Fixed},
		"a field is dropped":                {fine(), fine(dropped), Breaks},
		"a field stays dropped":             {fine(dropped), fine(dropped, newer), Stays},
		"an error ends, a field stays lost": {failing("no query given", dropped), fine(dropped, newer), Stays},
		"an error ends, a field is lost":    {failing("no query given"), fine(dropped, newer), Breaks},
		"a field is kept":                   {fine(dropped), fine(), Fixed},
		"a pause takes hold":                {cellWith(PauseIgnored, "no effect"), cellWith(Paused, ""), Breaks},
		"a pinned HPA goes":                 {cellWith(HPAPinned, ""), cellWith(Paused, ""), Unaffected},
	} {
		assert.Equal(t, test.want, Compare(test.before, test.after, "").Effect, name)
	}
}

func TestWhatChangedForAScenario(t *testing.T) {
	judged := func(verdict matrix.Verdict, expected matrix.Outcome) func(*matrix.Cell) {
		return func(c *matrix.Cell) { c.Verdict, c.Expected = verdict, expected }
	}
	known := cellWith(ReconcileFails, "no query given", judged(matrix.VerdictKnownIssue, matrix.Error))
	refusal := cellWith(RefusedByWebhook, "denied it", judged(matrix.VerdictOK, matrix.Rejected))
	assert.Equal(t, Change{Effect: Fixed, OtherOutcome: true, Refused: true}, Compare(known, refusal, matrix.Rejected))

	gone := cellWith(HPACreated, "made", judged(matrix.VerdictUnexpected, matrix.Error))
	assert.Equal(t, Fixed, Compare(known, gone, matrix.Created).Effect, "a known issue that has gone is unexpected, and no problem")

	otherRefusal := cellWith(RefusedBySchema, "bad kind", judged(matrix.VerdictUnexpected, matrix.Rejected))
	assert.Equal(t, Breaks, Compare(refusal, otherRefusal, matrix.Rejected).Effect)

	sound := cellWith(HPACreated, "made", judged(matrix.VerdictOK, matrix.Created))
	wrongCount := cellWith(Unmet, "spec.replicas is 0", judged(matrix.VerdictKnownIssue, matrix.Wrong))
	wrongCount.Evidence.Replicas = []matrix.ReplicaCount{{}}
	assert.Equal(t, Change{Effect: Breaks, OtherOutcome: true, OtherReplicas: true}, Compare(sound, wrongCount, matrix.Created))
	assert.Equal(t, Change{Effect: Fixed, OtherOutcome: true, OtherReplicas: true}, Compare(wrongCount, sound, matrix.Created))
}

func TestAMissingLoadIsMarkedAsNotRead(t *testing.T) {
	cell := decided(t, cellWith(HPACreated, "made"), "")
	assert.Equal(t, OK, StateOf(cell))
	cell.MissingLoads = []matrix.MissingLoad{{Load: "down", Why: "too slow"}}
	assert.Equal(t, NotRead, StateOf(cell))
}
