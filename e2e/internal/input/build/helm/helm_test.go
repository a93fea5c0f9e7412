package helm

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// installScript puts a script in helm's place. The tests with the tag e2e run the real one.
func installScript(t *testing.T, script string) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "helm"), []byte("#!/bin/sh\n"+script), 0o755))
}

func template(t *testing.T, dir string, options Options, limit int64) ([]byte, error) {
	renderer, err := NewRenderer(options, files.NewOnce(nil))
	require.NoError(t, err)
	rendering, err := renderer.Template(dir, Release{}, Cluster{Version: "1.30.0"}, limit)
	return rendering.Text, err
}

func TestEachValueIsOneArgument(t *testing.T) {
	installScript(t, `printf '%s\n' "$@"; echo 'WARNING: a kubeconfig is readable' >&2`)
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("-a.yaml", nil, 0o644))
	text, err := template(t, "/a chart", Options{Values: []string{"-a.yaml"}, Set: []string{"a=$(b); c"}}, 1000)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^template\n.*\n--kube-version=1.30.0\n--values=/dev/fd/3\n--set=a=\$\(b\); c\n--\nrelease-name\n/a chart\n$`, string(text))
}

func TestAFailureHasItsCause(t *testing.T) {
	for script, want := range map[string]string{
		`printf 'WARNING: x\nError: a value\n  is required\n\nUse --debug\n' >&2; exit 1`: "helm says: a value is required",
		`echo 'bad flag' >&2; exit 7`:         "helm says: bad flag exit status 7",
		`while :; do printf '%0999d' 0; done`: "its output is larger than the limit of 1 MiB",
	} {
		installScript(t, script)
		_, err := template(t, "/chart", Options{}, 1<<20)
		assert.EqualError(t, err, want)
	}
	t.Setenv("PATH", t.TempDir())
	_, err := template(t, "/chart", Options{}, 1<<20)
	assert.EqualError(t, err, "helm is not on the PATH")
}

func TestAnErrorQuotesNoValue(t *testing.T) {
	values := filepath.Join(t.TempDir(), "values.yaml")
	require.NoError(t, os.WriteFile(values, []byte("db: {login: sesame}\nenv: [{name: API_TOKEN, value: swordfish}]"), 0o644))
	for _, test := range []struct{ set, says, want string }{
		{"password=abc", `values don't fit: at '/password': 'abc' does not match '^x'`, `values don't fit: at '/password': 'REDACTED' does not match '^x'`},
		{`a.password=H'u\\n"2`, `'H\'u\\n"2' is bad`, `'REDACTED' is bad`},
		{"password=a,hun.ter", `key "ter" has no value`, `key "REDACTED" has no value`},
		{"login=Hunter2,app=worker", "templates/worker.yaml: bad login Hunter2", "templates/worker.yaml: bad login REDACTED"},
		{"tokens={first-one,second}", "got first-one and second", "got REDACTED and REDACTED"},
		{"a=b", `'sesame' and swordfish`, `'REDACTED' and REDACTED`},
	} {
		t.Setenv("SAYS", test.says)
		installScript(t, `printf 'Error: %s\n' "$SAYS" >&2; exit 1`)
		_, err := template(t, "/chart", Options{Values: []string{values}, Set: []string{test.set}}, 1000)
		assert.EqualError(t, err, "helm says: "+test.want)
	}

	require.NoError(t, os.WriteFile(values, []byte("a: 1\npassword: *hunter2"), 0o644))
	_, err := template(t, "/chart", Options{Values: []string{values}}, 1000)
	require.ErrorContains(t, err, "values.yaml:2: a value that starts with *")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestValuesFromAPipeReachEveryChart(t *testing.T) {
	installScript(t, `read -r line </dev/fd/3; printf %s "$line"`)
	pipe, err := pipeOf([]byte("token: Hunter2\n"))
	require.NoError(t, err)
	defer pipe.Close()
	renderer, err := NewRenderer(Options{Values: []string{fmt.Sprint("/dev/fd/", pipe.Fd())}}, files.NewOnce(nil))
	require.NoError(t, err)
	for range 2 {
		rendering, err := renderer.Template("/chart", Release{}, Cluster{}, 1000)
		require.NoError(t, err)
		assert.Equal(t, "token: Hunter2", string(rendering.Text))
		assert.Contains(t, rendering.Secrets, "Hunter2")
	}
}

func TestNothingIsFetchedUnaskedOrFromAnOddAddress(t *testing.T) {
	installScript(t, `echo 'Error: helm was run' >&2; exit 1`)
	pull := func(fetches bool, repository string) error {
		renderer, err := NewRenderer(Options{Fetch: fetches}, files.NewOnce(nil))
		require.NoError(t, err)
		defer renderer.Close()
		_, err = renderer.Pull(Remote{Repository: repository, Name: "web"})
		return err
	}
	assert.ErrorContains(t, pull(false, "https://charts.test"), "add --fetch-charts")
	assert.ErrorContains(t, pull(true, "https://charts.test"), "helm was run")
	assert.ErrorContains(t, pull(true, "file:///etc"), "does not start with https://")
	assert.ErrorContains(t, pull(true, ""), "does not say where")
	assert.True(t, isMetadataHost("169.254.0.1"))
	assert.False(t, isMetadataHost("charts.test"))
}
