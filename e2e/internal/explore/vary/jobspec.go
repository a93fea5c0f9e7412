package vary

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/keda"
)

// These are the ranks of the fields in a Job's spec, which has hundreds.
const (
	ofJob = iota
	ofPod
	// ofPlacement is for volumes and affinity, which have nearly as many fields as all the rest.
	ofPlacement
)

// keyInMaps is valid as a label, as an annotation and as the name of a resource.
const keyInMaps = "cpu"

// jobSpecVariations varies each text, number and switch that the CRDs describe in a Job's spec.
func jobSpecVariations(releases Releases, starts []Case) (all []*variation) {
	starts = where(starts, func(c Case) bool { return c.Subject.Kind == keda.ScaledJob })
	if len(starts) == 0 {
		return nil
	}
	for _, key := range releases.keys() {
		_, path := placeOf(key)
		fields := releases.fields(key)
		if kind := fields[len(fields)-1].Type; !isVariedInJob(path) || kind == "object" || kind == "array" {
			continue
		}
		values := fieldChoices(path, fields)
		// Few of these fields are in a sound object, so leaving one out or empty would change nothing.
		values.valid = lo.Without(values.valid, keda.Absent, `""`)
		// Every version refuses a wrong word or number, but what may be in a name has changed.
		if path.Last() != "name" {
			values.slips = nil
		}
		if path.Last() == anyKey {
			path = path[:len(path)-1].With(keyInMaps)
		}
		for _, group := range startsForJobField(starts, path) {
			for _, v := range variationsOf(group, values, func(to keda.Value) way { return checkedInJobs(releases.setting(path, to)) }) {
				v.rank = rankInJob(path)
				all = append(all, v)
			}
		}
	}
	return all
}

// isDeepInJob is for a field in one of the blocks of a Job's spec.
func isDeepInJob(path keda.Path) bool {
	return path.HasPrefix(jobSpecPath) && len(path) > len(jobSpecPath)+1
}

// isVariedInJob leaves out ephemeral containers, which no template may have, the blocks of an init
// container, which are those of any container, and the references that KEDA follows itself. It makes
// no Job if their objects are absent.
func isVariedInJob(path keda.Path) bool {
	initContainer := podSpecPath.With("initContainers", "0")
	isDeepInInitContainer := path.HasPrefix(initContainer) && len(path) > len(initContainer)+1
	isFollowed := lo.Some(path, []string{"configMapKeyRef", "secretKeyRef", "envFrom"})
	return path.HasPrefix(jobSpecPath) && !path.HasPrefix(podSpecPath.With("ephemeralContainers")) && !isDeepInInitContainer && !isFollowed
}

func rankInJob(path keda.Path) int {
	switch {
	case !path.HasPrefix(jobSpecPath.With("template")):
		return ofJob
	case path.HasPrefix(podSpecPath.With("volumes")), path.HasPrefix(podSpecPath.With("affinity")):
		return ofPlacement
	}
	return ofPod
}

// startsForJobField returns groups of sound objects, of which each gets its own turns. A Job's own
// fields depend on one another, so they are tried on every object.
func startsForJobField(starts []Case, path keda.Path) [][]Case {
	if rankInJob(path) == ofJob {
		return lo.Chunk(starts, 1)
	}
	// A container that is made up from the schema alone has no image.
	return [][]Case{preferring(starts, func(c Case) bool { return c.subject().Has(path[:len(podSpecPath)+1]) })}
}

// changeInJob is Change for a field deep in a Job, whose last name alone would say little. If shrinking
// has taken the field, it gives what is left of the blocks that were made for it.
func (c Case) changeInJob() (field, newValue string) {
	subject := c.subject()
	before := c
	if c.before != nil {
		before = c.undone()
	}
	for path := c.change.path; len(path) > len(jobSpecPath); path = path[:len(path)-1] {
		isChanged := slices.Equal(path, c.change.path)
		if !isChanged && before.subject().Has(path) {
			break
		}
		if value := subject.Get(path); value != keda.Absent && (!isChanged || value == c.change.to) {
			return strings.TrimPrefix(strings.Join(namesOf(path[len(jobSpecPath):]), "."), "template.spec."), string(value)
		}
	}
	return "", ""
}
