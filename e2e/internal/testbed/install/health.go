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

	"k8s.io/apimachinery/pkg/util/wait"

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

// Health watches for programs that end or panic. Its errors are a Crash, or else a failure of the cluster or the
// machine, which is never a finding against KEDA.
type Health struct {
	cluster  cluster.Cluster
	programs cluster.KEDA
	logs     *kedalog.Reader

	// badSetting is the operator's complaint about its settings, if any.
	badSetting atomic.Pointer[string]

	lock  sync.Mutex
	fault error
	// exits holds those since forgetCrashes was last called. exitsSeen counts the earlier ones too.
	exits     []exit
	exitsSeen int
	// panicsForgotten is how many of the journal's panics came before that call.
	panicsForgotten int
}

type exit struct {
	cluster.Exit
	kedalog.LastWords
}

func (h *Health) follow(ctx context.Context) { wait.UntilWithContext(ctx, h.refresh, healthPeriod) }

// refresh takes in new exits and faults. It reads the logs after the exits, to have each exit's last words.
func (h *Health) refresh(ctx context.Context) {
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

// Check returns the crash or fault that there has been up to this moment, if any.
func (h *Health) Check(ctx context.Context) error {
	h.refresh(ctx)
	return h.knownFailure()
}

func (h *Health) knownFailure() error {
	h.lock.Lock()
	defer h.lock.Unlock()
	return cmp.Or(h.fault, failureOf(h.exits, h.logs.Panics()[h.panicsForgotten:]))
}

// failureOf picks what to report. A program that was killed comes first, since that is no fault of KEDA's.
func failureOf(exits []exit, panics []kedalog.Panic) error {
	if i := slices.IndexFunc(exits, func(e exit) bool { return e.Killed }); i >= 0 {
		return exits[i].asKilled()
	}
	if len(exits) > 0 {
		return exits[0].asCrash()
	}
	if len(panics) > 0 {
		return crashOf(panics[0])
	}
	return nil
}

func (e exit) asCrash() Crash {
	return Crash{
		Crash:     trace.Crash{Component: string(e.Component), Exit: e.Status, Words: cmp.Or(e.Words, e.Status)},
		Panicked:  e.IsPanic,
		Namespace: e.Namespace,
		Scaler:    e.Scaler,
		Recent:    e.Recent,
	}
}

// badProgram holds the signals for code that cannot run. A fault of KEDA's own is a panic instead.
var badProgram = regexp.MustCompile(`segmentation fault|bus error|illegal instruction`)

func (e exit) asKilled() error {
	if badProgram.MatchString(e.Status) {
		return fmt.Errorf("KEDA's %s could not run (%s); its program may be damaged, so empty the cache with `keda-compat clean`", e.Component, e.Status)
	}
	return fmt.Errorf("KEDA's %s was stopped from outside (%s); the machine may be short of memory or processor time", e.Component, e.Status)
}

func crashOf(logged kedalog.Panic) Crash {
	return Crash{Crash: trace.Crash{Component: string(logged.Component), Words: logged.Words}, Panicked: true}
}

// Guard returns a context that ends, with a crash or fault as its cause, as soon as there is one.
func (h *Health) Guard(ctx context.Context) (context.Context, context.CancelFunc) {
	return h.guard(ctx, h.knownFailure)
}

func (h *Health) guard(ctx context.Context, failure func() error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		var found error
		_ = h.logs.Await(ctx, func() bool {
			found = failure()
			return found != nil
		})
		cancel(found)
	}()
	return ctx, func() { cancel(nil) }
}

func (h *Health) hasEnded(ctx context.Context, component artifact.Component) bool {
	h.refresh(ctx)
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.ContainsFunc(h.exits, func(e exit) bool { return e.Component == component })
}

// forgetCrashes forgets KEDA's crashes so far, but never a fault of the cluster.
func (h *Health) forgetCrashes(ctx context.Context) {
	h.refresh(ctx)
	h.lock.Lock()
	defer h.lock.Unlock()
	h.exits = nil
	h.panicsForgotten = len(h.logs.Panics())
}
