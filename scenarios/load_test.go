package scenarios

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func directoryOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func namesOf(scenarios []*Scenario) (names []string) {
	for _, scenario := range scenarios {
		names = append(names, scenario.Name)
	}
	return names
}

func TestLoadAddsDirectoriesToTheBuiltInScenarios(t *testing.T) {
	builtIn, err := Load()
	require.NoError(t, err)
	all, err := Load(
		directoryOf(t, map[string]string{"zebra.yml": minimal, "notes.txt": "x", "._zebra.yml": "\x00"}),
		directoryOf(t, map[string]string{"aardvark.YAML": minimal}),
	)
	require.NoError(t, err)
	assert.Equal(t, slices.Concat([]string{"aardvark"}, namesOf(builtIn), []string{"zebra"}), namesOf(all))
}

func TestLoadRefuses(t *testing.T) {
	for name, test := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"no scenarios":      {map[string]string{"notes.txt": "x"}, []string{"DIR: no scenarios here"}},
		"a built-in name":   {map[string]string{"unpause.yaml": minimal}, []string{`DIR/unpause.yaml: the name "unpause" is taken by built-in/unpause.yaml`}},
		"one name twice":    {map[string]string{"a.yaml": minimal, "a.yml": minimal}, []string{`DIR/a.yml: the name "a" is taken by DIR/a.yaml`}},
		"capitals":          {map[string]string{"My_Case.yaml": minimal}, []string{`"My_Case" cannot name a scenario`}},
		"a final hyphen":    {map[string]string{"a-.yaml": minimal}, []string{"cannot name a scenario"}},
		"the word all":      {map[string]string{"all.yaml": minimal}, []string{"cannot name a scenario"}},
		"a long name":       {map[string]string{strings.Repeat("a", 51) + ".yaml": minimal}, []string{"at most 50"}},
		"a huge file":       {map[string]string{"a.yaml": minimal + strings.Repeat("#", 1<<20)}, []string{"larger than the limit"}},
		"every broken file": {map[string]string{"a.yaml": "", "b.yaml": minimal + "wamt: x"}, []string{"DIR/a.yaml: the file is empty", "DIR/b.yaml:5: unknown key"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := directoryOf(t, test.files)
			_, err := Load(dir)
			for _, want := range test.want {
				assert.ErrorContains(t, err, strings.ReplaceAll(want, "DIR", dir))
			}
		})
	}
}

func TestLoadNamesWhatIsNoDirectory(t *testing.T) {
	dir := directoryOf(t, map[string]string{"a.yaml": minimal})
	for _, path := range []string{filepath.Join(dir, "missing"), filepath.Join(dir, "a.yaml")} {
		_, err := Load(path)
		assert.ErrorContains(t, err, path+": ")
		assert.ErrorContains(t, err, "give a directory")
	}
}

func TestFormat1KeepsItsMeaning(t *testing.T) {
	all, err := Load("testdata/format1")
	require.NoError(t, err)
	selected, err := Select(all, "every-key")
	require.NoError(t, err)
	got := selected[0]

	app := &Object{
		Reference: Reference{APIVersion: "keda.sh/v1alpha1", Kind: "ScaledObject", Name: "app"},
		JSON: []byte(`{"apiVersion":"keda.sh/v1alpha1","kind":"ScaledObject","metadata":{"name":"app"},"spec":{"values":` +
			`["${NAMESPACE}","${METRIC_SERVER}/api/v1/query","${CRON-30m}","${TIME+2h}","$${HOME}"]}}`),
	}
	other := Reference{APIVersion: "keda.sh/v1alpha1", Kind: "ScaledJob", Name: "other"}
	assert.Equal(t, &Scenario{
		Name: "every-key", FormatVersion: 1, Title: "Every key of format 1", Source: "https://example.com/report",
		Cause: "The cause.", Workaround: "The workaround.", Symptoms: []string{"first words", "second words"},
		Requires: Requires{Kubernetes: "1.21-1.30", KEDA: ">=2.7"}, Alone: true, Subject: "app",
		Steps: []Step{
			{Apply: app, DryRun: true, MayBeRejected: true},
			{Apply: app},
			{Apply: &Object{Reference: other, JSON: []byte(`{"apiVersion":"keda.sh/v1alpha1","kind":"ScaledJob","metadata":{"name":"other"}}`)}},
			{Restart: "operator"},
			{Scale: new(0)},
			{Metric: "2.50"},
			{Metric: "fail"},
			{Expect: &Expect{Kind: "HorizontalPodAutoscaler", Name: "keda-hpa-app", Fields: map[string]*string{"spec.maxReplicas": new("5"), "spec.behavior": nil}}},
			{Expect: &Expect{APIVersion: "batch/v1", Kind: "Job", Count: new(0)}},
			{Delete: &Reference{APIVersion: "v1", Kind: "Service", Name: "web"}},
			{Delete: &other},
			{Expect: &Expect{APIVersion: "v1", Kind: "Secret", Name: "token", Absent: true}},
		},
		Want:  matrix.Created,
		Known: []Known{{Kubernetes: "1.30", KEDA: "<2.13", Outcome: matrix.Loop, Cause: "The range's cause."}},
	}, got)

	subject, _ := got.SubjectReference()
	assert.Equal(t, app.Reference, subject)
	values := Values{Namespace: "ns", MetricServer: "http://127.0.0.1:9", Now: time.Date(2026, 1, 1, 0, 10, 0, 0, time.UTC)}
	assert.Contains(t, string(got.Steps[0].Apply.Expand(values)),
		`["ns","http://127.0.0.1:9/api/v1/query","40 23 * * *","2026-01-01T02:10:00Z","${HOME}"]`)
}
