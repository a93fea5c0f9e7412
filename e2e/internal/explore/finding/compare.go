package finding

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/internal/verdict/hpaspec"
	"github.com/keda-compat/keda-compat/matrix"
)

// Kind is a sort of finding. They are in the order of their rank.
type Kind int

// The kinds. docs/explore.md defines each.
const (
	Stops Kind = iota
	Scales
	Refused
	Crashes
	Loops
	History
	Differs
	Fails
)

// String is the first word of a finding's name.
func (k Kind) String() string {
	return [...]string{"stops", "scales", "refused", "crashes", "loops", "history", "differs", "fails"}[k]
}

// None stands for a pair that there is not.
const None = -1

// Finding is one thing that is wrong with a case.
type Finding struct {
	Case vary.Case
	Kind Kind
	// Signature stays the same while the case shrinks.
	Signature string
	// Bad is the pair that shows it, and Good one that does not, or None. In a History they are the same.
	Bad, Good int
	// IsRegression is set if Good is older than Bad.
	IsRegression bool

	// context tells findings apart whose signature says too little. byCause joins those with one root cause.
	context    string
	byCause    bool
	difference difference
}

// Group is equal for findings that are taken for one problem before they are shrunk.
func (f Finding) Group() string {
	if f.byCause {
		return fmt.Sprint(f.Kind, "|", verdict.RootCause(f.Signature), "|", f.context)
	}
	return fmt.Sprint(f.Kind, "|", f.Signature, "|", f.context)
}

// Identity is equal for shrunk findings that have turned out to be one.
func (f Finding) Identity() string {
	return fmt.Sprint(f.Kind, "|", f.Signature, "|", f.Case.History(), f.Case.Fields())
}

// Rank puts first a sound object that a newer version crashes or loops on, like any that stops working.
func (f Finding) Rank() Kind {
	if f.IsRegression && (f.Kind == Crashes || f.Kind == Loops) {
		return Stops
	}
	return f.Kind
}

// Played is a case on each pair. An observation is nil where it was not played.
type Played struct {
	Case  vary.Case
	Pairs []matrix.Pair
	Seen  []*Observation
	// Fresh are those of a history's last manifest.
	Fresh []*Observation
}

// Findings returns the first of each signature. The pairs must be in order, the oldest KEDA first.
func (p Played) Findings() (distinct []Finding) {
	// Nothing else is said of a case that crashes KEDA, so that a public run can keep it back whole.
	all := p.onOnePair(matrix.Crash, Crashes)
	switch _, isHistory := p.Case.Fresh(); {
	case all != nil:
	case isHistory:
		all = p.ofHistory()
	default:
		all = slices.Concat(p.onOnePair(matrix.Loop, Loops), p.betweenPairs(), p.failure())
	}
	for _, f := range all {
		if !slices.ContainsFunc(distinct, f.IsLike) {
			f.Case, f.IsRegression = p.Case, f.Good != None && p.isOlder(f.Good, f.Bad)
			distinct = append(distinct, f)
		}
	}
	return distinct
}

// IsLike reports whether another case has the same thing wrong with it.
func (f Finding) IsLike(other Finding) bool {
	return f.Kind == other.Kind && f.Signature == other.Signature
}

// isOlder is false for pairs of which each has the newer of something.
func (p Played) isOlder(a, b int) bool {
	kubernetes := p.Pairs[a].Kubernetes.Minor.Compare(p.Pairs[b].Kubernetes.Minor)
	keda := p.Pairs[a].KEDA.Version.Compare(p.Pairs[b].KEDA.Version)
	return a != b && kubernetes <= 0 && keda <= 0
}

func (p Played) onOnePair(outcome matrix.Outcome, kind Kind) (all []Finding) {
	for i, seen := range slices.Backward(p.Seen) {
		if !seen.is(outcome) {
			continue
		}
		f := Finding{Kind: kind, Signature: seen.Signature(), Bad: i, Good: slices.IndexFunc(p.Seen, (*Observation).isFine)}
		// Many faults share such a line.
		if strings.Contains(seen.Quote, "runtime error") {
			f.context = fmt.Sprint(p.Case.TriggerTypes())
		}
		all = append(all, f)
	}
	return all
}

// failure is for a case that works nowhere. Releases word one cause differently, so only the newest counts.
func (p Played) failure() []Finding {
	if slices.ContainsFunc(p.Seen, (*Observation).isFine) {
		return nil
	}
	for i, seen := range slices.Backward(p.Seen) {
		if seen.fails() {
			return []Finding{{Kind: Fails, Signature: seen.Signature(), byCause: true, Bad: i, Good: None}}
		}
	}
	return nil
}

