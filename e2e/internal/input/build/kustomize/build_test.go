package kustomize

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"

func targetWith(t *testing.T, files map[string]string) Target {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	tree := fstest.MapFS{"settings.yaml": {Data: []byte(settings)}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o755}
	}
	require.NoError(t, os.CopyFS(dir, tree))
	return Target{Dir: dir, Read: os.ReadFile}
}

func TestNoAddressIsFetched(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	builtIn := func(kind, fields string) string {
		return "{apiVersion: builtin, kind: " + kind + ", metadata: {name: a}, " + fields + "}"
	}
	for _, field := range []string{
		`components: ["URL"]`, `crds: ["URL"]`, `configurations: ["URL"]`, `openapi: {path: "URL"}`,
		`generators: ["URL"]`, `transformers: ["URL"]`, `validators: ["URL"]`, `replacements: [{path: "URL"}]`,
		`patches: [{path: "URL"}]`, `PATCHES: [{PATH: "URL"}]`, `patchesStrategicMerge: ["URL"]`, `patchesJson6902: [{path: "URL", target: {name: settings}}]`,
		`configMapGenerator: [{name: a, files: ["key=URL"]}]`, `secretGenerator: [{name: a, envs: ["URL"]}]`, `secretGenerator: [{name: a, env: "URL"}]`,
		`transformers: [patch.yaml]`,
		`transformers: ['` + builtIn("PatchStrategicMergeTransformer", `paths: ["URL"]`) + `']`,
		`transformers: ['` + builtIn("ReplacementTransformer", `replacements: [{path: "URL"}]`) + `']`,
		`validators: ['` + builtIn("ValueAddTransformer", `targetFilePath: "URL"`) + `']`,
		`generators: ['` + builtIn("ConfigMapGenerator", `Files: ["key=URL"]`) + `']`,
	} {
		t.Run(field, func(t *testing.T) {
			address := server.URL + "/org/repo"
			_, err := targetWith(t, map[string]string{
				"kustomization.yaml":      "resources: [base]",
				"base/kustomization.yaml": "resources: [../settings.yaml]\n" + strings.ReplaceAll(field, "URL", address),
				"base/patch.yaml":         builtIn("PatchTransformer", `path: "`+address+`"`),
			}).Build()
			assert.ErrorContains(t, err, address+" is remote")
		})
	}
	result, err := targetWith(t, map[string]string{
		"kustomization.yaml": "resources: [settings.yaml, '" + strings.Replace(server.URL, "//", "//me:hunter2@", 1) + "/a.yaml']\nbases: ['" + server.URL + "/org/repo//base?ref=v1']",
	}).Build()
	require.NoError(t, err)
	assert.Len(t, result.Objects, 1)
	assert.Equal(t, []string{"the remote base " + server.URL + "/a.yaml", "the remote base " + server.URL + "/org/repo//base?ref=v1"}, omitted(result))
	assert.Zero(t, requests.Load())
}

func TestWhatCountsAsRemote(t *testing.T) {
	for _, address := range []string{"github.com/org/repo", "GitHub.com:org/repo", "git@example.test:org/repo", "ssh://example.test/a/b", "file:///a/b", "git::example.test/a", "HTTPS://example.test/a"} {
		assert.True(t, isRemote(address), address)
	}
	for _, path := range []string{"../base", "app@v2.yaml", "./github.com/org/repo", "https.yaml", "apiVersion: v1\nurl: https://example.test"} {
		assert.False(t, isRemote(path), path)
	}
}

func TestNoPluginIsRun(t *testing.T) {
	files := map[string]string{
		"plugin.sh":               "#!/bin/sh\ntouch \"$0.ran\"\n",
		"plugin.yaml":             "apiVersion: example.test/v1\nkind: Decrypt\nmetadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: ./plugin.sh}'}}\n",
		"more/kustomization.yaml": "resources: [../plugin.yaml]",
	}
	for field, want := range map[string]string{
		"generators: [plugin.yaml]\nhelmCharts: [{name: redis}]": "",
		"transformers: [plugin.yaml]":                            "Decrypt is a plugin",
		"transformers: [more]":                                   "more is a directory of plugin settings",
	} {
		files["kustomization.yaml"] = "resources: [settings.yaml]\n" + field
		target := targetWith(t, files)
		result, err := target.Build()
		assert.NoFileExists(t, filepath.Join(target.Dir, "plugin.sh.ran"))
		if want != "" {
			assert.ErrorContains(t, err, want)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, []string{`the chart "redis" of helmCharts`, "the generator plugin Decrypt"}, omitted(result))
	}
}

func TestOldSpellingsAndBuiltInTransformers(t *testing.T) {
	result, err := targetWith(t, map[string]string{
		"kustomization.yml":  "bases: [base]\ncommonLabels: {team: shop}\ntransformers: [prefix.yaml]",
		"prefix.yaml":        "{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: a}, prefix: my-, fieldSpecs: [{path: metadata/name}]}",
		"base/Kustomization": "resources: [../settings.yaml]",
	}).Build()
	require.NoError(t, err)
	require.Len(t, result.Objects, 1)
	assert.Equal(t, "settings.yaml", result.Objects[0].File)
	assert.YAMLEq(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: my-settings, labels: {team: shop}}}", string(result.Objects[0].YAML))
}

func TestAnErrorNamesTheCauseAndNoValue(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: other}, stringData: {password: hunter2}}"
	for kustomization, want := range map[string]string{
		"resources: [gone.yaml]": "base/kustomization.yaml: gone.yaml: no such file",
		"resource: [a.yaml]":     `unknown field "resource"`,
		"resources: [..]":        "cycle detected",
		"secretGenerator: [{name: a, literals: [hunter2]}]":                 "loading KV pairs",
		"secretGenerator: [{name: a, literals: [b=hunter2, b=again]}]":      "repeats the key",
		"secretGenerator: [{name: a, literals: [b=hunter2], envs: [.env]}]": ".env: no such file",
		"patches: [{patch: '" + secret + "'}]":                              "no resource matches",
		"patches: [{patch: 'password: hunter2'}]":                           "unable to parse",
		`patchesStrategicMerge: ["kind: Secret\npassword: hunter2"]`:        "PatchStrategicMergeTransformer",
	} {
		_, err := targetWith(t, map[string]string{"kustomization.yaml": "resources: [base]", "base/kustomization.yaml": kustomization}).Build()
		if assert.ErrorContains(t, err, want) {
			assert.NotContains(t, err.Error(), "hunter2")
			assert.NotContains(t, err.Error(), "is a directory")
		}
	}
}

func omitted(result Result) []string {
	return lo.Map(result.Omitted, func(omission Omission, _ int) string { return omission.What })
}
