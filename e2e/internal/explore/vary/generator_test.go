package vary_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/scalersource"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary/varytest"
	"github.com/keda-compat/keda-compat/e2e/internal/input/scenariofile"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func sourceOf(t *testing.T, name, text string) *scalersource.Source {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{name: {Data: []byte(text)}}))
	source, err := scalersource.Read(dir)
	require.NoError(t, err)
	return source
}

func newGenerator(t *testing.T, seed uint64, own ...vary.Case) *vary.Generator {
	releases := varytest.Releases(t, "2.12.1", "2.20.2")
	releases[1].Source = sourceOf(t, "schema/generated/s.json", `{"scalers": [{"type": "redis", "parameters": [
		{"name": "flavour", "allowedValue": ["Plain"], "metadataVariableReadable": true, "deprecated": "gone"}]}]}`)
	builtIns, err := scenarios.Load()
	require.NoError(t, err)
	triggers, err := vary.ForEachTrigger()
	require.NoError(t, err)
	starts := vary.Starts{Triggers: triggers, Scenarios: vary.FromScenarios(builtIns, varytest.Pairs("1.25/2.12.1", "1.30/2.20.2")), Own: own}
	starts.OnMetricServer = vary.OnMetricServer()
	return vary.NewGenerator(seed, releases, starts, varytest.Pairs("1.25/2.12.1", "1.30/2.20.2"))
}

// batches tells the generator that all is fine.
func batches(g *vary.Generator, count int) (all []vary.Case) {
	for range count {
		for _, c := range g.Next() {
			g.Learn(c, vary.Result{IsFine: true, Signature: fmt.Sprint(c.Fields())})
			all = append(all, c)
		}
	}
	return all
}

func idsOf(cases []vary.Case) (ids []vary.ID) {
	for _, c := range cases {
		ids = append(ids, c.ID())
	}
	return ids
}

func TestTheSameSeedGivesTheSameCasesAndNoneTwice(t *testing.T) {
	first := idsOf(batches(newGenerator(t, 7), 3))
	assert.Equal(t, first, idsOf(batches(newGenerator(t, 7), 3)))
	assert.NotEqual(t, first, idsOf(batches(newGenerator(t, 8), 3)))
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(first))), len(first))
}

func TestNoTriggerIsMadeUpForAnObjectWithoutOne(t *testing.T) {
	bare := varytest.Case(t, varytest.Apply("triggers: []"))
	cases := batches(vary.NewGenerator(1, varytest.Releases(t, "2.20.2"), vary.Starts{Scenarios: []vary.Case{bare}}, nil), 2)
	require.NotEmpty(t, cases)
	for _, c := range cases {
		require.Empty(t, c.TriggerTypes(), varytest.Spec(c))
	}
}

var numericAddress = regexp.MustCompile(`\d+\.\d+\.\d+\.\d+`)

func TestEveryCaseIsAScenarioThatLoadsAndNamesNoAddress(t *testing.T) {
	dir, histories, counted := t.TempDir(), map[string]bool{}, 0
	for i, c := range batches(newGenerator(t, 1), 6) {
		require.True(t, c.IsPlayable(), varytest.Spec(c))
		assert.NotRegexp(t, numericAddress, varytest.Spec(c))
		assert.NotContains(t, varytest.Spec(c), "podIdentity")
		histories[c.History()] = true
		if c.HasCounts() {
			counted++
		}
		if i%5 == 0 || c.HasCounts() {
			scenario := *c.Scenario(fmt.Sprint("case-", i))
			scenario.Title, scenario.Want = "t", matrix.Created
			_, err := scenariofile.Save(dir, "", scenario)
			require.NoError(t, err)
		}
	}
	_, err := scenarios.Load(dir)
	require.NoError(t, err)
	assert.Positive(t, counted)
	for _, history := range []string{"", "apply", "apply, apply", "delete", "delete, apply"} {
		assert.True(t, histories[history], history)
	}
	// The restart follows any case that was fine, which may have a history of its own.
	assert.True(t, lo.SomeBy(lo.Keys(histories), func(history string) bool { return strings.HasSuffix(history, "restart") }))
}

