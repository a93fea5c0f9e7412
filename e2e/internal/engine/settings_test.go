package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/matrix"
)

func engineWith(t *testing.T, given matrix.Settings) *Engine {
	settings, err := tidySettings(&given)
	require.NoError(t, err)
	return &Engine{settings: settings, redactor: redactors{}}
}

func TestEqualSettingsAreRecordedAlike(t *testing.T) {
	_, pair := pairOf(t, "1.26", "")
	e := engineWith(t, matrix.Settings{OperatorEnv: []string{"B=old", "A=", "B=x=y"}, OperatorFlags: []string{"--z", "--ca-dir=2", "--ca-dir=1"}})
	assert.Equal(t, &matrix.Settings{OperatorEnv: []string{"A=", "B=x=y"}, OperatorFlags: []string{"--ca-dir=2", "--ca-dir=1", "--z"}}, recordedSettings(e.settings, pair))
	assert.Nil(t, recordedSettings(matrix.Settings{}, pair))
}

func TestBadSettingsAreRefusedWithoutBeingQuoted(t *testing.T) {
	for _, settings := range []matrix.Settings{
		{OperatorEnv: []string{"hunter2"}}, {OperatorEnv: []string{"=hunter2"}}, {OperatorEnv: []string{"A B=hunter2"}},
		{OperatorFlags: []string{"token=hunter2"}}, {OperatorFlags: []string{"--token hunter2"}}, {OperatorFlags: []string{"--"}},
	} {
		_, err := tidySettings(&settings)
		require.ErrorIs(t, err, ErrInput, settings)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestWhatATestbedDependsOnCannotBeSet(t *testing.T) {
	e := engineWith(t, matrix.Settings{OperatorEnv: []string{"WATCH_NAMESPACE=shop"}, OperatorFlags: []string{"--zap-encoder=json"}})
	err := e.admitSettings()
	require.ErrorIs(t, err, ErrInput)
	assert.Regexp(t, `WATCH_NAMESPACE cannot be set, as .*\n.*--zap-encoder cannot be set`, err.Error())

	e = engineWith(t, matrix.Settings{OperatorEnv: []string{"https_proxy=http://proxy.invalid"}})
	require.ErrorContains(t, e.admitSettings(), "--allow-network")
	e.network = cluster.Open
	require.NoError(t, e.admitSettings())
}

func TestSecretsOfSettingsAreNeitherRecordedNorQuoted(t *testing.T) {
	_, pair := pairOf(t, "1.26", "")
	e := engineWith(t, matrix.Settings{OperatorFlags: []string{"--api-token=fifth-5ecret"}, OperatorEnv: []string{
		"AWS_SECRET_ACCESS_KEY=first-1secret", "DB=postgres://app:sec0nd-pass@db/app", "KEDA_BOUND_SERVICE_ACCOUNT_TOKEN_EXPIRY=1h",
		"KEDA_RESTRICT_SECRET_ACCESS=true", "OTEL_EXPORTER_OTLP_HEADERS=x-team=th1rd-value", "PIN=4711",
	}})
	require.NoError(t, e.admitSettings())
	assert.Equal(t, &matrix.Settings{OperatorFlags: []string{"--api-token=REDACTED"}, OperatorEnv: []string{
		"AWS_SECRET_ACCESS_KEY=REDACTED", "DB=postgres://app:REDACTED@db/app", "KEDA_BOUND_SERVICE_ACCOUNT_TOKEN_EXPIRY=1h",
		"KEDA_RESTRICT_SECRET_ACCESS=true", "OTEL_EXPORTER_OTLP_HEADERS=x-team=REDACTED", "PIN=REDACTED",
	}}, recordedSettings(e.settings, pair))
	assert.Equal(t, "REDACTED REDACTED REDACTED REDACTED true", e.testbedConfig().Hide("first-1secret sec0nd-pass th1rd-value fifth-5ecret true"))
}

func TestWebhooksAreLeftOutByTheFlagOrTheMatrix(t *testing.T) {
	_, pair := pairOf(t, "1.26", "2.12")
	_, beforeWebhooks := pairOf(t, "1.25", "2.9")
	assert.NotNil(t, asSet(matrix.Settings{}, pair).KEDA.Programs.Webhooks)

	without := asSet(matrix.Settings{NoWebhooks: true}, pair)
	assert.Nil(t, without.KEDA.Programs.Webhooks)
	assert.Equal(t, &matrix.Settings{NoWebhooks: true}, recordedSettings(matrix.Settings{}, without))
	assert.Nil(t, recordedSettings(matrix.Settings{}, beforeWebhooks))
}

func TestEveryNewCellGetsTheSettings(t *testing.T) {
	_, pair := pairOf(t, "1.26", "")
	e := engineWith(t, matrix.Settings{NoWebhooks: true})
	e.Out = t.TempDir()
	file, err := e.newResultsFile(checkCommand, nil, []matrix.Pair{pair})
	require.NoError(t, err)
	defer file.release()
	file.add(e.notRun(subjectOf("a", ""), pair, "not tried"))
	assert.Equal(t, &matrix.Settings{NoWebhooks: true}, file.results.Cells[0].Settings)
}
