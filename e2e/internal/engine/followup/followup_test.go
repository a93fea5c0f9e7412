package followup

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

var forCheck = Options{Loads: []standin.Load{"10"}, RetryTimeOuts: true}

// recording is a Testbed that answers with the parts of recorded traces. testdata/objects.yaml says
// how they were recorded.
type recording struct {
	t      *testing.T
	traces map[string]*trace.Trace
	// edit, if set, may change or replace the traces of each call of Play.
	edit func(mode testbed.Mode, traces []*trace.Trace)
	// played describes each call of Play.
	played []string
}

func loadRecording(t *testing.T) *recording {
	text, err := os.ReadFile("testdata/traces.jsonl")
	require.NoError(t, err)
	r := &recording{t: t, traces: map[string]*trace.Trace{}}
	for line := range strings.Lines(string(text)) {
		recorded := new(trace.Trace)
		require.NoError(t, json.Unmarshal([]byte(line), recorded))
		r.traces[strings.TrimPrefix(recorded.Scenario, "default/")] = recorded
	}
	return r
}

// objects returns objects with the triggers and made-up values that their traces name.
func (r *recording) objects(names ...string) []Object {
	return lo.Map(names, func(name string, _ int) Object {
		triggers := lo.Map(r.traces[name].Triggers, func(trigger trace.PlayedTrigger, _ int) string { return fmt.Sprintf(`{"type": %q}`, trigger.Type) })
		object := Object{Scenario: scenarioOf(keda.ScaledObject, strings.Join(triggers, ","))}
		object.Name = name
		if madeUp := r.traces[name].MadeUp; madeUp != nil {
			object.MadeUp = &standin.MadeUp{Steps: object.Steps, Supplied: madeUp}
		}
		return object
	})
}

func scenarioOf(kind, triggers string) testbed.Scenario {
	object := &scenarios.Object{
		Reference: scenarios.Reference{Kind: kind, Name: "app"},
		JSON:      fmt.Appendf(nil, `{"kind": %q, "spec": {"triggers": [%s]}}`, kind, triggers),
	}
	return testbed.Scenario{Scenario: &scenarios.Scenario{Steps: []scenarios.Step{{Apply: object}}}}
}

func (r *recording) HasStandIns() bool                       { return true }
func (r *recording) Requests(served testbed.Served) []string { return served.Requests }
func (r *recording) Conclude([]*trace.Trace)                 {}

func (r *recording) Serve(_ context.Context, scenario testbed.Scenario) []testbed.Served {
	return lo.Map(r.traces[scenario.Name].Triggers, func(trigger trace.PlayedTrigger, _ int) testbed.Served { return testbed.Served{PlayedTrigger: trigger} })
}

var modeNames = map[testbed.Mode]string{testbed.AsGiven: "own", testbed.Varied: "varied", testbed.WithoutStandIns: "without", testbed.UnderLoad: "load"}

func (r *recording) Play(_ context.Context, mode testbed.Mode, list []testbed.Scenario) []*trace.Trace {
	description := modeNames[mode] + ":"
	var traces []*trace.Trace
	for _, scenario := range list {
		description += " " + scenario.Name
		whole := r.traces[scenario.Name]
		if mode == testbed.WithoutStandIns {
			whole = followUpIn(whole, func(event trace.Event) *trace.Trace { return event.WithoutStandIns })
		}
		if replaced := r.replacedIn(scenario); replaced != nil {
			description += fmt.Sprint(replaced)
			whole = followUpIn(whole, func(event trace.Event) *trace.Trace {
				if event.Variation == nil || !slices.Equal(event.Variation.Positions, replaced) {
					return nil
				}
				return &event.Variation.Trace
			})
		}
		if mode == testbed.UnderLoad {
			whole = followUpIn(whole, func(event trace.Event) *trace.Trace { return event.UnderLoad })
		}
		require.NotNil(r.t, whole, "no such run was recorded: %s", description)
		traces = append(traces, withoutFollowUps(whole))
	}
	r.played = append(r.played, description)
	if r.edit != nil {
		r.edit(mode, traces)
	}
	return traces
}

