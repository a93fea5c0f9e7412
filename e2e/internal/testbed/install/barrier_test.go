package install

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIdleNeedsEveryAddedItemFinished(t *testing.T) {
	page := func(adds, done string) []byte {
		return []byte(`workqueue_adds_total{name="scaledobject"} ` + adds + "\n" + `workqueue_adds_total{name="cert-rotator"} 9` + "\n" +
			`workqueue_work_duration_seconds_count{controller="scaledobject",name="scaledobject"} ` + done + "\n")
	}
	assert.True(t, isIdle(page("7", "7")))
	assert.False(t, isIdle(page("7", "6")))
	assert.False(t, isIdle(append(page("7", "7"), `controller_runtime_active_workers{controller="scaledjob"} 1`...)))
	assert.False(t, isIdle([]byte("404 page not found")))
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
