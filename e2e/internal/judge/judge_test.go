package judge

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

const refused = "error creating kafka client: dial tcp 127.0.0.1:9092: connect: connection refused"

type events = []trace.Event

func judged(all ...events) Judgement { return Judge(&trace.Trace{Events: slices.Concat(all...)}) }

func state(s trace.State) events { return events{{State: &s}} }

func withHPA(spec string, pause map[string]string) events {
	return state(trace.State{Kind: "ScaledObject", Pause: pause, HPA: &trace.HPA{Name: "h", Spec: json.RawMessage(spec)}})
}

func failing(words string, inARow int, seconds float64) events {
	return events{{Reconciles: &trace.Reconciles{Failures: &trace.Failures{Error: words, InARow: inARow, Seconds: seconds}}}}
}

func provoked(afterLabel int, afterStatus ...int) (all events) {
	for _, writes := range afterStatus {
		all = append(all, trace.Event{Provocation: &trace.Provocation{Stimulus: trace.StatusChange, HPAWrites: writes}})
	}
	return append(all, trace.Event{Provocation: &trace.Provocation{Stimulus: trace.ExtraLabel, HPAWrites: afterLabel}})
}

func readings(times int, failures ...string) events {
	return slices.Repeat(events{{Reading: &trace.Reading{Failures: failures}}}, times)
}

// expected has a sample for each value; all but 12 are mismatches.
func expected(atRest bool, needsPods string, values ...string) events {
	seen := &trace.Expectation{AtRest: atRest, NeedsPods: needsPods}
	for _, value := range values {
		seen.Samples = append(seen.Samples, trace.Sample{Value: value, Mismatch: map[bool]string{true: value + ", not 12"}[value != "12"]})
	}
	return events{{Expectation: seen}}
}

func varied(all ...events) events {
	return events{{Variation: &trace.Variation{Replaced: []string{"trigger 1 (kafka)"}, Trace: trace.Trace{Events: slices.Concat(all...)}}}}
}

var (
	sound    = withHPA(`{"minReplicas": 1, "maxReplicas": 9}`, nil)
	timedOut = events{{Stop: &trace.Stop{Words: "step 2: too slow", TimedOut: true}}}
	stored   = events{{Admission: &trace.Admission{Subject: true}}}
	removed  = events{{Step: &trace.Step{Action: trace.Delete, Subject: true}}}
)

