package testbed

import (
	"slices"
	"sync"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// gatherPause lets calls that begin together be played together. It affects only speed.
const gatherPause = 50 * time.Millisecond

// queue merges concurrent calls: whoever has the turn plays all that is waiting.
type queue struct {
	turn chan struct{}

	lock    sync.Mutex
	waiting []*request
}

type request struct {
	scenarios []Scenario
	traces    []*trace.Trace
}

func newQueue() queue { return queue{turn: make(chan struct{}, 1)} }

func (q *queue) play(list []Scenario, playAll func([]Scenario) []*trace.Trace) []*trace.Trace {
	own := &request{scenarios: list}
	q.lock.Lock()
	q.waiting = append(q.waiting, own)
	q.lock.Unlock()

	q.turn <- struct{}{}
	defer func() { <-q.turn }()
	if own.traces != nil {
		return own.traces
	}
	time.Sleep(gatherPause)
	q.lock.Lock()
	requests := q.waiting
	q.waiting = nil
	q.lock.Unlock()

	var all []Scenario
	for _, r := range requests {
		all = append(all, r.scenarios...)
	}
	traces := playAll(all)
	for _, r := range requests {
		r.traces, traces = slices.Clip(traces[:len(r.scenarios)]), traces[len(r.scenarios):]
	}
	return own.traces
}
