package explore

import (
	"context"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
)

// confirmedAtOnce bounds a round, so that a run which is cut short has written those of the first rank.
const confirmedAtOnce = 100

// confirm plays each distinct suspect on fresh clusters, as the scenario that it would be, and
// writes those that hold. Only an interrupt or an error leaves suspects.
func (x *Exploration) confirm(ctx context.Context) error {
	if len(x.suspects) == 0 || ctx.Err() != nil {
		return nil
	}
	if err := x.compareOnAllPairs(ctx); err != nil || ctx.Err() != nil {
		return err
	}
	if err := x.mergeAlike(); err != nil {
		return err
	}
	x.Say("confirming %d findings on fresh clusters", len(x.suspects))
	x.Player.Close(ctx)
	for round := range slices.Chunk(x.suspects, confirmedAtOnce) {
		if err := x.confirmRound(ctx, round); err != nil || ctx.Err() != nil {
			return err
		}
	}
	return nil
}

// confirmRound confirms the suspects at the head of the list, and takes each off it once it is written.
func (x *Exploration) confirmRound(ctx context.Context, round []*suspect) error {
	claims := make([]finding.Claim, len(round))
	requests := make([]request, len(round))
	for i, s := range round {
		claims[i] = x.claim(s)
		requests[i] = request{Job: s.jobFor(claims[i].Case)}
	}
	played, err := x.play(ctx, requests)
	if err != nil || ctx.Err() != nil {
		return err
	}
	for i, s := range round {
		if claims[i].Holds(played[i]) {
			err = x.write(s, claims[i], played[i])
		} else {
			err = x.leaveUnconfirmed(s, played[i])
		}
		if err != nil {
			return err
		}
		x.suspects = x.suspects[1:]
	}
	return nil
}

// mergeAlike drops the suspects that have shrunk to the same as an earlier one.
func (x *Exploration) mergeAlike() error {
	x.sortByRank()
	var distinct []*suspect
	identities := map[string]bool{}
	for _, s := range x.suspects {
		if !identities[s.Identity()] {
			identities[s.Identity()] = true
			distinct = append(distinct, s)
		} else if err := x.forget(s); err != nil {
			return err
		}
	}
	x.suspects = distinct
	return nil
}

// compareOnAllPairs is for the suspects that shrank on their bad pair alone. By now they may work on another.
func (x *Exploration) compareOnAllPairs(ctx context.Context) error {
	var owners []*suspect
	var requests []request
	for _, s := range x.suspects {
		// After an interrupt there is little time, so a suspect that has not shrunk is not played again.
		if s.showsOnOnePair() && (s.hasShrunk || !x.summary.WasInterrupted) {
			owners = append(owners, s)
			requests = append(requests, request{Job: s.jobFor(s.Case)})
		}
	}
	played, err := x.play(ctx, requests)
	for i, s := range owners {
		findings := played[i].Findings()
		if same := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Signature == s.Signature }); same >= 0 {
			s.Finding, s.played = findings[same], played[i]
		}
	}
	return err
}

func (x *Exploration) claim(s *suspect) finding.Claim {
	claim := s.Claim(s.played)
	claim.Case = claim.Case.Requiring(x.requiresNewer(claim.Case))
	return claim
}