// replacedIn returns the positions at which a scenario has other triggers than its object.
func (r *recording) replacedIn(scenario testbed.Scenario) []int {
	var positions []int
	for i, triggerType := range scenario.ReadSubject().TriggerTypes() {
		if triggerType != r.traces[scenario.Name].Triggers[i].Type {
			positions = append(positions, i)
		}
	}
	return positions
}

func followUpIn(whole *trace.Trace, of func(trace.Event) *trace.Trace) *trace.Trace {
	for _, event := range lo.FromPtr(whole).Events {
		if found := of(event); found != nil {
			return found
		}
	}
	return nil
}

func withoutFollowUps(whole *trace.Trace) *trace.Trace {
	events := lo.Filter(whole.Events, func(event trace.Event, _ int) bool {
		return event.Variation == nil && event.WithoutStandIns == nil && event.UnderLoad == nil
	})
	return &trace.Trace{Scenario: whole.Scenario, Start: whole.Start, Missing: whole.Missing, Events: events}
}

func (r *recording) play(options Options, names ...string) []*trace.Trace {
	return Play(r.t.Context(), r, options, r.objects(names...))
}

func reasonsOf(traces []*trace.Trace) []verdict.Reason {
	return lo.Map(traces, func(seen *trace.Trace, _ int) verdict.Reason { return judge.Judge(seen).Reason })
}

func timedOut(reconciling bool) *trace.Trace {
	return &trace.Trace{Events: []trace.Event{{Stop: &trace.Stop{Words: "step 1", TimedOut: true, Reconciling: reconciling}}}}
}

var crash = trace.Event{Crash: &trace.Crash{Component: "operator", Words: "panic"}}

func TestEachObjectGetsTheRunsThatItNeeds(t *testing.T) {
	r := loadRecording(t)
	names := []string{"sound", "no-query", "hidden", "refused"}
	traces := r.play(forCheck, names...)
	assert.Equal(t, []string{
		"own: sound no-query hidden refused",
		"varied: hidden[0 1] hidden[1] hidden[0]",
		"without: no-query",
		"load: sound",
	}, r.played)
	assert.Equal(t, []verdict.Reason{verdict.HPACreated, verdict.ReconcileFails, verdict.ReconcileFails, verdict.RefusedBySchema}, reasonsOf(traces))
	for i, name := range names {
		assert.Equal(t, judge.Judge(r.traces[name]).Quote, judge.Judge(traces[i]).Quote, name)
	}
	assert.NotEmpty(t, judge.Judge(traces[0]).Scaling)
}

func TestThereIsNoCopyUnderLoadWithoutLoads(t *testing.T) {
	r := loadRecording(t)
	r.play(Options{}, "sound")
	assert.Equal(t, []string{"own: sound"}, r.played)
}

func TestAnObjectWhoseFollowUpIsInterruptedHasNoTrace(t *testing.T) {
	r := loadRecording(t)
	r.edit = func(mode testbed.Mode, traces []*trace.Trace) {
		if mode != testbed.AsGiven {
			clear(traces)
		}
	}
	traces := r.play(forCheck, "sound", "no-query", "hidden", "refused")
	assert.Equal(t, []*trace.Trace{nil, nil, nil}, traces[:3])
	assert.NotNil(t, traces[3])
}

