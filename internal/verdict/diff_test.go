package verdict

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

// runOf reads lines of "scenario kubernetes keda backend outcome", which may end in "no-webhooks".
func runOf(lines ...string) *matrix.Results {
	results := &matrix.Results{}
	for _, line := range lines {
		f := strings.Fields(line)
		cell := matrix.Cell{Scenario: f[0], Kubernetes: matrix.Version(f[1]), KEDA: matrix.Version(f[2]), Backend: f[3], Outcome: matrix.Outcome(f[4]), Verdict: matrix.VerdictOK}
		if len(f) > 5 {
			cell.Settings = &matrix.Settings{NoWebhooks: true}
		}
		results.Cells = append(results.Cells, cell)
	}
	return results
}

func TestWhichCellsADiffMatches(t *testing.T) {
	const loop = "a 1.26.15 2.12.1 kind loop"
	type counts struct{ changed, unchanged, onlyBefore, onlyAfter, otherSettings, status int }
	for name, c := range map[string]struct {
		before, after []string
		want          counts
	}{
		"backend and patches are ignored": {[]string{loop}, []string{"a 1.26.3 2.12.0 process loop"}, counts{unchanged: 1}},
		"another outcome":                 {[]string{loop}, []string{"a 1.26.3 2.12.1 process created"}, counts{changed: 1, status: 1}},
		"inconclusive is an outcome":      {[]string{loop}, []string{"a 1.26.15 2.12.1 kind inconclusive"}, counts{changed: 1, status: 1}},
		"a checkout with a fix":           {[]string{loop}, []string{"a 1.26.15 2.12.1+abc kind created"}, counts{changed: 1, status: 1}},
		"a checkout of a later minor":     {[]string{loop}, []string{"a 1.26.15 2.13.0+abc kind created"}, counts{changed: 1, status: 1}},
		"a checkout against two releases": {[]string{loop, "a 1.26.15 2.11.2 kind loop"}, []string{"a 1.26.15 2.13.0+abc kind created"}, counts{onlyBefore: 2, onlyAfter: 1, status: 3}},
		"another minor":                   {[]string{loop}, []string{"a 1.27.1 2.12.1 kind loop", "a 1.26.15 2.13.1 kind loop"}, counts{onlyBefore: 1, onlyAfter: 2, status: 3}},
		"not-run is absent":               {[]string{loop, "b 1.26.15 2.12.1 kind not-run"}, []string{"a 1.26.15 2.12.1 kind not-run"}, counts{onlyBefore: 1, status: 3}},
		"one of two backends changed":     {[]string{loop}, []string{loop, "a 1.26.15 2.12.1 process created"}, counts{changed: 1, status: 1}},
		"one of two backends is gone":     {[]string{loop, "a 1.26.15 2.12.1 process created"}, []string{loop}, counts{changed: 1, status: 1}},
		"two backends differ as before": {
			[]string{loop, "a 1.26.15 2.12.1 process created"},
			[]string{loop, "a 1.26.15 2.12.1 process created"},
			counts{unchanged: 1},
		},
		"a release and a checkout trade outcomes": {
			[]string{loop, "a 1.26.15 2.12.1+abc kind created"},
			[]string{"a 1.26.15 2.12.1 kind created", "a 1.26.15 2.12.1+def kind loop"},
			counts{changed: 2, status: 1},
		},
		"equal settings are matched first": {
			[]string{loop, "a 1.26.15 2.12.1 kind created no-webhooks"},
			[]string{"a 1.26.15 2.12.1 kind created", loop + " no-webhooks"},
			counts{changed: 2, status: 1},
		},
		"other settings are matched last": {[]string{loop}, []string{"a 1.26.15 2.12.1 kind created no-webhooks"}, counts{changed: 1, otherSettings: 1, status: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			before := runOf(c.before...)
			after := runOf(c.after...)
			d := Diff(before, after)
			assert.Equal(t, c.want, counts{len(d.Changed), d.Unchanged, len(d.OnlyBefore), len(d.OnlyAfter), d.OtherSettings, d.ExitStatus()})
			assert.Equal(t, runOf(c.before...), before, "the results stay as they were")
			assert.Equal(t, runOf(c.after...), after, "the results stay as they were")
		})
	}
}

