package steps

import (
	"context"
	"time"
)

// How often the HPA controller must look at a target, beyond any fallback threshold, for a value
// to be at rest. A finding takes more, since the controller may only have been slow to start.
const (
	passesIfMet   = 3
	passesIfUnmet = 10
)

// moment is a time, with the HPA controller's passes over the namespace's targets until then.
type moment struct {
	time   time.Time
	passes int
}

// scalingClock tells when a value has stayed for long enough. Quiet is not rest, so it counts the
// HPA controller's passes, and only those in which that was free to act and had its metrics.
type scalingClock struct {
	passes       func() int
	look         func(context.Context) (scaling, error)
	adapterWorks func(context.Context) error

	start moment
	// last is the latest look, at lookedAt. Each asks much of the cluster that is being waited for.
	last     scaling
	lookedAt time.Time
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
	return waited, nil
}

func (c *scalingClock) hasWaited(since moment, asked question) bool {
	if since.time.Before(c.start.time) {
		since = c.start
	}
	passes, polls := passesIfUnmet+c.last.failureThreshold, 2.0
	if asked.met {
		// A whole poll, and time for its effect. The threshold is in play only while reads fail.
		passes, polls = passesIfMet, 1.5
		if c.last.metricFails {
			passes += c.last.failureThreshold
		}
	}
	polled := time.Since(since.time).Seconds() >= polls*c.last.pollingInterval.Seconds() || !c.last.pollsScale && !asked.aboutStatus
	return polled && (!c.last.hasHPA || c.passes()-since.passes >= passes)
}
