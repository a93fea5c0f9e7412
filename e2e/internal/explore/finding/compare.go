package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// Played is a case on each pair. An observation is nil where it was not played.
type Played struct {
	Case  vary.Case
	Pairs []matrix.Pair
	Seen  []*Observation
	// Fresh holds, for a case with a history, the observations of its last manifest applied by itself.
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
			f.Case = p.Case
			// The check of the Jobs would slow the shrinking of any other finding, and hide why a Job is refused.
			if f.difference.jobField == "" {
				f.Case = f.Case.WithoutJobCheck()
			}
			f.IsRegression = f.Good != None && p.isOlder(f.Good, f.Bad)
			distinct = append(distinct, f)
		}
	}
	return distinct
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
		// Many faults share the first line of a Go panic, so the types of trigger tell them apart.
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
			f := Finding{Kind: Fails, Signature: seen.Signature(), byCause: true, Bad: i, Good: None}
			// KEDA checks nothing in a Job's spec. That is one fault, in however many ways a Job can be invalid.
			if seen.Reason == verdict.JobRefused {
				f.group = string(seen.Reason)
			}
			return []Finding{f}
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

// between leaves out a case that is broken on both pairs, and crashes and loops, which are findings by themselves.
func (p Played) between(older, newer int) []Finding {
	before := p.Seen[older]
	after := p.Seen[newer]
	change := changeBetween(before, after)
	breaksWhatWorked := change.Effect == verdict.Breaks && before.isFine()
	isFixed := change.Effect == verdict.Fixed || change.StopsScaling && !before.isFine()
	switch {
	case breaksWhatWorked && change.Refused:
		return []Finding{{Kind: Refused, Signature: after.Signature(), byCause: true, Good: older, Bad: newer}}
	case breaksWhatWorked && after.fails():
		return []Finding{{Kind: Stops, Signature: after.Signature(), Good: older, Bad: newer}}
	// The older pair then differs only for want of a field that is newer than it.
	case change.Effect == verdict.NotCompared || before.dropsField():
		return nil
	case isFixed && (before.fails() || before.is(matrix.Rejected)):
		return []Finding{{Kind: Differs, Signature: before.Signature(), byCause: true, Good: newer, Bad: older}}
	case before.isFine() && after.isFine():
		return slices.Concat(p.ofWorking(Finding{Good: older, Bad: newer}, before, after), p.ofJobs(older, newer), p.ofJobs(newer, older))
	}
	return nil
}

// ofJobs takes the pair whose Jobs keep a field for the good one, whether it is the older or the newer.
func (p Played) ofJobs(good, bad int) []Finding {
	if d, differs := jobDifference(p.Seen[good], p.Seen[bad]); differs {
		return []Finding{{Kind: Differs, Signature: d.signature, Good: good, Bad: bad, difference: d}}
	}
	return nil
}

func (p Played) ofWorking(f Finding, good, bad *Observation) (all []Finding) {
	if changeBetween(good, bad).OtherOutcome {
		f.Kind = Differs
		f.Signature = fmt.Sprint(good.Reason, " becomes ", bad.Reason)
		return []Finding{f}
	}
	for _, d := range slices.Concat(scalingDifference(good, bad), requestDifference(good, bad)) {
		f.Kind = Scales
		f.Signature = d.signature
		f.difference = d
		f.context = fmt.Sprint(p.Case.Subject.Kind, p.Case.TriggerTypes(), d.context)
		// An extreme metric has the same effect whatever reads it, and two sorts can end at the same count.
		if _, sort := p.Case.Extreme(); sort != "" && d.hpaField == "" {
			f.context = p.Case.Subject.Kind + " " + sort
		}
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
		change := changeBetween(fresh, seen)
		differences := scalingDifference(fresh, seen)
		switch {
		case change.OtherOutcome && seen.isFine():
			f.Signature = fmt.Sprint(seen.Reason, " in place of ", verdict.RootCause(cmp.Or(fresh.Signature(), string(fresh.Reason))))
		case change.OtherOutcome:
			f.Signature = cmp.Or(seen.Signature(), string(seen.Reason))
			f.byCause = true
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
