package kedalog

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"sync"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
)

const (
	// The pause between two reads is twice as long as a read takes, within these bounds.
	shortestPause = 15 * time.Millisecond
	longestPause  = 200 * time.Millisecond
	readTimeout   = 30 * time.Second
)

// debugLine matches what a component logs only because of cluster.LogArgs.
var debugLine = regexp.MustCompile(`^\S+\t(DEBUG|LEVEL\(-\d+\))\t`)

// Reader keeps a Journal up with the logs of one installation.
type Reader struct {
	*Journal
	save func(log, line string)

	reading sync.Mutex
	streams []*stream

	ticking sync.Mutex
	// tick closes, and is replaced, each time that Follow has read the logs.
	tick chan struct{}
}

// stream splits a log into lines. Its component is empty for the audit log.
type stream struct {
	component artifact.Component
	tail      cluster.Tail
	partial   []byte
}

// NewReader passes every line that it reads to save, with the name of its log.
func NewReader(logs map[artifact.Component]cluster.Tail, audit cluster.Tail, save func(log, line string)) *Reader {
	r := &Reader{Journal: NewJournal(), save: save, tick: make(chan struct{})}
	for component, tail := range logs {
		r.streams = append(r.streams, &stream{component: component, tail: tail})
	}
	r.streams = append(r.streams, &stream{tail: audit})
	return r
}

// Follow reads until ctx ends.
func (r *Reader) Follow(ctx context.Context) {
	for ctx.Err() == nil {
		start := time.Now()
		// A log that cannot be read is that of a dying cluster, which others report.
		_ = r.Read(ctx)
		r.ticking.Lock()
		close(r.tick)
		r.tick = make(chan struct{})
		r.ticking.Unlock()
		select {
		case <-time.After(min(max(shortestPause, 2*time.Since(start)), longestPause)):
		case <-ctx.Done():
		}
	}
}

// Read brings the journal up to the moment of the call.
func (r *Reader) Read(ctx context.Context) error {
	r.reading.Lock()
	defer r.reading.Unlock()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var errs []error
	for _, s := range r.streams {
		data, err := s.tail.Next(ctx)
		errs = append(errs, err)
		s.partial = append(s.partial, data...)
		for {
			line, rest, complete := bytes.Cut(s.partial, []byte("\n"))
			if !complete {
				break
			}
			r.add(s.component, line)
			s.partial = rest
		}
	}
	return errors.Join(errs...)
}

func (r *Reader) add(component artifact.Component, line []byte) {
	if debugLine.Match(line) {
		return
	}
	if component != "" {
		r.save("keda-"+string(component), string(line))
		r.AddLine(component, string(line))
		return
	}
	var event auditEvent
	// A patch's body need not be an object; the other fields are read all the same.
	_ = json.Unmarshal(line, &event)
	r.addAudit(event)
	if event.isHPAWrite() {
		r.save("hpa-writes", event.String())
	}
}

// Await returns once done holds. It asks again each time that Follow has read the logs.
func (r *Reader) Await(ctx context.Context, done func() bool) error {
	for {
		r.ticking.Lock()
		tick := r.tick
		r.ticking.Unlock()
		if done() {
			return nil
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
