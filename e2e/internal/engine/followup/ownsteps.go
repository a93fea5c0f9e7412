package followup

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// tolerance is by how much a metric must exceed its target before the HPA acts, with some margin.
const tolerance = 1.15

// LoadsOfTriggers returns the loads that are worth trying with each trigger alone, in rising order.
// They come from its threshold, and say nothing of the counts that they will give.
func LoadsOfTriggers(scenario testbed.Scenario) [][]standin.Load {
	object := scenario.ReadSubject()
	pod := standin.PodOf(scenario.Scenario, object)
	return lo.Map(object.Spec.Triggers, func(trigger keda.Trigger, i int) []standin.Load {
		if trigger.Type == keda.Cron {
			return []standin.Load{standin.CronOpen}
		}
		whole := lo.Map(loadsOf(object, i, pod), func(load float64, _ int) int {
			// The small amount keeps 0.1 × 30 from being rounded up to 4.
			return int(min(math.Ceil(load-1e-9), float64(steps.MaxLoadOf(trigger.Type))))
		})
		slices.Sort(whole)
		return lo.Map(lo.Compact(slices.Compact(whole)), func(load, _ int) standin.Load { return standin.Load(strconv.Itoa(load)) })
	})
}

func loadsOf(object keda.Scalable, index int, pod *keda.Pod) (loads []float64) {
	trigger := object.Spec.Triggers[index]
	threshold := object.ThresholdOf(index)
	target := threshold.Target
	if !keda.IsReadByKEDA(trigger.Type) && threshold.MetricType == keda.AverageValue {
		// The load of cpu and memory is a percentage of one pod's request.
		request := pod.Request(trigger.Type, trigger.Metadata["containerName"])
		if request == 0 {
			return nil
		}
		target *= 100 / request
	}
	if keda.IsReadByKEDA(trigger.Type) && object.CanScaleToZero() {
		highestIdle := math.Floor(threshold.Activation)
		loads = append(loads, highestIdle, highestIdle+1)
	}
	most := float64(object.MaxReplicas())
	if object.Kind == keda.ScaledJob || !lo.EveryBy(object.TriggerTypes(), keda.IsReadByKEDA) {
		most = min(most, steps.MaxPods)
	}
	least := float64(max(lo.FromPtr(object.Spec.MinReplicaCount), 1))
	switch {
	// Above its target such a metric asks for ever more replicas, since they do not bring it down here.
	case threshold.MetricType == keda.TotalValue && object.Kind == keda.ScaledObject:
		loads = append(loads, target, 2*target)
	case most < least*tolerance && most > least:
		loads = append(loads, target*least*tolerance)
	default:
		loads = append(loads, target*math.Ceil((least+most)/2), target*most)
	}
	// A formula may divide its triggers by anything.
	if highest := slices.Max(loads); object.Spec.Advanced.ScalingModifiers.Formula != "" && keda.IsReadByKEDA(trigger.Type) {
		loads = append(loads, highest*1000)
	}
	return loads
}

// TriggerToTime returns the index of the trigger whose load makes an object's timeline, or why none can.
func TriggerToTime(object keda.Scalable) (index int, whyNone string) {
	triggers := object.Spec.Triggers
	withServer := lo.Filter(lo.Range(len(triggers)), func(i, _ int) bool { return keda.NeedsServer(triggers[i].Type) })
	// The first name in a formula is most often what it scales on, and a later one what it divides by.
	placeInFormula := func(i int) uint {
		return uint(strings.Index(object.Spec.Advanced.ScalingModifiers.Formula, triggers[i].Name))
	}
	if len(withServer) > 0 {
		return lo.MinBy(withServer, func(a, b int) bool {
			return object.Spec.Advanced.ScalingModifiers.Formula != "" && placeInFormula(a) < placeInFormula(b)
		}), ""
	}
	if ofPods := slices.IndexFunc(triggers, func(trigger keda.Trigger) bool { return !keda.IsReadByKEDA(trigger.Type) }); ofPods >= 0 {
		return ofPods, ""
	}
	return 0, "none of its triggers reads a load that can come and go at once"
}

// ownStepsOf returns the steps that an object's copy takes after those of all objects.
func ownStepsOf(owner *run, loaded testbed.Scenario) (own []testbed.OwnStep) {
	object := loaded.ReadSubject()
	types := object.TriggerTypes()
	asked := slices.Clone(owner.ownLoads)
	if slices.Contains(types, keda.Cron) {
		asked = append(asked, trace.LoadAt{Load: string(standin.CronOpen)})
	}
	var windows []testbed.OwnStep
	for i, at := range asked {
		step := testbed.OwnStep{LoadAt: at}
		_, isSameForAll := judge.StepForAll(at, types)
		// A ScaledJob takes its last step in any case, so that it has Jobs when it is edited.
		isNeededForEdit := object.Kind == keda.ScaledJob && i == len(asked)-1
		switch {
		case at.Load == string(standin.CronOpen):
			if at.Trigger == 0 || !isSameForAll {
				step.Opened = editSubject(loaded, func(subject *keda.Document) { setCronWindows(subject, at.Trigger, "${CRON-1h}", "${CRON+1h}") }).AppliedSubject()
				windows = append(windows, step)
			}
			continue
		case slices.Contains(owner.loads, at.Load) && (at.Trigger == 0 || isSameForAll && !isNeededForEdit):
			continue
		case !canHaveOwnLoad(owner, at):
			step.Limit = "its stand-in cannot tell this trigger's requests from those of others"
		}
		own = append(own, step)
	}
	// A window that is opened stays so, and would hide the steps after it.
	return append(own, windows...)
}

// canHaveOwnLoad is false if KEDA asked for a trigger in other words than its stand-in expected.
func canHaveOwnLoad(owner *run, at trace.LoadAt) bool {
	for i, served := range owner.served {
		if (at.Trigger == 0 || at.Trigger == i+1) && served.StandIn != nil && len(served.Requests) == 0 {
			return false
		}
	}
	return true
}
