//go:build e2e

package e2e_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/features"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
	"github.com/keda-compat/keda-compat/scenarios"
)

// TestScenarios is what `make e2e` runs. It reads make's variables from the environment, and has
// one feature for each scenario: `-run TestScenarios/cpu-twice` plays only that one.
func TestScenarios(t *testing.T) {
	// go test starts here in e2e/, but paths are the user's, from the repository's root.
	require.NoError(t, os.Chdir(".."))
	t.Cleanup(func() { require.NoError(t, os.Chdir("e2e")) })
	m, err := matrix.Load("")
	require.NoError(t, err)
	pairs, err := m.Select(cmp.Or(os.Getenv("K8S"), "1.26"), os.Getenv("KEDA"))
	require.NoError(t, err)
	all, err := scenarios.Load()
	require.NoError(t, err)
	list, err := scenarios.Select(all, os.Getenv("SCENARIO"))
	require.NoError(t, err)
	options := e2e.Options{Backend: os.Getenv("BACKEND"), Source: os.Getenv("SOURCE"), Out: cmp.Or(os.Getenv("OUT"), "out"), Progress: os.Stderr}

	// Each subtest that -run lets in adds its scenario and pauses. The first to go on plays them
	// all, side by side on one cluster.
	var picked []*scenarios.Scenario
	var results *matrix.Results
	ctx := untilInterrupted(t)
	play := sync.OnceValue(func() (err error) {
		results, err = e2e.Run(ctx, options, pairs, picked)
		return err
	})
	t.Cleanup(func() {
		require.NotEmpty(t, picked, "-run matches no scenario")
		if results != nil {
			for i, cell := range results.Cells {
				results.Cells[i].Logs = filepath.Join(options.Out, cell.Logs)
			}
			require.NoError(t, report.Render(os.Stdout, "table", results, false))
			fmt.Println("results.json, report.md and the logs are in", options.Out)
		}
	})
	for _, scenario := range list {
		t.Run(scenario.Name, func(t *testing.T) {
			picked = append(picked, scenario)
			t.Parallel()
			feature := features.New("plays").Setup(func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
				require.NoError(t, play())
				return ctx
			})
			feature.Assess("as expected", func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
				cells := slices.DeleteFunc(slices.Clone(results.Cells), func(cell matrix.Cell) bool { return cell.Scenario != scenario.Name })
				require.Len(t, cells, len(pairs))
				for _, cell := range cells {
					assert.True(t, cell.Verdict == matrix.VerdictOK || cell.Verdict == matrix.VerdictKnownIssue,
						"on %s/%s: expected %s, saw %s: %q\nlogs: %s", cell.Kubernetes, cell.KEDA, cell.Expected, cell.Outcome, cell.Message, filepath.Join(options.Out, cell.Logs))
				}
				return ctx
			})
			env.NewWithConfig(envconf.New()).Test(t, feature.Feature())
		})
	}
}

// untilInterrupted ends on a signal, and when the go command dies, as it passes none on.
func untilInterrupted(t *testing.T) context.Context {
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The table is still printed then, perhaps into a pipe that has lost its reader.
	signal.Ignore(syscall.SIGPIPE)
	go func(parent int) {
		for ctx.Err() == nil && os.Getppid() == parent {
			time.Sleep(200 * time.Millisecond)
		}
		stop()
	}(os.Getppid())
	return ctx
}
