package steps

import (
	"context"
	"slices"
	"time"
)

// How often KEDA must poll, and the HPA controller look at a target, for a value to be at rest. One
// that is under way may have read the load before, so the second is the first to count. A finding
// takes more, since the controller may only have been slow to start.
const (
	pollsIfMet    = 2
	passesIfMet   = 2
	pollsIfUnmet  = 3
	passesIfUnmet = 10
)

// moment is a time, with the HPA controller's passes over the namespace's targets until then.
type moment struct {
	time   time.Time
	passes int
}

// scalingClock tells when a value has stayed for long enough. Quiet is not rest, so it counts KEDA's
// polls and the HPA controller's passes, and only those in which they were free to act.
type scalingClock struct {
	passes       func() int
	look         func(context.Context) (scaling, error)
	adapterWorks func(context.Context) error

	start moment
	// last is the latest look, at lookedAt. Each asks much of the cluster that is being waited for.
	last     scaling
	lookedAt time.Time
	// polls holds when each one that has shown had ended. Awaiting is set until the next one shows.
	polls    []moment
	awaiting *pollCounter
}

func (r *run) newScalingClock(ctx context.Context) *scalingClock {
	clock := &scalingClock{
		passes: func() int { return r.keda.Logs.Notes(r.namespace.Name).HPAPasses },
		look:   r.lookAtScaling, adapterWorks: r.keda.AdapterWorks,
	}
	// Or passes from before would count. If it fails, so does the next look.
	_ = r.keda.Logs.Read(ctx)
	clock.start = clock.now()
	return clock
}

func (c *scalingClock) now() moment { return moment{time.Now(), c.passes()} }

// isAtRest reports whether a value that has not changed since a moment is at rest.
func (c *scalingClock) isAtRest(ctx context.Context, since moment, asked question) (bool, error) {
	if since.time.Before(c.start.time) {
		since = c.start
	}
	if err := c.countPolls(ctx, since, asked); err != nil {
		return false, err
	}
	if !c.hasWaited(since, asked) && time.Since(c.lookedAt) < hpaLookPause {
		return false, nil
	}
	var err error
	c.last, err = c.look(ctx)
	c.lookedAt = time.Now()
	if err != nil {
		return false, err
	}
	waited := c.hasWaited(since, asked)
	if c.last.isPending(asked) || c.last.hasHPA && (waited || !asked.met) && c.adapterWorks(ctx) != nil {
		c.start = c.now()
		return false, nil
	}
	return waited, c.countPolls(ctx, since, asked)
}

// countPolls notes a poll that has shown, and makes the next one show if that is needed.
func (c *scalingClock) countPolls(ctx context.Context, since moment, asked question) error {
	if c.awaiting != nil && c.awaiting.hasPolled() {
		c.awaiting, c.polls = nil, append(c.polls, c.now())
	}
	polls, _ := c.last.needs(asked)
	if _, enough := c.polledSince(since, polls); enough || c.awaiting != nil || c.last.polls == nil {
		return nil
	}
	c.awaiting = c.last.polls
	return c.awaiting.expectPoll(ctx)
}

// polledSince returns when so many polls had been made, if they have.
func (c *scalingClock) polledSince(since moment, polls int) (ended moment, enough bool) {
	shown := slices.DeleteFunc(slices.Clone(c.polls), func(poll moment) bool { return !poll.time.After(since.time) })
	for i, poll := range append([]moment{since}, shown...) {
		if areEnoughPolls(i, polls, poll.time.Sub(since.time), c.last.pollingInterval) {
			return poll, true
		}
	}
	return since, false
}

func (c *scalingClock) hasWaited(since moment, asked question) bool {
	polls, passes := c.last.needs(asked)
	ended, polled := c.polledSince(since, polls)
	if c.last.polls == nil {
		// No poll would show, so this is the time that they would take.
		polled = time.Since(since.time) >= time.Duration(polls)*c.last.pollingInterval
	}
	if c.last.cachesMetrics {
		since = ended
	}
	return polled && (!c.last.hasHPA || c.passes()-since.passes >= passes)
}

// needs returns the polls and passes for which a value must stay.
func (s scaling) needs(asked question) (polls, passes int) {
	polls, passes = pollsIfUnmet, passesIfUnmet
	if asked.met && !asked.hasLeft {
		polls, passes = pollsIfMet, passesIfMet
	}
	// A fallback's threshold is in play only while reads fail. At zero, only polls read.
	if s.metricFails {
		passes += s.failureThreshold
		if s.atZero {
			polls += s.failureThreshold
		}
	}
	if !s.pollsScale && !asked.aboutStatus {
		return 0, passes
	}
	return polls, passes
}
