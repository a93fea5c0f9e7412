package engine

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

func queueReader(name, length string) string {
	return fmt.Sprintf("---\n{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: %s}, spec: {scaleTargetRef: {name: %[1]s}, maxReplicaCount: 4, "+
		"triggers: [{type: redis, authenticationRef: {name: login}, metadata: {address: 'redis.shop:6379', listName: %[1]s, listLength: '%s'}}]}}\n", name, length)
}

const (
	login  = "---\n{apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, metadata: {name: login}, spec: {secretTargetRef: [{parameter: password, name: redis, key: password}]}}\n"
	secret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: redis}, stringData: {password: only-a-test}}\n"
	target = "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}}\n"
)

// compared reads the directory new against the directory old, and returns what would be played by name.
func compared(t *testing.T, files map[string]string) (*Input, map[string]*subject) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", fstest.MapFS(lo.MapValues(files, func(text, _ string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }))))
	_, pair := pairOf(t, "1.30", "")
	in, err := ReadInput(Manifests{Paths: []string{"new"}, Base: "old"}, Options{}, []matrix.Pair{pair})
	require.NoError(t, err)
	return in, lo.KeyBy(in.subjectsOn([]matrix.Pair{pair}), func(s *subject) string { return s.Name })
}

func TestOnlyWhatDiffersFromTheBaseIsPlayed(t *testing.T) {
	in, subjects := compared(t, map[string]string{
		"old/all.yaml":   queueReader("a", "5") + queueReader("moved", "5") + queueReader("gone", "5") + login + secret,
		"new/all.yaml":   "# A comment.\n" + queueReader("a", "50") + queueReader("added", "5") + secret + login,
		"new/other.yaml": queueReader("moved", "5"),
	})
	assert.ElementsMatch(t, []string{"default/a", "default/a (base)", "default/added", "default/gone"}, lo.Keys(subjects))
	assert.Equal(t, map[string]bool{"default/moved": true}, in.base.unchanged)
	assert.NotEmpty(t, subjects["default/gone"].unplayed)

	loads := lo.Map(subjects["default/a"].OwnLoads, func(step trace.LoadAt, _ int) string { return step.Load })
	assert.Equal(t, []string{"1", "15", "20", "150", "200"}, loads)
	assert.Equal(t, subjects["default/a"].OwnLoads, subjects["default/a (base)"].OwnLoads)
	assert.Empty(t, subjects["default/a"].Timelines)
}

func TestAChangedDependencyOrTimerIsNoticed(t *testing.T) {
	old := queueReader("a", "5") + login + secret
	_, subjects := compared(t, map[string]string{"old/all.yaml": old, "new/all.yaml": strings.Replace(old, "only-a-test", "also-a-test", 1)})
	assert.Len(t, subjects, 2)

	for more, timelines := range map[string]int{"cooldownPeriod: 30": 1, "cooldownPeriod: 300": 0} {
		_, subjects = compared(t, map[string]string{"old/all.yaml": old, "new/all.yaml": strings.Replace(old, "maxReplicaCount", more+", maxReplicaCount", 1)})
		assert.Len(t, subjects["default/a"].Timelines, timelines, more)
		assert.Len(t, subjects["default/a (base)"].Timelines, timelines, more)
	}
}

func TestAReferenceThatNoLongerResolvesIsAContradiction(t *testing.T) {
	const external = "---\n{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: redis}, spec: {data: [{secretKey: password}]}}\n"
	a := queueReader("a", "5")
	for _, test := range []struct{ before, after, want string }{
		{a + target + login + secret, a + login + secret, `Deployment "a", which the base has`},
		{a + login + secret, a + secret, `TriggerAuthentication "login", which the base has`},
		{a + login + external, a + login, `Secret "redis", which the base has`},
		{a + login + secret, strings.Replace(a, "{name: login}", "{name: vault}", 1) + login + secret, `"vault", which is not in the input; the base refers to the TriggerAuthentication "login"`},
		{a + login + secret, a + login + external, ""},
		{a + login, queueReader("a", "6") + login, ""},
		{strings.Replace(a, "authenticationRef: {name: login}, ", "", 1) + target, a + target, ""},
	} {
		_, subjects := compared(t, map[string]string{"old/all.yaml": test.before, "new/all.yaml": test.after})
		found := subjects["default/a"].Contradictions
		if test.want == "" {
			assert.Empty(t, found, test.after)
		} else if assert.Len(t, found, 1, test.after) {
			assert.Contains(t, found[0].Text, test.want)
		}
	}
}

func TestEitherSideMayBeEmptyOrTheBaseBroken(t *testing.T) {
	_, subjects := compared(t, map[string]string{"old/all.yaml": queueReader("a", "5"), "new/all.yaml": secret})
	assert.NotEmpty(t, subjects["default/a"].unplayed)

	in, subjects := compared(t, map[string]string{"old/all.yaml": "kind: ScaledObject\napiVersion: keda.sh/v1alpha1\nspec: a: b", "new/all.yaml": queueReader("a", "5")})
	assert.Equal(t, []string{"default/a"}, lo.Keys(subjects))
	assert.Contains(t, in.base.notices[0], "new/all.yaml:3")

	require.NoError(t, os.WriteFile("new/all.yaml", []byte(secret), 0o600))
	_, err := ReadInput(Manifests{Paths: []string{"new"}, Base: "old"}, Options{}, nil)
	require.ErrorContains(t, err, "nothing to check")
}
