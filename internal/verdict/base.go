package verdict

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// shownCounts is how many of the loads with other replicas a sentence names. They are those that differ most.
const shownCounts = 3

// CompareWithBase gives a cell its base, and the warning scaling-changed for each way in which it scales otherwise.
func CompareWithBase(cell *matrix.Cell, base matrix.Cell) {
	cell.Base = &base
	withdrawWarning(cell, matrix.ScalingChanged)
	// What has broken has no scaling to compare, and fails by its outcome.
	if IsBroken(*cell) && !IsBroken(base) && cell.Scaling == nil {
		return
	}
	differences := Compare(base, *cell, "").Scaling
	changes := slices.Concat(pauseChanges(base, *cell), triggersThatComeOrGo(base, *cell), replicaChanges(differences.Replicas), timingChanges(base, *cell))
	for _, request := range differences.Requests {
		changes = append(changes, request.String())
	}
	changes = append(changes, triggerChanges(base, *cell)...)
	if unseen := whyNotCompared(base, *cell); unseen != "" && len(cell.EditedFields) > 0 {
		changes = append(changes, fmt.Sprintf("%s changed, and the effect is not known, as %s", strings.Join(cell.EditedFields, ", "), unseen))
	}
	for _, change := range changes {
		Warn(cell, matrix.ScalingChanged, change)
	}
}

// IsPaused reports whether KEDA has paused a user's object as asked.
func IsPaused(cell matrix.Cell) bool { return ReasonOf(cell) == Paused || ReasonOf(cell) == HPAPinned }

func pauseChanges(base, cell matrix.Cell) []string {
	switch {
	case IsPaused(cell) && !IsPaused(base):
		return []string{"it is paused, and no longer scales"}
	case IsPaused(base) && !IsPaused(cell) && IsFine(cell):
		return []string{"it is no longer paused"}
	}
	return nil
}

func triggersThatComeOrGo(base, cell matrix.Cell) (changes []string) {
	// A cell that was refused, or is paused, lists no triggers.
	if len(base.Triggers) == 0 || len(cell.Triggers) == 0 {
		return nil
	}
	earlier := PairTriggers(base.Triggers, cell.Triggers)
	for i, trigger := range base.Triggers {
		if !slices.Contains(earlier, i) {
			changes = append(changes, scalingtext.TriggerName(i, trigger.Type)+" is removed")
		}
	}
	for i, trigger := range cell.Triggers {
		if earlier[i] < 0 {
			changes = append(changes, scalingtext.TriggerName(i, trigger.Type)+" is added")
		}
	}
	return changes
}

func triggerChanges(base, cell matrix.Cell) (changes []string) {
	for i, earlier := range PairTriggers(base.Triggers, cell.Triggers) {
		if earlier < 0 {
			continue
		}
		was := base.Triggers[earlier]
		trigger := cell.Triggers[i]
		name := scalingtext.TriggerName(i, trigger.Type)
		if was.Server != trigger.Server && was.Server != "" && trigger.Server != "" {
			changes = append(changes, fmt.Sprintf("%s reads %s instead of %s", name, trigger.Server, was.Server))
		}
		if was.Window != trigger.Window {
			changes = append(changes, fmt.Sprintf("%s is open %s, instead of %s", name, trigger.Window, was.Window))
		}
	}
	return changes
}

// replicaChanges gives one sentence for the object's load, and one for each trigger's own.
func replicaChanges(all []ReplicaDifference) (changes []string) {
	size := func(d ReplicaDifference) int { return max(d.After-d.Before, d.Before-d.After) }
	byLoad := func(a, b ReplicaDifference) int { return scalingtext.CompareLoads(a.At.Load, b.At.Load) }
	for _, alike := range lo.PartitionBy(all, func(d ReplicaDifference) int { return d.Trigger }) {
		slices.SortStableFunc(alike, byLoad)
		// Higher loads that only repeat a difference say nothing new.
		alike = lo.UniqBy(alike, func(d ReplicaDifference) [2]int { return [2]int{d.Before, d.After} })
		slices.SortStableFunc(alike, func(a, b ReplicaDifference) int { return size(b) - size(a) })
		shown := alike[:min(len(alike), shownCounts)]
		slices.SortStableFunc(shown, byLoad)
		texts := []string{shown[0].String()}
		for _, d := range shown[1:] {
			texts = append(texts, fmt.Sprintf("%s → %d instead of %d", d.At.Label(), d.After, d.Before))
		}
		changes = append(changes, strings.Join(texts, ", "))
	}
	return changes
}

