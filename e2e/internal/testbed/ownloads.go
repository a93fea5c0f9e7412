package testbed

import (
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
)

// loadsAt returns what each of an object's triggers that has a stand-in must read in a step.
// Triggers that read the very same value cannot be told apart, and so get the load together.
func loadsAt(scenario Scenario, step trace.LoadAt) []network.OwnLoad {
	var loads []network.OwnLoad
	for i, trigger := range scenario.triggers() {
		plan, err := network.PlanFor(trigger)
		if err != nil {
			continue
		}
		own := network.OwnLoad{Plan: plan}
		if step.Trigger == 0 || step.Trigger == i+1 {
			own.Load = standin.Load(step.Load).Number()
		}
		loads = append(loads, own)
	}
	bySource := sourcesOf(loads)
	for i, own := range loads {
		for _, address := range own.Plan.Addresses {
			loads[i].Load = max(loads[i].Load, bySource[sourceOf(address, own.Plan)])
		}
	}
	return loads
}

// sourceOf names one value on one server.
func sourceOf(address string, plan standin.Plan) string { return address + " " + plan.Quantity() }

// sourcesOf returns the load of each source.
func sourcesOf(loads []network.OwnLoad) map[string]int {
	bySource := map[string]int{}
	for _, own := range loads {
		for _, address := range own.Plan.Addresses {
			source := sourceOf(address, own.Plan)
			bySource[source] = max(bySource[source], own.Load)
		}
	}
	return bySource
}

func (t *Testbed) setOwnLoads(loads []network.OwnLoad) {
	standIns, _ := t.standIns() // Only a testbed with stand-ins plays loads.
	for _, own := range loads {
		// This fails only if the stand-ins have died, which the cluster reports as its fault.
		_ = standIns.SetOwnLoad(own.Plan, own.Load)
	}
}

// loadLocks lets objects that read the same source take steps at once only if they want the same load of it.
type loadLocks struct {
	released *sync.Cond
	held     map[string]heldLoad
}

type heldLoad struct{ load, holders int }

func newLoadLocks() *loadLocks {
	return &loadLocks{released: sync.NewCond(new(sync.Mutex)), held: map[string]heldLoad{}}
}

// acquire waits until each source is free, or has the wanted load already.
func (l *loadLocks) acquire(wanted map[string]int) (release func()) {
	l.released.L.Lock()
	defer l.released.L.Unlock()
	for !l.allow(wanted) {
		l.released.Wait()
	}
	l.count(wanted, 1)
	return func() {
		l.released.L.Lock()
		defer l.released.L.Unlock()
		l.count(wanted, -1)
		l.released.Broadcast()
	}
}

func (l *loadLocks) allow(wanted map[string]int) bool {
	for source, load := range wanted {
		if held := l.held[source]; held.holders > 0 && held.load != load {
			return false
		}
	}
	return true
}

func (l *loadLocks) count(wanted map[string]int, holders int) {
	for source, load := range wanted {
		l.held[source] = heldLoad{load, l.held[source].holders + holders}
	}
}
