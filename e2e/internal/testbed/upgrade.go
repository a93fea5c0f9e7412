package testbed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/steps"
	"github.com/keda-compat/keda-compat/matrix"
)

// Answers is what one step of an upgrade showed of one object: as it is stored, when it is applied
// again, and when it is created afresh. For one that was not stored, all three are the last.
type Answers struct {
	Setup
	// They are nil if the step did not run, which Skipped may explain.
	Stored, Reapplied, Created *trace.Trace
	Skipped                    string
}

// Upgrade creates objects on the first pair of a route, and swaps the programs along it. It
// returns, for each object, the answers of each step.
func Upgrade(ctx context.Context, config Config, route []matrix.Pair, list []Scenario) [][]Answers {
	u := &upgrade{ctx: ctx, config: config, route: route, scenarios: list, answers: make([][]Answers, len(list))}
	for i := range list {
		u.answers[i] = make([]Answers, len(route))
	}
	playAll(u, numbers(len(list)))
	u.retryAsWritten()
	return u.answers
}

// upgrade implements player. After a crash it starts from the first pair again, since the other
// objects must go through the upgrade as stored ones.
type upgrade struct {
	ctx       context.Context
	config    Config
	route     []matrix.Pair
	scenarios []Scenario
	answers   [][]Answers
	// tries counts the clusters so far.
	tries int
}

func (u *upgrade) play(group []int) *incident { return u.walk(group, u.answers, 0) }

func (u *upgrade) reproduce(group []int, linger time.Duration) *incident {
	unused := make([][]Answers, len(u.scenarios))
	for _, member := range group {
		unused[member] = make([]Answers, len(u.route))
	}
	return u.walk(group, unused, linger)
}

func (u *upgrade) charge(member int, to *incident, crash trace.Crash) {
	answers, crashed := u.answers[member], traceOf(u.scenarios[member], trace.Event{Crash: &crash})
	answers[to.step] = Answers{Setup: answers[to.step].Setup, Stored: crashed, Reapplied: crashed, Created: crashed}
	for step := to.step + 1; step < len(answers) && !crash.Unexplained; step++ {
		answers[step] = Answers{Skipped: "the object crashed KEDA at an earlier step"}
	}
}

func (u *upgrade) name(member int) string { return u.scenarios[member].Name }

func (u *upgrade) isOver() bool { return u.ctx.Err() != nil }

func (u *upgrade) logName(step int) string {
	name := fmt.Sprintf("step-%d-%s", step, u.config.LogName(u.route[step]))
	if u.tries > 1 {
		name += fmt.Sprint("/try-", u.tries)
	}
	return name
}

// walk takes a group along the route on a fresh cluster, until KEDA crashes.
func (u *upgrade) walk(group []int, answers [][]Answers, linger time.Duration) *incident {
	if u.isOver() {
		return nil
	}
	u.tries++
	if u.tries > 1 {
		u.config.Say("KEDA crashed; starting again with %d of the objects, to find the cause", len(group))
	}
	w := &walker{stored: make([]*steps.Namespace, len(group))}
	for _, member := range group {
		w.scenarios = append(w.scenarios, u.scenarios[member])
	}
	for step, pair := range u.route {
		u.config.Say("[%d/%d] Kubernetes %s with KEDA %s", step+1, len(u.route), u.config.Backend.Patch(pair), pair.KEDA.Version)
		if step == 0 {
			w.Testbed = Open(u.ctx, u.config, pair, u.logName(step), w.scenarios)
			defer w.Close(u.ctx)
		} else {
			w.startJobs(u.ctx)
			w.swap(u.ctx, pair, u.logName(step), slices.DeleteFunc(slices.Clone(w.stored), func(n *steps.Namespace) bool { return n == nil }))
		}
		start := time.Now()
		asked := w.ask(u.ctx)
		if w.unusable == nil && linger > 0 {
			w.unusable = w.linger(u.ctx, linger)
		}
		// At the gate of the first step nothing is stored that could be to blame.
		if crash, crashed := errors.AsType[install.Crash](w.unusable); crashed && w.began && u.ctx.Err() == nil {
			// Only the cluster that went all the way is worth keeping.
			w.config.Keep = false
			for _, member := range group {
				clear(answers[member][step:])
				answers[member][step].Setup = w.Setup
			}
			named := slices.DeleteFunc(slices.Clone(group), func(member int) bool { return !u.scenarios[member].hasScaler(crash.Scaler) })
			return &incident{crash: crash.Crash, suspects: group, named: named, age: time.Since(start), step: step}
		}
		for i, member := range group {
			answers[member][step] = asked[i]
		}
		if w.unusable != nil || u.ctx.Err() != nil {
			for _, member := range group {
				for later := step + 1; later < len(u.route); later++ {
					answers[member][later] = Answers{Skipped: fmt.Sprint("the rehearsal had ended: ", errors.Join(u.ctx.Err(), w.unusable))}
				}
			}
			break
		}
	}
	return nil
}

