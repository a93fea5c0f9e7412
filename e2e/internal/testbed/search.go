package testbed

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// These bound the search for a crash that comes late, or needs several objects.
const (
	maxWait     = 45 * time.Second
	maxSuspects = 200
	maxTries    = 30
	maxCulprits = 3
)

// incident is a crash, with the scenarios that could have caused it. Each is known by its number.
type incident struct {
	crash trace.Crash
	// suspects had objects on the cluster, and named are those of them that the panic points to.
	suspects, named []int
	// earlier had finished since KEDA last started, which was age ago.
	earlier []int
	age     time.Duration
	// sawOthers is set if KEDA has also seen scenarios that the search does not know.
	sawOthers bool
	// waiting had not begun.
	waiting []int
	// step is the step of an upgrade at which it came.
	step int
}

// player is what the search works with: a testbed, or an upgrade.
type player interface {
	// play records a group's traces until KEDA crashes. It then leaves a KEDA that has seen none of them.
	play(group []int) *incident
	// reproduce records nothing, and leaves the whole group in place while it waits for a crash.
	reproduce(group []int, wait time.Duration) *incident
	// attribute adds a crash to a scenario's trace.
	attribute(member int, found *incident, crash trace.Crash)
	name(member int) string
	// isOver reports that nothing more can be played, so that no crash can recur.
	isOver() bool
}

// search finds the culprits of a crash: the scenarios that bring it again on a fresh KEDA.
type search struct {
	player
	// skipsRare gives up on a crash that neither half of the suspects brings again.
	skipsRare bool
	// culprits are those that have been found so far.
	culprits []int
}

// playAll plays a group to its end, attributes each crash, and returns the crashes that it met.
func (s *search) playAll(group []int) []trace.Crash {
	var crashes []trace.Crash
	for len(group) > 0 {
		found := s.play(group)
		if found == nil {
			break
		}
		crashes = append(crashes, found.crash)
		crashes = append(crashes, s.explain(found)...)
		group = found.waiting
	}
	return crashes
}

// explain plays each half of the suspects again, and returns the crashes that this brings. Even a
// lone suspect must crash a fresh KEDA by itself, since an earlier object's panic can come late.
func (s *search) explain(found *incident) []trace.Crash {
	if len(found.suspects) == 1 && len(found.earlier) == 0 && !found.sawOthers {
		s.attributeToCulprits(found.suspects, found)
		return nil
	}
	first, second := halves(found.suspects)
	if len(found.named) > 0 && len(found.named) < len(found.suspects) {
		first = found.named
		second = lo.Without(found.suspects, found.named...)
	}
	crashes := slices.Concat(s.playAll(first), s.playAll(second))
	if slices.ContainsFunc(crashes, func(again trace.Crash) bool { return judge.SameCrash(again, found.crash) }) {
		return crashes
	}
	if s.skipsRare {
		s.giveUp(found)
	} else {
		s.explainRare(found)
	}
	return crashes
}

// giveUp leaves the crash, unexplained, with the smallest group that may have caused it.
func (s *search) giveUp(found *incident) {
	for _, group := range [][]int{found.named, found.suspects, found.earlier} {
		group = lo.Without(group, s.culprits...)
		if len(group) > 0 && !s.isOver() {
			s.attributeUnexplained(group, found)
			return
		}
	}
}

// explainRare looks for the fewest objects that bring the crash when they are given time together.
func (s *search) explainRare(found *incident) {
	group := lo.Without(slices.Concat(found.earlier, found.suspects), s.culprits...)
	group = group[max(0, len(group)-maxSuspects):]
	wait := min(found.age+time.Second, maxWait)
	last := found
	tries := 0
	recurs := func(group []int) bool {
		tries++
		if tries > maxTries {
			return false
		}
		again := s.reproduce(group, wait)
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
	if s.isOver() {
		return
	}
	if confirmed {
		s.attributeToCulprits(culprits, last)
	} else {
		s.attributeUnexplained(group, found)
	}
}

func (s *search) attributeUnexplained(group []int, found *incident) {
	crash := found.crash
	crash.Unexplained = true
	for _, member := range group {
		s.attribute(member, found, crash)
	}
}

func (s *search) attributeToCulprits(culprits []int, found *incident) {
	for _, culprit := range culprits {
		crash := found.crash
		for _, other := range lo.Without(culprits, culprit) {
			crash.Together = append(crash.Together, s.name(other))
		}
		s.attribute(culprit, found, crash)
	}
	s.culprits = append(s.culprits, culprits...)
}

// shrink returns the members of a group that a crash needs beside those given. The group and those
// given must be known to bring it.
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
	second = shrink(slices.Concat(given, first), second, recurs)
	return slices.Concat(first, second)
}

func halves(group []int) (first, second []int) { return group[:len(group)/2], group[len(group)/2:] }
