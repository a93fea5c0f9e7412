package manifest

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func secretiveInput(t *testing.T) *Input {
	return mustRead(t,
		scaledObject("name: a.b, namespace: shop", "name: app", `{type: rabbitmq, authenticationRef: {name: login}, metadata: {value: 60, q: "${x}",
  host: "amqp://app:canary-1@mq", apiKey: canary-2, password: 90817263, dsnFromEnv: DSN}}`),
		deployment("name: app", `args: [--password=canary-3], env: [{name: DSN, value: "postgres://canary-4/db"}, {name: API_TOKEN, value: canary-5}]`),
		object(kedaAPIVersion, kindAuthentication, "name: login", "spec: {secretTargetRef: [{name: login, key: a}], hashiCorpVault: {credential: {token: canary-6}}}"),
		object("v1", "Secret", "name: login", "data: {a: "+base64.StdEncoding.EncodeToString([]byte("canary-7"))+"}\nstringData: {b: canary-8, tls: enable, db: shop}"))
}

func TestTheRedactorKnowsEverySecretOfTheInput(t *testing.T) {
	hidden := secretiveInput(t).Redactor().String("canary-1 canary-2 canary-3 postgres://canary-4/db canary-5 canary-6 canary-7 canary-8 90817263 in shop/a.b")
	assert.Equal(t, strings.Repeat("REDACTED ", 9)+"in shop/a.b", hidden)
}

func TestASavedScenarioLoadsAndHoldsNoSecret(t *testing.T) {
	input, dir := secretiveInput(t), filepath.Join(t.TempDir(), "new")
	trial := input.Trials()[0]
	cells := []matrix.Cell{
		{Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: matrix.Rejected},
		{Kubernetes: "1.25.3", KEDA: "2.12.1", Outcome: matrix.Created},
		{Kubernetes: "1.21.2", KEDA: "2.8.2", Outcome: matrix.Inconclusive},
	}
	path, err := trial.Save(dir, cells, input.Redactor())
	require.NoError(t, err)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotRegexp(t, `canary|Y2FuYXJ5|90817263`, string(text))

	loaded, err := scenarios.Load(dir)
	require.NoError(t, err)
	i := slices.IndexFunc(loaded, func(s *scenarios.Scenario) bool { return s.Name == "shop-a-b" })
	require.GreaterOrEqual(t, i, 0)
	saved := Trial{Scenario: loaded[i]}
	assert.Equal(t, []scenarios.Known{{Kubernetes: "1.30", KEDA: "2.20.2", Outcome: matrix.Rejected}}, saved.Scenario.Known)
	assert.Equal(t, steps(trial), steps(saved))
	assert.Contains(t, applied(t, saved, "ScaledObject a.b"), `"host":"amqp://app:redacted@mq","password":1,"q":"${x}","value":60}`)
	assert.Contains(t, applied(t, saved, "Deployment app"), `postgres://redacted/redacted`)
	assert.Contains(t, applied(t, saved, "Secret login"), `"tls":"enable"`)
	assert.Contains(t, applied(t, trial, "Secret login"), "canary-8", "saving must leave the trial as it was")
}

func TestSaveNeverOverwrites(t *testing.T) {
	input, dir := secretiveInput(t), t.TempDir()
	var paths []string
	for _, outcome := range []matrix.Outcome{matrix.Error, matrix.Loop, matrix.Error} {
		path, err := input.Trials()[0].Save(dir, []matrix.Cell{{Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: outcome}}, input.Redactor())
		require.NoError(t, err)
		paths = append(paths, filepath.Base(path))
	}
	assert.Equal(t, []string{"shop-a-b.yaml", "shop-a-b-2.yaml", "shop-a-b.yaml"}, paths)
}
