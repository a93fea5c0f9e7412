package backend

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"sync"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/process"
)

// machine is what the choices depend on. Each question is asked only if its answer matters.
type machine struct {
	isLinux bool
	// noNamespaces says why the user cannot make Linux namespaces, or returns nil.
	noNamespaces func() error
	engine       func() (container.Engine, error)
	has          func(program string) bool
}

func thisMachine(ctx context.Context) machine {
	return machine{
		isLinux:      runtime.GOOS == "linux",
		noNamespaces: sync.OnceValue(process.NoNamespaces),
		engine:       sync.OnceValues(func() (container.Engine, error) { return container.Find(ctx) }),
		has: func(program string) bool {
			_, err := exec.LookPath(program)
			return err == nil
		},
	}
}

// decision is the chosen backend, and why. With an engine, the process backend runs each cluster in a container.
type decision struct {
	name, reason string
	engine       container.Engine
}

func (m machine) chooseBackend(request Request) (decision, error) {
	switch {
	case request.Backend == kindName:
		return m.onKind(request, asked)
	case request.Backend == processName:
		return m.onProcess(request, asked)
	case request.Upgrade:
		return m.onProcess(request, "because only it can swap its programs")
	case request.Explore:
		return m.onProcess(request, "because only it has the stand-ins")
	}
	preferred := ""
	switch {
	case request.Network != cluster.IsolatedIfPossible:
		preferred = "because it is quick, and has the stand-ins"
	case request.Checkout:
		preferred = "because KEDA is built from a checkout"
	}
	if preferred != "" {
		chosen, err := m.onProcess(request, preferred)
		if err == nil || !m.hasEngine() {
			return chosen, err
		}
		return m.onKind(request, "because here only it can keep a cluster")
	}
	if _, noEngine := m.engine(); noEngine != nil {
		return m.onProcess(request, fmt.Sprint("because ", noEngine))
	}
	return m.onKind(request, "because a container engine answers")
}

func (m machine) hasEngine() bool {
	_, err := m.engine()
	return err == nil
}

func (m machine) onKind(request Request, reason string) (decision, error) {
	engine, err := m.engine()
	if err == nil {
		return decision{kindName, reason, engine}, nil
	}
	advice := "start one"
	if _, noProcess := m.placeProcesses(request); noProcess == nil {
		advice += ", or use --backend process"
	}
	return decision{}, fmt.Errorf("kind needs a container engine, but %w; %s", err, advice)
}

func (m machine) onProcess(request Request, reason string) (decision, error) {
	engine, err := m.placeProcesses(request)
	if engine.Name != "" {
		reason += fmt.Sprintf("; it runs in a %s container, as %v", engine.Name, m.notOnHost())
	}
	return decision{processName, reason, engine}, err
}

// notOnHost says why KEDA cannot have a private network on the host itself, or is nil.
func (m machine) notOnHost() error {
	if !m.isLinux {
		return errors.New("this machine is not Linux")
	}
	return m.noNamespaces()
}

// placeProcesses returns the engine that the process backend needs, or none if it runs on the host.
func (m machine) placeProcesses(request Request) (container.Engine, error) {
	if m.isLinux && request.Network == cluster.Open || m.notOnHost() == nil {
		return container.Engine{}, nil
	}
	engine, noContainer := m.engine()
	advice := "start Docker or Podman, so that it runs in a container"
	switch {
	case noContainer == nil && !request.Keep:
		return engine, nil
	case m.isLinux && request.Network == cluster.IsolatedIfPossible:
		return container.Engine{}, nil
	case noContainer == nil:
		noContainer = errors.New("a cluster in a container cannot be kept")
		advice = "leave --keep out, so that it runs in a container"
	}
	if !m.isLinux {
		return container.Engine{}, fmt.Errorf("KEDA cannot run: %w, and %w; %s", m.notOnHost(), noContainer, advice)
	}
	return container.Engine{}, fmt.Errorf("KEDA cannot be kept from the servers that the manifests name: %w, and %w. Do one of these:\n  - %s",
		m.notOnHost(), noContainer, strings.Join([]string{
			advice,
			"on Ubuntu, allow user namespaces: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0",
			"on another Linux, raise the sysctl user.max_user_namespaces or kernel.unprivileged_userns_clone above 0",
			"pass --allow-network, to let KEDA reach those servers; there are then no stand-ins or load steps",
		}, "\n  - "))
}

func (m machine) chooseSource(requested, backend string) (name, reason string, err error) {
	switch {
	case requested == packages && !m.isLinux:
		return "", "", errors.New("the packages source needs Linux, whose programs it installs; use --source release")
	case requested == packages, requested == release:
		return requested, asked, nil
	case backend == kindName:
		return release, "the default for kind", nil
	case !m.isLinux:
		return release, "because this machine is not Linux", nil
	case !m.has("micromamba"):
		return release, "because micromamba is not on the PATH", nil
	}
	return packages, "because micromamba is on the PATH", nil
}
