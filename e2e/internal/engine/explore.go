package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/backend"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/crdschema"
	"github.com/keda-compat/keda-compat/e2e/internal/explore"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/scalersource"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

const (
	// maxExploredPairs all stay up, and each takes most of a gigabyte.
	maxExploredPairs = 12
	// exploredStepTimeout is short, as a whole batch waits for a case that will never come to rest.
	exploredStepTimeout = 8 * time.Second
)

// Exploration mirrors e2e.Exploration, which documents the fields.
type Exploration struct {
	For      time.Duration
	Seed     uint64
	LeaveOut string
	Public   bool
}

// Explore returns nil if nothing was tried. Otherwise it returns what was found, even with an error.
func Explore(ctx context.Context, options Options, pairs []matrix.Pair, request Exploration, manifests Manifests) (*explore.Summary, error) {
	switch {
	case request.For <= 0:
		return nil, badInput("--for takes how long to generate cases, such as 10m or 2h")
	case len(pairs) > maxExploredPairs:
		return nil, badInput("explore keeps all its pairs up at once, and takes at most %d, not %d; choose a few old and new versions", maxExploredPairs, len(pairs))
	}
	x := &explore.Exploration{Seed: request.Seed, For: request.For, Out: options.Out, Public: request.Public}
	builtIns, chosen, err := startingScenarios(request.LeaveOut)
	if err := errors.Join(err, explore.CheckOut(options.Out)); err != nil {
		return nil, inputError{err}
	}
	var input *Input
	if len(manifests.Paths) > 0 {
		// Each case goes to all pairs, so charts are rendered only for the last. KEDA runs as the flags say.
		own := Manifests{
			Paths: manifests.Paths, Stdin: manifests.Stdin, Values: manifests.Values, Set: manifests.Set, Variables: manifests.Variables,
			FetchCharts: manifests.FetchCharts, IgnoreOwnKEDA: true,
		}
		input, err = ReadInput(own, options, lo.Subset(pairs, -1, 1))
		if err != nil {
			return nil, err
		}
	}
	release, err := outDir(options.Out).claim()
	if err != nil {
		return nil, inputError{err}
	}
	defer release()
	e, err := newForExplore(ctx, options, pairs, input)
	if err != nil {
		return nil, err
	}
	x.Hide, x.Say = e.redactor.String, e.say
	notRun := e.openPairs(ctx, x, pairs)
	defer x.Player.Close(ctx)
	if x.Pairs == nil || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), notRun, errors.New("every pair is incompatible; `keda-compat list` shows which work"))
	}
	if err := setStarts(x, builtIns, chosen, input); err != nil {
		return nil, err
	}
	summary, err := x.Run(ctx)
	if fault, isFault := errors.AsType[explore.Fault](err); isFault && request.Public {
		err = fmt.Errorf("the clusters of %s keep failing; run without --public to see why", fault.Pair)
	}
	return summary, errors.Join(err, notRun)
}

func startingScenarios(leaveOut string) (builtIns, chosen []*scenarios.Scenario, err error) {
	builtIns, err = scenarios.Load()
	if err != nil || strings.Trim(leaveOut, ", ") == "" {
		return builtIns, builtIns, err
	}
	leftOut, err := scenarios.Select(builtIns, leaveOut)
	if err != nil {
		return nil, nil, fmt.Errorf("--leave-out: %w", err)
	}
	return builtIns, lo.Without(builtIns, leftOut...), nil
}

// newForExplore gives KEDA no way out, since cases name hosts that nobody has read.
func newForExplore(ctx context.Context, options Options, pairs []matrix.Pair, input *Input) (*Engine, error) {
	options.Keep = false
	e, err := newForPairs(ctx, options, pairs, backend.Request{Network: cluster.Isolated, Explore: true})
	if err != nil {
		return nil, err
	}
	e.network = cluster.Isolated
	if input != nil {
		e.redactor = input.Redactor()
		e.sayAccount(input, pairs)
	}
	return e, errors.Join(e.backend.Supports(e.network), e.admitSettings())
}

// openPairs gives an exploration the pairs that work, and returns why the others did not run.
func (e *Engine) openPairs(ctx context.Context, x *explore.Exploration, pairs []matrix.Pair) error {
	pairs = lo.Map(e.pairsFromSource(pairs), func(pair matrix.Pair, _ int) matrix.Pair { return asSet(e.settings, pair) })
	slices.SortFunc(pairs, func(a, b matrix.Pair) int {
		return cmp.Or(a.KEDA.Version.Compare(b.KEDA.Version), a.Kubernetes.Minor.Compare(b.Kubernetes.Minor))
	})
	var notRun []error
	var fetched []matrix.Pair
	for i, err := range e.Fetch(ctx, pairs) {
		if err != nil {
			notRun = append(notRun, fmt.Errorf("%s was not run: %w", pairs[i], err))
		} else {
			fetched = append(fetched, pairs[i])
		}
	}
	config := e.testbedConfig()
	// Cases ask for their own stand-ins, as scenario files do, so that `run` replays them alike.
	config.StandIns = false
	config.Quiet = true
	config.StepTimeout = exploredStepTimeout
	config.SkipsRareCrashes = true
	if x.Public {
		config.Out = ""
	}
	e.say("starting a cluster for each pair")
	testbeds, all := explore.Open(ctx, config, fetched, cmp.Or(e.Jobs, max(e.backend.Capacity(e.network), 1)))
	x.Player = testbeds
	for _, opened := range all {
		switch {
		case opened.IsIncompatible:
			e.say("notice: %s is incompatible, and is left out", opened.Pair)
		case opened.Err != nil:
			notRun = append(notRun, fmt.Errorf("%s was not run: %w", opened.Pair, opened.Err))
		default:
			x.Pairs = append(x.Pairs, opened.Pair)
			notRun = append(notRun, e.addRelease(ctx, x, opened))
		}
	}
	return errors.Join(notRun...)
}

func (e *Engine) addRelease(ctx context.Context, x *explore.Exploration, opened explore.Opened) (err error) {
	release := vary.Release{Version: opened.Pair.KEDA.Version}
	if len(x.Releases) > 0 && x.Releases[len(x.Releases)-1].Version == release.Version {
		return nil
	}
	dir, err := artifact.KEDASource(ctx, opened.Pair.KEDA)
	if err == nil {
		release.Source, err = scalersource.Read(dir)
	}
	if err != nil && ctx.Err() == nil {
		e.say("notice: without the Go module of KEDA %s, its scalers' parameters are not varied, and one that it lacks may show as a finding: %v", release.Version, err)
	}
	release.Schema, err = crdschema.ReadWithPodTemplate(opened.Manifest)
	x.Releases = append(x.Releases, release)
	return err
}

func setStarts(x *explore.Exploration, builtIns, chosen []*scenarios.Scenario, input *Input) error {
	published, err := matrix.Published()
	if err != nil {
		return err
	}
	x.BuiltIns = finding.NewBuiltIns(builtIns, published.Cells)
	x.Starts.Scenarios = vary.FromScenarios(chosen, x.Pairs)
	x.Starts.OnMetricServer = vary.OnMetricServer()
	if input != nil {
		for _, object := range input.Subjects() {
			scenario := *object.Scenario
			if object.MadeUp != nil {
				scenario.Steps = object.MadeUp.Steps
			}
			x.Starts.Own = append(x.Starts.Own, vary.FromManifest(&scenario))
		}
	}
	x.Starts.Triggers, err = vary.ForEachTrigger()
	return err
}