// OtherTiming names the timers and policies that two objects both have, and that differ.
func OtherTiming(before, after map[string]string) []string {
	return lo.Filter(slices.Sorted(maps.Keys(after)), func(name string, _ int) bool { return before[name] != "" && before[name] != after[name] })
}

// timingChanges puts what was seen before the settings that explain it. Times are compared only if
// those differ, since two runs of one object differ by chance.
func timingChanges(base, cell matrix.Cell) (changes []string) {
	names := OtherTiming(base.Timing, cell.Timing)
	if len(names) > 0 && base.Timeline != nil && cell.Timeline != nil {
		precision := max(base.Timeline.Precision, cell.Timeline.Precision)
		changes = append(changes,
			otherTime("up to", base.Timeline.Up, cell.Timeline.Up, precision), otherTime("down to", base.Timeline.Down, cell.Timeline.Down, precision))
	}
	for _, name := range names {
		changes = append(changes, fmt.Sprintf("%s is %s instead of %s", name, cell.Timing[name], base.Timing[name]))
	}
	return lo.Compact(changes)
}

// otherTime is empty unless both end on one count, at times that can be told apart.
func otherTime(direction string, before, after []matrix.Moment, precision int) string {
	was := lo.LastOrEmpty(before)
	is := lo.LastOrEmpty(after)
	if len(before) == 0 || len(after) == 0 || was.Replicas != is.Replicas || max(is.Seconds-was.Seconds, was.Seconds-is.Seconds) <= precision {
		return ""
	}
	return fmt.Sprintf("the way %s %d takes %s instead of %s", direction, is.Replicas, scalingtext.Duration(is.Seconds), scalingtext.Duration(was.Seconds))
}

// whyNotCompared says why the replicas of two cells may differ unseen. It is empty if they cannot.
func whyNotCompared(base, cell matrix.Cell) string {
	switch {
	case IsPaused(cell):
		return "it is paused"
	case IsBroken(cell) && cell.Scaling == nil:
		return "it fails"
	case !IsWhollyRead(cell):
		return "a trigger was not read, or a load step has no count"
	case cell.Scaling == nil:
		return "it had no load"
	// An object that has come to work has nothing to be compared with.
	case IsBroken(base) || IsPaused(base):
		return ""
	case !IsWhollyRead(base) || base.Scaling == nil:
		return "the base lacks counts"
	}
	return ""
}

// NewSinceBase lists what a reviewer must know of a cell from a check with --base: a problem or a
// warning that the base lacks, other scaling, or a fix. It is empty if there is nothing to say.
func NewSinceBase(cell matrix.Cell) (news []string) {
	base := lo.FromPtr(cell.Base)
	isOld := cell.Base != nil && showsOutcome(base, cell) && !hasTest(cell, matrix.TestUndecided)
	switch {
	case IsFine(cell) && IsBroken(base):
		news = append(news, "it no longer fails")
	case !IsFine(cell) && !isOld && ReasonOf(cell) != Removed && ReasonOf(cell) != APIVersionOnly:
		news = append(news, fmt.Sprintf("%s: %s", cell.Outcome, cell.Message))
	}
	changes, others := lo.FilterReject(cell.Evidence.Quotes, func(quote matrix.Quote, _ int) bool { return quote.Warning == matrix.ScalingChanged })
	for _, change := range changes {
		news = append(news, change.Text)
	}
	for _, quote := range others {
		if quote.Warning != "" && !IsRoutine(quote.Warning) && !slices.Contains(base.Warnings, quote.Warning) {
			news = append(news, fmt.Sprintf("%s: %s", quote.Warning, quote.Text))
		}
	}
	return news
}

// IsRoutine holds for a warning that is about KEDA alone, or comes by chance, so that no edit brings it or takes it away.
func IsRoutine(warning matrix.Warning) bool {
	return warning == matrix.RedundantUpdate || warning == matrix.FallsToZero
}
