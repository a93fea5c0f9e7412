package vary

import (
	"math/rand/v2"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/keda"
)

// fieldVariations varies the fields that the CRDs describe, either those inside a trigger or all others.
func fieldVariations(releases Releases, starts []Case, inTrigger bool) (all []*variation) {
	for _, key := range releases.keys() {
		kind, path := placeOf(key)
		// What lies deep in a Job, and a trigger's type and keys, are varied elsewhere.
		if len(path) < 2 || isDeepInJob(path) || path.Last() == anyKey || path.InSchema() == "spec.triggers[].type" || path.HasPrefix(triggersPath) != inTrigger {
			continue
		}
		suited := cheapest(where(starts, func(c Case) bool { return c.Subject.Kind == kind && (!c.HasCounts() || !isTimer(path)) }))
		groups := [][]Case{preferring(suited, func(c Case) bool { return c.subject().Has(path[:len(path)-1]) })}
		if inTrigger {
			groups = byMetricSource(suited)
		}
		for _, group := range groups {
			fields := releases.fields(key)
			for _, v := range variationsOf(group, fieldChoices(path, fields), func(to keda.Value) way { return releases.setting(path, to) }) {
				// The CRD admits any word here although few work, so a slip is likely to fail late.
				v.goesFirst = v.isSlip && kubernetesWords[path.Last()] != nil && fields[len(fields)-1].Enum == nil
				all = append(all, v)
			}
		}
	}
	return all
}

// setting is the way that gives a field a value.
func (all Releases) setting(path keda.Path, to keda.Value) way {
	return func(start Case, _ *rand.Rand) Case { return all.completed(start.changed(path, to), path) }
}

// completed gives the blocks that a change has made on its way the fields that they require.
func (all Releases) completed(c Case, changed keda.Path) Case {
	before := c.undone().subject()
	return c.edited(c.Subject, func(subject *document) {
		for length := 1; length < len(changed); length++ {
			if block := changed[:length]; !before.Has(block) && subject.Has(block) {
				all.complete(subject, block)
			}
		}
	})
}

func (all Releases) complete(subject *document, block keda.Path) {
	kind := subject.reference.Kind
	for _, name := range all.namesIn(schemaKey(kind, block)) {
		if path := block.With(name); !subject.Has(path) && all.requires(kind, path) {
			all.setOrdinary(subject, path)
		}
	}
}

// setOrdinary gives a field a value that nothing should object to. A list gets one item.
func (all Releases) setOrdinary(subject *document, path keda.Path) {
	fields := all.fields(schemaKey(subject.reference.Kind, path))
	switch fields[len(fields)-1].Type {
	case "array":
		all.setOrdinary(subject, path.With("0"))
	case "object":
		subject.Set(path, "{}")
		all.complete(subject, path)
	default:
		// The first number is 0, which is seldom ordinary.
		subject.Set(path, lo.Without(fieldChoices(path, fields).valid, "0")[0])
	}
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
