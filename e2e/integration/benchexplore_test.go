//go:build e2e

package integration_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/engine"
)

// explore leaves out the shrinking and confirming from the rate, but not the crashes or the new clusters.
func (s *bench) explore(b *testing.B) {
	options, _ := s.warm(b, "process", s.pair)
	memory := watchMemory(largestCluster)
	summary, err := engine.Explore(b.Context(), engine.Options(options), s.pair, engine.Exploration{For: 3 * time.Minute, Seed: 1}, engine.Manifests{})
	require.NoError(b, err)
	require.Less(b, summary.Inconclusive, summary.Cases/10, "cases without an outcome measure nothing")
	s.row("explore: cases a second on that pair\t%d in %.0f s\t%.2f\t5 or more", summary.Cases, summary.Generating.Seconds(), float64(summary.Cases)/summary.Generating.Seconds())
	s.row("  peak memory\t%d MiB\t\t", slices.Max(memory()))
}
