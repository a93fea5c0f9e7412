package explore

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
)

// candidatesAtOnce bounds a round, so that progress shows and clusters are renewed in between.
const candidatesAtOnce = 300

// shrinking is one suspect on its way to a case from which nothing can go.
type shrinking struct {
	*suspect
	// removable holds the parts that could each go by itself. The next candidates remove several at once.
	removable []vary.Removal
	// smaller is the suspect without the first such part. It is taken if no two can go together.
	smaller *suspect
	isDone  bool
}

// candidate is a suspect's case without some parts.
type candidate struct {
	of       *shrinking
	removals []vary.Removal
}

// shrink takes the suspects in the order of their rank, many side by side.
func (x *Exploration) shrink(ctx context.Context) error {
	x.sortByRank()
	var left []*shrinking
	for _, s := range x.suspects {
		left = append(left, &shrinking{suspect: s})
	}
	for len(left) > 0 && ctx.Err() == nil {
		x.Say("shrinking: %d of %d findings to go", len(left), len(x.suspects))
		var round []*shrinking
		var candidates []candidate
		for _, s := range left {
			if len(candidates) < candidatesAtOnce {
				round = append(round, s)
				candidates = append(candidates, s.candidates(x.Releases)...)
			}
		}
		if err := x.shrinkOnce(ctx, round, candidates); err != nil {
			return err
		}
		left = slices.DeleteFunc(left, func(s *shrinking) bool { return s.isDone })
	}
	return nil
}

// candidates lists the smaller cases to try next. Those that remove several parts come the smallest first.
func (s *shrinking) candidates(releases vary.Releases) (all []candidate) {
	for count := len(s.removable); count > 1; count /= 2 {
		all = append(all, candidate{s, s.removable[:count]})
	}
	if s.removable == nil {
		for _, removal := range releases.Removals(s.Case) {
			all = append(all, candidate{s, []vary.Removal{removal}})
		}
	}
	return lo.Filter(all, func(c candidate, _ int) bool { return s.Case.Without(c.removals...).IsPlayable() })
}

func (x *Exploration) shrinkOnce(ctx context.Context, round []*shrinking, candidates []candidate) error {
	requests := make([]request, len(candidates))
	for i, c := range candidates {
		requests[i] = request{c.of.jobFor(c.of.Case.Without(c.removals...)), []int{c.of.Bad}}
		if !c.of.showsOnOnePair() {
			requests[i].pairs = append(requests[i].pairs, c.of.Good)
		}
	}
	played, err := x.play(ctx, requests)
	if err != nil || ctx.Err() != nil {
		return err
	}
	for _, s := range round {
		var removable []vary.Removal
		var first *suspect
		for i, c := range candidates {
			if c.of != s {
				continue
			}
			if smaller := s.shownBy(played[i]); smaller != nil {
				removable = append(removable, c.removals...)
				if first == nil {
					first = smaller
				}
			}
		}
		if err := x.advance(s, first, removable); err != nil {
			return err
		}
	}
	return nil
}

// shownBy returns the suspect as a smaller case shows it, or nil if that does not.
func (s *suspect) shownBy(played finding.Played) *suspect {
	findings := played.Findings()
	i := slices.IndexFunc(findings, s.IsLike)
	if i < 0 {
		return nil
	}
	return &suspect{Finding: findings[i], played: played, file: s.file, hasShrunk: true}
}

// advance takes the first candidate that still showed the finding, and the removals of all that did.
func (x *Exploration) advance(s *shrinking, first *suspect, removable []vary.Removal) error {
	wasCombining := s.removable != nil
	switch {
	case wasCombining && first == nil:
		first = s.smaller
	case first == nil:
		s.isDone = true
		return nil
	case !wasCombining && len(removable) > 1:
		s.removable, s.smaller = removable, first
		return nil
	}
	*s.suspect = *first
	s.removable = nil
	s.smaller = nil
	return x.keep(s.suspect)
}
