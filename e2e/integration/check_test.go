//go:build e2e

package integration_test

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

// checkRun is what one command left behind.
type checkRun struct {
	status      int
	output, out string
	cells       map[string]matrix.Cell
}

func runOnCheckPair(t *testing.T, stdin string, args ...string) checkRun {
	t.Helper()
	return runOn(t, "1.25", "2.12.1", stdin, args...)
}

// checkOnNewest checks with the newest KEDA.
func checkOnNewest(t *testing.T, args ...string) checkRun {
	t.Helper()
	return runOn(t, "1.30", "2.20.2", "", append([]string{"check"}, args...)...)
}

func runOn(t *testing.T, kubernetes, keda, stdin string, args ...string) checkRun {
	t.Helper()
	run := checkRun{out: t.TempDir()}
	command := kedaCompat(t, append(args, "--k8s", kubernetes, "--keda", keda, "--backend", "process", "--source", "packages", "--out", run.out)...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	require.NotNil(t, command.ProcessState, err)
	run.status, run.output = command.ProcessState.ExitCode(), string(output)
	require.FileExists(t, filepath.Join(run.out, "results.json"), run.output)
	run.cells = cellsByScenario(t, run.out)
	return run
}

func (run checkRun) assertOutcomes(t *testing.T, want map[string]matrix.Outcome) {
	t.Helper()
	got := map[string]matrix.Outcome{}
	for name, cell := range run.cells {
		got[name] = cell.Outcome
	}
	assert.Equal(t, want, got, run.output)
}

// assertNeverShown looks in the output, and in every file of the results and of the saved scenarios.
func (run checkRun) assertNeverShown(t *testing.T, secrets, saved string) {
	t.Helper()
	assert.NotRegexp(t, secrets, run.output)
	for _, dir := range []string{run.out, saved} {
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(path)
			assert.NotRegexp(t, secrets, string(text), path)
			return err
		}))
	}
}

func TestCheckAnApplication(t *testing.T) {
	saved := t.TempDir()
	run := runOnCheckPair(t, "", "check", "testdata/check/shop.yaml", "testdata/check/neighbours.yaml", "--save-scenario", saved)

	t.Run("each object gets its own outcome", func(t *testing.T) {
		run.assertOutcomes(t, map[string]matrix.Outcome{
			"shop/web": matrix.Created, "staging/web": matrix.Rejected, "shop/rollout": matrix.Created,
			"shop/bad-url": matrix.Error, "shop/bad-secret": matrix.Error, "shop/report": matrix.Created, "shop/paused": matrix.NoHPA,
			"default/first": matrix.Created, "default/second": matrix.Rejected, "default/crasher": matrix.Crash,
		})
		assert.Equal(t, 1, run.status)
		assert.Equal(t, "testdata/check/shop.yaml:2", run.cells["shop/web"].Origin)
		assert.Contains(t, strings.Join(run.cells["shop/rollout"].Supplied, "\n"), `Rollout "checkout"`)
	})

	t.Run("no secret is shown", func(t *testing.T) {
		// KEDA did repeat these two, so their absence means something.
		assert.Contains(t, run.cells["shop/bad-url"].Message, "REDACTED")
		assert.Contains(t, run.cells["shop/bad-secret"].Message, "REDACTED")
		run.assertNeverShown(t, `canary-(in|token)|Y2FuYXJ5`, saved)
	})

	t.Run("saved scenarios reproduce the findings", func(t *testing.T) {
		again := runOnCheckPair(t, "", "run", "--scenarios", saved, "--scenario", "shop-*,staging-*,default-*")
		again.assertOutcomes(t, map[string]matrix.Outcome{
			"staging-web": matrix.Rejected, "shop-bad-url": matrix.Error, "shop-bad-secret": matrix.Error,
			"default-second": matrix.Rejected, "default-crasher": matrix.Crash,
		})
		assert.Equal(t, 0, again.status, "every finding is a known issue")
	})
}

func TestCheckDoesNotBlameAnAbsentServer(t *testing.T) {
	run := runOnCheckPair(t, "", "check", "testdata/check/servers.yaml", "--fail-on", "crash,rejected,loop", "--format", "junit")
	want := map[string]matrix.Outcome{"default/metrics-api": matrix.Created, "default/no-query": matrix.Error}
	// Its connection string is made up, and leads to a stand-in.
	want["default/service-bus"] = matrix.Created
	for _, name := range []string{"kafka", "postgresql", "mysql", "mongodb", "redis", "rabbitmq", "external", "sqs"} {
		want["default/"+name] = matrix.Inconclusive
		assert.Contains(t, run.cells["default/"+name].Message, "could not be tried", name)
	}
	run.assertOutcomes(t, want)
	assert.Equal(t, 0, run.status)
	assert.Regexp(t, `<testsuites .* failures="0" errors="0" skipped="9"`, run.output)
}

func TestCheckReachesNothingUnlessAllowed(t *testing.T) {
	var connections atomic.Int32
	listener := httptest.NewUnstartedServer(http.NotFoundHandler())
	listener.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	listener.Start()
	defer listener.Close()
	// A redis trigger connects before KEDA can give any answer about the object.
	manifest := fmt.Sprintf(`{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": {"name": "probe"}, "spec": {
		"scaleTargetRef": {"name": "probe"}, "triggers": [{"type": "redis", "metadata": {"address": %q, "listName": "jobs"}}]}}`, listener.Listener.Addr())

	isolated := runOnCheckPair(t, manifest, "check", "-")
	assert.Contains(t, isolated.cells["default/probe"].Message, "connection refused")
	assert.Equal(t, 3, isolated.status)
	require.Zero(t, connections.Load())

	allowed := runOnCheckPair(t, manifest, "check", "-", "--allow-network")
	assert.Positive(t, connections.Load(), allowed.output)
}
