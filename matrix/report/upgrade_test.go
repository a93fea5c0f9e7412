package report_test

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

type plannedStop struct{ Kubernetes, KEDA, Status, Window string }

type planned struct {
	From, To plannedStop
	Route    []plannedStop
	Effects  []struct {
		Scenario, Group, How, Message, WhatToDo string
		NotRead                                 []string
		IsFix                                   bool
	}
	Unaffected          int
	Fields              []struct{ Change, Field, How string }
	FieldsNote, Command string
}

func (p planned) groups() map[string][]string {
	groups := map[string][]string{}
	for _, effect := range p.Effects {
		groups[effect.Group] = append(groups[effect.Group], effect.Scenario)
	}
	return groups
}

var readPublished = sync.OnceValues(matrix.Published)

// published returns a copy whose cells a test may take out.
func published(t *testing.T) *matrix.Results {
	shared, err := readPublished()
	require.NoError(t, err)
	results := *shared
	results.Cells = slices.Clone(shared.Cells)
	return &results
}

func upgradeOf(t *testing.T, from, to string) report.Upgrade {
	versions, err := matrix.Load("")
	require.NoError(t, err)
	return report.Upgrade{From: from, To: to, Matrix: versions}
}

func renderUpgrade(t *testing.T, format string, results *matrix.Results, from, to string) (text string, tested bool) {
	t.Helper()
	var out strings.Builder
	tested, err := upgradeOf(t, from, to).Render(&out, format, results, false)
	require.NoError(t, err)
	return out.String(), tested
}

func planOf(t *testing.T, results *matrix.Results, from, to string) (plan planned) {
	t.Helper()
	text, _ := renderUpgrade(t, "json", results, from, to)
	require.NoError(t, json.Unmarshal([]byte(text), &plan))
	return plan
}

func TestAnUpgradeOfThePublishedRun(t *testing.T) {
	plan := planOf(t, published(t), "1.24/2.10", "v1.30/2.17")
	assert.Equal(t, plannedStop{"1.30", "2.17.3", "runs", "1.30–1.32"}, plan.To)
	assert.Len(t, plan.Route, 10)
	assert.Equal(t, "breaks", plan.Effects[0].Group, "breaks come first")
	assert.Subset(t, plan.groups()["breaks"], []string{"jobs-min-above-max", "leading-zero", "sqs-decimal-length", "transfer-ownership"})
	assert.Subset(t, plan.groups()["fixed"], []string{"container-name", "cpu-before-memory", "dry-run", "empty-triggers", "fallback-cpu-only"})
	assert.Subset(t, plan.groups()["stays"], []string{"misspelt-field", "tolerance"})
	// These do not apply to 2.10, and are a known issue of 2.17.
	onlyAfter := []string{
		"container-missing-in-pod", "container-reading-missing", "fallback-behavior-rollout", "fallback-fractional-target",
		"fallback-kafka-down", "fallback-redis-down", "formula-closed-cron",
	}
	for _, effect := range plan.Effects {
		assert.Equal(t, effect.Group != "not-compared" || slices.Contains(onlyAfter, effect.Scenario), effect.WhatToDo != "", effect.Scenario)
	}
	assert.Equal(t, "keda-compat upgrade path/to/manifests --from 1.24/2.10.1 --to 1.30/2.17.3", plan.Command)
}

func TestWhateverWasFineAndIsNotIsABreak(t *testing.T) {
	results := published(t)
	plan := planOf(t, results, "1.32/2.19", "1.32/2.21")
	assert.Equal(t, []string{"authentication-kind-empty", "formula-negative-reading", "jobs-max-zero", "name-58-characters", "pubsub-subscription-size"}, plan.groups()["breaks"])
	assert.Subset(t, plan.groups()["fixed"], []string{"min-above-max", "pause-while-server-down"})
	for _, format := range []string{"table", "markdown"} {
		text, _ := renderUpgrade(t, format, results, "1.32/2.19", "1.32/2.21")
		assert.Contains(t, text, "Breaks: 5 (refused: 3, other replicas: 1). Fixed: 5", format)
		assert.Contains(t, text, "formula-negative-reading: created → wrong (other replicas)", format)
	}
}