// walker is a testbed on its way along a route.
type walker struct {
	*Testbed
	scenarios []Scenario
	// stored holds each object's namespace, or nil while it is not stored.
	stored []*steps.Namespace
	// began is set once KEDA has been given an object.
	began bool
}

// ask puts the three questions to each object.
func (w *walker) ask(ctx context.Context) []Answers {
	w.scenarios = w.withMadeUp(w.scenarios)
	servers := w.serve(ctx, w.scenarios)
	stored, reapplied := w.askStored(ctx, steps.Observe), w.askStored(ctx, steps.Reapply)

	tasks := make([]*task, len(w.scenarios))
	for i, scenario := range w.scenarios {
		tasks[i] = w.newTask(scenario, w.stored[i] == nil)
	}
	created := w.tracesOf(ctx, tasks, false)
	for i, task := range tasks {
		if task.stays {
			w.stored[i] = task.namespace
		}
	}
	w.complete(w.scenarios, servers, created, func(further []Scenario, underLoad bool) []*trace.Trace {
		var tasks []*task
		for _, scenario := range further {
			tasks = append(tasks, w.newTask(scenario, false))
		}
		return w.tracesOf(ctx, tasks, underLoad)
	})
	// An object that fails beside a stand-in, and not without, can be asked only afresh.
	for _, i := range where(created, judge.FailedOnStandIn) {
		stored[i], reapplied[i] = nil, nil
	}

	answers := make([]Answers, len(w.scenarios))
	for i := range answers {
		w.save(stored[i], reapplied[i], created[i])
		answers[i] = Answers{Setup: w.Setup, Stored: cmp.Or(stored[i], created[i]), Reapplied: cmp.Or(reapplied[i], created[i]), Created: created[i]}
	}
	return answers
}

// startJobs gives the stored ScaledJobs work, for the next step to leave alone.
func (w *walker) startJobs(ctx context.Context) {
	if w.config.Loads == nil {
		return
	}
	w.setLoad("1")
	defer w.setLoad("0")
	var tasks []*task
	for _, namespace := range w.stored {
		if namespace != nil {
			tasks = append(tasks, &task{namespace: namespace})
		}
	}
	// The load steps have shown any crash that this could bring.
	_ = w.guarded(ctx, tasks, func(ctx context.Context, task *task) { w.steps.StartJobs(ctx, task.namespace) })
}

// askStored returns nil for an object that is not stored.
func (w *walker) askStored(ctx context.Context, mode steps.Mode) []*trace.Trace {
	var tasks []*task
	var owners []int
	for i, namespace := range w.stored {
		if namespace != nil {
			tasks, owners = append(tasks, &task{scenario: w.scenarios[i], namespace: namespace, mode: mode, stays: true}), append(owners, i)
		}
	}
	traces := make([]*trace.Trace, len(w.stored))
	for i, played := range w.tracesOf(ctx, tasks, false) {
		traces[owners[i]] = played
		if !tasks[i].stays {
			w.stored[owners[i]] = nil
		}
	}
	return traces
}

// tracesOf performs tasks. Trouble ends the testbed's use, and is the trace of those that it cut short.
func (w *walker) tracesOf(ctx context.Context, tasks []*task, underLoad bool) []*trace.Trace {
	if w.unusable == nil {
		w.began = true
		w.unusable = w.perform(ctx, tasks, underLoad)
	}
	traces := make([]*trace.Trace, len(tasks))
	for i, task := range tasks {
		if task.finished {
			traces[i] = task.result()
		} else if w.unusable != nil && ctx.Err() == nil {
			traces[i] = traceOf(task.scenario, obstacle(w.unusable))
		}
	}
	return traces
}
