package input

import (
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
)

// Match is one object in the base and in the input. Either is nil if that side lacks it.
type Match struct{ Base, Changed *subject.Subject }

// MatchWithBase pairs the subjects of two inputs. asInInput turns the base's paths into the input's.
// A cell's name will not do for that, since it changes as namesakes come and go.
func (in *Input) MatchWithBase(base *Input, asInInput func(string) string) []Match {
	matches := lo.Map(lo.ToSlicePtr(in.subjects), func(s *subject.Subject, _ int) Match { return Match{Changed: s} })
	identity := func(s *subject.Subject) string { return s.Label.Identity() }
	left := lo.GroupBy(lo.ToSlicePtr(base.subjects), identity)
	isOnlyOneLeft := func(old, s *subject.Subject) bool {
		unmatched := lo.CountBy(matches, func(m Match) bool { return m.Base == nil && identity(m.Changed) == identity(s) })
		return unmatched == 1 && len(left[identity(old)]) == 1
	}
	for _, areSame := range []func(old, s *subject.Subject) bool{
		func(old, s *subject.Subject) bool { return asInInput(old.Label.Whereabouts()) == s.Label.Whereabouts() },
		// Its file has moved.
		func(old, s *subject.Subject) bool { return old.Digest == s.Digest },
		isOnlyOneLeft,
	} {
		for i, match := range matches {
			candidates := left[identity(match.Changed)]
			old, found := lo.Find(candidates, func(old *subject.Subject) bool { return match.Base == nil && areSame(old, match.Changed) })
			if found {
				matches[i].Base = old
				left[identity(old)] = lo.Without(candidates, old)
			}
		}
	}
	for _, old := range lo.ToSlicePtr(base.subjects) {
		if lo.Contains(left[identity(old)], old) {
			matches = append(matches, Match{Base: old})
		}
	}
	return matches
}