func TestEachChangeOfACellHasItsGroup(t *testing.T) {
	type cell = matrix.Cell
	const ok, known = matrix.VerdictOK, matrix.VerdictKnownIssue
	fine := cell{Outcome: matrix.Created, Verdict: ok}
	refusedRightly := cell{Outcome: matrix.Rejected, Verdict: ok}
	admitted := cell{Outcome: matrix.Created, Verdict: known}
	failing := cell{Outcome: matrix.Error, Verdict: known, Message: "no query given"}
	failingOtherwise := cell{Outcome: matrix.Error, Verdict: known, Message: "no host given"}
	otherCount := cell{Outcome: matrix.Wrong, Verdict: known, Evidence: matrix.Evidence{Replicas: []matrix.ReplicaCount{{Replicas: 2}}}}
	loaded := func(replicas int) cell {
		return cell{Outcome: matrix.Created, Verdict: ok, Scaling: []matrix.LoadStep{{Load: "100", Replicas: replicas}}}
	}
	unread := cell{Outcome: matrix.Created, Verdict: ok, Triggers: []matrix.Trigger{{Type: "solr", Why: noStandIn}}}
	lacksALoad := loaded(20)
	lacksALoad.MissingLoads = []matrix.MissingLoad{{Load: "down", Why: "too slow"}}
	for name, c := range map[string]struct {
		before, after cell
		// line is how the table lists the change.
		group, how, line string
	}{
		"a new fault":               {fine, failing, "breaks", "", "! s: created → error\n"},
		"a surprise":                {fine, cell{Outcome: matrix.Loop, Verdict: matrix.VerdictUnexpected}, "breaks", "", "! s: created → loop\n"},
		"a worse fault":             {admitted, failing, "breaks", "other-problem", "! s: created → error (other problem)"},
		"another error":             {failing, failingOtherwise, "breaks", "other-problem", "! s: error (other problem)"},
		"a wrong one is let in":     {refusedRightly, admitted, "breaks", "", "! s: rejected → created\n"},
		"a field is lost":           {fine, cell{Outcome: matrix.Created, Verdict: ok, Warnings: []matrix.Warning{matrix.DroppedField}}, "breaks", "", "created, without a field"},
		"a sound one is refused":    {fine, cell{Outcome: matrix.Rejected, Verdict: known}, "breaks", "refused", "! s: created → rejected (refused)"},
		"a wrong one is refused":    {failing, refusedRightly, "fixed", "refused", "! s: error → rejected (refused)"},
		"a wrong count begins":      {fine, otherCount, "breaks", "other-replicas", "! s: created → wrong (other replicas)"},
		"a wrong count ends":        {otherCount, fine, "fixed", "other-replicas", "✓ s: wrong → created (other replicas)"},
		"other replicas under load": {loaded(20), loaded(10), "scales-differently", "", "load 100 → 10 Jobs instead of 20"},
		"a fix":                     {failing, fine, "fixed", "", "✓ s: error → created\n"},
		"a fix that was not read":   {failing, unread, "fixed", "", "○ s: error → created\n"},
		"the same fault":            {failing, failing, "stays", "", "▲ s: error\n"},
		"no answer after":           {failing, cell{Outcome: matrix.Inconclusive, Verdict: matrix.VerdictInconclusive}, "not-compared", "", "? s: error → inconclusive"},
		"excluded before":           {cell{Outcome: matrix.NotRun, Verdict: ok}, failing, "not-compared", "", "? s: not applicable → error"},
		"a trigger is not read":     {unread, unread, "not-compared", "", "○ s: created\n    ○ not read  trigger 1 (solr): " + noStandIn},
		"a load step is missing":    {lacksALoad, loaded(20), "not-compared", "", "○ s: created\n    ○ no count  server down: too slow"},
		"an old release lost one":   {fine, loaded(20), "not-compared", "", "○ s: created\n    ○ no count  only one side"},
		"the same replicas":         {loaded(20), loaded(20), "", "", "Fine on both: 2."},
		"refused on both":           {refusedRightly, refusedRightly, "", "", "Fine on both: 2."},
	} {
		t.Run(name, func(t *testing.T) {
			results := &matrix.Results{}
			for keda, side := range map[matrix.Version]cell{"2.12.1": c.before, "2.13.1": c.after} {
				side.Scenario, side.Kubernetes, side.KEDA = "s", "1.27.16", keda
				results.Cells = append(results.Cells, side, cellOf("other", "1.27.16", keda, matrix.Created, ok, ""))
			}
			table, _ := renderUpgrade(t, "table", results, "1.27/2.12", "1.27/2.13")
			assert.Contains(t, table, c.line)
			plan := planOf(t, results, "1.27/2.12", "1.27/2.13")
			if c.group == "" {
				assert.Empty(t, plan.Effects)
				return
			}
			assert.Equal(t, 1, plan.Unaffected)
			require.Len(t, plan.Effects, 1)
			assert.Equal(t, c.group, plan.Effects[0].Group)
			assert.Equal(t, c.how, plan.Effects[0].How)
			assert.Equal(t, c.group == "fixed", plan.Effects[0].IsFix)
			assert.Equal(t, strings.HasPrefix(c.line, "○"), len(plan.Effects[0].NotRead) > 0)
		})
	}
}

