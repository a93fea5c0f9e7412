package install

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
)

const healthPeriod = 200 * time.Millisecond

// Crash is a component's exit, or a panic that names no object.
type Crash struct {
	trace.Crash
	// Panicked is false for an exit without a panic.
	Panicked bool
	// Namespace and Scaler are those that the panic names, if any.
	Namespace, Scaler string
	Recent            kedalog.Recent
}

func (c Crash) Error() string { return "KEDA's " + c.Component + " crashed: " + c.Words }

// InRequest reports a panic of the webhooks, which cannot outlast the request that it came in.
func (c Crash) InRequest() bool { return c.Component == string(artifact.Webhooks) }

// Incompatible is a component's own statement that it cannot work on this cluster.
type Incompatible struct{ trace.Quote }

func (i Incompatible) Error() string { return i.Words }

// Health watches for deaths. Its errors are a Crash, or else a failure of the cluster or the
// machine, which is never a finding against KEDA.
type Health struct {
	cluster  cluster.Cluster
	programs cluster.KEDA
	logs     *kedalog.Reader

	// refusal is the operator's complaint about its settings, if any.
	refusal atomic.Pointer[string]

	lock  sync.Mutex
	fault error
	// exits are those since the last forgive, which also passed over so many panics.
	exits                     []exit
	exitsSeen, panicsForgiven int
}

type exit struct {
	cluster.Exit
	kedalog.LastWords
}

func (h *Health) follow(ctx context.Context) {
	for Pause(ctx, healthPeriod) == nil {
		h.look(ctx)
	}
}

// look reads the logs after the exits, to have each exit's last words.
func (h *Health) look(ctx context.Context) {
	// These two fail only if the cluster does, which Fault then reports.
	exits, _ := h.programs.Exits(ctx)
	_ = h.logs.Read(ctx)
	fault := h.cluster.Fault(ctx)

	h.lock.Lock()
	defer h.lock.Unlock()
	for ; h.exitsSeen < len(exits); h.exitsSeen++ {
		ended := exits[h.exitsSeen]
		h.exits = append(h.exits, exit{ended, h.logs.LastWords(ended.Component)})
	}
	if h.fault == nil && ctx.Err() == nil {
		h.fault = fault
	}
}

// Check looks for trouble now.
func (h *Health) Check(ctx context.Context) error {
	h.look(ctx)
	return h.known()
}

func (h *Health) known() error {
	h.lock.Lock()
	defer h.lock.Unlock()
	return cmp.Or(h.fault, troubleOf(h.exits, h.logs.Panics()[h.panicsForgiven:]))
}

func troubleOf(exits []exit, panics []kedalog.Panic) error {
	if i := slices.IndexFunc(exits, func(e exit) bool { return e.Killed }); i >= 0 {
		return exits[i].killing()
	}
	if len(exits) > 0 {
		first := exits[0]
		return Crash{trace.Crash{Component: string(first.Component), Exit: first.Status, Words: cmp.Or(first.Words, first.Status)}, first.IsPanic, first.Namespace, first.Scaler, first.Recent}
	}
	if len(panics) > 0 {
		return crashOf(panics[0])
	}
	return nil
}

// badProgram holds the signals for code that cannot run. A fault of KEDA's own is a panic instead.
var badProgram = regexp.MustCompile(`segmentation fault|bus error|illegal instruction`)

func (e exit) killing() error {
	if badProgram.MatchString(e.Status) {
		return fmt.Errorf("KEDA's %s could not run (%s); its program may be damaged, so empty the cache with `keda-compat clean`", e.Component, e.Status)
	}
	return fmt.Errorf("KEDA's %s was stopped from outside (%s); the machine may be short of memory or processor time", e.Component, e.Status)
}

func crashOf(logged kedalog.Panic) Crash {
	return Crash{Crash: trace.Crash{Component: string(logged.Component), Words: logged.Words}, Panicked: true}
}

// Guard returns a context that ends, with the trouble as its cause, as soon as there is any.
func (h *Health) Guard(ctx context.Context) (context.Context, context.CancelFunc) {
	return h.guard(ctx, h.known)
}

func (h *Health) guard(ctx context.Context, trouble func() error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		var found error
		_ = h.logs.Await(ctx, func() bool {
			found = trouble()
			return found != nil
		})
		cancel(found)
	}()
	return ctx, func() { cancel(nil) }
}

func (h *Health) hasEnded(ctx context.Context, component artifact.Component) bool {
	h.look(ctx)
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.ContainsFunc(h.exits, func(e exit) bool { return e.Component == component })
}

// forgive forgets KEDA's crashes so far, but never a fault of the cluster.
func (h *Health) forgive(ctx context.Context) {
	h.look(ctx)
	h.lock.Lock()
	defer h.lock.Unlock()
	h.exits, h.panicsForgiven = nil, len(h.logs.Panics())
}
