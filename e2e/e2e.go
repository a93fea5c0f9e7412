// Package e2e runs scenarios and manifests on real clusters with a real KEDA. The command line
// and the test suite in this directory both go through it.
package e2e

import (
	"context"
	"errors"
	"io"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/backend"
	"github.com/keda-compat/keda-compat/e2e/internal/engine"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// ErrInput matches, with errors.Is, an error in what was asked for. Nothing has started then.
var ErrInput = engine.ErrInput

// Options says how to run. Only Out is required.
type Options struct {
	// Matrix defaults to the built-in one.
	Matrix *matrix.Matrix
	// Backend is auto, kind or process. Source is auto, release or packages.
	Backend, Source string
	// Out is the directory for results.json, report.md and logs. One run at a time can use it.
	Out string
	// Jobs is how many pairs run at once, by default what the machine can carry.
	// Repeat is how often each pair runs, each time on a fresh cluster.
	Jobs, Repeat int
	// Resume keeps the findings in Out whose scenario, pair, options and build of the tool have not changed.
	Resume bool
	// Keep leaves the cluster up, until Clean.
	Keep bool
	// Serial plays one scenario at a time.
	Serial bool
	// Progress, if set, gets a line for each phase.
	Progress io.Writer
	// Settings, if set, make KEDA like the user's own.
	Settings *matrix.Settings
	// Baseline, if set, is an earlier check. Check accepts the problems that it shows.
	Baseline *matrix.Results
	// Via lists the KEDA releases on an upgrade's way, such as "2.12,2.15", or is "none".
	// By default they are those that keep nearest to KEDA's documented windows.
	Via string
}

// Supervise must be the first call in main or TestMain. The process backend starts the running
// executable again to supervise a cluster; in that copy, Supervise does not return.
func Supervise() { backend.Supervise() }

// Run plays scenarios on pairs. Cancelling ctx ends it early with the cells that had finished.
// It may return results together with an error, as when they could not be saved, or when they
// are not whole and so did not replace those in Out.
func Run(ctx context.Context, options Options, pairs []matrix.Pair, list []*scenarios.Scenario) (*matrix.Results, error) {
	e, err := engine.New(ctx, engine.Options(options), pairs)
	if err != nil {
		return nil, err
	}
	return e.Run(ctx, pairs, list, e.PlayAll)
}

// Check is Run for each ScaledObject and ScaledJob of the manifests. It also returns the exit
// status that they earn under FailOn.
func Check(ctx context.Context, options Options, pairs []matrix.Pair, manifests Manifests) (*matrix.Results, int, error) {
	input, err := engine.ReadInput(engine.Manifests(manifests), engine.Options(options), pairs)
	if err != nil {
		return nil, 0, err
	}
	pairs = input.WithPinnedKEDA(engine.Options(options), pairs)
	e, err := engine.NewForCheck(ctx, engine.Options(options), pairs, input)
	if err != nil {
		return nil, 0, err
	}
	results, err := e.Check(ctx, pairs, input)
	if results == nil {
		return nil, 0, err
	}
	return results, verdict.ExitStatus(results), err
}

// Upgrade applies the manifests on one pair, swaps the programs step by step up to another, and
// writes what broke to w. It returns the exit status: 1 if the upgrade brings a problem.
// It always uses the process backend, and of Manifests it ignores what only Check has.
func Upgrade(ctx context.Context, options Options, from, to matrix.Pair, manifests Manifests, w io.Writer) (int, error) {
	rehearsal, err := engine.Upgrade(ctx, engine.Options(options), from, to, engine.Manifests(manifests))
	if rehearsal == nil {
		return 0, err
	}
	return rehearsal.ExitCode(), errors.Join(err, rehearsal.Print(w))
}

// Plan writes the route that Upgrade would take to w. It fetches and starts nothing.
func Plan(options Options, from, to matrix.Pair, w io.Writer) error {
	return engine.Plan(engine.Options(options), from, to, w)
}

// Fetch fills the cache. For each pair it returns nil, or why that pair cannot run.
func Fetch(ctx context.Context, options Options, pairs []matrix.Pair) ([]error, error) {
	e, err := engine.New(ctx, engine.Options(options), pairs)
	if err != nil {
		return nil, err
	}
	return e.Fetch(ctx, pairs), nil
}

// Clean removes the clusters that kept or killed runs left and, unless keepCache, empties the cache.
func Clean(ctx context.Context, keepCache bool, progress io.Writer) error {
	return engine.Clean(ctx, keepCache, progress)
}

// CleanCluster removes one kept cluster, by the name that Options.Progress was told.
func CleanCluster(ctx context.Context, name string, progress io.Writer) error {
	return engine.CleanCluster(ctx, name, progress)
}