func TestReasons(t *testing.T) {
	const invalid = `ScaledObject.keda.sh "app" is invalid: spec: Invalid value: "object": `
	const raced = invalid + "internal error: runtime error: index out of range [5] with length 4 evaluating rule: too many"
	const pinned, free = `{"minReplicas": 2, "maxReplicas": 2}`, `{"minReplicas": 1, "maxReplicas": 9}`
	unanswered := state(trace.State{Kind: "ScaledObject", Triggers: []string{"external"}, HPA: &trace.HPA{}})
	for name, test := range map[string]struct {
		events   []events
		reason   verdict.Reason
		message  string
		warnings []matrix.Warning
	}{
		"no evidence":             {nil, verdict.NoEvidence, "nothing shows", nil},
		"an HPA":                  {[]events{provoked(0, 0), sound}, verdict.HPACreated, "HPA h", nil},
		"a job that is not ready": {[]events{state(trace.State{Kind: "ScaledJob"})}, verdict.NoEvidence, "", nil},
		"no HPA for no reason":    {[]events{state(trace.State{Kind: "ScaledObject"})}, verdict.HPAMissing, "", nil},
		"only a dry run":          {[]events{{{Admission: &trace.Admission{Subject: true, DryRun: true}}}, state(trace.State{})}, verdict.DryRun, "", nil},
		"deleted":                 {[]events{stored, removed, state(trace.State{})}, verdict.Released, "", nil},
		"gone after it came back": {[]events{stored, removed, stored, state(trace.State{})}, verdict.NoEvidence, "", nil},
		"held in silence":         {[]events{state(trace.State{Kind: "ScaledObject", Deleting: true, Finalizer: true})}, verdict.NoEvidence, "finalizer", nil},
		"a tolerated refusal":     {[]events{{{Refusal: &trace.Refusal{Words: "no", Tolerated: true}}}, sound}, verdict.HPACreated, "", nil},
		"failed open":             {[]events{sound, {{Log: &trace.Log{FailedOpen: "v"}}}}, verdict.FailedOpen, "unchecked", nil},

		"a validation rule that refuses": {[]events{{{Refusal: &trace.Refusal{Words: invalid + "too many"}}}}, verdict.RefusedBySchema, "too many", nil},
		"a rule that lacks its field":    {[]events{{{Refusal: &trace.Refusal{Words: invalid + "no such key: max evaluating rule: too many"}}}}, verdict.RefusedBySchema, "no such key", nil},
		"a race in a rule":               {[]events{{{Refusal: &trace.Refusal{Words: raced}}}}, verdict.ClusterFault, "race in the API server", nil},
		"a race that a step tolerates":   {[]events{{{Refusal: &trace.Refusal{Words: raced, Tolerated: true}}}, sound}, verdict.ClusterFault, "", nil},
		"a race in the operator's write": {[]events{sound, {{Log: &trace.Log{Errors: []string{raced}}}}}, verdict.ClusterFault, "", nil},
		"a crash beside a race":          {[]events{{{Refusal: &trace.Refusal{Words: raced}}, {Crash: &trace.Crash{}}}}, verdict.Crashed, "", nil},

		"an error behind an old HPA":   {[]events{failing("bad type", 3, 1), sound}, verdict.ReconcileFails, "bad type", nil},
		"an error that has not lasted": {[]events{failing("bad type", 2, 1), timedOut}, verdict.TimedOut, "", nil},
		"a conflict of a moment":       {[]events{failing("the object has been modified", 9, 2), timedOut}, verdict.TimedOut, "", nil},

		"a write after each change":   {[]events{provoked(2, 2, 1, 2), sound}, verdict.HPARewritten, "rewriting", nil},
		"writes with no stimulus":     {[]events{{{Reconciles: &trace.Reconciles{HPAWrites: 30}}}, sound}, verdict.HPARewritten, "", nil},
		"two changes are too few":     {[]events{provoked(0, 2, 2), sound}, verdict.HPACreated, "", nil},
		"one quiet change":            {[]events{provoked(2, 2, 2, 0), sound}, verdict.HPACreated, "", []matrix.Warning{matrix.RedundantUpdate}},
		"one write removes the label": {[]events{provoked(1, 0), sound}, verdict.HPACreated, "", nil},
		"a loop for want of an external scaler": {[]events{provoked(2, 2, 2, 2), unanswered},
			verdict.ServerAbsent, "external scaler", []matrix.Warning{matrix.BackendUnreachable}},

		"a trigger that always fails":  {[]events{readings(3, "bad zone"), sound}, verdict.TriggerFails, "bad zone", nil},
		"a trigger that recovers":      {[]events{readings(2, "bad zone"), readings(1), sound}, verdict.HPACreated, "", nil},
		"reads that KEDA cut short":    {[]events{readings(3, "scaler with id 0 not found. Len = 0"), timedOut}, verdict.TimedOut, "", nil},
		"an absent server":             {[]events{readings(3, refused), sound}, verdict.HPACreated, "", []matrix.Warning{matrix.BackendUnreachable}},
		"a fault beside an absent one": {[]events{readings(3, refused, "bad zone"), sound}, verdict.TriggerFails, "bad zone", []matrix.Warning{matrix.BackendUnreachable}},
		"a metric that is not served":  {[]events{slices.Repeat(events{{Reading: &trace.Reading{Unserved: "no matching metrics"}}}, 3), sound}, verdict.TriggerFails, "cannot get its metric", nil},

		"a fault that a variation shows": {[]events{failing(refused, 1, 0), varied(failing("bad type", 3, 1))}, verdict.ReconcileFails, "without trigger 1 (kafka): bad type", nil},
		"a sound variation":              {[]events{failing(refused, 1, 0), varied(sound)}, verdict.ServerAbsent, "out of reach", nil},
		"a variation that is refused":    {[]events{failing(refused, 1, 0), varied(events{{Refusal: &trace.Refusal{}}})}, verdict.ServerAbsent, "", nil},
		"a variation with no answer":     {[]events{failing(refused, 1, 0), varied(timedOut)}, verdict.TimedOut, "", nil},

		"met at rest":              {[]events{expected(true, "", "1", "12"), sound}, verdict.HPACreated, "", nil},
		"met only in passing":      {[]events{expected(true, "", "1", "12", "24"), sound}, verdict.Unmet, "24, not 12", nil},
		"flapping":                 {[]events{expected(false, "", "12", "24", "12", "24", "12"), sound}, verdict.Flapping, "between 12 and 24", nil},
		"unmet, then a time-out":   {[]events{expected(true, "", "3"), expected(false, "", "4"), timedOut}, verdict.Unmet, "3, not 12", nil},
		"unmet, but not at rest":   {[]events{expected(false, "", "3"), timedOut}, verdict.TimedOut, "", nil},
		"unmet for want of pods":   {[]events{expected(true, "pods", "1"), sound}, verdict.NeedsPods, "no pod runs", nil},
		"met for want of pods":     {[]events{expected(true, "pods", "12"), sound}, verdict.NeedsPods, "", nil},
		"pods do not hide a wrong": {[]events{expected(true, "pods", "1"), expected(true, "", "3"), sound}, verdict.Unmet, "", nil},

		"pinned":              {[]events{withHPA(pinned, map[string]string{keda.PausedReplicas: "2"})}, verdict.HPAPinned, "", nil},
		"pinned elsewhere":    {[]events{withHPA(pinned, map[string]string{keda.PausedReplicas: "5"})}, verdict.PauseIgnored, "paused-replicas has no effect", nil},
		"one replica or none": {[]events{withHPA(`{"minReplicas": 1, "maxReplicas": 1}`, map[string]string{keda.Paused: "true"})}, verdict.PauseIgnored, "", nil},
		"not paused":          {[]events{withHPA(free, map[string]string{keda.Paused: "false"})}, verdict.HPACreated, "", nil},
		"scaling out goes on": {[]events{withHPA(free, map[string]string{keda.PausedScaleOut: "true"})}, verdict.PauseIgnored, "scale the target out", nil},
		"a job's replicas":    {[]events{state(trace.State{Kind: "ScaledJob", Ready: true, Pause: map[string]string{keda.PausedReplicas: "0"}})}, verdict.PauseIgnored, "starting Jobs", nil},

		"a panic, and then the exit": {[]events{{{Crash: &trace.Crash{Component: "operator"}}, {Crash: &trace.Crash{Component: "operator", Exit: "exit status 2"}}}}, verdict.Crashed, "exited (exit status 2)", nil},
		"a crash of two":             {[]events{{{Crash: &trace.Crash{Together: []string{"b"}}}}}, verdict.Crashed, "together with b", nil},
		"a crash at the start":       {[]events{{{Crash: &trace.Crash{AtStart: true}}}}, verdict.CrashedAtStart, "before any scenario", nil},
		"a crash that never recurs":  {[]events{sound, {{Crash: &trace.Crash{Unexplained: true, Words: "panic: once"}}}}, verdict.UnexplainedCrash, "panic: once", nil},
	} {
		t.Run(name, func(t *testing.T) {
			judgement := judged(test.events...)
			assert.Equal(t, test.reason, judgement.Reason)
			assert.Contains(t, judgement.Message(), test.message)
			assert.ElementsMatch(t, test.warnings, judgement.Warnings)
		})
	}
}

