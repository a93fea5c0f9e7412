package vary

import (
	"math/rand/v2"
	"strings"

	"github.com/keda-compat/keda-compat/internal/keda"
)

// fieldVariations varies the fields that the CRDs describe, either those inside a trigger or all others.
func fieldVariations(releases Releases, starts []Case, inTrigger bool) (all []*variation) {
	for _, key := range releases.keys() {
		kind, dotted, _ := strings.Cut(key, " ")
		path := keda.PathOf(strings.ReplaceAll(dotted, "[]", ".0"))
		// What lies deep in a Job is Kubernetes' own, and a trigger's type and keys are varied elsewhere.
		isDeepInJob := len(path) > 3 && path[1] == "jobTargetRef"
		if len(path) < 2 || isDeepInJob || path.Last() == "*" || dotted == "spec.triggers[].type" || path.HasPrefix(triggersPath) != inTrigger {
			continue
		}
		suited := cheapest(where(starts, func(c Case) bool { return c.Subject.Kind == kind && (!c.HasCounts() || !isTimer(path)) }))
		groups := [][]Case{preferring(suited, func(c Case) bool { return c.subject().Has(path[:len(path)-1]) })}
		if inTrigger {
			groups = byMetricSource(suited)
		}
		for _, group := range groups {
			fields := releases.fields(key)
			for _, v := range variationsOf(group, fieldChoices(path.Last(), fields), func(to keda.Value) way {
				return func(start Case, _ *rand.Rand) Case { return releases.completed(start.changed(path, to), path) }
			}) {
				// The CRD admits any word here although few work, so a slip is likely to fail late.
				v.goesFirst = v.isSlip && kubernetesWords[path.Last()] != nil && fields[len(fields)-1].Enum == nil
				all = append(all, v)
			}
		}
	}
	return all
}

// completed gives the blocks that a change has made on its way the fields that they require.
func (all Releases) completed(c Case, changed keda.Path) Case {
	before := c.undone().subject()
	keys := all.keys()
	return c.edited(c.Subject, func(subject *document) {
		for length := 1; length < len(changed); length++ {
			block := changed[:length]
			if before.Has(block) || !subject.Has(block) {
				continue
			}
			for _, key := range keys {
				name, isBelow := strings.CutPrefix(key, schemaKey(c.Subject.Kind, block)+".")
				if path := block.With(name); isBelow && !strings.ContainsAny(name, ".[") && !subject.Has(path) && all.requires(c.Subject.Kind, path) {
					valid := fieldChoices(name, all.fields(key)).valid
					// The first number is 0, which is seldom ordinary.
					subject.Set(path, valid[min(1, len(valid)-1)])
				}
			}
		}
	})
}

// pauseVariations varies the annotations that pause, which no CRD describes.
func pauseVariations(starts []Case) (all []*variation) {
	for _, kind := range []string{keda.ScaledObject, keda.ScaledJob} {
		suited := cheapest(where(starts, func(c Case) bool { return c.Subject.Kind == kind }))
		for _, suffix := range []string{"", "-replicas", "-scale-in", "-scale-out"} {
			c := switchChoices()
			if suffix == "-replicas" {
				c = numberChoices()
			}
			all = append(all, variationsOf(suited, c, func(to keda.Value) way {
				return func(start Case, _ *rand.Rand) Case { return start.changed(annotation(keda.Paused+suffix), to) }
			})...)
		}
	}
	return all
}
