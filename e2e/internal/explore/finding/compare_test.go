package finding

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary/varytest"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

const cpu = `triggers: [{type: cpu, metadata: {type: Utilization, value: "70"}}]`

func seen(reason verdict.Reason, words string) *Observation {
	f := judge.Judgement{Outcome: reason.Outcome(), Reason: reason, Quote: words}
	return &Observation{Judgement: f, AsScenario: f}
}

func fine(edits ...func(*Observation)) *Observation {
	o := seen(verdict.HPACreated, "")
	withTarget("any-name", "2")(o)
	for _, edit := range edits {
		edit(o)
	}
	return o
}

func withTarget(metric, target string) func(*Observation) {
	return func(o *Observation) {
		o.HPAName = "keda-hpa-app"
		o.Evidence.HPA = json.RawMessage(fmt.Sprintf(`{"metrics": [{"external": {"metric": {"name": %q}, "target": {"averageValue": %q}}}]}`, metric, target))
	}
}

func counting(counts ...Count) func(*Observation) { return func(o *Observation) { o.Counts = counts } }
func asking(text string) func(*Observation) {
	return func(o *Observation) { o.Requests = []string{text} }
}
func keeping(isKept bool) func(*Observation) {
	return func(o *Observation) { o.JobField = &JobField{Path: "spec.suspend", IsKept: isKept} }
}
func dropping(o *Observation) { o.Warnings = []matrix.Warning{matrix.DroppedField} }

func onTwo(c vary.Case, older, newer *Observation) Played {
	return Played{Case: c, Pairs: varytest.Pairs("1.30/2.12.1", "1.30/2.20.2"), Seen: []*Observation{older, newer}}
}

