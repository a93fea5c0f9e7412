package vary

import (
	"math/rand/v2"
	"slices"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// IsJobCheck reports whether a step asks if the Jobs have a field. An API server drops one that it
// does not know, or whose feature gate is off, and creates the Job all the same.
func IsJobCheck(step scenarios.Step) bool {
	return step.Expect != nil && step.Expect.Kind == "Job" && len(step.Expect.Fields) > 0
}

// checkedInJobs adds a step that looks in the Jobs for the value that a way has set in their spec.
func checkedInJobs(set way) way {
	return func(start Case, random *rand.Rand) Case {
		c := set(start.WithoutJobCheck(), random)
		want, isText := c.change.to.Text()
		if !isText {
			want = string(c.change.to)
		}
		field := keda.Path{"spec"}.With(c.change.path[len(jobSpecPath):]...)
		expect := &scenarios.Expect{APIVersion: "batch/v1", Kind: "Job", Fields: map[string]*string{field.String(): &want}}
		return c.PolledQuickly().then(scenarios.Step{Expect: expect})
	}
}

func (c Case) hasJobCheck() bool { return slices.ContainsFunc(c.Steps, IsJobCheck) }

// jobCheckNeeds reports whether a field of the subject must stay for as long as its Jobs are checked.
func (c Case) jobCheckNeeds(path keda.Path) bool {
	// Without the changed field, one version's default for it would pass for a value that it has kept.
	isChanged := c.change.path.HasPrefix(path)
	// Without a container or the sound trigger KEDA never polls, and the check would wait until its time is up.
	bringsJobs := podSpecPath.With("containers", "0").HasPrefix(path) || path.HasPrefix(triggersPath) && c.uses(metricServer)
	return c.hasJobCheck() && (isChanged || bringsJobs)
}

// WithoutJobCheck returns the case less the step that IsJobCheck, if it has one. The quick polls go
// with it, since many cases that wait for nothing run at once, and their polls would swamp the cluster.
func (c Case) WithoutJobCheck() Case {
	if !c.hasJobCheck() {
		return c
	}
	c.Steps = where(c.Steps, func(step scenarios.Step) bool { return !IsJobCheck(step) })
	return c.polledSlowly()
}
