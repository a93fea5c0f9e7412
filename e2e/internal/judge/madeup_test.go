package judge

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestAMadeUpValueCausesNoFinding(t *testing.T) {
	created := trace.Event{State: &trace.State{Kind: "ScaledJob", Ready: true}}
	crash := trace.Event{Crash: &trace.Crash{Component: "operator", Words: "panic"}}
	played := func(events ...trace.Event) *trace.Trace {
		return &trace.Trace{MadeUp: []string{"P"}, Triggers: []trace.PlayedTrigger{{Type: "redis"}}, Events: events}
	}
	assert.False(t, MayBeTheStandIns(played(created)))
	assert.Equal(t, []string{"a value of P"}, Judge(played(created)).Supplied)

	for name, event := range map[string]trace.Event{
		"a rejection":        {Refusal: &trace.Refusal{ByWebhook: true, Words: "denied"}},
		"a crash":            crash,
		"a crash under load": {UnderLoad: &trace.Trace{Events: []trace.Event{crash}}},
		"a variation":        {Variation: &trace.Variation{Trace: trace.Trace{Events: []trace.Event{crash}}}},
	} {
		seen := played(created, event)
		assert.True(t, MayBeTheStandIns(seen), name)

		seen.Events = append(seen.Events, trace.Event{WithoutStandIns: &trace.Trace{Events: []trace.Event{created}}})
		assert.False(t, MayBeMadeUp(seen), name)
		assert.Equal(t, verdict.JobReady, Judge(seen).Reason, name)
		assert.Empty(t, Judge(seen).Supplied, name)
		assert.Equal(t, name != "a rejection", slices.Contains(Judge(seen).Warnings, matrix.CrashWithMadeUp), name)
	}
}

func TestWhatMadeUpValuesCannotCauseIsNotTriedWithoutThem(t *testing.T) {
	refusal := &trace.FailedWrite{OfJob: true, Code: 422, Words: "invalid"}
	for reason, event := range map[verdict.Reason]trace.Event{
		verdict.JobRefused: {FailedWrite: refusal},
		verdict.TimedOut:   {UnderLoad: &trace.Trace{Events: timedOut}},
	} {
		seen := checkedWith([]trace.PlayedTrigger{onStandIn}, readings(1), sound, events{event})
		seen.MadeUp = []string{"P"}
		assert.Equal(t, reason, Judge(seen).Reason)
		assert.False(t, MayBeMadeUp(seen), reason)
	}
}
