package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func repository(t *testing.T, readme string) string {
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "docs"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(root, "README.md"), []byte(readme), 0o644))
	return root
}

func read(t *testing.T, root, name string) string {
	content, err := os.ReadFile(filepath.Join(root, name))
	require.NoError(t, err)
	return string(content)
}

func oneCell(outcome matrix.Outcome, verdict matrix.Verdict) *matrix.Results {
	return &matrix.Results{Cells: []matrix.Cell{{Scenario: "cpu-twice", Kubernetes: "1.26.15", KEDA: "2.12.1", Outcome: outcome, Verdict: verdict}}}
}

func TestGenerateWritesBothFilesAndCheckSeesThemGoStale(t *testing.T) {
	const original = "# Intro\n" + gridStart + "\nold grid\n" + gridEnd + "\nOutro\n"
	root, loops := repository(t, original), oneCell(matrix.Loop, matrix.VerdictKnownIssue)

	err := generate(root, loops, true)
	require.ErrorContains(t, err, "README.md is stale")
	require.ErrorContains(t, err, "compatibility.md is stale")
	assert.Equal(t, original, read(t, root, "README.md"))

	require.NoError(t, generate(root, loops, false))
	readme := read(t, root, "README.md")
	assert.Regexp(t, `(?s)^# Intro\n<!-- grid:start -->\n\n\| Kubernetes .*\| 1.26 \| none \| 2.12.1 \|\n\n<!-- grid:end -->\nOutro\n$`, readme)
	assert.NotContains(t, readme, "cpu-twice")
	assert.Contains(t, read(t, root, "docs/compatibility.md"), "Loops on Kubernetes 1.26 with KEDA 2.12.")

	require.NoError(t, generate(root, loops, true))
	require.ErrorContains(t, generate(root, oneCell(matrix.Created, matrix.VerdictOK), true), "stale")
}

func TestGenerateNeedsBothMarkersInOrder(t *testing.T) {
	for _, readme := range []string{"", gridStart, gridEnd, gridEnd + "\n" + gridStart} {
		root := repository(t, readme)
		require.ErrorContains(t, generate(root, &matrix.Results{}, false), "needs the line "+gridStart)
		assert.Equal(t, readme, read(t, root, "README.md"))
	}
}

func TestThePublishedRunGetsThePresentDescriptions(t *testing.T) {
	root := t.TempDir()
	stale := func() *matrix.Results {
		return &matrix.Results{Scenarios: map[string]matrix.Description{"cpu-twice": {Title: "old"}, "gone": {Title: "kept"}}}
	}
	require.ErrorContains(t, redescribe(root, stale(), true), "published.json.gz is stale")
	require.NoError(t, redescribe(root, stale(), false))
	written, err := matrix.ReadResults(filepath.Join(root, "matrix", "published.json.gz"))
	require.NoError(t, err)
	assert.Len(t, written.Scenarios, 2)
	assert.Equal(t, []string{"cpu"}, written.Scenarios["cpu-twice"].Signs.Triggers)
	assert.NoError(t, redescribe(root, written, true))
}
