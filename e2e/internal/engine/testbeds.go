package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
)

// minHeldUp is how many scenarios must wait for their turn before a second cluster is worth its start.
const minHeldUp = 3

// testbeds are the clusters of one pair. The second, if there is one, plays the scenarios that
// could not run beside those that wait for scaling.
type testbeds struct {
	options followup.Options
	// first is nil if there is nothing to play.
	first *testbed.Testbed
	// second waits until that testbed has started. It is nil if one cluster plays all.
	second func() *testbed.Testbed
}

// played is an object's trace, and the testbed that it is from.
type played struct {
	trace *trace.Trace
	setup testbed.Setup
}

func (p *PairRun) openTestbeds(ctx context.Context) *testbeds {
	beds := &testbeds{options: p.engine.followUps()}
	if p.unavailable != nil || ctx.Err() != nil || !slices.ContainsFunc(p.subjects, p.applies) {
		return beds
	}
	config := p.engine.testbedConfig()
	config.Settings = p.settings
	config.LogSuffix = p.logSuffix
	logName := config.LogName(p.Pair)
	if p.opened > 1 {
		logName += fmt.Sprint("/repeat-", p.opened)
	}
	expected := lo.FilterMap(p.subjects, func(s *subject, _ int) (testbed.Scenario, bool) { return s.Scenario, p.applies(s) })
	if p.mayUseTwoClusters && isWorthTwoClusters(expected) {
		quiet := config
		quiet.Quiet = true
		ofSecond := lo.Filter(expected, func(s testbed.Scenario, _ int) bool { return belongsOnSecond(s) })
		beds.second = sync.OnceValue(func() *testbed.Testbed { return testbed.Open(ctx, quiet, p.Pair, logName+"/second", ofSecond) })
		go beds.second()
	}
	beds.first = testbed.Open(ctx, config, p.Pair, logName, expected)
	p.manifest = cmp.Or(p.manifest, beds.first.Manifest)
	return beds
}

// belongsOnSecond leaves to the first cluster only what needs its quick HPA controller, whose passes
// would be wasted on any other scenario.
func belongsOnSecond(s testbed.Scenario) bool { return s.RunsAlone() || !s.WaitsForScaling() }

func isWorthTwoClusters(list []testbed.Scenario) bool {
	heldUp, others := lo.FilterReject(list, func(s testbed.Scenario, _ int) bool { return s.WaitsForItsTurn() })
	return len(heldUp) >= minHeldUp && slices.ContainsFunc(others, testbed.Scenario.WaitsForScaling)
}

// play returns what was seen of each object, in their order.
func (t *testbeds) play(ctx context.Context, objects []followup.Object) []played {
	all := make([]played, len(objects))
	playOn := func(bed func() *testbed.Testbed, positions []int) {
		if len(positions) == 0 {
			return
		}
		own := lo.Map(positions, func(position, _ int) followup.Object { return objects[position] })
		for i, seen := range followup.Play(ctx, bed(), t.options, own) {
			all[positions[i]] = played{trace: seen, setup: bed().Setup}
		}
	}
	onSecond, onFirst := lo.FilterReject(lo.Range(len(objects)), func(position, _ int) bool {
		return t.second != nil && belongsOnSecond(objects[position].Scenario)
	})
	// Those that run alone leave the cores idle, so they go first, while the other cluster is busiest.
	alone, together := lo.FilterReject(onSecond, func(position, _ int) bool { return objects[position].RunsAlone() })
	onSecond = slices.Concat(alone, together)
	var second sync.WaitGroup
	second.Go(func() { playOn(t.second, onSecond) })
	playOn(func() *testbed.Testbed { return t.first }, onFirst)
	second.Wait()
	return all
}

func (t *testbeds) close(ctx context.Context) {
	var closing sync.WaitGroup
	if t.second != nil {
		closing.Go(func() { t.second().Close(ctx) })
	}
	if t.first != nil {
		t.first.Close(ctx)
	}
	closing.Wait()
}
