package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/input"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/revision"
	inputsubject "github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// baseInput is what --base names, read as the input is.
type baseInput struct {
	*input.Input
	name string
	// asInInput turns its paths into those of the input.
	asInInput func(string) string
	// editedOrigins holds those of what cannot be tried in the input, if the base has another file there.
	editedOrigins map[string]bool
	notices       []string
	// unchanged holds the names of the objects that need no run.
	unchanged map[string]bool
}

// readBase takes a base that cannot be read for an empty one, since the change may be what mends it.
func (in *Input) readBase(request input.Request) error {
	files, err := revision.Open(in.request.Base, request.Paths)
	if err != nil {
		return err
	}
	defer files.Close()
	base := &baseInput{Input: input.Empty(), name: in.request.Base, asInInput: files.AsInInput, editedOrigins: map[string]bool{}, unchanged: map[string]bool{}}
	ofBase := request
	ofBase.Paths = files.Counterparts(request.Paths)
	ofBase.Helm.Values = lo.Map(request.Helm.Values, func(path string, _ int) string { return files.CounterpartOrSame(path) })
	if len(ofBase.Paths) > 0 {
		read, err := input.Read(ofBase)
		if err != nil {
			base.notices = append(base.notices, "the base cannot be read, so every object counts as new: "+files.AsInInput(err.Error()))
		}
		base.Input = cmp.Or(read, base.Input)
	}
	for _, untried := range in.Untried {
		file := untried.Origin[:max(strings.LastIndex(untried.Origin, ":"), 0)]
		// A file that cannot be read counts as empty.
		now, _ := os.ReadFile(file)
		before, _ := os.ReadFile(files.CounterpartOrSame(file))
		base.editedOrigins[untried.Origin] = !bytes.Equal(now, before)
	}
	in.base = base
	if len(in.Subjects()) == 0 && len(base.Subjects()) == 0 {
		// Paths that hold nothing on either side are a mistake, which the input's own error explains.
		request.MayBeEmpty = false
		_, err = input.Read(request)
	}
	return err
}

// changedSubjects returns the objects that differ from the base, each after its counterpart there.
// One that has tests is always played, since it may be those that changed.
func (in *Input) changedSubjects(r reading) (subjects []*subject) {
	for _, match := range r.MatchWithBase(r.base, in.base.asInInput) {
		switch old, object := match.Base, match.Changed; {
		case object == nil:
			subjects = append(subjects, in.removed(r, *old)...)
		case old == nil:
			subjects = append(subjects, in.withoutBase(*object, "it is new"+unless(r.base, r.Input, "was in what could not be tried in the base")))
		// The base would run on the new release too, where it may have the very problem that the change brings.
		case lo.FromPtr(old.KEDA).PinnedVersion != lo.FromPtr(object.KEDA).PinnedVersion:
			subjects = append(subjects, in.withoutBase(*object, "it gets another release of KEDA, and so is checked afresh; compare the releases with --pair"))
		case old.Digest == object.Digest && in.tests[object.Scenario.Name] == nil:
			in.base.unchanged[object.Scenario.Name] = true
		default:
			subjects = append(subjects, in.sideBySide(*old, *object)...)
		}
	}
	return subjects
}

// unless words the doubt that comes from something which only one side could not try.
func unless(side, other *input.Input, doubt string) string {
	if len(side.Untried) > len(other.Untried) {
		return ", unless it " + doubt
	}
	return ""
}

func (in *Input) removed(r reading, old inputsubject.Subject) []*subject {
	if slices.ContainsFunc(r.Untried, func(untried build.Untried) bool { return untried.Label.Identity() == old.Label.Identity() }) {
		return nil
	}
	name := in.base.asInInput(old.Scenario.Name)
	if slices.ContainsFunc(cellsOf(r.Input), func(cell build.Untried) bool { return cell.Name == name }) {
		name += " (in the base)"
	}
	return []*subject{unplayed(name, "only the base has it", func(cell *matrix.Cell) {
		cell.Origin = in.base.asInInput(old.Origin)
		cell.Reason = string(verdict.Removed)
		verdict.Warn(cell, matrix.ScalingChanged, "it is removed"+unless(r.Input, r.base, "is in what could not be tried"))
		in.gate.Decide(cell)
	})}
}

func (in *Input) withoutBase(object inputsubject.Subject, why string) *subject {
	s := in.subjectOf(object)
	s.planLoads(followup.LoadsOfTriggers(s.Scenario), in.request.Timeline)
	s.beforeVerdict(func(cell *matrix.Cell) { verdict.Warn(cell, matrix.ScalingChanged, why) })
	return s
}

// beforeVerdict has each of the subject's cells completed before it gets its verdict, which may happen several times.
func (s *subject) beforeVerdict(complete func(*matrix.Cell)) {
	decide := s.expect
	s.expect = func(cell *matrix.Cell) {
		complete(cell)
		decide(cell)
	}
}

