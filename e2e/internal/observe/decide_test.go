package observe

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

const refused = "error creating kafka client: dial tcp 127.0.0.1:9092: connect: connection refused"

func writes(afterLabel int, afterStatus ...int) *matrix.Writes {
	return &matrix.Writes{AfterStatusChanges: afterStatus, AfterExtraLabel: afterLabel}
}

func TestDecide(t *testing.T) {
	reordered := []matrix.Difference{{Path: "spec.metrics", Sent: "cpu, memory", Stored: "memory, cpu"}}
	for name, test := range map[string]struct {
		evidence Evidence
		outcome  matrix.Outcome
		message  string
		warnings []matrix.Warning
	}{
		"no evidence":       {Evidence{}, matrix.Inconclusive, "nothing shows", nil},
		"an HPA":            {Evidence{Subject: Reconciled, HPAName: "keda-hpa-app", Writes: writes(0, 0)}, matrix.Created, "keda-hpa-app", nil},
		"a ready job":       {Evidence{Subject: JobReady}, matrix.Created, "ScaledJob", nil},
		"paused":            {Evidence{Subject: Paused}, matrix.NoHPA, "paused", nil},
		"paused and pinned": {Evidence{Subject: Paused, HPAName: "h"}, matrix.Created, "HPA h", nil},
		"only a dry run":    {Evidence{Subject: NeverStored}, matrix.NoHPA, "dry run", nil},
		"released":          {Evidence{Subject: Released}, matrix.Deleted, "let go", nil},
		"held in silence":   {Evidence{Subject: Held}, matrix.Inconclusive, "finalizer", nil},
		"held by an error":  {Evidence{Subject: Held, Failure: "denied"}, matrix.Error, "denied", nil},
		"an old HPA":        {Evidence{Subject: Reconciled, HPAName: "h", Failure: "bad type"}, matrix.Error, "bad type", nil},
		"by the schema":     {Evidence{Refusal: `ScaledObject "a" is invalid`}, matrix.Rejected, "schema: ScaledObject", nil},
		"by the webhook":    {Evidence{Refusal: `admission webhook "v" denied the request`, Ignored: []string{"x"}}, matrix.Rejected, "webhook: admission", nil},
		"an exit":           {Evidence{Crash: &keda.Crash{Component: "operator", Exit: "exit status 2", Words: "panic: nil"}}, matrix.Crash, "operator exited (exit status 2): panic: nil", nil},
		"a panic that fails open": {Evidence{Crash: &keda.Crash{Component: "webhooks", Words: "panic: nil"}, FailedOpen: "v"},
			matrix.Crash, "webhooks panicked and recovered", nil},
		"failed open without a panic": {Evidence{Subject: Reconciled, HPAName: "h", FailedOpen: "v"}, matrix.Inconclusive, "unchecked", nil},
		"a time-out":                  {Evidence{Subject: Reconciled, HPAName: "h", Undecided: "step 2: too slow"}, matrix.Inconclusive, "step 2", nil},
		"a write after each change": {Evidence{Subject: Reconciled, HPAName: "h", Writes: writes(2, 2, 1, 2), Differences: reordered},
			matrix.Loop, "spec.metrics: sent cpu, memory; stored memory, cpu", nil},
		"writes with no stimulus": {Evidence{Subject: Reconciled, HPAName: "h", Writes: &matrix.Writes{Unprovoked: 30}}, matrix.Loop, "rewriting", nil},
		"two changes are too few": {Evidence{Subject: Reconciled, HPAName: "h", Writes: writes(0, 2, 2)}, matrix.Created, "", nil},
		"one quiet change": {Evidence{Subject: Reconciled, HPAName: "h", Writes: writes(2, 2, 2, 0)},
			matrix.Created, "", []matrix.Warning{matrix.RedundantUpdate}},
		"one write removes the label": {Evidence{Subject: Reconciled, HPAName: "h", Writes: writes(1, 0)}, matrix.Created, "", nil},
		"an absent server": {Evidence{Failure: refused, OperatorErrors: []string{refused}},
			matrix.Inconclusive, "out of reach", []matrix.Warning{matrix.BackendUnreachable}},
		"an absent server beside an HPA": {Evidence{Subject: Reconciled, HPAName: "h", OperatorErrors: []string{"other", refused}},
			matrix.Created, "", []matrix.Warning{matrix.BackendUnreachable}},
		"a loop that an absent external scaler causes": {Evidence{Subject: Reconciled, HPAName: "h", Unanswered: true, Writes: writes(2, 2, 2, 2)},
			matrix.Inconclusive, "external scaler", []matrix.Warning{matrix.BackendUnreachable}},
		"several warnings": {Evidence{Subject: Reconciled, HPAName: "h", Dropped: []string{"a", "b"}, Ignored: []string{"c"}, OtherHPAs: []string{"old"}},
			matrix.Created, "", []matrix.Warning{matrix.DroppedField, matrix.IgnoredValidation, matrix.SecondHPA}},
	} {
		t.Run(name, func(t *testing.T) {
			finding := Decide(test.evidence)
			assert.Equal(t, test.outcome, finding.Outcome)
			assert.Contains(t, finding.Message, test.message)
			assert.ElementsMatch(t, test.warnings, finding.Warnings)
		})
	}
}

