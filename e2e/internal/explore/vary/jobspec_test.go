package vary_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary/varytest"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

// withPodSpec is a release with a few fields of a pod, of which the published schemas have none.
func withPodSpec(t *testing.T) vary.Releases {
	releases := varytest.Releases(t, "2.20.2")
	releases[0].Schema = maps.Clone(releases[0].Schema)
	for path, field := range map[string]matrix.Field{
		"containers":              {Type: "array", Required: true},
		"containers[].env[].name": {Type: "string", Required: true},
		"containers[].lifecycle.preStop.sleep.seconds": {Type: "integer", Required: true},
		"containers[].resources.limits.*":              {},
		"initContainers[].restartPolicy":               {Type: "string"},
		"initContainers[].env[].value":                 {Type: "string"},
		"containers[].envFrom[].secretRef.name":        {Type: "string"},
		"ephemeralContainers[].tty":                    {Type: "boolean"},
		"volumes[].emptyDir.sizeLimit":                 {},
		"notInventedYet":                               {Type: "boolean"},
	} {
		releases[0].Schema["ScaledJob spec.jobTargetRef.template.spec."+path] = field
	}
	return releases
}

// jobCases returns the cases that change a Job's spec, in their order, each with the field's name.
func jobCases(t *testing.T, batchCount int) (fields []string, cases []vary.Case) {
	g := vary.NewGenerator(1, withPodSpec(t), vary.Starts{OnMetricServer: vary.OnMetricServer()}, nil)
	for range batchCount {
		for _, c := range g.Next() {
			field, _ := c.Change()
			fields = append(fields, field)
			cases = append(cases, c)
		}
	}
	return fields, cases
}

func inJob(c vary.Case, path string) keda.Value {
	return keda.Edit(c.Steps[c.LastApply()].Apply.JSON).Get(keda.PathOf("spec.jobTargetRef." + path))
}

func TestAJobsFieldsComeFromTheSchemaWithItsOwnFirst(t *testing.T) {
	fields, _ := jobCases(t, 2)
	assert.Subset(t, fields, []string{
		"suspend", "managedBy", "successPolicy.rules.succeededCount", "notInventedYet",
		"containers.lifecycle.preStop.sleep.seconds", "containers.resources.limits.cpu", "volumes.emptyDir.sizeLimit",
	})
	assert.NotContains(t, fields, "ephemeralContainers.tty")
	assert.NotContains(t, fields, "containers.envFrom.secretRef.name")
	assert.NotContains(t, fields, "initContainers.env.value")
	assert.Less(t, slices.Index(fields, "managedBy"), slices.Index(fields, "notInventedYet"))
	assert.Less(t, slices.Index(fields, "notInventedYet"), slices.Index(fields, "volumes.emptyDir.sizeLimit"))
}

func TestAJobsFieldComesWithWhatItNeeds(t *testing.T) {
	fields, cases := jobCases(t, 1)
	changing := func(field string) []vary.Case {
		found := lo.Filter(cases, func(_ vary.Case, i int) bool { return fields[i] == field })
		require.NotEmpty(t, found, field)
		return found
	}
	var restartPolicies []keda.Value
	for _, c := range changing("podFailurePolicy.rules.onExitCodes.containerName") {
		assert.JSONEq(t, `{"rules": [{"action": "FailJob", "onExitCodes": {"containerName": "main", "operator": "In", "values": [1]}}]}`, string(inJob(c, "podFailurePolicy")))
		restartPolicies = append(restartPolicies, inJob(c, "template.spec.restartPolicy"))
	}
	assert.Subset(t, restartPolicies, []keda.Value{keda.Absent, `"Never"`})
	for _, c := range changing("initContainers.restartPolicy") {
		assert.NotEqual(t, keda.Absent, inJob(c, "template.spec.initContainers.0.image"))
		assert.Contains(t, []keda.Value{`"Always"`, `"Never"`, `"OnFailure"`}, inJob(c, "template.spec.initContainers.0.restartPolicy"))
	}
}

func TestOnlyTheNamesInAJobGetSlips(t *testing.T) {
	_, cases := jobCases(t, 6)
	has := func(path string, value keda.Value) bool {
		return slices.ContainsFunc(cases, func(c vary.Case) bool { return inJob(c, path) == value })
	}
	assert.True(t, has("template.spec.containers.0.env.0.name", `"orders:new"`))
	assert.True(t, has("podReplacementPolicy", `"Failed"`))
	assert.False(t, has("podReplacementPolicy", `"failed"`))
}

func TestAShrunkChangeIsNamedByWhatIsLeftOfIt(t *testing.T) {
	fields, cases := jobCases(t, 1)
	c := cases[slices.Index(fields, "successPolicy.rules.succeededCount")].WithoutJobCheck()
	var left []string
	for _, removal := range withPodSpec(t).Removals(c) {
		if smaller := c.Without(removal); smaller.IsPlayable() {
			field, value := smaller.Change()
			left = append(left, field+" "+value)
		}
	}
	assert.Subset(t, left, []string{"successPolicy.rules {}", "successPolicy.rules []", " "})
}

func TestAChangedFieldIsLookedForInTheJobsAndStaysWhileItIs(t *testing.T) {
	fields, cases := jobCases(t, 1)
	c := cases[slices.Index(fields, "initContainers.restartPolicy")]
	const field = "template.spec.initContainers.0.restartPolicy"
	want, _ := inJob(c, field).Text()
	assert.Equal(t, map[string]*string{"spec.template.spec.initContainers[0].restartPolicy": &want}, c.Steps[len(c.Steps)-1].Expect.Fields)

	smallest := func(c vary.Case) vary.Case { return c.Without(withPodSpec(t).Removals(c)...) }
	assert.Equal(t, inJob(c, field), inJob(smallest(c), field))
	assert.Contains(t, varytest.Spec(smallest(c)), "pollingInterval: 1")
	assert.Equal(t, []string{"prometheus"}, smallest(c).TriggerTypes())
	assert.NotEqual(t, keda.Absent, inJob(smallest(c), "template.spec.containers.0"))
	assert.Equal(t, keda.Absent, inJob(smallest(c), "completionMode"))
	assert.Empty(t, smallest(c.WithoutJobCheck()).TriggerTypes())
	assert.Equal(t, keda.Absent, inJob(smallest(c.WithoutJobCheck()), field))
	assert.NotContains(t, varytest.Spec(c.WithoutJobCheck()), "pollingInterval")
}

func TestAJobsSpecGetsMoreTurnsWhereKubernetesDiffers(t *testing.T) {
	triggers, err := vary.ForEachTrigger()
	require.NoError(t, err)
	share := func(pairs ...string) int {
		g := vary.NewGenerator(1, withPodSpec(t), vary.Starts{Triggers: triggers, OnMetricServer: vary.OnMetricServer()}, varytest.Pairs(pairs...))
		return lo.CountBy(g.Next(), func(c vary.Case) bool { return strings.Contains(varytest.Spec(c), "${METRIC_SERVER}") })
	}
	assert.IsIncreasing(t, []int{0, share("1.30/2.12.1", "1.30/2.20.2"), share("1.25/2.12.1", "1.30/2.20.2"), share("1.25/2.20.2", "1.30/2.20.2")})
}
