package testbed

import (
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// These bound the search for a crash that comes late, or needs several objects.
const (
	maxLinger   = 45 * time.Second
	maxSuspects = 200
	maxTries    = 30
	maxCulprits = 3
)

// incident is a crash, and the scenarios that were about, each known by its number.
type incident struct {
	crash trace.Crash
	// suspects were under way. earlier ones had finished since KEDA last started, the first of
	// them age ago, and waiting ones had not begun.
	suspects, earlier, waiting []int
	age                        time.Duration
	// cameBefore is set if KEDA has also seen scenarios that are not of this search.
	cameBefore bool
	// named are the suspects that the panic points to, if any.
	named []int
	// step is the step of an upgrade.
	step int
}

// player is what the search works with: a testbed, or an upgrade.
type player interface {
	// play records a group's traces until KEDA crashes. It leaves a KEDA that has seen none of them.
	play(group []int) *incident
	// reproduce records nothing, and leaves the whole group in place for a while.
	reproduce(group []int, linger time.Duration) *incident
	// charge adds a crash to a scenario's trace.
	charge(member int, to *incident, crash trace.Crash)
	name(member int) string
	// isOver reports that nothing more can be played, so that no crash can recur.
	isOver() bool
}

// search is the one search for a crash's culprit.
type search struct {
	player
	// skipsRare gives up on a crash that neither half of the suspects brings again.
	skipsRare bool
	charged   []int
}

// playAll plays a group to its end. Each crash is charged to its culprits, and none is lost.
func playAll(p player, group []int) { (&search{player: p}).playAll(group) }

// playAll returns the crashes that it met.
func (s *search) playAll(group []int) (crashes []trace.Crash) {
	for len(group) > 0 {
		found := s.play(group)
		if found == nil {
			break
		}
		crashes = append(append(crashes, found.crash), s.explain(found)...)
		group = found.waiting
	}
	return crashes
}

// explain plays each half of the suspects again. Even a lone one must crash a fresh KEDA by
// itself, since the panic may be a late one of an earlier object's.
func (s *search) explain(found *incident) (crashes []trace.Crash) {
	if len(found.suspects) == 1 && len(found.earlier) == 0 && !found.cameBefore {
		s.chargeAll(found.suspects, found, found.crash)
		return nil
	}
	first, second := halves(found.suspects)
	if len(found.named) > 0 && len(found.named) < len(found.suspects) {
		first, second = found.named, without(found.suspects, found.named)
	}
	crashes = append(s.playAll(first), s.playAll(second)...)
	switch {
	case slices.ContainsFunc(crashes, func(again trace.Crash) bool { return judge.SameCrash(again, found.crash) }):
	case s.skipsRare:
		s.giveUp(found)
	default:
		s.explainRare(found)
	}
	return crashes
}

// giveUp leaves the crash with the fewest scenarios that it may be of.
func (s *search) giveUp(found *incident) {
	for _, group := range [][]int{found.named, found.suspects, found.earlier} {
		if group = without(group, s.charged); len(group) > 0 && !s.isOver() {
			s.chargeUnexplained(group, found)
			return
		}
	}
}

// explainRare looks for the fewest objects that bring the crash when they are given time together.
func (s *search) explainRare(found *incident) {
	group := without(slices.Concat(found.earlier, found.suspects), s.charged)
	group = group[max(0, len(group)-maxSuspects):]
	linger := min(found.age+time.Second, maxLinger)
	last, tries := found, 0
	recurs := func(group []int) bool {
		tries++
		if tries > maxTries {
			return false
		}
		again := s.reproduce(group, linger)
		if again != nil {
			last = again
		}
		return again != nil
	}
	var culprits []int
	if len(group) > 0 && recurs(group) {
		culprits = shrink(nil, group, recurs)
	}
	// A crash that comes by chance misleads the shrinking, so its result must bring it once more.
	confirmed := culprits != nil && len(culprits) <= maxCulprits && recurs(culprits)
	switch {
	case s.isOver():
	case confirmed:
		s.chargeAll(culprits, last, last.crash)
	default:
		s.chargeUnexplained(group, found)
	}
}

func (s *search) chargeUnexplained(group []int, found *incident) {
	crash := found.crash
	crash.Unexplained = true
	for _, member := range group {
		s.charge(member, found, crash)
	}
}

func (s *search) chargeAll(culprits []int, to *incident, crash trace.Crash) {
	for _, culprit := range culprits {
		crash.Together = nil
		for _, other := range without(culprits, []int{culprit}) {
			crash.Together = append(crash.Together, s.name(other))
		}
		s.charge(culprit, to, crash)
	}
	s.charged = append(s.charged, culprits...)
}

// shrink returns the members of a group that a crash needs beside those given, if all of them bring it.
func shrink(given, group []int, recurs func([]int) bool) []int {
	if len(group) == 1 {
		return group
	}
	first, second := halves(group)
	for _, half := range [][]int{first, second} {
		if recurs(slices.Concat(given, half)) {
			return shrink(given, half, recurs)
		}
	}
	first = shrink(slices.Concat(given, second), first, recurs)
	return slices.Concat(first, shrink(slices.Concat(given, first), second, recurs))
}

func halves(group []int) (first, second []int) { return group[:len(group)/2], group[len(group)/2:] }

func without(group, others []int) []int {
	return slices.DeleteFunc(slices.Clone(group), func(member int) bool { return slices.Contains(others, member) })
}

func numbers(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}
