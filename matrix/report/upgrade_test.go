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
		Scenario, Group, Message, WhatToDo string
		IsFix                              bool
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
	assert.Equal(t, []string{"leading-zero", "sqs-decimal-length", "transfer-ownership"}, plan.groups()["breaks"])
	assert.Subset(t, plan.groups()["scales-differently"], []string{"fallback-from-zero", "initial-cooldown", "jobs-min-above-max"})
	assert.Equal(t, []string{"empty-triggers", "fallback-cpu-only", "stabilization-too-long"}, plan.groups()["refused"])
	assert.Subset(t, plan.groups()["fixed"], []string{"container-name", "cpu-before-memory", "dry-run"})
	assert.Contains(t, plan.groups()["stays"], "tolerance")
	// These do not apply to 2.10, and are a known issue of 2.17.
	onlyAfter := []string{"fallback-behavior-rollout", "fallback-fractional-target", "formula-closed-cron"}
	for _, effect := range plan.Effects {
		assert.Equal(t, effect.Group != "not-compared" || slices.Contains(onlyAfter, effect.Scenario), effect.WhatToDo != "", effect.Scenario)
	}
	assert.Equal(t, "keda-compat upgrade path/to/manifests --from 1.24/2.10.1 --to 1.30/2.17.3", plan.Command)
}

func TestEachChangeOfACellHasItsGroup(t *testing.T) {
	type cell = matrix.Cell
	const ok, known = matrix.VerdictOK, matrix.VerdictKnownIssue
	fine, refusedRightly := cell{Outcome: matrix.Created, Verdict: ok}, cell{Outcome: matrix.Rejected, Verdict: ok}
	failing, admitted := cell{Outcome: matrix.Error, Verdict: known}, cell{Outcome: matrix.Created, Verdict: known}
	otherCount := cell{Outcome: matrix.Wrong, Verdict: known, Evidence: matrix.Evidence{Replicas: []matrix.ReplicaCount{{Replicas: 2}}}}
	loaded := func(replicas int) cell {
		return cell{Outcome: matrix.Created, Verdict: ok, Scaling: []matrix.LoadStep{{Load: "100", Replicas: replicas}}}
	}
	for name, c := range map[string]struct {
		before, after cell
		group         string
		isFix         bool
	}{
		"a new fault":               {fine, failing, "breaks", false},
		"a surprise":                {fine, cell{Outcome: matrix.Loop, Verdict: matrix.VerdictUnexpected}, "breaks", false},
		"a worse fault":             {admitted, failing, "breaks", false},
		"a wrong one is let in":     {refusedRightly, admitted, "breaks", false},
		"a field is lost":           {fine, cell{Outcome: matrix.Created, Verdict: ok, Warnings: []matrix.Warning{matrix.DroppedField}}, "breaks", false},
		"a sound one is refused":    {fine, cell{Outcome: matrix.Rejected, Verdict: known}, "refused", false},
		"a wrong one is refused":    {failing, refusedRightly, "refused", true},
		"a wrong count begins":      {fine, otherCount, "scales-differently", false},
		"a wrong count ends":        {otherCount, fine, "scales-differently", true},
		"other replicas under load": {loaded(20), loaded(10), "scales-differently", false},
		"a fix":                     {failing, fine, "fixed", true},
		"the same fault":            {failing, failing, "stays", false},
		"no answer after":           {failing, cell{Outcome: matrix.Inconclusive, Verdict: matrix.VerdictInconclusive}, "not-compared", false},
		"excluded before":           {cell{Outcome: matrix.NotRun, Verdict: ok}, failing, "not-compared", false},
		"the same replicas":         {loaded(20), loaded(20), "", false},
		"refused on both":           {refusedRightly, refusedRightly, "", false},
	} {
		t.Run(name, func(t *testing.T) {
			results := &matrix.Results{}
			for keda, side := range map[matrix.Version]cell{"2.12.1": c.before, "2.13.1": c.after} {
				side.Scenario, side.Kubernetes, side.KEDA = "s", "1.27.16", keda
				results.Cells = append(results.Cells, side, cellOf("other", "1.27.16", keda, matrix.Created, ok, ""))
			}
			plan := planOf(t, results, "1.27/2.12", "1.27/2.13")
			if c.group == "" {
				assert.Equal(t, 2, plan.Unaffected)
				return
			}
			require.Len(t, plan.Effects, 1)
			assert.Equal(t, c.group, plan.Effects[0].Group)
			assert.Equal(t, c.isFix, plan.Effects[0].IsFix)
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