func TestWhatADiffCallsAChange(t *testing.T) {
	const changed, unchanged = "changed", "unchanged"
	reaching := func(load string, replicas int) func(*matrix.Cell) {
		return func(c *matrix.Cell) { c.Scaling = append(c.Scaling, matrix.LoadStep{Load: load, Replicas: replicas}) }
	}
	lostLoad := func(c *matrix.Cell) { c.MissingLoads = []matrix.MissingLoad{{Load: "down", Why: "too slow"}} }
	unread := func(c *matrix.Cell) { c.Triggers = []matrix.Trigger{{Type: "solr"}} }
	onKind := func(c *matrix.Cell) { c.Backend = "kind" }
	checkout := func(c *matrix.Cell) { c.KEDA += "+abc" }
	old := func(c *matrix.Cell) {
		c.Reason = ""
		c.Signature = ""
	}
	fine := func(changes ...func(*matrix.Cell)) matrix.Cell { return cellWith(HPACreated, "made", changes...) }
	failing := func(words string, changes ...func(*matrix.Cell)) matrix.Cell {
		return cellWith(ReconcileFails, words, changes...)
	}
	for name, c := range map[string]struct {
		before, after matrix.Cell
		want          Gap
		status        int
	}{
		"the same maximum":              {fine(reaching("1000", 40)), fine(reaching("1000", 40)), unchanged, 0},
		"a maximum cut from 40 to 4":    {fine(reaching("1000", 40)), fine(reaching("1000", 4)), changed, 1},
		"a cut, and a step lost":        {fine(reaching("1000", 40)), fine(reaching("1000", 4), lostLoad), changed, 1},
		"a cut, in old results":         {fine(reaching("1000", 40), old), fine(reaching("1000", 4)), changed, 1},
		"a step lost":                   {fine(reaching("1000", 40)), fine(reaching("1000", 40), lostLoad), NotWhollyRead, 0},
		"a trigger not read":            {fine(unread), fine(unread), NotWhollyRead, 0},
		"other loads":                   {fine(reaching("1000", 40)), fine(reaching("50", 4)), OtherLoads, 0},
		"two time-outs":                 {cellWith(TimedOut, ""), cellWith(TimedOut, ""), NoAnswer, 3},
		"a field is dropped":            {fine(), fine(warned(matrix.DroppedField, "spec.a")), changed, 1},
		"the same error":                {failing("no query given", unread), failing("no query given", unread), unchanged, 0},
		"another error":                 {failing("no query given"), failing("no host given"), changed, 1},
		"another key is missing":        {failing(`the key "query" is missing`), failing(`the key "host" is missing`), changed, 1},
		"another error on kind":         {failing("no query given"), failing("no host given", onKind), changed, 1},
		"another error in a checkout":   {failing("no query given"), failing("no host given", checkout), changed, 1},
		"one error, as kind words it":   {failing(`pod "a": no query given`), failing(`process "b": no query given`, onKind), unchanged, 0},
		"one error, wrapped anew":       {failing("metadata: no query given"), failing("bad scaler: no query given", checkout), unchanged, 0},
		"the same error in old results": {failing("no query given", old), failing("no query given"), unchanged, 0},
		"other words in old results":    {failing("a query is needed", old), failing("no query given"), NoSignature, 0},
		"fine in old results":           {fine(old), fine(), unchanged, 0},
	} {
		t.Run(name, func(t *testing.T) {
			d := Diff(&matrix.Results{Command: "check", Cells: []matrix.Cell{c.before}}, &matrix.Results{Command: "check", Cells: []matrix.Cell{c.after}})
			require.Equal(t, 1, d.Matched())
			got := Gap(unchanged)
			if len(d.Changed) > 0 {
				got = changed
			} else if len(d.Incomplete) > 0 {
				got = d.Incomplete[0].Gap
			}
			assert.Equal(t, c.want, got)
			assert.Equal(t, c.status, d.ExitStatus())
		})
	}
}

func TestAnotherVerdictAloneIsNoChange(t *testing.T) {
	judged := func(verdict matrix.Verdict) *matrix.Results {
		cell := cellWith(RefusedByWebhook, "denied it")
		cell.Origin = ""
		cell.Expected = matrix.Rejected
		cell.Verdict = verdict
		return &matrix.Results{Scenarios: map[string]matrix.Description{cell.Scenario: {Want: matrix.Rejected}}, Cells: []matrix.Cell{cell}}
	}
	assert.Equal(t, 1, Diff(judged(matrix.VerdictOK), judged(matrix.VerdictUnexpected)).Unchanged)
}