func TestOnceEachChangeIsTriedTheyAreCombined(t *testing.T) {
	own := varytest.Case(t, varytest.Apply(`triggers: [{type: till, metadata: {a: "1", b: "true"}}]`))
	g := vary.NewGenerator(1, varytest.Releases(t, "2.4.0"), vary.Starts{Own: []vary.Case{own}}, nil)
	assert.True(t, slices.ContainsFunc(batches(g, 5), func(c vary.Case) bool {
		spec := varytest.Spec(c)
		return strings.Contains(spec, "a: 512MB") && !strings.Contains(spec, `b: "true"`) || strings.Contains(spec, `b: "yes"`) && !strings.Contains(spec, `a: "1"`)
	}))
}

func TestADeprecatedParameterComesFirst(t *testing.T) {
	assert.True(t, slices.ContainsFunc(newGenerator(t, 3).Next(), func(c vary.Case) bool { return strings.Contains(varytest.Spec(c), "flavour: Plain") }))
}

func TestOnlyANewFailureIsFollowedByItsCorrection(t *testing.T) {
	corrections := func(signature func(vary.Case) string) (count int) {
		g := newGenerator(t, 1)
		failed := map[string]bool{}
		for _, c := range g.Next() {
			g.Learn(c, vary.Result{Fails: true, Signature: signature(c)})
			failed[string(c.Steps[c.LastApply()].Apply.JSON)] = c.History() == ""
		}
		for _, c := range g.Next() {
			if last := c.LastApply(); c.History() == "delete, apply" && failed[string(c.Steps[last-2].Apply.JSON)] {
				count++
			}
		}
		return count
	}
	assert.Greater(t, corrections(func(c vary.Case) string { return fmt.Sprint(c.ID()) }), 10)
	assert.Less(t, corrections(func(vary.Case) string { return "the same" }), 6)
}

func TestTheUsersObjectsGetHalfOfTheCases(t *testing.T) {
	own := varytest.Case(t, varytest.Apply(`triggers: [{type: redis, metadata: {address: "r.${STAND_IN}:6379", listName: mine}}]`))
	all := batches(newGenerator(t, 1, own), 2)
	near := slices.DeleteFunc(slices.Clone(all), func(c vary.Case) bool { return c.Start != own.Start })
	assert.Equal(t, own.ID(), all[0].ID(), "first as it is")
	assert.Greater(t, len(near), len(all)/4)
}

func TestScenariosThatAreKnownToFailAreNoStart(t *testing.T) {
	builtIns, err := scenarios.Load()
	require.NoError(t, err)
	startsFrom := func(name string, pairs ...string) bool {
		return slices.ContainsFunc(vary.FromScenarios(builtIns, varytest.Pairs(pairs...)), func(c vary.Case) bool { return c.Start == name })
	}
	assert.True(t, startsFrom("cpu-metadata-type", "1.30/2.12.1"))
	assert.False(t, startsFrom("cpu-metadata-type", "1.30/2.12.1", "1.30/2.20.2"))
	assert.False(t, startsFrom("min-above-max", "1.30/2.20.2"), "it should be rejected")
}

func TestAFieldIsNewerOnlyIfALaterReleaseHasIt(t *testing.T) {
	releases := varytest.Releases(t, "2.12.1", "2.20.2")
	releases[0].Source = sourceOf(t, "pkg/scalers/redis.go", `package s; var _, _, _ = "redis", "listName", "retired"`)
	releases[1].Source = sourceOf(t, "pkg/scalers/redis.go", `package s; var _, _, _, _ = "redis", "listName", "recent", "valkey"`)
	for fields, want := range map[string]bool{
		`triggers: [{type: redis, metadata: {listName: a}}]`:                           false,
		`triggers: [{type: redis, metadata: {retired: a, mistyped: b}}], mistyped: 1`:  false,
		`triggers: [{type: redis, metadata: {recent: a}}]`:                             true,
		`triggers: [{type: valkey, metadata: {}}]`:                                     true,
		`triggers: [{type: redis, metadata: {listName: a}}], initialCooldownPeriod: 5`: true,
	} {
		c := varytest.Case(t, varytest.Apply(fields))
		assert.Equal(t, want, releases.IsNewerThan(c, "2.12.1"), fields)
		assert.False(t, releases.IsNewerThan(c, "2.20.2"), fields)
	}
}
