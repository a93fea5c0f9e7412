package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

var errTimeout = errors.New("no decisive evidence in time")

// within gives one piece of work its own time-out, and its name to any error.
func (c *Cluster) within(ctx context.Context, name string, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c.stepsUnderWay.Add(1)
	defer c.stepsUnderWay.Add(-1)
	start := time.Now()
	go wait.UntilWithContext(ctx, func(context.Context) {
		if c.hasTimedOut(start) {
			cancel(errTimeout)
		}
	}, time.Second)

	err := work(ctx)
	// Work that has timed out is no progress, and must not make the others wait anew.
	if ctx.Err() == nil {
		c.noteProgress()
	}
	if err == nil || errors.Is(err, errEnded) {
		return err
	}
	if cause := context.Cause(ctx); cause != nil && !errors.Is(err, cause) {
		err = cause
	}
	return fmt.Errorf("%s: %w", name, err)
}

// noteProgress starts the time-out of all work on the cluster anew.
func (c *Cluster) noteProgress() { c.lastProgress.Store(new(time.Now())) }

func (c *Cluster) hasTimedOut(start time.Time) bool {
	if progress := c.lastProgress.Load(); progress != nil && progress.After(start) {
		start = *progress
	}
	// Steps that begin together share their barriers, and so all end late.
	otherSteps := time.Duration(c.stepsUnderWay.Load() - 1)
	return time.Since(start) >= cmp.Or(c.StepTimeout, stepTimeout)+otherSteps*timeoutPerOtherStep
}

// poll calls done until it holds or fails.
func poll(ctx context.Context, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextCancel(ctx, lookPause, true, done)
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}
