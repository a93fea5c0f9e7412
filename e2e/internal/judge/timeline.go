package judge

import (
	"cmp"
	"fmt"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// decideWhenTimed returns a crash that a copy with divided timers has brought, or a fault of the
// cluster. Whatever else goes wrong with such a copy only costs its timeline.
func (f facts) decideWhenTimed() decision {
	for _, timed := range f.timed {
		if d := gather(timed).ofCluster(); d.reason != "" {
			return d.prefixed("while it was timed, ")
		}
	}
	return decision{}
}

func (f facts) addTimelines(judgement *Judgement) {
	for _, timed := range f.timed {
		switch seen := gather(timed); {
		case seen.timeline != nil:
			judgement.Timelines = append(judgement.Timelines, timelineOf(*seen.timeline))
		case seen.refusal != nil:
			judgement.NoTimeline = cmp.Or(judgement.NoTimeline, "its copy with divided timers was refused: "+seen.refusal.Words)
		case seen.stop != nil:
			judgement.NoTimeline = cmp.Or(judgement.NoTimeline, seen.stop.Words)
		}
	}
}

func timelineOf(seen trace.Timeline) matrix.Timeline {
	moments := func(all []trace.Moment) []matrix.Moment {
		return lo.Map(all, func(moment trace.Moment, _ int) matrix.Moment { return matrix.Moment(moment) })
	}
	timeline := matrix.Timeline{Trigger: seen.Trigger, Load: seen.Load, From: seen.From, Up: moments(seen.Up), Down: moments(seen.Down), Precision: precisionOf(seen)}
	for _, timer := range seen.Rounded {
		timeline.Notes = append(timeline.Notes, fmt.Sprintf("%s of %d s ran as %d s", timer.Name, timer.Seconds, timer.RanAs))
	}
	if seen.HasPods {
		timeline.Notes = append(timeline.Notes, "pods were ready as soon as they were made")
	}
	if seen.GaveUpAfter > 0 {
		timeline.Notes = append(timeline.Notes, "it was watched for only "+scalingtext.Duration(seen.GaveUpAfter)+", and may go on")
	}
	return timeline
}

// precisionOf adds up what can shift a time. A load may come at any point between two polls, and
// between two passes of the HPA controller, in a real cluster as here.
func precisionOf(seen trace.Timeline) int {
	precision := seen.PollingInterval + max(seen.Period, keda.HPAPeriod)
	longest := max(lo.LastOrEmpty(seen.Up).Seconds, lo.LastOrEmpty(seen.Down).Seconds)
	repeated := 0
	for _, timer := range seen.Rounded {
		off := max(timer.RanAs-timer.Seconds, timer.Seconds-timer.RanAs)
		if timer.Repeats {
			repeated = max(repeated, longest*off/timer.RanAs)
		} else {
			precision += off
		}
	}
	return precision + repeated
}
