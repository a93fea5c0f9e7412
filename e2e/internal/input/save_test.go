package input

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/input/secrets"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestASavedScenarioLoadsAndHoldsNoSecret(t *testing.T) {
	input, dir := readSecretive(t, secrets.Real), filepath.Join(t.TempDir(), "new")
	s := input.Subjects()[0]
	cells := []matrix.Cell{
		{Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: matrix.Rejected},
		{Kubernetes: "1.25.3", KEDA: "2.12.1", Outcome: matrix.Created},
		{Kubernetes: "1.21.2", KEDA: "2.8.2", Outcome: matrix.Inconclusive},
	}
	path, err := s.Save(dir, cells)
	require.NoError(t, err)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotRegexp(t, `canary|Y2FuYXJ5|90817263`, string(text))

	loaded, err := scenarios.Load(dir)
	require.NoError(t, err)
	i := slices.IndexFunc(loaded, func(s *scenarios.Scenario) bool { return s.Name == "shop-a-b" })
	require.GreaterOrEqual(t, i, 0)
	saved := subject.Subject{Scenario: loaded[i]}
	assert.Equal(t, []scenarios.Known{{Kubernetes: "1.30", KEDA: "2.20.2", Outcome: matrix.Rejected}}, saved.Scenario.Known)
	assert.Equal(t, steps(s), steps(saved))
	for _, step := range steps(saved) {
		assert.JSONEq(t, applied(t, readSecretive(t, secrets.Disguised).Subjects()[0], step), applied(t, saved, step))
	}
	assert.Contains(t, applied(t, s, "Secret login"), "canary-8", "saving must leave the subject as it was")
}

func TestSaveNeverOverwrites(t *testing.T) {
	input, dir := readSecretive(t, secrets.Disguised), t.TempDir()
	var paths []string
	for _, outcome := range []matrix.Outcome{matrix.Error, matrix.Loop, matrix.Error} {
		path, err := input.Subjects()[0].Save(dir, []matrix.Cell{{Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: outcome}})
		require.NoError(t, err)
		paths = append(paths, filepath.Base(path))
	}
	assert.Equal(t, []string{"shop-a-b.yaml", "shop-a-b-2.yaml", "shop-a-b.yaml"}, paths)
}

func TestOddNamesAreSavedSoThatTheyLoad(t *testing.T) {
	dir, cells := t.TempDir(), []matrix.Cell{{Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: matrix.Rejected}}
	save := func(name string) error {
		_, err := mustRead(t, scaledObject("namespace: cpu, name: "+name, "name: app", cron)).Subjects()[0].Save(dir, cells)
		return err
	}
	// The first has the name of a built-in scenario.
	for _, name := range []string{"twice", `"a\x7fb"`, `"a\u0085b"`, `"\ufffe"`, `"../日本"`, "123"} {
		assert.NoError(t, save(name), name)
	}
	assert.ErrorContains(t, save(`"$${a}"`), "${ in its name")
	_, err := scenarios.Load(dir)
	assert.NoError(t, err)
}
