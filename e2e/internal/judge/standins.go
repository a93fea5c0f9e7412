package judge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// realAnswers match KEDA's words for answers that a real Prometheus gives too, and that cannot carry
// verdict.RealRefusal: the status alone, which is all that newer releases quote of a refusal, and
// the results of a scalar query and of a range.
var realAnswers = regexp.MustCompile(`prometheus query api returned error\. status: 40[01]|` +
	`cannot unmarshal number into Go struct field \S*data\.result|target may be lost, the value list is empty`)

// isRefusal recognises a stand-in's error that the real server would give too.
func isRefusal(words string) bool {
	return strings.Contains(words, verdict.RealRefusal) || realAnswers.MatchString(words)
}

// MayBeTheStandIns reports whether a trace's failure could be a stand-in's, and not the object's.
// The scenario must then be played without them.
func MayBeTheStandIns(t *trace.Trace) bool {
	if MayBeMadeUp(t) {
		return true
	}
	f := gather(t)
	d := f.decide()
	failed := (d.reason == verdict.ReconcileFails || d.reason == verdict.TriggerFails) && !isRefusal(d.quote)
	if slices.ContainsFunc(f.triggers, func(trigger trace.PlayedTrigger) bool { return trigger.StandIn != nil }) {
		return failed || d.reason == verdict.TimedOut
	}
	// Then KEDA cannot have known that they were there.
	if slices.Contains(f.played, trace.Played{NeverLookedUp: true}) {
		return false
	}
	// A stand-in that is down differs in nothing from a real server that is.
	if f.failsInOwnOutage() {
		return false
	}
	return failed && slices.ContainsFunc(f.played, func(played trace.Played) bool { return played.Server != nil })
}

// FailedOnStandIn reports whether an object had no fault once its stand-ins were gone.
func FailedOnStandIn(t *trace.Trace) bool {
	again := gather(t).withoutStandIns
	return again != nil && !Judge(again).Reason.IsBroken()
}

// withoutTheStandIns goes by what the object did with its servers absent. If it then has no fault,
// the failure was a limit of the suite.
func (f facts) withoutTheStandIns(failed Judgement) Judgement {
	judgement := Judge(f.withoutStandIns)
	// The same fault is better told by the run in which the servers answered.
	if f.madeUp == nil && failed.Reason.IsBroken() && verdict.RootCause(failed.Signature()) == verdict.RootCause(judgement.Signature()) {
		return f.withLoad(failed)
	}
	// What a scenario file expects, it expects of servers that answer.
	if f.triggers == nil {
		return f.withLoad(f.judgementOf(quoted(verdict.StandInFailed, "it fails like this only beside its stand-in, which may be at fault: ", failed.Quote, fromOperator)))
	}
	judgement.Triggers = nil
	if judgement.Outcome == matrix.Rejected {
		return judgement
	}
	for _, trigger := range f.triggers {
		unread := matrix.Trigger{Type: trigger.Type}
		if !judgement.Reason.IsBroken() {
			unread.Why = trigger.NoStandIn
			unread.HadNoServer = hadNoServer(trigger)
			if trigger.StandIn != nil {
				unread.Why = f.failedOnlyWith() + failed.Quote
			}
		}
		judgement.Triggers = append(judgement.Triggers, unread)
	}
	return judgement
}

// readTriggers says of each trigger whether KEDA got a value for it. The HPA alone reads cpu and memory.
func (f facts) readTriggers(judgement Judgement, resources []string) []matrix.Trigger {
	var triggers []matrix.Trigger
	for i, trigger := range f.triggers {
		read := matrix.Trigger{Type: trigger.Type, Read: f.hasRead(i), Server: strings.Join(trigger.StandIn, ", "), Request: strings.Join(trigger.Requests, "; ")}
		if !keda.IsReadByKEDA(trigger.Type) {
			read.Read = slices.Contains(resources, trigger.Type)
		}
		if !read.Read && !judgement.Reason.IsBroken() {
			read.Why = f.whyNotRead(trigger)
			read.HadNoServer = hadNoServer(trigger)
		}
		triggers = append(triggers, read)
	}
	return triggers
}

func hadNoServer(trigger trace.PlayedTrigger) bool {
	return trigger.NoStandIn != "" && !trigger.MayReachServer && keda.NeedsServer(trigger.Type)
}

// hasRead reports whether KEDA got a value for a trigger, in the object or in a variation that kept it.
func (f facts) hasRead(position int) bool {
	if count := len(f.readings); count > 0 && len(f.readings[count-1].Failures) == 0 && f.readings[count-1].Unserved == "" {
		return true
	}
	return slices.ContainsFunc(f.variations, func(v trace.Variation) bool {
		return !slices.Contains(v.Positions, position) && gather(&v.Trace).hasRead(position)
	})
}

func (f facts) whyNotRead(trigger trace.PlayedTrigger) string {
	switch {
	case trigger.NoStandIn != "":
		return trigger.NoStandIn
	case trigger.StandIn != nil:
		return "KEDA got no value from its stand-in"
	case keda.IsReadByKEDA(trigger.Type):
		return "KEDA did not get as far as reading it"
	case f.underLoad == nil:
		return "only the load steps play pods, and they did not run"
	}
	return "the HPA got no readings; each container needs a request for it"
}

// supplied names the stand-ins, and what they made up.
func (f facts) supplied() []string {
	supplied := f.madeUpValues()
	for _, trigger := range f.triggers {
		supplied = append(supplied, suppliedFor(trigger)...)
	}
	return slices.Compact(supplied)
}

func suppliedFor(trigger trace.PlayedTrigger) (supplied []string) {
	if trigger.StandIn != nil {
		supplied = append(supplied, fmt.Sprintf("a stand-in for the %s server at %s", trigger.Type, strings.Join(trigger.StandIn, ", ")))
	}
	return append(supplied, trigger.Supplied...)
}

const (
	readyPods  = "the kubelet: ready pods, with cpu and memory readings"
	podsOfJobs = "the kubelet: pods of Jobs, which end only when a step says so"
)

// playedForScenario names the stand-ins and pods that a scenario file asked for.
func (f facts) playedForScenario() (supplied []string) {
	for _, played := range f.played {
		switch {
		case played.Server != nil:
			supplied = append(supplied, suppliedFor(*played.Server)...)
		case played.OfJobs:
			supplied = append(supplied, podsOfJobs)
		case played.Pods:
			supplied = append(supplied, readyPods)
		}
	}
	slices.Sort(supplied)
	return slices.Compact(supplied)
}
