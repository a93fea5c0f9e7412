package install

import (
	"context"
	"sync"
	"time"
)

// roundTimeout ends a round that a restart has left waiting for nothing. It is then tried anew.
const roundTimeout = 20 * time.Second

// barrier lets callers wait until KEDA has caught up with the cluster. A round changes a canary,
// and waits for KEDA to react. Callers share rounds: each is released by the first round that
// starts after it asked, so a hundred scenarios cost no more rounds than one.
type barrier struct {
	// round does more, such as to wait for changes of specs too, if it is thorough.
	round  func(ctx context.Context, thorough bool) error
	wanted chan struct{}

	lock sync.Mutex
	// next closes when the round that has not started yet has ended.
	next     chan struct{}
	thorough bool
}

func newBarrier(round func(ctx context.Context, thorough bool) error) *barrier {
	return &barrier{round: round, wanted: make(chan struct{}, 1)}
}

// request returns a channel that closes after the next round, which is thorough if any caller asks for that.
func (b *barrier) request(thorough bool) <-chan struct{} {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
		b.wanted <- struct{}{}
	}
	b.thorough = b.thorough || thorough
	return b.next
}

func (b *barrier) await(ctx context.Context, thorough bool) error {
	select {
	case <-b.request(thorough):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// serve runs the rounds that are asked for, until ctx ends.
func (b *barrier) serve(ctx context.Context) {
	for {
		select {
		case <-b.wanted:
		case <-ctx.Done():
			return
		}
		done, thorough := b.takeRequests()
		err := poll(ctx, every(retryPause), func(ctx context.Context) (bool, error) {
			ctx, cancel := context.WithTimeout(ctx, roundTimeout)
			defer cancel()
			return b.round(ctx, thorough) == nil, nil
		})
		if err != nil {
			return
		}
		close(done)
	}
}

// takeRequests starts a round: whoever asks from now on waits for the one after it.
func (b *barrier) takeRequests() (done chan struct{}, thorough bool) {
	b.lock.Lock()
	defer b.lock.Unlock()
	done = b.next
	thorough = b.thorough
	b.next = nil
	b.thorough = false
	return done, thorough
}
