package steps

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/internal/keda"
)

func workloadTriggers(selectors ...string) []keda.Trigger {
	return lo.Map(selectors, func(selector string, _ int) keda.Trigger {
		return keda.Trigger{Type: keda.KubernetesWorkload, Metadata: map[string]string{"podSelector": selector}}
	})
}

func TestEachSelectorMatchesOneSetOfCountedPods(t *testing.T) {
	for _, selectors := range [][]string{
		{"app=a"}, {"app in (a,b),app!=a"}, {"!canary"}, {"app,app notin (0,1,2)"}, {"shard>3,shard<6,shard!=4"},
		{"app=a", "app=a"}, {"app=a", "tier=web"}, {"app=a", "app=b"}, {"app=a", "app!=a"},
	} {
		sets, err := labelsOfCountedPods(workloadTriggers(selectors...), nil)
		require.NoError(t, err, selectors)
		for _, text := range selectors {
			selector := lo.Must(labels.Parse(text))
			assert.Equal(t, 1, lo.CountBy(sets, func(set labels.Set) bool { return selector.Matches(set) }), "%s in %v", text, sets)
		}
	}
}

func TestPodsThatCannotBeCountedApartAreALimit(t *testing.T) {
	web := labels.Set{"app": "web"}
	target := &podLabels{labels: web, selector: web.AsSelector()}
	for words, selectors := range map[string][]string{
		"no pod can match":           {"app=a,app=b"},
		"pods of another trigger":    {"app=a", "app=b", "app in (a,b)"},
		"the target's own pods":      {"app in (web)"},
		"would belong to the target": {"app=web,canary"},
	} {
		_, err := labelsOfCountedPods(workloadTriggers(selectors...), target)
		require.ErrorAs(t, err, new(limitError), words)
		assert.Contains(t, err.Error(), words)
	}
	_, err := labelsOfCountedPods(workloadTriggers("app=backend"), target)
	assert.NoError(t, err)
}

func TestLabelsAreFoundForEverySelectorThatSomePodMatches(t *testing.T) {
	terms := []string{"k", "!k", "k=1", "k=x", "k!=0", "k!=1", "k!=x", "k in (2,x)", "k notin (0,2,3)", "k>1", "k<3", "k<5"}
	pods := []labels.Set{{}}
	for _, value := range strings.Fields("0 1 2 3 4 5 x y") {
		pods = append(pods, labels.Set{"k": value})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := strings.Join(lo.Times(1+random.IntN(4), func(int) string { return terms[random.IntN(len(terms))] }), ",")
		selector := lo.Must(labels.Parse(text))
		requirements, _ := selector.Requirements()
		if found := labelsThatMeet(requirements); found != nil {
			assert.True(t, selector.Matches(found), text)
		} else {
			assert.False(t, lo.SomeBy(pods, func(pod labels.Set) bool { return selector.Matches(pod) }), text)
		}
	}
}
