package install

import (
	"context"
	"sync"
	"time"
)

const (
	// roundTimeout ends a round that a restart has left waiting for nothing. It is then tried anew.
	roundTimeout = 20 * time.Second
	retryPause   = 25 * time.Millisecond
)

// barrier shares rounds among all who wait: each is released by the first round that starts
// after it asked. So a hundred scenarios cost no more rounds than one.
type barrier struct {
	round  func(ctx context.Context, thorough bool) error
	wanted chan struct{}

	lock     sync.Mutex
	next     chan struct{}
	thorough bool
}

func newBarrier(round func(ctx context.Context, thorough bool) error) *barrier {
	return &barrier{round: round, wanted: make(chan struct{}, 1)}
}

// request returns a channel that closes after such a round. It is thorough if anyone asked so.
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

func (b *barrier) serve(ctx context.Context) {
	for {
		select {
		case <-b.wanted:
		case <-ctx.Done():
			return
		}
		b.lock.Lock()
		done, thorough := b.next, b.thorough
		b.next, b.thorough = nil, false
		b.lock.Unlock()
		for b.attempt(ctx, thorough) != nil {
			if Pause(ctx, retryPause) != nil {
				return
			}
		}
		close(done)
	}
}

func (b *barrier) attempt(ctx context.Context, thorough bool) error {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	return b.round(ctx, thorough)
}