func TestEachRowOutranksThoseBelowIt(t *testing.T) {
	var all []events
	for _, row := range []struct {
		outcome matrix.Outcome
		add     events
	}{
		{matrix.Created, sound},
		{matrix.Deleted, state(trace.State{Kind: "ScaledObject", Deleting: true})},
		{matrix.Inconclusive, timedOut},
		{matrix.Wrong, expected(true, "", "3")},
		{matrix.Loop, provoked(2, 2, 2, 2)},
		{matrix.Error, failing("bad", 3, 1)},
		{matrix.Rejected, events{{Refusal: &trace.Refusal{Words: "no"}}}},
		{matrix.Crash, events{{Crash: &trace.Crash{}}}},
		{matrix.Incompatible, events{{Incompatible: &trace.Quote{Words: "no such API"}}}},
		{matrix.Inconclusive, events{{Fault: "etcd died"}}},
	} {
		all = append(all, row.add)
		assert.Equal(t, row.outcome, judged(all...).Outcome)
	}
}

func TestATriggerThatLacksItsCredentialIsNeitherFineNorAFinding(t *testing.T) {
	seen := &trace.Trace{Events: slices.Concat(readings(3, `Get "/api": unsupported protocol scheme ""`), sound)}
	assert.Equal(t, verdict.TriggerFails, Judge(seen).Reason)
	seen.Missing = []trace.Credential{absent(`Secret "mq"`, "host")}
	assert.Equal(t, verdict.CredentialMissing, Judge(seen).Reason)
}

