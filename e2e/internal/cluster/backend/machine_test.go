package backend

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/matrix"
)

const noEngine = "docker is not running and podman is not installed"

// machineWith takes words: linux, namespaces, docker, and the names of programs.
func machineWith(words string) machine {
	has := func(word string) bool { return strings.Contains(" "+words+" ", " "+word+" ") }
	return machine{isLinux: has("linux"), has: has,
		noNamespaces: func() error {
			if has("namespaces") {
				return nil
			}
			return sandbox.ErrNoIsolation
		},
		engine: func() (container.Engine, error) {
			if has("docker") {
				return container.Engine{Name: "docker"}, nil
			}
			return container.Engine{}, errors.New(noEngine)
		},
	}
}

func where(m machine, request Request) string {
	chosen, err := m.chooseBackend(request)
	switch {
	case err != nil:
		return "refused"
	case chosen.name == kindName:
		return "kind"
	case chosen.engine.Name != "":
		return "container"
	}
	return "host"
}

var (
	run     = Request{}
	check   = Request{Network: cluster.Isolated}
	upgrade = Request{Network: cluster.Isolated, Upgrade: true}

	machines = []string{"linux namespaces docker", "linux namespaces", "linux docker", "linux", "docker", ""}
)

func TestWhereEachRequestRunsOnEachMachine(t *testing.T) {
	for _, test := range []struct {
		request Request
		want    string
	}{
		{run, "kind host kind host kind refused"},
		{check, "host host container refused container refused"},
		{upgrade, "host host container refused container refused"},
		{Request{Checkout: true}, "host host container host container refused"},
		{Request{Backend: processName}, "host host container host container refused"},
		{Request{Backend: processName, Keep: true}, "host host host host refused refused"},
		{Request{Backend: kindName, Network: cluster.Isolated}, "kind refused kind refused kind refused"},
		{Request{Network: cluster.Open}, "host host host host container refused"},
		{Request{Network: cluster.Isolated, Keep: true}, "host host kind refused kind refused"},
		{Request{Network: cluster.Isolated, Keep: true, Upgrade: true}, "host host refused refused refused refused"},
	} {
		var got []string
		for _, words := range machines {
			got = append(got, where(machineWith(words), test.request))
		}
		assert.Equal(t, test.want, strings.Join(got, " "), "%+v", test.request)
	}
}

func TestAutoSaysWhyTheEngineWasPassedOver(t *testing.T) {
	chosen, err := machineWith("linux namespaces").chooseBackend(run)
	require.NoError(t, err)
	assert.Equal(t, "because "+noEngine, chosen.reason)
}

func TestARefusalNamesOnlyWaysThatLeadOut(t *testing.T) {
	_, err := machineWith("linux").chooseBackend(upgrade)
	for _, way := range []string{noEngine, "start Docker or Podman", "kernel.apparmor_restrict_unprivileged_userns=0", "--allow-network"} {
		assert.ErrorContains(t, err, way)
	}
	for _, words := range machines {
		for _, request := range []Request{run, check, upgrade, {Backend: kindName}, {Backend: kindName, Network: cluster.Isolated}, {Backend: processName}} {
			m := machineWith(words)
			_, err := m.chooseBackend(request)
			for _, request.Backend = range []string{kindName, processName} {
				if strings.Contains(fmt.Sprint(err), "--backend "+request.Backend) {
					assert.NotEqual(t, "refused", where(m, request), "%s: %v", words, err)
				}
			}
			assert.False(t, !m.isLinux && strings.Contains(fmt.Sprint(err), "sysctl"), err)
		}
	}
}

type failingFetch struct {
	cluster.Backend
	err error
}

func (f failingFetch) Fetch(context.Context, matrix.Pair) error { return f.err }

func TestAFailedFetchSuggestsOnlyWhatThisMachineCanDo(t *testing.T) {
	download, node := artifact.DownloadError{Cause: errors.New("failed")}, artifact.NoNodeError{Reason: "failed"}
	for _, test := range []struct {
		words, backend, source string
		err                    error
		want                   string
	}{
		{"linux namespaces micromamba go", processName, release, download, "failed, or try --source packages"},
		{"linux docker micromamba go", kindName, release, download, "failed, or try --backend process --source packages"},
		{"linux namespaces go", processName, release, download, "failed"},
		{"docker micromamba go", processName, release, download, "failed"},
		{"docker", kindName, release, node, "failed, or try --backend process"},
		{"linux docker", kindName, packages, node, "failed"},
		{"linux namespaces micromamba go", processName, packages, errors.New("failed"), "failed"},
	} {
		choice := Choice{Backend: failingFetch{err: test.err}, Name: test.backend, Source: test.source, machine: machineWith(test.words)}
		assert.EqualError(t, choice.Fetch(t.Context(), matrix.Pair{}), test.want, test.words)
	}
}

func TestPackagesAreForLinuxOnly(t *testing.T) {
	mac := machineWith("docker micromamba go")
	name, _, err := mac.chooseSource(auto, processName)
	require.NoError(t, err)
	assert.Equal(t, release, name)
	_, _, err = mac.chooseSource(packages, processName)
	assert.ErrorContains(t, err, "use --source release")
}
