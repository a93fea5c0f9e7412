package cluster

import (
	"context"
	"sync"
)

// NewTail follows a log that only grows. read returns what the log holds from an offset on.
func NewTail(read func(ctx context.Context, offset int) ([]byte, error)) Tail {
	return &offsetTail{read: read}
}

type offsetTail struct {
	read func(ctx context.Context, offset int) ([]byte, error)

	lock   sync.Mutex
	offset int
}

func (t *offsetTail) Next(ctx context.Context) ([]byte, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	fresh, err := t.read(ctx, t.offset)
	t.offset += len(fresh)
	return fresh, err
}
