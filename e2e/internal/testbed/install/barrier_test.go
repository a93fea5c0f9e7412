package install

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestIdleNeedsEveryAddedItemFinished(t *testing.T) {
	const page = `# TYPE workqueue_adds_total counter
workqueue_adds_total{name="scaledobject"} 7
workqueue_adds_total{name="cert-rotator"} 9
# TYPE workqueue_work_duration_seconds histogram
workqueue_work_duration_seconds_bucket{controller="scaledobject",name="scaledobject",le="+Inf"} %[1]d
workqueue_work_duration_seconds_sum{controller="scaledobject",name="scaledobject"} 0.5
workqueue_work_duration_seconds_count{controller="scaledobject",name="scaledobject"} %[1]d
# TYPE workqueue_depth gauge
workqueue_depth{name="scaledobject",priority=""} %d
# TYPE controller_runtime_active_workers gauge
controller_runtime_active_workers{controller="scaledjob"} %d
`
	assert.True(t, isIdle(fmt.Appendf(nil, page, 7, 0, 0)))
	assert.False(t, isIdle(fmt.Appendf(nil, page, 6, 0, 0)), "an item is not finished")
	assert.False(t, isIdle(fmt.Appendf(nil, page, 7, 1, 0)), "an item is queued")
	assert.False(t, isIdle(fmt.Appendf(nil, page, 7, 0, 1)), "a worker is busy")
	assert.False(t, isIdle([]byte("404 page not found")))
	assert.False(t, isIdle(nil))
}

func TestPollingEndsWithTheCauseThatEndedItsContext(t *testing.T) {
	crash := errors.New("KEDA crashed")
	ctx, cancel := context.WithCancelCause(t.Context())
	err := poll(ctx, every(time.Hour), func(context.Context) (bool, error) {
		cancel(crash)
		return false, nil
	})
	assert.Equal(t, crash, err)
}

func TestARoundUnderWayReleasesNoOneWhoAskedLater(t *testing.T) {
	started, finish := make(chan bool), make(chan struct{})
	var rounds atomic.Int32
	b := newBarrier(func(_ context.Context, thorough bool) error {
		started <- thorough
		<-finish
		rounds.Add(1)
		return nil
	})
	go b.serve(t.Context())
	first := b.request(false)
	assert.False(t, <-started)
	second, third := b.request(true), b.request(false)
	finish <- struct{}{}
	<-first
	assert.True(t, <-started)
	select {
	case <-second:
		t.Fatal("released by a round that began before the request")
	default:
	}
	finish <- struct{}{}
	<-second
	<-third
	assert.EqualValues(t, 2, rounds.Load())
}
