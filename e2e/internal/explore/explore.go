// Package explore looks for problems that no scenario has: it tries generated cases for a while,
// shrinks what they show, confirms that on fresh clusters, and writes it down.
package explore

import (
	"context"
	"errors"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/matrix"
)

// lastConfirmation bounds the confirming that follows an interrupt.
const lastConfirmation = 5 * time.Minute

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
	// Public is set if crashes must only be counted, and never written or printed.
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
	x.groups = map[string]bool{}
	x.sharing = map[string]int{}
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
		// The clusters that are up stopped working when ctx ended, so fresh ones take their place.
		x.Player.Close(ctx)
		lastCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastConfirmation)
		defer cancel()
		err = x.confirm(lastCtx)
	}
	x.summary.Unconfirmed += len(x.suspects)
	return &x.summary, errors.Join(err, x.writeSummary())
}
