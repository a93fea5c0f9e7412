package kind

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	kindversion "sigs.k8s.io/kind/pkg/cmd/kind/version"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
)

const (
	controllerManager = "kube-controller-manager"
	// quickCheckTimeout bounds a request that would hang if etcd had died.
	quickCheckTimeout = 3 * time.Second
)

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+\S*`)

// controlPlane is the programs whose death spoils a run.
type controlPlane struct {
	node   node
	server logServer

	lock     sync.RWMutex
	programs []*program
}

type program struct {
	name, pid, version string
	// logDir is under logRoot, and attempt is its newest file.
	logDir  string
	attempt int
	log     *podLog
}

// describeProgram prints a program's process ID, its newest log file and its version.
// A pod's directory is newer than its predecessor's, whatever was written last.
// On arm64, etcd 3.4 does nothing at all without its variable; elsewhere that changes nothing.
const describeProgram = `pid=$(pgrep --oldest --full "^$1 ")
echo "$pid"
ls -v "$(ls -dt "$2"/kube-system_"$1"-* | head -n 1)/$1"/*.log | tail -n 1
ETCD_UNSUPPORTED_ARCH=arm64 "/proc/$pid/exe" --version`

func findControlPlane(ctx context.Context, node node, server logServer) (*controlPlane, error) {
	plane := &controlPlane{node: node, server: server}
	for _, name := range []string{"etcd", "kube-apiserver", controllerManager} {
		found := &program{name: name, log: &podLog{server: server, prefix: "kube-system_" + name + "-", container: name}}
		if err := found.locate(ctx, node); err != nil {
			return nil, err
		}
		plane.programs = append(plane.programs, found)
	}
	return plane, nil
}

func (p *program) locate(ctx context.Context, node node) error {
	output, err := node.shell(ctx, nil, describeProgram, p.name, path.Join(logRoot, podLogs))
	if err != nil {
		return fmt.Errorf("looking for %s: %w", p.name, err)
	}
	lines := strings.SplitN(output, "\n", 3)
	if len(lines) < 3 {
		return fmt.Errorf("looking for %s: unexpected answer %q", p.name, output)
	}
	if _, err := fmt.Sscanf(path.Base(lines[1]), "%d.log", &p.attempt); err != nil {
		return fmt.Errorf("looking for the log of %s in %q: %w", p.name, lines[1], err)
	}
	p.pid = lines[0]
	p.version = versionNumber.FindString(lines[2])
	p.logDir = strings.TrimPrefix(path.Dir(lines[1]), logRoot+"/")
	return nil
}

// setHPAPeriod edits the controller manager's static pod, and waits for the kubelet to replace it.
// The kubelet ignores a file whose name starts with a dot.
const setHPAPeriod = `cd /etc/kubernetes/manifests
flag=--horizontal-pod-autoscaler-sync-period
sed -e "/$flag/d" -e "s/^\( *- \)$1\$/&\n\1$flag=$2/" "$1.yaml" >.edited
mv .edited "$1.yaml"
until pgrep --full "^$1 .*$flag=$2"; do sleep 0.2; done`

// paceHPA restarts the controller manager with another HPA period, which fault does not count.
func (p *controlPlane) paceHPA(ctx context.Context, quick bool) error {
	period := "15s"
	if quick {
		period = quickHPAPeriod
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	manager := p.programs[slices.IndexFunc(p.programs, func(program *program) bool { return program.name == controllerManager })]
	// The kubelet deletes the old pod's log.
	if _, err := manager.log.tail().Next(ctx); err != nil {
		return err
	}
	if _, err := p.node.shell(ctx, nil, setHPAPeriod, manager.name, period); err != nil {
		return err
	}
	return manager.locate(ctx, p.node)
}

func (p *controlPlane) versions() map[string]string {
	p.lock.RLock()
	defer p.lock.RUnlock()
	versions := map[string]string{"kind": kindversion.Version()}
	for _, program := range p.programs {
		versions[program.name] = program.version
	}
	return versions
}

func (p *controlPlane) tails() map[string]cluster.Tail {
	tails := map[string]cluster.Tail{}
	for _, program := range p.programs {
		tails[program.name] = program.log.tail()
	}
	return tails
}

// fault reports a program that has died. It asks the container engine only if the API shows a
// sign of that, because the engine is far slower to answer.
func (p *controlPlane) fault(ctx context.Context) error {
	p.lock.RLock()
	defer p.lock.RUnlock()
	if p.looksHealthy(ctx) {
		return nil
	}
	for _, program := range p.programs {
		log := fmt.Sprintf("%s/%s/%d.log", logRoot, program.logDir, program.attempt)
		output, err := p.node.shell(ctx, nil, `test -e "/proc/$1/exe" || { echo died; tail -n "$3" "$2" || true; }`, program.pid, log, fmt.Sprint(container.QuotedLines))
		if ctx.Err() != nil {
			return nil // The caller has given up, which says nothing about the cluster.
		}
		if err != nil {
			return fmt.Errorf("the kind node has stopped: %w", err)
		}
		if records, died := strings.CutPrefix(output+"\n", "died\n"); died {
			text, _ := decodeRecords([]byte(records))
			return fmt.Errorf("%s died; its last lines:\n%s", program.name, container.LastLines(string(text)))
		}
	}
	return nil
}

// looksHealthy reports whether the API answers, and the kubelet has restarted no program.
func (p *controlPlane) looksHealthy(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, quickCheckTimeout)
	defer cancel()
	for _, program := range p.programs {
		attempts, err := listAttempts(ctx, p.server, program.logDir)
		if err != nil || len(attempts) == 0 || slices.Max(attempts) != program.attempt {
			return false
		}
	}
	return true
}
