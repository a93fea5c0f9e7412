package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestOneFindingThatCannotBeSavedStopsNoOther(t *testing.T) {
	const text = `[{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: "$${odd}"}}, {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}}]`
	dir := t.TempDir()
	input, err := ReadInput(Manifests{Paths: []string{"-"}, Stdin: strings.NewReader(text), SaveScenario: dir}, Options{}, nil)
	require.NoError(t, err)
	var cells []matrix.Cell
	for _, subject := range input.Subjects() {
		cells = append(cells, matrix.Cell{Scenario: subject.Scenario.Name, Kubernetes: "1.30.3", KEDA: "2.20.2", Outcome: matrix.Rejected, Reason: string(verdict.RefusedBySchema)})
	}
	assert.ErrorContains(t, new(Engine).saveScenarios(input, cells), "saving default/${odd}")
	_, err = os.Stat(filepath.Join(dir, "default-web.yaml"))
	assert.NoError(t, err)
}
