package steps

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

func TestAnObjectOfTheSameNameIsNotTheSame(t *testing.T) {
	jobs := []kube.Object{*kube.MustParse(`{"kind": "Job", "metadata": {"name": "b", "uid": "2"}}`), *kube.MustParse(`{"kind": "Job", "metadata": {"name": "a", "uid": "1"}}`)}
	for name, test := range map[string]struct {
		expect   scenarios.Expect
		before   []types.UID
		mismatch string
	}{
		"all the same":  {scenarios.Expect{Kind: "Job", Count: new(2), Same: true}, []types.UID{"1", "2"}, ""},
		"one is new":    {scenarios.Expect{Kind: "Job", Count: new(2), Same: true}, []types.UID{"0", "2"}, "expected the same Job as before, but it was deleted and made anew"},
		"not asked":     {scenarios.Expect{Kind: "Job", Count: new(2)}, []types.UID{"0", "2"}, ""},
		"the named one": {scenarios.Expect{Kind: "Job", Name: "b", Same: true}, []types.UID{"2"}, ""},
		"it is new":     {scenarios.Expect{Kind: "Job", Name: "a", Same: true}, []types.UID{"0"}, "expected the same Job a as before, but it was deleted and made anew"},
		"it is gone":    {scenarios.Expect{Kind: "Job", Name: "c", Same: true}, []types.UID{"3"}, "expected Job c, but there is none"},
	} {
		sample, err := sampleOf(&test.expect, jobs, test.before)
		require.NoError(t, err)
		assert.Equal(t, test.mismatch, sample.Mismatch, name)
	}
}

func TestATextIsExpectedOrNot(t *testing.T) {
	texts := []string{"GET /a", "GET /b headers=Authorization"}
	for mismatch, expect := range map[string]scenarios.Expect{
		"": {Request: "Authorization"},
		`no request has "POST"; KEDA sent GET /a; GET /b headers=Authorization`: {Request: "POST"},
		`expected no request with "/a", but there is: GET /a`:                   {Request: "/a", Absent: true},
	} {
		assert.Equal(t, mismatch, sampleText(&expect, "request", texts).Mismatch)
	}
	assert.Empty(t, sampleText(&scenarios.Expect{Request: "POST", Absent: true}, "request", texts).Mismatch)
}

func TestASampleOfReplicasOrOfObjectsHasACount(t *testing.T) {
	targets := []kube.Object{*kube.MustParse(`{"kind": "Deployment", "metadata": {"name": "app"}, "spec": {"replicas": 3}}`)}
	for name, test := range map[string]struct {
		expect scenarios.Expect
		want   *int
	}{
		"objects":       {scenarios.Expect{Count: new(0)}, new(1)},
		"replicas":      {scenarios.Expect{Name: "app", Fields: map[string]*string{"spec.replicas": new("0")}}, new(3)},
		"another field": {scenarios.Expect{Name: "app", Fields: map[string]*string{"spec.paused": nil}}, nil},
		"no object":     {scenarios.Expect{Name: "other", Fields: map[string]*string{"spec.replicas": new("0")}}, nil},
	} {
		sample, err := sampleOf(&test.expect, targets, nil)
		require.NoError(t, err)
		assert.Equal(t, test.want, sample.Count, name)
	}
}

func TestFieldsWithoutANameMustHoldForEveryObject(t *testing.T) {
	suspended, running := *kube.MustParse(`{"kind": "Job", "spec": {"suspend": true}}`), *kube.MustParse(`{"kind": "Job", "spec": {}}`)
	expect := &scenarios.Expect{Kind: "Job", Fields: map[string]*string{"spec.suspend": new("true")}}
	for mismatch, jobs := range map[string][]kube.Object{
		"": {suspended, suspended},
		"in a Job, spec.suspend is absent, not true": {suspended, running, suspended},
		"expected a Job, but there is none":          nil,
	} {
		sample, err := sampleOf(expect, jobs, nil)
		require.NoError(t, err)
		assert.Equal(t, mismatch, sample.Mismatch)
	}
}
