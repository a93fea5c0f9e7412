//go:build e2e

package e2e_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/features"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/e2e/internal/engine"
	"github.com/keda-compat/keda-compat/e2e/internal/interrupt"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/selection"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
	"github.com/keda-compat/keda-compat/scenarios"
)

// suiteConfig holds e2e-framework's flags, such as --labels. Its kubeconfig is never used.
var suiteConfig *envconf.Config

func TestMain(m *testing.M) {
	e2e.Supervise()
	var err error
	suiteConfig, err = envconf.NewFromFlags()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	// The testbed knows which scenarios may run side by side, and makes the others wait.
	if !suiteConfig.FailFast() {
		suiteConfig.WithParallelTestEnabled()
	}
	os.Exit(m.Run())
}

// TestScenarios is what `make e2e` runs. It reads make's variables from the environment. Each pair
// is an environment, which opens and closes a testbed, and each scenario is a feature on it.
func TestScenarios(t *testing.T) {
	// go test starts here in e2e/, but paths are the user's, from the repository's root.
	t.Chdir("..")
	m, err := matrix.Load("")
	require.NoError(t, err)
	pairs, err := m.Select(cmp.Or(os.Getenv("K8S"), "1.26"), os.Getenv("KEDA"))
	require.NoError(t, err)
	for _, notice := range selection.Notices(m, os.Getenv("KEDA"), pairs) {
		fmt.Fprintln(os.Stderr, notice)
	}
	all, err := scenarios.Load()
	require.NoError(t, err)
	list, err := scenarios.Select(all, os.Getenv("SCENARIO"))
	require.NoError(t, err)
	out := cmp.Or(os.Getenv("OUT"), "out")

	ctx := interrupt.Context(t.Context())
	runner, err := engine.New(ctx, engine.Options{Backend: os.Getenv("BACKEND"), Source: os.Getenv("SOURCE"), Out: out, Progress: os.Stderr}, pairs)
	require.NoError(t, err)
	results, err := runner.Run(ctx, pairs, list, func(ctx context.Context, pair *engine.PairRun) {
		var pairFeatures []features.Feature
		for _, scenario := range pair.Scenarios() {
			name := scenario.Name
			if len(pairs) > 1 {
				name += fmt.Sprintf("@%s-%s", pair.Pair.Kubernetes.Minor, pair.Pair.KEDA.Version)
			}
			pairFeatures = append(pairFeatures, featureOf(name, scenario, pair, out))
		}
		environmentOf(pair).WithContext(ctx).TestInParallel(t, pairFeatures...)
	})
	require.NoError(t, err)
	require.NotEmpty(t, results.Cells, "-run and --labels select no scenario")
	for i, cell := range results.Cells {
		results.Cells[i].Logs = filepath.Join(out, cell.Logs)
	}
	require.NoError(t, report.Render(os.Stdout, "table", results, report.Terminal{Verbose: os.Getenv("VERBOSE") != ""}))
	fmt.Println("results.json, report.md and the logs are in", out)
}

// environmentOf opens the pair's testbed. The features arrive while it starts, and so are played together.
func environmentOf(pair *engine.PairRun) env.Environment {
	return env.NewWithConfig(suiteConfig).
		BeforeEachTest(func(ctx context.Context, _ *envconf.Config, _ *testing.T) (context.Context, error) {
			pair.Open(ctx)
			return ctx, nil
		}).
		AfterEachTest(func(ctx context.Context, _ *envconf.Config, _ *testing.T) (context.Context, error) {
			pair.Close()
			return ctx, nil
		})
}

func featureOf(name string, scenario *scenarios.Scenario, pair *engine.PairRun, out string) features.Feature {
	subject, _ := scenario.SubjectReference()
	feature := features.New(name).
		WithLabel("kind", subject.Kind).
		WithLabel("want", string(scenario.Want)).
		WithLabel("alone", strconv.FormatBool(scenario.RunsAlone())).
		WithLabel("scaling", strconv.FormatBool(steps.WaitsForScaling(scenario)))
	for _, trigger := range triggersOf(scenario) {
		feature.WithLabel("trigger", trigger)
	}
	var cell matrix.Cell
	return feature.Setup(func(ctx context.Context, _ *testing.T, _ *envconf.Config) context.Context {
		cell = pair.Play(scenario)[0]
		return ctx
	}).Assess("as expected", func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
		assert.Contains(t, []matrix.Verdict{matrix.VerdictOK, matrix.VerdictKnownIssue}, cell.Verdict,
			"on %s/%s: expected %s, saw %s: %q\nlogs: %s", cell.Kubernetes, cell.KEDA, cell.Expected, cell.Outcome, cell.Message, filepath.Join(out, cell.Logs))
		return ctx
	}).Feature()
}

func triggersOf(scenario *scenarios.Scenario) []string {
	var types []string
	for _, step := range scenario.Steps {
		if step.Apply != nil {
			types = append(types, keda.ReadScalable(step.Apply.JSON).TriggerTypes()...)
		}
	}
	return types
}
