package engine

import (
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/rehearsal"
	"github.com/keda-compat/keda-compat/e2e/internal/input"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

func unplayed(name, message string, expect func(*matrix.Cell)) *subject {
	return &subject{Object: followup.Object{Scenario: testbed.Scenario{Scenario: &scenarios.Scenario{Name: name}}}, unplayed: message, expect: expect}
}

// untried gives a cell to each thing that cannot be tried. No --fail-on makes that a pass.
func (in *Input) untried(all []build.Untried) (subjects []*subject) {
	for _, untried := range all {
		subjects = append(subjects, unplayed(untried.Name, "not tried: "+untried.Why, func(cell *matrix.Cell) {
			cell.Origin = untried.Origin
			cell.Reason = string(verdict.NotTried)
			in.gate.Decide(cell)
		}))
	}
	return subjects
}

// outdated gives a cell to each object whose apiVersion one of the pairs does not serve, to carry the warning.
func (in *Input) outdated(pairs []matrix.Pair) (subjects []*subject) {
	for _, object := range in.removedOn(pairs) {
		subjects = append(subjects, unplayed(object.Name, "only its apiVersion is checked", func(cell *matrix.Cell) {
			cell.Origin = object.Origin
			cell.Reason = string(verdict.APIVersionOnly)
			isOwn := func(other input.Outdated) bool { return other.Name == object.Name }
			if slices.ContainsFunc(in.removedFrom(cell.Kubernetes.Minor()), isOwn) {
				verdict.Warn(cell, matrix.RemovedAPI, object.Advice)
			}
			in.gate.Decide(cell)
		}))
	}
	return subjects
}

func (in *Input) removedOn(pairs []matrix.Pair) []input.Outdated {
	all := lo.FlatMap(minorsOf(pairs), func(minor matrix.Version, _ int) []input.Outdated { return in.removedFrom(minor) })
	return lo.UniqBy(all, func(object input.Outdated) string { return object.Name })
}

// removedFrom returns the objects that are deployed on a minor which does not serve their apiVersion,
// apart from those that the base has too.
func (in *Input) removedFrom(minor matrix.Version) []input.Outdated {
	r := in.readingOn(minor)
	return lo.Filter(r.Outdated, func(object input.Outdated, _ int) bool {
		isSame := func(old input.Outdated) bool { return old.Name == object.Name && old.Advice == object.Advice }
		return minor.Compare(object.RemovedIn) >= 0 && !slices.ContainsFunc(lo.FromPtr(r.base).Outdated, isSame)
	})
}

// addUnplayed completes a rehearsal with what no cluster got.
func (e *Engine) addUnplayed(result *rehearsal.Rehearsal, file *resultsFile, route []matrix.Pair, input *Input) {
	cellOf := func(s *subject, pair matrix.Pair) matrix.Cell { return e.notRun(s, pair, s.unplayed) }
	for _, s := range input.untried(slices.Concat(input.Untried, input.renderedOtherwise(route))) {
		object := rehearsal.Object{Name: s.Name}
		for _, pair := range route {
			cell := cellOf(s, pair)
			object.Answers = append(object.Answers, verdict.Answers{cell, cell, cell})
		}
		result.Objects = append(result.Objects, object)
		file.add(object.Cells()...)
	}
	for _, s := range input.outdated(route) {
		for _, pair := range route {
			file.add(cellOf(s, pair))
		}
	}
	e.sayAccount(input, route)
}

// sayAccount ends a run with what was read and what was not.
func (e *Engine) sayAccount(input *Input, pairs []matrix.Pair) {
	for _, object := range input.removedOn(pairs) {
		e.say("warning: %s", plaintext.Line(object.Name+" ("+object.Origin+"): "+object.Advice))
	}
	accounts := lo.FlatMap(minorsOf(pairs), func(minor matrix.Version, _ int) []string { return input.On(minor).Account })
	for _, line := range lo.Uniq(accounts) {
		e.say("%s", line)
	}
}
