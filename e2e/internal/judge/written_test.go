package judge

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

func judgedAsChecked(all ...events) Judgement {
	return Judge(&trace.Trace{Triggers: []trace.PlayedTrigger{{Type: "cron"}}, Events: slices.Concat(all...)})
}

func admittedWith(warnings ...string) events {
	return events{{Admission: &trace.Admission{Subject: true, Warnings: warnings}}}
}

func TestEachAdmissionWarningIsQuoted(t *testing.T) {
	judgement := judgedAsChecked(admittedWith("one", "two"), sound)
	assert.Equal(t, matrix.Created, judgement.Outcome)
	assert.Equal(t, []matrix.Warning{matrix.AdmissionWarning}, judgement.Warnings)
	assert.Equal(t, []matrix.Quote{
		{From: "api-server", Text: "one", Warning: matrix.AdmissionWarning},
		{From: "api-server", Text: "two", Warning: matrix.AdmissionWarning},
	}, judgement.Evidence.Quotes)

	replayed := events{{WithoutStandIns: &trace.Trace{Events: sound}}}
	assert.Contains(t, judgedAsChecked(admittedWith("one"), replayed).Warnings, matrix.AdmissionWarning)
}

func TestOnlyTheObjectAsWrittenHasAdmissionWarnings(t *testing.T) {
	warned := admittedWith("one")
	for name, judgement := range map[string]Judgement{
		"none":             judgedAsChecked(stored, sound),
		"scenario":         judged(warned, sound),
		"load copy":        judgedAsChecked(stored, sound, events{{UnderLoad: &trace.Trace{Events: warned}}}),
		"broken variation": judgedAsChecked(stored, sound, varied(warned, failing("bad", 10, 5))),
	} {
		assert.NotContains(t, judgement.Warnings, matrix.AdmissionWarning, name)
	}
}
