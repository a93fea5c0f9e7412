package install

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// retryPause lies between two looks at something that KEDA usually does within milliseconds.
const retryPause = 25 * time.Millisecond

// every is a pause that stays the same.
func every(pause time.Duration) wait.Backoff { return wait.Backoff{Duration: pause} }

// poll asks at once, and again after each pause, until done holds or fails. If ctx ends first, it
// returns the cause, which is often a crash of KEDA.
func poll(ctx context.Context, pauses wait.Backoff, done wait.ConditionWithContextFunc) error {
	const atOnce, pauseAfterEach = true, true
	err := pauses.DelayFunc().Until(ctx, atOnce, pauseAfterEach, done)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Pause waits for a duration. If ctx ends first, it returns the cause.
func Pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
