package steps

import (
	"context"
	"time"
)

// activity is a stretch of time, counted in KEDA's polls and the HPA controller's passes over a target.
type activity struct{ polls, passes int }

var (
	// shortRest is how long a value must stay in order to be at rest. A poll or a pass that is under
	// way may have read the earlier load, so the second is the first to count.
	shortRest = activity{polls: 2, passes: 2}
	// longRest is how long it must stay for a finding, since a controller may only be slow to start.
	longRest = activity{polls: 3, passes: 10}
	// restAfterReturn is how long an expected value must stay once it has left and come back. It may
	// be going round a cycle of several polls, and a shorter wait would pass it between two turns.
	restAfterReturn = activity{polls: 12, passes: 30}
)

// moment is a time, with the HPA controller's passes over the namespace's targets until then.
type moment struct {
	time   time.Time
	passes int
}

// restClock tells when a value has stayed for long enough. A value may also stay because nothing
// runs, so the clock counts polls and passes, and only those in which the controllers were free to act.
type restClock struct {
	passes       func() int
	look         func(context.Context) (scalingState, error)
	adapterWorks func(context.Context) error

	start moment
	// last is the latest look. It is kept because each look burdens the cluster that is being waited for.
	last     scalingState
	lookedAt time.Time
	// polls holds the end of each poll that has shown. awaiting is set until the next one shows.
	polls    []moment
	awaiting *pollCounter
}

func (r *run) newRestClock(ctx context.Context) *restClock {
	clock := &restClock{passes: r.hpaPasses, look: r.lookAtScaling, adapterWorks: r.keda.AdapterWorks}
	// Earlier passes must be read now, so that they do not count later. If this fails, so does the next look.
	_ = r.keda.Logs.Read(ctx)
	clock.start = clock.now()
	return clock
}

func (c *restClock) now() moment { return moment{time.Now(), c.passes()} }

// isAtRest reports whether a value that has not changed since a moment is at rest.
func (c *restClock) isAtRest(ctx context.Context, since moment, asked question) (bool, error) {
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
	needsAdapter := c.last.hasHPA && (waited || !asked.met)
	if c.last.isPending(asked) || needsAdapter && c.adapterWorks(ctx) != nil {
		c.start = c.now()
		return false, nil
	}
	return waited, c.countPolls(ctx, since, asked)
}

// countPolls notes a poll that has shown, and makes the next one show if another is needed.
func (c *restClock) countPolls(ctx context.Context, since moment, asked question) error {
	if c.awaiting != nil && c.awaiting.hasPolled() {
		c.awaiting = nil
		c.polls = append(c.polls, c.now())
	}
	_, enough := c.polledSince(since, c.last.restFor(asked).polls)
	if enough || c.awaiting != nil || c.last.polls == nil {
		return nil
	}
	c.awaiting = c.last.polls
	return c.awaiting.expectPoll(ctx)
}

// polledSince returns the moment at which so many polls had been made, if they have.
func (c *restClock) polledSince(since moment, wanted int) (ended moment, enough bool) {
	shown := 0
	for _, poll := range c.polls {
		if !poll.time.After(since.time) {
			continue
		}
		shown++
		if wanted > 0 && areEnoughPolls(shown, wanted, poll.time.Sub(since.time), c.last.pollingInterval) {
			return poll, true
		}
	}
	return since, wanted == 0
}

func (c *restClock) hasWaited(since moment, asked question) bool {
	rest := c.last.restFor(asked)
	ended, polled := c.polledSince(since, rest.polls)
	if c.last.polls == nil {
		// No poll would show, so the time that they would take stands for them.
		polled = time.Since(since.time) >= time.Duration(rest.polls)*c.last.pollingInterval
	}
	// The HPA gets a cached metric only after a poll has stored it.
	if c.last.cachesMetrics {
		since = ended
	}
	return polled && (!c.last.hasHPA || c.passes()-since.passes >= rest.passes)
}
