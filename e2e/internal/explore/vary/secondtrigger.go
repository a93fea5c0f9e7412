package vary

import (
	"encoding/json"
	"math/rand/v2"
	"slices"

	"github.com/keda-compat/keda-compat/internal/keda"
)

// secondTriggerVariations add another object's trigger, before and after, or its own again. The two sources of an
// HPA's metrics get equal turns, however many types of trigger each has.
func secondTriggerVariations(starts, donors []Case) (all []*variation) {
	for _, group := range byMetricSource(starts) {
		for _, from := range byMetricSource(where(donors, func(c Case) bool { return c.Subject.Kind != keda.ScaledJob })) {
			v := &variation{starts: group}
			for _, donor := range from {
				others := preferring(group, func(c Case) bool { return c.Start != donor.Start })
				for _, goesFirst := range []bool{true, false} {
					v.ways = append(v.ways, func(_ Case, random *rand.Rand) Case { return pick(others, random).withTriggerOf(donor, goesFirst) })
				}
			}
			if len(group) > 0 && v.ways != nil {
				all = append(all, v)
			}
		}
	}
	if len(starts) > 0 {
		twice := func(start Case, _ *rand.Rand) Case { return start.withTriggerOf(start, false) }
		all = append(all, &variation{starts: starts, ways: slices.Repeat([]way{twice}, len(starts))})
	}
	return all
}

func (c Case) withTriggerOf(donor Case, goesFirst bool) Case {
	var triggers []json.RawMessage
	for _, trigger := range c.subject().Triggers() {
		triggers = append(triggers, json.RawMessage(c.subject().Get(trigger)))
	}
	position := len(triggers)
	if goesFirst {
		position = 0
	}
	donated := json.RawMessage(donor.subject().Get(triggersPath.With("0")))
	both := c.changed(triggersPath, keda.ValueOf(slices.Insert(triggers, position, donated)))
	return both.Requiring(donor.Requires.KEDA).withObjects(donor.others()...)
}