func TestEachRowOutranksThoseBelowIt(t *testing.T) {
	var e Evidence
	for _, row := range []struct {
		outcome matrix.Outcome
		add     func()
	}{
		{matrix.Created, func() { e.Subject, e.HPAName = Reconciled, "h" }},
		{matrix.Deleted, func() { e.Subject = Released }},
		{matrix.Wrong, func() { e.Unmet = "unmet" }},
		{matrix.Loop, func() { e.Writes = writes(2, 2, 2, 2) }},
		{matrix.Error, func() { e.Failure = "failure" }},
		{matrix.Rejected, func() { e.Refusal = "refusal" }},
		{matrix.Crash, func() { e.Crash = &keda.Crash{} }},
		{matrix.Incompatible, func() { e.Incompatibility = "no such API" }},
		{matrix.Inconclusive, func() { e.Fault = "etcd died" }},
	} {
		row.add()
		assert.Equal(t, row.outcome, Decide(e).Outcome)
	}
}

func TestDifferencesShowWhatTheAPIServerChanged(t *testing.T) {
	const cpu, memory = `{"type":"Resource","resource":{"name":"cpu"}}`, `{"type":"Resource","resource":{"name":"memory"}}`
	assert.Equal(t, []matrix.Difference{{Path: "spec.metrics", Sent: "cpu, memory", Stored: "memory, cpu"}},
		Differences([]byte(`{"metrics":[`+cpu+`,`+memory+`]}`), []byte(`{"metrics":[`+memory+`,`+cpu+`]}`)))

	stored := []byte(`{"metrics":[` + cpu + `],"behavior":{"scaleDown":{"selectPolicy":"Min"},"scaleUp":{"selectPolicy":"Max"}}}`)
	sent := WithoutDefaults(stored, []byte(`{"scaleDown":{"selectPolicy":"Min"}}`), false)
	assert.Equal(t, []matrix.Difference{{Path: "spec.metrics", Stored: "cpu"}, {Path: "spec.behavior.scaleUp.selectPolicy", Stored: `"Max"`}}, Differences(sent, stored))
	assert.Equal(t, "spec.metrics: sent none; stored cpu", describe(Differences(sent, stored)))
}

func TestMissingIgnoresValuesThatWereOnlyRespelled(t *testing.T) {
	assert.Equal(t, []string{"spec.triggers[0].new"}, Missing("",
		[]byte(`{"spec":{"cpu":"0.5","unset":null,"triggers":[{"type":"cpu","new":"x"}]}}`),
		[]byte(`{"spec":{"cpu":"500m","triggers":[{"type":"cpu"}]}}`)))
}