func TestACrashThatNeedsAMadeUpValueIsAWarning(t *testing.T) {
	r := loadRecording(t)
	r.edit = func(mode testbed.Mode, traces []*trace.Trace) {
		if mode == testbed.AsGiven {
			traces[0].Add(crash)
		}
	}
	judgement := judge.Judge(r.play(forCheck, "no-query")[0])
	assert.NotEqual(t, matrix.Crash, judgement.Outcome)
	assert.Contains(t, judgement.Warnings, matrix.CrashWithMadeUp)

	r.edit = func(_ testbed.Mode, traces []*trace.Trace) { traces[0].Add(crash) }
	judgement = judge.Judge(r.play(forCheck, "no-query")[0])
	assert.Equal(t, matrix.Crash, judgement.Outcome)
	assert.NotContains(t, judgement.Warnings, matrix.CrashWithMadeUp)
}

func TestACrashThatALaterRunAttributesReachesTheJoinedTrace(t *testing.T) {
	r := loadRecording(t)
	var variation *trace.Trace
	r.edit = func(mode testbed.Mode, traces []*trace.Trace) {
		switch mode {
		case testbed.Varied:
			variation = traces[0]
		case testbed.UnderLoad:
			variation.Add(crash)
		}
	}
	assert.Equal(t, []verdict.Reason{verdict.HPACreated, verdict.Crashed}, reasonsOf(r.play(forCheck, "sound", "hidden")))
}

// holdUp makes the object "refused" one that keeps the operator busy for good, in every run that it is part of.
func holdUp(_ testbed.Mode, traces []*trace.Trace) {
	isSlow := func(seen *trace.Trace) bool { return seen.Scenario == "default/refused" }
	if slices.ContainsFunc(traces, isSlow) {
		for i, seen := range traces {
			traces[i] = timedOut(isSlow(seen))
		}
	}
}

func TestWhatTimedOutIsPlayedAgainWithoutTheSlowObject(t *testing.T) {
	r := loadRecording(t)
	r.edit = holdUp
	traces := r.play(forCheck, "sound", "refused", "no-query")
	assert.Equal(t, []string{"own: sound refused no-query", "own: sound no-query", "own: refused", "without: no-query", "load: sound"}, r.played)
	assert.Equal(t, []verdict.Reason{verdict.HPACreated, verdict.TimedOut, verdict.ReconcileFails}, reasonsOf(traces))
}

func TestNothingIsPlayedTwiceWithTheSameNeighbours(t *testing.T) {
	for _, names := range [][]string{{"refused"}, {"refused", "refused"}} {
		r := loadRecording(t)
		r.edit = func(_ testbed.Mode, traces []*trace.Trace) {
			for i := range traces {
				traces[i] = timedOut(len(names) == 1)
			}
		}
		r.play(forCheck, names...)
		assert.Len(t, r.played, 1)
	}
}

func TestScenarioFilesAreNotRetried(t *testing.T) {
	r := loadRecording(t)
	r.edit = holdUp
	r.play(Options{}, "refused", "refused")
	assert.Len(t, r.played, 1)
}

func TestAFindingBeforeATimeOutIsNotRetried(t *testing.T) {
	for _, affected := range []testbed.Mode{testbed.AsGiven, testbed.UnderLoad} {
		r := loadRecording(t)
		r.edit = func(mode testbed.Mode, traces []*trace.Trace) {
			if mode == affected {
				traces[0].Events = append([]trace.Event{crash}, timedOut(false).Events...)
			}
		}
		assert.Equal(t, []verdict.Reason{verdict.Crashed, verdict.HPACreated}, reasonsOf(r.play(forCheck, "sound", "sound")))
		assert.Len(t, r.played, 2)
	}
}

func TestACopyUnderLoadThatTimedOutIsPlayedAgain(t *testing.T) {
	r := loadRecording(t)
	r.edit = func(mode testbed.Mode, traces []*trace.Trace) {
		if mode == testbed.UnderLoad && len(traces) > 1 {
			traces[0] = timedOut(false)
		}
	}
	traces := r.play(forCheck, "sound", "sound")
	assert.Equal(t, []string{"own: sound sound", "load: sound sound", "load: sound"}, r.played)
	assert.NotEmpty(t, judge.Judge(traces[0]).Scaling)
}
