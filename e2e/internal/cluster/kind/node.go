package kind

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	kindcluster "sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
)

const (
	enginePoll     = 250 * time.Millisecond
	removalTimeout = 30 * time.Second
)

// node is the one container of a cluster.
type node struct {
	engine engine
	claim  claim
}

func (n node) name() string { return n.claim.name + "-control-plane" }

// create runs kind. When it returns, nothing is still being created.
func (n node) create(ctx context.Context, image string, options cluster.Options) error {
	created := make(chan error, 1)
	go func() {
		created <- n.engine.provider().Create(n.claim.name,
			kindcluster.CreateWithV1Alpha4Config(clusterConfig(image, options)),
			kindcluster.CreateWithKubeconfigPath(n.claim.kubeconfig()),
			kindcluster.CreateWithRetain(true))
	}()
	hasPolicy := false
	for {
		select {
		case err := <-created:
			if err != nil {
				n.awaitLateContainer(image)
			}
			return withOutput(err)
		case <-time.After(enginePoll):
		}
		if ctx.Err() != nil {
			// kind takes no context, but fails as soon as its container is gone.
			_ = n.remove() // The caller removes it once more, and reports that.
		} else if !hasPolicy {
			// The kubelet holds the API server back until this file exists, so no host directory is mounted.
			hasPolicy = n.write(ctx, auditPolicyFile, []byte(cluster.AuditPolicy)) == nil
		}
	}
}

// awaitLateContainer covers a Ctrl-C that ended kind's `docker run`: the engine goes on creating the
// container, and lists it only seconds later. Until then it refuses to give its name to another.
func (n node) awaitLateContainer(image string) {
	// On a time-out the caller's removal is all that can be done.
	_ = wait.PollUntilContextTimeout(context.Background(), enginePoll, removalTimeout, true, func(ctx context.Context) (bool, error) {
		if err := n.remove(); err != nil {
			return false, err
		}
		_, err := n.engine.Run(ctx, nil, "create", "--pull=never", "--name", n.name(), "--label", "io.x-k8s.kind.cluster="+n.claim.name, image)
		return err == nil || !strings.Contains(err.Error(), "already in use"), nil
	})
}

func (n node) remove() error {
	// It tries twice, because a Ctrl-C also reaches the clients that kind starts.
	if n.engine.provider().Delete(n.claim.name, n.claim.kubeconfig()) == nil {
		return nil
	}
	return withOutput(n.engine.provider().Delete(n.claim.name, n.claim.kubeconfig()))
}

// shell runs a script in the node, with args as $1 and so on.
func (n node) shell(ctx context.Context, stdin io.Reader, script string, args ...string) (string, error) {
	return n.engine.Run(ctx, stdin, append([]string{"exec", "--interactive", "--privileged", n.name(), "sh", "-euc", script, "sh"}, args...)...)
}

// write replaces a file in one step, so that a reader never sees a part of it.
func (n node) write(ctx context.Context, path string, content []byte) error {
	_, err := n.shell(ctx, bytes.NewReader(content), `mkdir -p "${1%/*}"; cat >"$1.$$"; mv -T "$1.$$" "$1"`, path)
	return err
}

func (n node) loadImage(ctx context.Context, archive string) error {
	nodes, err := n.engine.provider().ListNodes(n.claim.name)
	if err != nil {
		return withOutput(err)
	}
	if len(nodes) == 0 {
		return fmt.Errorf("the container %s is gone", n.name())
	}
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	// kind takes no context here either, but gives up when its input breaks off.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	return errors.Join(withOutput(nodeutils.LoadImageArchive(nodes[0], struct{ io.Reader }{file})), ctx.Err())
}

// withOutput adds the output of the command that failed, which kind's errors leave out.
func withOutput(err error) error {
	if failed := kindexec.RunErrorForError(err); failed != nil {
		return fmt.Errorf("%w\n%s", err, container.LastLines(string(failed.Output)))
	}
	return err
}