func TestAPairThatDidNotRunIsNeverFineAndNeverAnother(t *testing.T) {
	results := published(t)
	for to, status := range map[string]string{"1.30/2.18": "not-tested", "1.30/2.17.1": "not-tested", "1.26/2.8": "cannot-run"} {
		plan := planOf(t, results, "1.24/2.8", to)
		assert.Equal(t, status, plan.To.Status, to)
		assert.Empty(t, plan.Effects, to)
		assert.Zero(t, plan.Unaffected, to)
		text, tested := renderUpgrade(t, "table", results, "1.24/2.8", to)
		assert.Contains(t, text, "nothing can be compared", to)
		assert.Equal(t, status != "not-tested", tested, to)
	}
	stranded := planOf(t, results, "1.26/2.8", "1.26/2.12")
	assert.Empty(t, stranded.Route)
	assert.Contains(t, stranded.groups()["not-compared"], "cpu-before-memory", "what is wrong at the end is still told")
	assert.Contains(t, stranded.Command, "keda-compat check")
}

func TestABadUpgradeNamesItsFlag(t *testing.T) {
	for _, c := range [][4]string{
		{"1.26", "1.27/2.12", "table", "--from takes a Kubernetes and a KEDA version"},
		{"1.26/2.12", "1.99/2.12", "table", "--to: "},
		{"1.26/2.12", "1.27/2.12,2.13", "table", "--to takes one pair"},
		{"1.26/2.12", "1.26.15/2.12.1", "table", "both 1.26/2.12.1"},
		{"1.26/2.13", "1.27/2.12", "table", "only upgrades"},
		{"1.26/2.12", "1.27/2.12", "junit", "table, markdown or json"},
	} {
		_, err := upgradeOf(t, c[0], c[1]).Render(io.Discard, c[2], manyPairs(), false)
		assert.ErrorContains(t, err, c[3])
	}
}

func withSchemas() *matrix.Results {
	results := madeUpRun([]matrix.Version{"1.25.3", "1.26.15", "1.27.16"}, []matrix.Version{"2.8.2", "2.12.1", "2.13.1"}, 0)
	results.Schemas = map[matrix.Version]matrix.Schema{
		"2.8.2": {
			"A spec": {}, "A spec.gone": {}, "A spec.gone.below": {}, "A spec.count": {Type: "integer", Max: new(9.0)}, "A spec.list": {Type: "array"},
			"A spec.mode": {Enum: []string{"a", "b"}}, "A spec.looser": {Required: true, Enum: []string{"a"}, Min: new(1.0)},
		},
		"2.13.1": {
			"A spec": {Rules: []string{"self.count > 0"}}, "A spec.count": {Type: "integer", Max: new(5.0), Default: "1"}, "A spec.list": {Type: "array", Min: new(1.0), Required: true},
			"A spec.mode": {Enum: []string{"a", "c"}}, "A spec.looser": {Enum: []string{"a", "b"}, Min: new(0.0)},
			"A spec.needed": {Required: true}, "A spec.new": {}, "A spec.new[]": {}, "A spec.new[].name": {Required: true}, "B spec": {}, "B spec.below": {},
		},
	}
	return results
}

func TestFieldsThatAnUpgradeAddsRemovesOrRestricts(t *testing.T) {
	var changes []string
	for _, field := range planOf(t, withSchemas(), "1.25/2.8", "1.27/2.13").Fields {
		changes = append(changes, strings.TrimSpace(field.Change+" "+field.Field+" "+field.How))
	}
	assert.Equal(t, []string{
		"removed A spec.gone",
		"restricted A spec must satisfy self.count > 0", "restricted A spec.count at most 5", "restricted A spec.list required; items at least 1",
		"restricted A spec.mode no longer b", "restricted A spec.needed new, and required",
		"default A spec.count none → 1",
		"added A spec.new", "added B spec",
	}, changes)
	assert.Contains(t, planOf(t, withSchemas(), "1.25/2.8", "1.27/2.12").FieldsNote, "do not hold the CRDs of KEDA 2.12.1")
}

func TestGoldenUpgrade(t *testing.T) {
	for file, format := range map[string]string{"upgrade.txt": "table", "upgrade.md": "markdown"} {
		text, _ := renderUpgrade(t, format, withSchemas(), "1.25/2.8", "1.27/2.13")
		assertGolden(t, file, text)
	}
}

func TestHostileTextInAnUpgradeStaysText(t *testing.T) {
	results := hostileRun("", 7)
	results.Cells[5].Outcome = matrix.Error
	for _, format := range []string{"table", "markdown"} {
		text, _ := renderUpgrade(t, format, results, "1.25/2.12", "1.26/2.12")
		assert.Contains(t, text, "alert(1)")
		assert.NotRegexp(t, "[\x1b\r\u202e]", text)
		if format == "markdown" {
			assert.NotRegexp(t, `(?m)^(#|- ).*[^\\]<img`, text)
		}
	}
}
