// Package explore looks for problems that no scenario has: it tries generated cases for a while,
// shrinks what they show, confirms that on fresh clusters, and writes it down.
package explore

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/vary"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// lastConfirmation bounds the confirming that follows an interrupt.
	lastConfirmation = 5 * time.Minute
	// batchesOnOnePair are played as one, since no other pair works while it waits for its slowest cases.
	batchesOnOnePair = 3
)

// Exploration is one run.
type Exploration struct {
	// Pairs are those of Player, the oldest KEDA first.
	Pairs    []matrix.Pair
	Player   Player
	Releases vary.Releases
	Starts   vary.Starts
	Seed     uint64
	For      time.Duration

	BuiltIns finding.BuiltIns
	Out      string
	// Public only counts crashes.
	Public bool
	// Hide takes the secrets out of the cluster's words.
	Hide func(string) string
	Say  func(format string, args ...any)

	summary  Summary
	suspects []*suspect
	groups   map[string]bool
	own      map[vary.ID]bool
	// sharing counts the suspects of each file in unconfirmedDir. Those with the same text have one.
	sharing map[string]int
}

// Run returns what was found even with an error. Once ctx ends it stops generating and shrinking,
// but still confirms.
func (x *Exploration) Run(ctx context.Context) (*Summary, error) {
	defer x.Player.Close(ctx)
	x.summary = Summary{Pairs: x.Pairs, Seed: x.Seed, Out: x.Out}
	x.groups, x.sharing = map[string]bool{}, map[string]int{}
	err := x.generate(ctx)
	if err == nil {
		err = x.shrink(ctx)
	}
	if err == nil {
		err = x.confirm(ctx)
	}
	if err == nil && ctx.Err() != nil {
		x.summary.WasInterrupted = true
		if len(x.suspects) > 0 {
			x.Say("interrupted: confirming %d findings as they are. Press Ctrl-C again to leave them in %s", len(x.suspects), x.dir(unconfirmedDir))
		}
		// The clusters that are up ended their work with ctx.
		x.Player.Close(ctx)
		lastCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastConfirmation)
		defer cancel()
		err = x.confirm(lastCtx)
	}
	x.summary.Unconfirmed += len(x.suspects)
	return &x.summary, errors.Join(err, x.writeSummary())
}

func (x *Exploration) generate(ctx context.Context) error {
	generator := vary.NewGenerator(x.Seed, x.Releases, x.Starts, len(x.Pairs) > 1)
	x.own = map[vary.ID]bool{}
	for _, own := range x.Starts.Own {
		x.own[own.ID()] = true
	}
	start := time.Now()
	for x.summary.Generating < x.For && ctx.Err() == nil {
		var requests []request
		for range max(1, batchesOnOnePair/len(x.Pairs)) {
			for _, c := range generator.Next() {
				requests = append(requests, request{Job{Case: c}, x.firstPairs(c)})
			}
		}
		if requests == nil {
			x.Say("every case has been tried")
			break
		}
		batch, err := x.play(ctx, requests)
		for _, played := range batch {
			generator.Learn(played.Case, played.Result())
			err = errors.Join(err, x.note(played))
		}
		x.summary.Generating = time.Since(start)
		if err != nil {
			return err
		}
		x.Say("%s of %s: %d cases tried, %d findings so far", x.summary.Generating.Round(time.Second), x.For, x.summary.Cases, len(x.suspects))
	}
	return nil
}

// note counts a case, and keeps the first finding of each group.
func (x *Exploration) note(played finding.Played) error {
	if x.isNewerThan(played.Case, 0) || x.requiresNewer(played.Case) != "" || played.HasDroppedField() {
		x.summary.Newer++
	}
	if !slices.ContainsFunc(played.Seen, func(seen *finding.Observation) bool { return seen != nil }) {
		return nil
	}
	x.summary.Cases++
	if !slices.ContainsFunc(played.Seen, (*finding.Observation).IsDecisive) {
		x.summary.Inconclusive++
	}
	x.noteUnsound(played)
	for _, found := range played.Findings() {
		if x.groups[found.Group()] {
			continue
		}
		x.groups[found.Group()] = true
		s := &suspect{Finding: found, played: played}
		x.suspects = append(x.suspects, s)
		if err := x.keep(s); err != nil {
			return err
		}
	}
	return nil
}

// noteUnsound says so if one of the user's objects is no start to explore from.
func (x *Exploration) noteUnsound(played finding.Played) {
	if x.own[played.Case.ID()] && !played.Result().IsFine {
		x.Say("notice: as it is, %s works on no pair here, so little will be found near it; `keda-compat check` says why", played.Case.Start)
	}
}
