//go:build e2e

package integration_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/e2e/internal/engine"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// bench holds what the measures of one run share.
type bench struct {
	matrix    *matrix.Matrix
	pair      []matrix.Pair
	scenarios []*scenarios.Scenario
	source    string
	// floor is the time to start the pair's programs and pass the readiness check. onProcess plays the scenarios too.
	floor, onProcess time.Duration
	rows             []string
}

// BenchmarkSpeed is what `make bench` runs. docs/performance.md explains each row.
func BenchmarkSpeed(b *testing.B) {
	s := &bench{source: cmp.Or(os.Getenv("SOURCE"), "packages")}
	var err error
	s.matrix, err = matrix.Load("")
	require.NoError(b, err)
	s.pair, err = s.matrix.Select("1.25", "2.12.1")
	require.NoError(b, err)
	all, err := scenarios.Load()
	require.NoError(b, err)
	s.scenarios, err = scenarios.Select(all, os.Getenv("SCENARIO"))
	require.NoError(b, err)

	s.onePair(b)
	b.Run("matrix", s.wholeMatrix)
	b.Run("check", s.check)
	b.Run("mix", s.realisticMix)
	b.Run("base", s.againstBase)
	b.Run("timeline", s.timeline)
	b.Run("realtime", s.realTime)
	b.Run("explore", s.explore)
	b.Run("kind", s.onKind)

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, err = fmt.Fprintf(table, "\nMEASURE\tMEASURED\tRATIO\tTARGET\n%s\n", strings.Join(s.rows, "\n"))
	require.NoError(b, err)
	require.NoError(b, table.Flush())
}

// row also shows the figure at once, as the table is a long way off.
func (s *bench) row(format string, args ...any) {
	s.rows = append(s.rows, fmt.Sprintf(format, args...))
	fmt.Fprintln(os.Stderr, s.rows[len(s.rows)-1])
}

// warm fills the cache, so that no measure includes a download or a build.
func (s *bench) warm(b *testing.B, backend string, pairs []matrix.Pair) (options e2e.Options, failures []error) {
	options = e2e.Options{Backend: backend, Source: s.source, Out: b.TempDir()}
	failures, err := e2e.Fetch(b.Context(), options, pairs)
	require.NoError(b, err)
	return options, failures
}

func (s *bench) play(b *testing.B, options e2e.Options, list []*scenarios.Scenario) time.Duration {
	start := time.Now()
	results, err := e2e.Run(b.Context(), options, s.pair, list)
	require.NoError(b, err)
	require.Zero(b, verdict.ExitStatus(results), "a run with wrong cells measures nothing")
	return time.Since(start)
}

func median(measure func() time.Duration) time.Duration {
	times := []time.Duration{measure(), measure(), measure()}
	slices.Sort(times)
	return times[1]
}

func (s *bench) onePair(b *testing.B) {
	options, failures := s.warm(b, "process", s.pair)
	require.NoError(b, failures[0])
	e, err := engine.New(b.Context(), engine.Options(options), s.pair)
	require.NoError(b, err)
	s.floor = median(func() (took time.Duration) {
		start := time.Now()
		require.NoError(b, e.Boot(b.Context(), s.pair[0], func() { took = time.Since(start) }))
		return took
	})
	memory := watchMemory(allClusters)
	s.onProcess = median(func() time.Duration { return s.play(b, options, s.scenarios) })
	s.row("boot floor, %s\t%.1f s\t\t", s.pair[0], s.floor.Seconds())
	s.row("%d scenarios on that pair ÷ boot floor\t%.1f s\t%.2f\t7 or less", len(s.scenarios), s.onProcess.Seconds(), s.onProcess.Seconds()/s.floor.Seconds())
	s.row("  peak memory\t%d MiB\t\t2048 or less", slices.Max(memory()))
}

func (s *bench) onKind(b *testing.B) {
	const name = "the scenarios on kind ÷ on process"
	if _, err := container.Find(b.Context()); err != nil {
		s.row("%s\tnot run: no container engine answers\t\t5 or more", name)
		return
	}
	options, failures := s.warm(b, "kind", s.pair)
	require.NoError(b, failures[0])
	took := s.play(b, options, s.scenarios)
	s.row("%s\t%.1f s\t%.2f\t5 or more", name, took.Seconds(), took.Seconds()/s.onProcess.Seconds())
}

func (s *bench) check(b *testing.B) {
	options, _ := s.warm(b, "process", s.pair)
	check := func(count int) (time.Duration, int) {
		var input strings.Builder
		for i := range count {
			trigger := []string{`{type: cpu, metricType: Utilization, metadata: {value: "60"}}`,
				`{type: cron, metadata: {timezone: UTC, start: "0 6 * * *", end: "0 20 * * *", desiredReplicas: "2"}}`}[i%2]
			fmt.Fprintf(&input, "---\n{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: app-%d}, "+
				"spec: {scaleTargetRef: {name: app-%[1]d}, minReplicaCount: 1, triggers: [%s]}}\n", i, trigger)
		}
		start, memory := time.Now(), watchMemory(largestCluster)
		results, status, err := e2e.Check(b.Context(), options, s.pair, e2e.Manifests{Paths: []string{"-"}, Stdin: strings.NewReader(input.String()), Load: "none"})
		require.NoError(b, err)
		require.Len(b, results.Cells, count)
		require.Zero(b, status)
		return time.Since(start), slices.Max(memory())
	}
	few, _ := check(50)
	many, peak := check(500)
	s.row("check of 50 plain ScaledObjects, without load ÷ boot floor\t%.1f s\t%.2f\t3 or less", few.Seconds(), few.Seconds()/s.floor.Seconds())
	s.row("check of 500 ÷ check of 50\t%.1f s\t%.2f\t10 or less", many.Seconds(), many.Seconds()/few.Seconds())
	s.row("  peak memory\t%d MiB\t\t2048 or less", peak)
}

// wholeMatrix leaves its results in OUT/bench, to be compared with the published run.
func (s *bench) wholeMatrix(b *testing.B) {
	pairs, err := s.matrix.Select("1.21-1.30", "all")
	require.NoError(b, err)
	options, failures := s.warm(b, "process", pairs)
	var runnable []matrix.Pair
	for i, pair := range pairs {
		if failures[i] == nil {
			runnable = append(runnable, pair)
		}
	}
	options.Progress = os.Stderr
	options.Out = filepath.Join(cmp.Or(os.Getenv("OUT"), "out"), "bench")
	// go test starts in this directory, but OUT is the user's, from the repository's root.
	if !filepath.IsAbs(options.Out) {
		options.Out = filepath.Join("..", "..", options.Out)
	}
	start, memory := time.Now(), watchMemory(largestCluster)
	_, err = e2e.Run(b.Context(), options, runnable, s.scenarios)
	require.NoError(b, err)
	took, samples := time.Since(start), memory()
	s.row("%d of the %d pairs of 1.21-1.30 ÷ (pairs × boot floor)\t%.0f s\t%.2f\t", len(runnable), len(pairs), took.Seconds(), took.Seconds()/s.floor.Seconds()/float64(len(runnable)))
	third := len(samples) / 3
	s.row("  peak memory of a job, in each third of the run\t%d, %d, %d MiB\t\tflat", slices.Max(samples[:third]), slices.Max(samples[third:2*third]), slices.Max(samples[2*third:]))
}
