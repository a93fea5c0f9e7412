package testbed

import (
	"sync"
	"time"
)

// progressPause keeps a short run silent, and a long one readable in a CI log.
const progressPause = 10 * time.Second

// progress says how far a pair has come, now and then.
type progress struct {
	pair  string
	say   func(format string, args ...any)
	quiet bool

	lock sync.Mutex
	last time.Time
}

func (p *progress) report(format string, args ...any) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if !p.quiet && time.Since(p.last) >= progressPause {
		p.last = time.Now()
		p.say("%s: "+format, append([]any{p.pair}, args...)...)
	}
}
