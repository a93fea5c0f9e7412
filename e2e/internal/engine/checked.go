package engine

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/input/advice"
	"github.com/keda-compat/keda-compat/e2e/internal/input/expect"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// readTests reads the file of --expect, for the objects of the input on some minors.
func (in *Input) readTests(minors []matrix.Version) (err error) {
	objects := map[string]*keda.Scalable{}
	for _, minor := range minors {
		for _, untried := range in.On(minor).Untried {
			// An object that is not tried may have tests too, and may be tried on another minor.
			if _, isListed := objects[untried.Name]; !isListed {
				objects[untried.Name] = nil
			}
		}
		for _, s := range in.On(minor).Subjects() {
			objects[s.Scenario.Name] = new(keda.ReadScalable(s.Object().JSON))
		}
	}
	in.tests, err = expect.Read(in.request.Expect, objects)
	// Servers go down for all objects at once.
	isOfOutage := func(test matrix.Test) bool { return test.Load == string(standin.Down) }
	if slices.ContainsFunc(lo.Flatten(lo.Values(in.tests)), isOfOutage) && !slices.Contains(in.loads, standin.Down) {
		in.loads = append(in.loads, standin.Down)
	}
	return err
}

// planLoads gives a user's object the load steps of each trigger and of its tests, and what is to be timed.
func (s *subject) planLoads(ofTriggers [][]standin.Load, isTimed bool) {
	for i, loads := range ofTriggers {
		for _, load := range loads {
			s.OwnLoads = append(s.OwnLoads, trace.LoadAt{Trigger: i + 1, Load: string(load)})
		}
	}
	if isTimed {
		s.planTimeline(ofTriggers)
	}
	for _, test := range s.tests {
		step := trace.LoadAt{Trigger: test.Trigger, Load: test.Load}
		// Every object with a cron trigger takes that step.
		if step != (trace.LoadAt{Load: string(standin.CronOpen)}) {
			s.OwnLoads = append(s.OwnLoads, step)
		}
		if test.Within > 0 {
			s.Timelines = append(s.Timelines, trace.Timeline{LoadAt: step, UpOnly: true})
		}
	}
	s.Timelines = lo.UniqBy(s.Timelines, func(timeline trace.Timeline) trace.LoadAt { return timeline.LoadAt })
	s.OwnLoads = lo.Uniq(s.OwnLoads)
	slices.SortFunc(s.OwnLoads, func(a, b trace.LoadAt) int {
		return cmp.Or(a.Trigger-b.Trigger, scalingtext.CompareLoads(a.Load, b.Load))
	})
}

// planTimeline takes the highest load of one trigger, so that the timeline passes every count up to the maximum.
func (s *subject) planTimeline(ofTriggers [][]standin.Load) {
	index, whyNone := followup.TriggerToTime(s.ReadSubject())
	if whyNone != "" || len(ofTriggers[index]) == 0 {
		s.noTimeline = cmp.Or(whyNone, "its trigger has no target to take a load from")
		return
	}
	s.timed = &trace.LoadAt{Trigger: index + 1, Load: string(lo.LastOrEmpty(ofTriggers[index]))}
	s.Timelines = append(s.Timelines, trace.Timeline{LoadAt: *s.timed})
}

// completeChecked adds to the cell of a user's object what its manifest says, its timeline, and its tests.
func (s *subject) completeChecked(cell *matrix.Cell, judged judge.Judgement, hide func(string) string) {
	object := s.ReadSubject()
	for i, trigger := range object.Spec.Triggers {
		if i < len(cell.Triggers) {
			cell.Triggers[i].Name = hide(trigger.Name)
			cell.Triggers[i].Window = hide(advice.Window(trigger))
		}
	}
	if cell.Scaling != nil {
		cell.MaxReplicas = object.MaxReplicas()
	}
	// Advice would only distract from what keeps an object from working at all.
	if judged.Reason.IsFine() || judged.Reason.LacksServerOrCredential() || cell.Scaling != nil {
		for _, given := range s.advice {
			verdict.Warn(cell, given.Warning, hide(given.Text))
		}
	}
	cell.NoTimeline = judged.NoTimeline
	for _, timeline := range judged.Timelines {
		if (trace.LoadAt{Trigger: timeline.Trigger, Load: timeline.Load}) == lo.FromPtr(s.timed) {
			cell.Timeline = &timeline
			// An only trigger's load is the object's.
			if len(object.Spec.Triggers) == 1 {
				cell.Timeline.Trigger = 0
			}
		}
	}
	if cell.Timeline == nil && (s.timed != nil || s.noTimeline != "") && judged.Reason.IsFine() {
		cell.NoTimeline = cmp.Or(s.noTimeline, cell.NoTimeline, "the load to time gave no count")
	}
	verdict.ApplyTests(cell, s.tests, judged.Timelines)
}

// fieldsOf names the fields of KEDA's CRDs that some objects set. It stops at maps whose keys are the user's own.
func fieldsOf(subjects []*subject) (fields []string) {
	for _, s := range subjects {
		for _, step := range s.Steps {
			if step.Apply.APIVersion != keda.APIVersion {
				continue
			}
			spec := keda.Path{"spec"}
			for _, path := range append(keda.Edit(step.Apply.JSON).Paths(spec), spec) {
				if !slices.Contains(path[:len(path)-1], "metadata") {
					fields = append(fields, step.Apply.Kind+" "+path.InSchema())
				}
			}
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}