func TestReadingGoesOnOnlyWhileAFailureIsInDoubt(t *testing.T) {
	for want, cases := range map[bool][]events{
		true:  {nil, readings(1, "bad zone"), readings(2, refused, "bad zone"), readings(5, "context canceled")},
		false: {readings(1), readings(1, refused), readings(3, "bad zone")},
	} {
		for _, seen := range cases {
			assert.Equal(t, want, NeedsAnotherReading(&trace.Trace{Events: seen}), "%+v", seen)
		}
	}
}

func TestSignaturesLeaveOutNamesNumbersAndAddresses(t *testing.T) {
	for _, same := range [][2]string{
		{`Get "a.example:9090/q?time=1": unsupported protocol scheme "a.example"`, `Get "b:1/q?time=2": unsupported protocol scheme "b"`},
		{"dial tcp 10.0.0.1:5432: bad reply", "dial tcp [::1]:80: bad reply"},
		{"MinReplicaCount=5 must be less than MaxReplicaCount=3", "MinReplicaCount=50 must be less than MaxReplicaCount=30"},
		{"the workload 'web' is managed by keda-hpa-web in shop/web", "the workload 'api' is managed by keda-hpa-api in ops/api"},
		{"spec.triggers[0].metadata.value must be a string", "spec.triggers.metadata.value must be a string"},
	} {
		assert.Equal(t, verdict.Signature(verdict.ReconcileFails, same[0]), verdict.Signature(verdict.ReconcileFails, same[1]))
	}
	noQuery := verdict.Signature(verdict.ReconcileFails, "error parsing metadata: no query given")
	assert.Equal(t, "reconcile-fails: error parsing metadata: no query given", noQuery)
	assert.Equal(t, verdict.RootCause(noQuery), verdict.RootCause(verdict.Signature(verdict.ReconcileFails, "trigger 0: error parsing prometheus metadata: no query given")))
	assert.NotEqual(t, verdict.RootCause(noQuery), verdict.RootCause(verdict.Signature(verdict.ReconcileFails, "error parsing metadata: no host given")))
	assert.NotEqual(t, verdict.RootCause(noQuery), verdict.RootCause(verdict.Signature(verdict.TriggerFails, "error parsing metadata: no query given")))
	assert.Empty(t, judged(sound).Signature())
}

func TestDifferencesShowWhatTheAPIServerChanged(t *testing.T) {
	const cpu, memory = `{"type":"Resource","resource":{"name":"cpu"}}`, `{"type":"Resource","resource":{"name":"memory"}}`
	assert.Equal(t, []matrix.Difference{{Path: "spec.metrics", Sent: "cpu, memory", Stored: "memory, cpu"}},
		differences([]byte(`{"metrics":[`+cpu+`,`+memory+`]}`), []byte(`{"metrics":[`+memory+`,`+cpu+`]}`)))

	stored := []byte(`{"metrics":[` + cpu + `],"behavior":{"scaleDown":{"selectPolicy":"Min"},"scaleUp":{"selectPolicy":"Max"}}}`)
	sent := withoutDefaults(stored, []byte(`{"scaleDown":{"selectPolicy":"Min"}}`), false)
	assert.Equal(t, []matrix.Difference{{Path: "spec.metrics", Stored: "cpu"}, {Path: "spec.behavior.scaleUp.selectPolicy", Stored: `"Max"`}}, differences(sent, stored))
	assert.Equal(t, "spec.metrics: sent none; stored cpu", describe(differences(sent, stored)))
}