func kindsOf(p Played) (kinds []Kind) {
	for _, f := range p.Findings() {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}

func TestWhatIsAFinding(t *testing.T) {
	failing, refused := seen(verdict.ReconcileFails, "no such setting"), seen(verdict.RefusedBySchema, "too small")
	c := varytest.Case(t, varytest.Apply(cpu))
	for name, test := range map[string]struct {
		older, newer *Observation
		want         []Kind
	}{
		"the same":                    {fine(), fine(), nil},
		"refused everywhere":          {refused, refused, nil},
		"another name of a metric":    {fine(), fine(withTarget("s0-name", "2")), nil},
		"one quantity, spelled twice": {fine(withTarget("a", "2500m")), fine(withTarget("a", "2.500")), nil},
		"a count that is unknown":     {fine(counting(4)), fine(counting(Unknown)), nil},
		"a time-out":                  {fine(), seen(verdict.TimedOut, "slow"), nil},
		"a stand-in's limit":          {fine(), seen(verdict.StandInFailed, "odd answer"), nil},
		"a crash that did not come":   {fine(), seen(verdict.UnexplainedCrash, "panic"), nil},
		"a crash at the start":        {fine(), seen(verdict.CrashedAtStart, "panic"), nil},
		"not played on the older":     {nil, fine(), nil},
		"Jobs that keep a field":      {fine(keeping(true)), fine(keeping(true)), nil},
		"Jobs that never have it":     {fine(keeping(false)), fine(keeping(false)), nil},
		"Jobs that were not seen":     {fine(), fine(keeping(true)), nil},
		"a field that is dropped":     {fine(dropping), fine(withTarget("any-name", "3")), nil},

		"fails on the newer":      {fine(), failing, []Kind{Stops}},
		"refused by the newer":    {fine(), refused, []Kind{Refused}},
		"another target":          {fine(), fine(withTarget("any-name", "2500m")), []Kind{Scales}},
		"other replicas":          {fine(counting(0, 4)), fine(counting(0, 5)), []Kind{Scales}},
		"flapping":                {fine(counting(4)), fine(counting(Flapping)), []Kind{Scales}},
		"another request":         {fine(asking("GET /a")), fine(asking("GET /b")), []Kind{Differs}},
		"older Jobs lose a field": {fine(keeping(false)), fine(keeping(true)), []Kind{Differs}},
		"newer Jobs lose a field": {fine(keeping(true)), fine(keeping(false)), []Kind{Differs}},
		"fails on the older":      {failing, fine(), []Kind{Differs}},
		"fails everywhere":        {failing, failing, []Kind{Fails}},
		"refused only later":      {failing, refused, []Kind{Fails}},
		"a loop":                  {seen(verdict.HPARewritten, "order"), fine(), []Kind{Loops}},
		"a crash hides the rest":  {seen(verdict.Crashed, "panic"), failing, []Kind{Crashes}},
	} {
		assert.Equal(t, test.want, kindsOf(onTwo(c, test.older, test.newer)), name)
	}
}

func TestPairsThatAreEachNewerInOneThingAreNotCompared(t *testing.T) {
	p := onTwo(varytest.Case(t, varytest.Apply(cpu)), fine(), seen(verdict.ReconcileFails, "no"))
	p.Pairs = varytest.Pairs("1.30/2.12.1", "1.25/2.20.2")
	assert.Empty(t, p.Findings())
}

func TestACrashRanksFirstOnlyIfAnOlderVersionWorks(t *testing.T) {
	c, crash := varytest.Case(t, varytest.Apply(cpu)), seen(verdict.Crashed, "panic")
	assert.Equal(t, Stops, onTwo(c, fine(), crash).Findings()[0].Rank())
	assert.Equal(t, Crashes, onTwo(c, crash, fine()).Findings()[0].Rank())
}

func TestExtremeMetricsAreToldApartByTheirSort(t *testing.T) {
	found := func(metric string) Finding {
		c := varytest.Case(t, varytest.Apply(varytest.OnMetricServer), "metric: "+metric, varytest.Count)
		return onTwo(c, fine(counting(1)), fine(counting(8))).Findings()[0]
	}
	negative := found("-1")
	assert.Equal(t, "A ScaledObject (prometheus) with metric: -1 scales differently on a newer version", negative.Title())
	assert.Equal(t, negative.Group(), found("-7").Group())
	assert.Equal(t, negative.Identity(), found("-7").Identity())
	assert.NotEqual(t, negative.Group(), found("3000000000").Group())
	assert.NotEqual(t, negative.Identity(), found("3000000000").Identity())
}

func TestJobsThatEveryPairRefusesAreOneFinding(t *testing.T) {
	c := varytest.Case(t, varytest.Apply(cpu))
	group := func(older, newer *Observation) string { return onTwo(c, older, newer).Findings()[0].Group() }
	one, other := seen(verdict.JobRefused, "must be positive"), seen(verdict.JobRefused, "needs a handler")
	assert.Equal(t, group(one, one), group(other, other))
	assert.NotEqual(t, group(fine(), one), group(fine(), other))
	assert.NotEqual(t, group(one, fine()), group(other, fine()))

	one, other = seen(verdict.ReconcileFails, "must be positive"), seen(verdict.ReconcileFails, "needs a handler")
	assert.NotEqual(t, group(one, one), group(other, other))
}

func TestAHistoryIsComparedWithItsLastManifest(t *testing.T) {
	failing := seen(verdict.ReconcileFails, "an old setting")
	p := onTwo(varytest.Case(t, varytest.Apply(cpu), varytest.Delete, varytest.Apply(cpu)), fine(), failing)
	p.Fresh = []*Observation{fine(), failing}
	assert.Empty(t, p.Findings(), "the last manifest has its own case")

	p.Fresh[1] = fine()
	require.Equal(t, []Kind{History}, kindsOf(p))
	assert.Equal(t, matrix.Created, p.Findings()[0].Claim(p).Want)

	p.Seen[1] = seen(verdict.RefusedBySchema, "the first manifest")
	p.Seen[1].WasCutShort = true
	assert.Empty(t, p.Findings())
}

func TestAClaimExpectsWhatTheOlderPairDid(t *testing.T) {
	lastStep := func(c vary.Case, older, newer *Observation) *scenarios.Expect {
		p := onTwo(c, older, newer)
		steps := p.Findings()[0].Claim(p).Case.Steps
		return steps[len(steps)-1].Expect
	}
	plain, counted := varytest.Case(t, varytest.Apply(cpu)), varytest.Case(t, varytest.Apply(cpu), varytest.Count, varytest.Count)
	assert.Equal(t, map[string]*string{"spec.metrics[0].external.target.averageValue": new("2")}, lastStep(plain, fine(), fine(withTarget("s0", "3"))).Fields)
	assert.Equal(t, &scenarios.Expect{Request: "/a"}, lastStep(plain, fine(asking("GET /a")), fine(asking("GET /b"))))
	assert.Equal(t, &scenarios.Expect{Request: "page=1", Absent: true}, lastStep(plain, fine(asking("GET /a")), fine(asking("GET /a page=1"))))
	assert.Equal(t, map[string]*string{"spec.replicas": new("4")}, lastStep(counted, fine(counting(4, Unknown)), fine(counting(5, 1))).Fields)
}

const jobCheck = "expect: {kind: Job, fields: {spec.suspend: true}}"

func TestAClaimChecksTheJobsOnlyIfTheyDiffer(t *testing.T) {
	c := varytest.Case(t, varytest.Apply(cpu), jobCheck)
	claim := func(older, newer *Observation) Claim {
		p := onTwo(c, older, newer)
		return p.Findings()[0].Claim(p)
	}
	lost := claim(fine(keeping(false)), fine(keeping(true)))
	assert.Equal(t, c.Steps, lost.Case.Steps)
	assert.Equal(t, 0, lost.Bad)
	assert.Contains(t, lost.Title(), "on an older version")
	assert.Contains(t, claim(fine(keeping(true)), fine(keeping(false))).Title(), "on a newer version")
	assert.Equal(t, c.Steps[:1], claim(fine(keeping(true)), seen(verdict.JobRefused, "invalid")).Case.Steps)
}

func TestTheFieldsOfOneBlockOfAJobAreLostAsOne(t *testing.T) {
	c := varytest.Case(t, varytest.Apply(cpu), jobCheck)
	group := func(path string) string {
		older, newer := fine(), fine()
		older.JobField = &JobField{Path: path}
		newer.JobField = &JobField{Path: path, IsKept: true}
		return onTwo(c, older, newer).Findings()[0].Group()
	}
	assert.Equal(t, group("spec.successPolicy.rules[0].succeededCount"), group("spec.successPolicy.rules[0].succeededIndexes"))
	assert.NotEqual(t, group("spec.suspend"), group("spec.managedBy"))
	assert.NotEqual(t, group("spec.template.spec.hostUsers"), group("spec.template.spec.os.name"))
}

func TestAJobsFieldIsReadOnceItIsAtRest(t *testing.T) {
	c := varytest.Case(t, varytest.Apply(cpu), jobCheck)
	field := func(atRest bool, samples ...trace.Sample) *JobField {
		events := []trace.Event{{Step: &trace.Step{Number: 2}}, {Expectation: &trace.Expectation{Samples: samples, AtRest: atRest}}}
		return Observe(c, &trace.Trace{Events: events}).JobField
	}
	absent, present := trace.Sample{Value: "absent", Mismatch: "not true"}, trace.Sample{Value: "true"}
	assert.Equal(t, &JobField{Path: "spec.suspend", IsKept: true}, field(true, absent, present))
	assert.Equal(t, &JobField{Path: "spec.suspend"}, field(true, absent))
	assert.Nil(t, field(false, absent))
}

func TestAClaimDoesNotHoldIfRunWouldSeeNoDifference(t *testing.T) {
	p := onTwo(varytest.Case(t, varytest.Apply(cpu)), fine(), fine(withTarget("any-name", "3")))
	claim := p.Findings()[0].Claim(p)
	assert.False(t, claim.Holds(p))
	p.Seen[1].AsScenario.Outcome = matrix.Wrong
	p.Seen[1].AsScenario.Reason = verdict.Unmet
	assert.True(t, claim.Holds(p))
	assert.Equal(t, []scenarios.Known{{Kubernetes: "1.30", KEDA: "2.20.2", Outcome: matrix.Wrong, Reason: scenarios.AnyOf{"unmet"}}}, claim.Scenario(p).Known)
}

func TestCountsAreReadAndNotJudged(t *testing.T) {
	c := varytest.Case(t, varytest.Apply(cpu), varytest.Count, varytest.Count, varytest.Count)
	sample := []trace.Sample{{Value: "spec.replicas 3", Count: new(3), Mismatch: "not 0"}}
	o := Observe(c, &trace.Trace{Events: []trace.Event{
		{Step: &trace.Step{Number: 2}}, {Expectation: &trace.Expectation{Samples: sample, AtRest: true}},
		{Step: &trace.Step{Number: 3}}, {Expectation: &trace.Expectation{Samples: sample}},
		{State: &trace.State{Kind: "ScaledObject", HPA: &trace.HPA{Name: "h"}}},
	}})
	assert.Equal(t, []Count{3, Unknown, Unknown}, o.Counts)
	assert.Equal(t, matrix.Created, o.Outcome)
	assert.Equal(t, matrix.Wrong, o.AsScenario.Outcome)
}

func TestAMissingCloudIdentityIsALimitOfTheSuite(t *testing.T) {
	for words, isDecisive := range map[string]bool{"failed to refresh cached credentials, no EC2 IMDS role found": false, "no query given": true} {
		failures := &trace.Failures{Error: words, InARow: 9, Seconds: 9}
		o := Observe(varytest.Case(t, varytest.Apply(cpu)), &trace.Trace{Events: []trace.Event{{Reconciles: &trace.Reconciles{Failures: failures}}}})
		assert.Equal(t, isDecisive, o.IsDecisive(), words)
	}
}

func TestABuiltInScenarioMustShowTheSameProblem(t *testing.T) {
	list, err := scenarios.Load()
	require.NoError(t, err)
	showing := func(words string) string {
		p := onTwo(varytest.Case(t, varytest.Apply(cpu)), fine(), seen(verdict.ReconcileFails, words))
		return NewBuiltIns(list, nil).Showing(p.Findings()[0].Claim(p), p)
	}
	assert.Equal(t, "cpu-metadata-type", showing("scaler cpu info: The 'type' setting is DEPRECATED and is removed"))
	assert.Empty(t, showing("scaler cpu info: something else"))
}

func TestADraftKeepsTextAsTextAndSendsACrashThePrivateWay(t *testing.T) {
	draft := func(bad *Observation) string {
		p := onTwo(varytest.Case(t, varytest.Apply(`triggers: [{type: "<b>", metadata: {}}]`)), fine(), bad)
		text, err := p.Findings()[0].Claim(p).Draft(p, "")
		require.NoError(t, err)
		return text
	}
	failure := draft(seen(verdict.ReconcileFails, "```\n# loud"))
	assert.Contains(t, failure, `# A ScaledObject (\<b\>) stops working`)
	assert.Contains(t, failure, "````text\n```\n# loud\n````")
	assert.Contains(t, failure, "| 1.30 | 2.12.1 | created |\n| 1.30 | 2.20.2 | error |")
	assert.NotContains(t, failure, "security/policy")
	assert.Contains(t, draft(seen(verdict.Crashed, "panic")), "security/policy")
}
