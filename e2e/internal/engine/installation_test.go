package engine

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func readWithKEDA(t *testing.T, values string, request Manifests) *Input {
	request.Paths = []string{"-"}
	request.Stdin = strings.NewReader(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: keda}, spec: {chart: {spec: {chart: keda}}, values: ` + values + `}}
---
{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}}
---
{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, metadata: {name: job}}`)
	input, err := ReadInput(request, Options{}, nil)
	require.NoError(t, err)
	return input
}

func TestTheInputsSettingsHoldUnlessFlagsSayOtherwise(t *testing.T) {
	const values = `{http: {timeout: 9000}, permissions: {operator: {restrict: {secret: true}}}, env: [{name: KEDA_API_TOKEN, value: hunter2}], extraArgs: {keda: {zap-log-level: info}}}`
	_, pair := pairOf(t, "1.30", "2.20")
	settingsWith := func(request Manifests, given ...string) string {
		input := readWithKEDA(t, values, request)
		return new(engineWith(t, matrix.Settings{OperatorEnv: given}).settingsFor(input.subjectsOf(input.Input)[0], pair)).String()
	}
	assert.Equal(t, "--operator-env KEDA_HTTP_DEFAULT_TIMEOUT=9000 --operator-env KEDA_RESTRICT_SECRET_ACCESS=true", settingsWith(Manifests{}))
	assert.Equal(t, "--operator-env KEDA_HTTP_DEFAULT_TIMEOUT=9000 --operator-env KEDA_RESTRICT_SECRET_ACCESS=false", settingsWith(Manifests{}, "KEDA_RESTRICT_SECRET_ACCESS=false"))
	assert.Empty(t, settingsWith(Manifests{IgnoreOwnKEDA: true}))
}

func TestSomeChartsRegisterNoWebhookForScaledJobs(t *testing.T) {
	input := readWithKEDA(t, "{}", Manifests{})
	subjects := input.subjectsOf(input.Input)
	for release, lacksWebhook := range map[string]bool{"2.13": false, "2.14": true, "2.17": true, "2.18": false} {
		_, pair := pairOf(t, "1.30", release)
		assert.False(t, new(Engine).settingsFor(subjects[0], pair).NoWebhooks, release)
		assert.Equal(t, lacksWebhook, new(Engine).settingsFor(subjects[1], pair).NoWebhooks, release)
	}
}

func TestAPinnedReleaseIsTriedUnlessTheUserChoseOne(t *testing.T) {
	_, pair := pairOf(t, "1.30", "2.20")
	tried := func(tag string, usesPin bool) matrix.Version {
		input := readWithKEDA(t, "{image: {keda: {tag: "+tag+"}}}", Manifests{UsePinnedKEDA: usesPin})
		return input.WithPinnedKEDA(Options{}, []matrix.Pair{pair})[0].KEDA.Version
	}
	assert.EqualValues(t, "2.12.1", tried("2.12.1@sha256:abc", true))
	assert.EqualValues(t, "2.20.2", tried("2.12.1", false))
	assert.EqualValues(t, "2.20.2", tried("main", true))
}

func TestAHostFromASecretIsNamedAsSuch(t *testing.T) {
	s := &subject{secretHosts: []string{"to"}}
	assert.Equal(t, "failed to dial HOST-FROM-A-SECRET:5672, not auto:5672: lookup HOST-FROM-A-SECRET: no such host",
		s.nameSecretHosts("failed to dial to:5672, not auto:5672: lookup to: no such host"))
}
