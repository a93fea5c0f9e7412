package engine

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	inputsubject "github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/matrix"
)

// A chart may give other objects for each Kubernetes, so the input has a reading for each minor.

// reading is the input on some minors that all get the same.
type reading struct {
	*input.Input
	// base is nil without --base.
	base *input.Input
}

func (in *Input) readingOn(minor matrix.Version) reading {
	if in.base == nil {
		return reading{Input: in.On(minor)}
	}
	return reading{in.On(minor), in.base.On(minor)}
}

func (in *Input) readingsOn(pairs []matrix.Pair) []reading {
	return lo.Uniq(lo.Map(minorsOf(pairs), func(minor matrix.Version, _ int) reading { return in.readingOn(minor) }))
}

// subjectsOn returns all that gets a cell on some pairs. Each name has at most one subject on each pair.
func (in *Input) subjectsOn(pairs []matrix.Pair) (subjects []*subject) {
	minors := minorsOf(pairs)
	byReading := lo.GroupBy(minors, in.readingOn)
	for _, r := range in.readingsOn(pairs) {
		untried := slices.Concat(r.Untried, in.absentFrom(r.Input, minors))
		var own []*subject
		if r.base == nil {
			own = slices.Concat(in.subjectsOf(r.Input), in.untried(untried))
		} else {
			own = slices.Concat(in.changedSubjects(r), in.untriedAgainstBase(r, untried))
		}
		for _, s := range own {
			if len(byReading) > 1 {
				s.minor = byReading[r][0]
			}
		}
		subjects = append(subjects, own...)
	}
	subjects = append(subjects, in.outdated(pairs)...)
	shareOwnKEDA(subjects)
	return subjects
}

// cellsOf lists all of a reading that gets a cell of an object, with its name and origin alone.
func cellsOf(reading *input.Input) []build.Untried {
	tried := lo.Map(reading.Subjects(), func(s inputsubject.Subject, _ int) build.Untried {
		return build.Untried{Name: s.Scenario.Name, Origin: s.Origin}
	})
	return slices.Concat(tried, reading.Untried)
}

// absentFrom returns what only the readings for other minors have. An object that goes with an upgrade must not pass in silence.
func (in *Input) absentFrom(reading *input.Input, minors []matrix.Version) (absent []build.Untried) {
	has := lo.Associate(cellsOf(reading), func(cell build.Untried) (string, bool) { return cell.Name, true })
	for _, minor := range minors {
		for _, cell := range cellsOf(in.On(minor)) {
			if !has[cell.Name] {
				has[cell.Name] = true
				cell.Why = fmt.Sprintf("the input deploys it on Kubernetes %s, and not on this one", minor)
				absent = append(absent, cell)
			}
		}
	}
	return absent
}

// renderedOtherwise returns the objects that a later minor of a route gets in another form than the
// first. A rehearsal keeps the first form, and so says nothing about those.
func (in *Input) renderedOtherwise(route []matrix.Pair) (changed []build.Untried) {
	minors := minorsOf(route)
	objectOf := func(s inputsubject.Subject) (string, []byte) { return s.Scenario.Name, s.Object().JSON }
	known := lo.Associate(in.On(minors[0]).Subjects(), objectOf)
	for _, minor := range minors[1:] {
		for _, s := range in.On(minor).Subjects() {
			if name, object := objectOf(s); !bytes.Equal(object, known[name]) {
				known[name] = object
				why := fmt.Sprintf("its chart renders it otherwise from Kubernetes %s; try that with `keda-compat check --k8s %[1]s`", minor)
				changed = append(changed, build.Untried{Name: fmt.Sprintf("%s (as rendered for %s)", name, minor), Origin: s.Origin, Why: why})
			}
		}
	}
	return changed
}