// betweenPairs takes the nearest pairs first, as they say best where a change came.
func (p Played) betweenPairs() (all []Finding) {
	for distance := 1; distance < len(p.Seen); distance++ {
		for older := range len(p.Seen) - distance {
			if newer := older + distance; p.isOlder(older, newer) {
				all = append(all, p.between(older, newer)...)
			}
		}
	}
	return all
}

func (p Played) between(older, newer int) []Finding {
	before, after := p.Seen[older], p.Seen[newer]
	f := Finding{Good: older, Bad: newer}
	switch {
	case before.isFine() && after.fails():
		f.Kind, f.Signature = Stops, after.Signature()
	case before.isFine() && after.is(matrix.Rejected):
		f.Kind, f.Signature, f.byCause = Refused, after.Signature(), true
	// Then the older pair fails for want of a field that is simply newer.
	case before.IsDecisive() && before.dropsField():
		return nil
	case after.isFine() && (before.fails() || before.is(matrix.Rejected)):
		f = Finding{Kind: Differs, Signature: before.Signature(), byCause: true, Good: newer, Bad: older}
	case before.isFine() && after.isFine():
		return p.ofWorking(f, before, after)
	default:
		return nil
	}
	return []Finding{f}
}

func (p Played) ofWorking(f Finding, good, bad *Observation) (all []Finding) {
	if good.Outcome != bad.Outcome {
		f.Kind, f.Signature = Differs, fmt.Sprint(good.Reason, " becomes ", bad.Reason)
		return []Finding{f}
	}
	for _, d := range slices.Concat(scalingDifference(good, bad), requestDifference(good, bad)) {
		f.Kind, f.Signature, f.difference = Scales, d.signature, d
		f.context = fmt.Sprint(p.Case.Subject.Kind, p.Case.TriggerTypes(), d.context)
		if d.request != "" {
			f.Kind, f.context = Differs, ""
		}
		all = append(all, f)
	}
	return all
}

func (p Played) ofHistory() (all []Finding) {
	for i, seen := range slices.Backward(p.Seen) {
		fresh := p.Fresh[i]
		if !seen.IsDecisive() || !fresh.IsDecisive() || fresh.is(matrix.Crash) {
			continue
		}
		f := Finding{Kind: History, Good: i, Bad: i, context: p.Case.Subject.Kind + p.Case.History()}
		switch differences := scalingDifference(fresh, seen); {
		case seen.Outcome != fresh.Outcome && seen.isFine():
			f.Signature = fmt.Sprint(seen.Reason, " in place of ", verdict.RootCause(cmp.Or(fresh.Signature(), string(fresh.Reason))))
		case seen.Outcome != fresh.Outcome:
			f.Signature, f.byCause = cmp.Or(seen.Signature(), string(seen.Reason)), true
		case seen.isFine() && differences != nil && !p.holdsReplicas(fresh):
			f.Signature, f.difference = differences[0].signature, differences[0]
		default:
			continue
		}
		all = append(all, f)
	}
	return all
}

// holdsReplicas reports that the past rightly decides the count: in a pause, or while servers fail.
func (p Played) holdsReplicas(fresh *Observation) bool {
	return p.Case.HasCounts() && (fresh.Reason == verdict.Paused || fresh.Reason == verdict.HPAPinned || p.Case.HasFailingServer())
}

// Result is what steers the generator.
func (p Played) Result() (result vary.Result) {
	var outcomes []matrix.Outcome
	var problem, shape string
	for _, seen := range p.Seen {
		if seen != nil && (seen.Reason == verdict.ServerAbsent || seen.Reason == verdict.TimedOut || slices.Contains(seen.Warnings, matrix.BackendUnreachable)) {
			result.IsSlow = true
		}
		if !seen.IsDecisive() {
			continue
		}
		result.IsFine = result.IsFine || seen.isFine()
		result.Fails = result.Fails || seen.fails()
		result.IsRejected = result.IsRejected || seen.is(matrix.Rejected)
		result.Crashes = result.Crashes || seen.is(matrix.Crash)
		// Releases word one cause differently, so only the newest counts.
		if seen.isFine() {
			shape = fmt.Sprint(slices.Sorted(maps.Keys(hpaspec.Read(seen.Evidence.HPA))))
		} else {
			problem = verdict.RootCause(seen.Signature())
		}
		outcomes = append(outcomes, seen.Outcome)
	}
	result.Signature = fmt.Sprint(slices.Compact(outcomes), cmp.Or(problem, shape))
	return result
}

// HasDroppedField reports that some pair's API server did not know a field.
func (p Played) HasDroppedField() bool {
	return slices.ContainsFunc(p.Seen, func(seen *Observation) bool { return seen.IsDecisive() && seen.dropsField() })
}
