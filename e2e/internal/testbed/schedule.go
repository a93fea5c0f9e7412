package testbed

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/matrix"
)

// demands is what a scenario asks of the others that run beside it.
type demands struct {
	alone bool
	mode  Mode
	pace  steps.Pace
	needs steps.Needs
}

func (t *Testbed) demandsOf(ctx context.Context, scenario Scenario, mode Mode) demands {
	return demands{
		alone: t.config.Serial || scenario.RunsAlone(),
		mode:  mode,
		pace:  steps.PaceOf(scenario.Scenario),
		needs: lo.Assign(t.steps.NeedsOf(ctx, scenario.Scenario), t.needsOfStandIns(scenario, mode)),
	}
}

// schedule splits a group into batches whose members can run side by side. Those that need
// the quick HPA controller come first, as a change of its pace takes time.
func schedule(group []int, demandsOf func(int) demands) [][]int {
	all := map[int]demands{}
	for _, member := range group {
		all[member] = demandsOf(member)
	}
	quick, others := lo.FilterReject(group, func(member, _ int) bool { return all[member].pace == steps.Quick })

	var batches [][]int
	// joint holds what the members of each batch demand together.
	var joint []demands
	for _, member := range slices.Concat(quick, others) {
		own := all[member]
		i := slices.IndexFunc(joint, own.goWith)
		if i < 0 {
			i = len(batches)
			batches = append(batches, nil)
			joint = append(joint, demands{alone: own.alone, mode: own.mode, needs: steps.Needs{}})
		}
		batches[i] = append(batches[i], member)
		if own.pace != steps.AnyPace {
			joint[i].pace = own.pace
		}
		maps.Copy(joint[i].needs, own.needs)
	}
	return batches
}

func (d demands) goWith(others demands) bool {
	if d.alone || others.alone || d.mode != others.mode {
		return false
	}
	for object, need := range d.needs {
		if other, isNeeded := others.needs[object]; isNeeded && other != need {
			return false
		}
	}
	return d.pace == others.pace || d.pace == steps.AnyPace || others.pace == steps.AnyPace
}

// scalingSideBySideOn returns how many scenarios may wait for an HPA at once. Each keeps the API
// server busy, and with more of them the HPA controller's passes, which they count, come seldom.
//
// An operator whose rate limit is fixed manages about six reconciles a second. From Kubernetes 1.25
// each such scenario can cause one a second, and so does a canary. With more of them the operator
// is never idle, so no scenario can tell that it has caught up, and all time out.
func scalingSideBySideOn(pair matrix.Pair) int64 {
	isThrottled := len(pair.KEDA.Programs.Operator.RateLimitFlags()) == 0
	if isThrottled && pair.Kubernetes.Minor.Compare("1.25") >= 0 {
		return 3
	}
	return 10
}