// sideBySide returns an object as the base has it and as the input does. Both take the same loads.
func (in *Input) sideBySide(old, object inputsubject.Subject) []*subject {
	old.Scenario = new(*old.Scenario)
	old.Scenario.Name = object.Scenario.Name + " (base)"
	old.Origin = in.base.asInInput(old.Origin)
	old.Contradictions = lo.Map(old.Contradictions, func(c trace.Contradiction, _ int) trace.Contradiction {
		c.Text = in.base.asInInput(c.Text)
		return c
	})
	if len(object.Contradictions) <= len(old.Contradictions) {
		object.Contradictions = slices.Concat(object.Contradictions, object.LostSince(old))
	}
	base := in.subjectOf(old)
	base.isBase = true
	s := in.subjectOf(object)

	timingBefore := base.ReadSubject().Timing()
	timing := s.ReadSubject().Timing()
	isTimed := in.request.Timeline || len(verdict.OtherTiming(timingBefore, timing)) > 0
	loadsBefore, loads := sharedLoads(base, s)
	base.planLoads(loadsBefore, isTimed)
	s.planLoads(loads, isTimed)

	// The base may need a KEDA with other settings, and so be played at another time.
	var baseCells sync.Map
	pairOf := func(cell *matrix.Cell) [2]matrix.Version { return [2]matrix.Version{cell.Kubernetes, cell.KEDA} }
	decide := base.expect
	base.expect = func(cell *matrix.Cell) {
		decide(cell)
		cell.Timing = timingBefore
		baseCells.Store(pairOf(cell), withinCell(*cell, s.Name))
	}
	edited := editedFields(old, object)
	s.beforeVerdict(func(cell *matrix.Cell) {
		cell.Timing = timing
		cell.EditedFields = edited
		if before, wasPlayed := baseCells.Load(pairOf(cell)); wasPlayed {
			verdict.CompareWithBase(cell, before.(matrix.Cell))
		}
	})
	return []*subject{base, s}
}

// withinCell leaves out of a base's cell what its counterpart has too.
func withinCell(cell matrix.Cell, name string) matrix.Cell {
	cell.Scenario = name
	cell.Components = nil
	cell.Bumps = nil
	cell.Supplied = nil
	cell.Logs = ""
	cell.Fingerprint = ""
	return cell
}

// sharedLoads gives a trigger that both sides have the loads of both.
func sharedLoads(base, changed *subject) (before, after [][]standin.Load) {
	before = followup.LoadsOfTriggers(base.Scenario)
	after = followup.LoadsOfTriggers(changed.Scenario)
	for i, earlier := range verdict.PairTriggers(asWritten(base), asWritten(changed)) {
		if earlier >= 0 {
			after[i] = lo.Union(before[earlier], after[i])
			slices.SortFunc(after[i], func(a, b standin.Load) int { return scalingtext.CompareLoads(string(a), string(b)) })
			before[earlier] = after[i]
		}
	}
	return before, after
}

// asWritten describes triggers before KEDA has asked anything. What they will ask follows from their settings that are no numbers.
func asWritten(s *subject) []matrix.Trigger {
	return lo.Map(s.ReadSubject().Spec.Triggers, func(trigger keda.Trigger, _ int) matrix.Trigger {
		texts := lo.PickBy(trigger.Metadata, func(_, value string) bool {
			_, err := strconv.ParseFloat(value, 64)
			return err != nil
		})
		return matrix.Trigger{Type: trigger.Type, Name: trigger.Name, Request: fmt.Sprint(texts)}
	})
}

// editedFields leaves out a ScaledJob's pod, which does not decide how it scales.
func editedFields(old, object inputsubject.Subject) []string {
	const shown = 3
	before := keda.Edit(old.Object().JSON)
	after := keda.Edit(object.Object().JSON)
	spec := keda.Path{"spec"}
	var names []string
	for _, path := range slices.Concat(after.Paths(spec), before.Paths(spec)) {
		isValue := len(after.Children(path)) == 0 && len(before.Children(path)) == 0
		if isValue && before.Get(path) != after.Get(path) && !path.HasPrefix(spec.With("jobTargetRef")) {
			names = append(names, path.String())
		}
	}
	names = lo.Uniq(names)
	if len(names) > shown {
		return append(names[:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	return names
}

// untriedAgainstBase accepts what could not be tried in the base either, and tells if its file has changed.
func (in *Input) untriedAgainstBase(r reading, all []build.Untried) []*subject {
	subjects := in.untried(all)
	for i, untried := range all {
		isSame := func(old build.Untried) bool { return in.base.asInInput(old.Label.Name) == untried.Label.Name }
		if !slices.ContainsFunc(r.base.Untried, isSame) {
			continue
		}
		subjects[i].beforeVerdict(func(cell *matrix.Cell) {
			cell.Base = &matrix.Cell{
				Scenario: cell.Scenario, Kubernetes: cell.Kubernetes, KEDA: cell.KEDA, Backend: cell.Backend, Warnings: []matrix.Warning{},
				Outcome: cell.Outcome, Verdict: matrix.VerdictInconclusive, Reason: string(verdict.NotTried), Message: cell.Message,
			}
			if in.base.editedOrigins[untried.Origin] {
				verdict.Warn(cell, matrix.ScalingChanged, "its file changed, and the effect is not known, as it is "+cell.Message)
			}
		})
	}
	return subjects
}
