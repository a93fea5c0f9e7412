package kind

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	apiPoll      = 200 * time.Millisecond
	readyTimeout = 4 * time.Minute
)

// podBan refuses every pod in a scenario's namespace: its webhook names a Service that does not
// exist, and fails closed. Unlike an admission policy, that works on every version.
const podBan = `{
	"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
	"metadata": {"name": "keda-compat-no-pods"},
	"webhooks": [{
		"name": "no-pods.keda-compat.invalid", "failurePolicy": "Fail", "sideEffects": "None", "admissionReviewVersions": ["v1"],
		"namespaceSelector": {"matchExpressions": [{"key": %q, "operator": "Exists"}]},
		"rules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}],
		"clientConfig": {"service": {"namespace": "kube-system", "name": "keda-compat-starts-no-workloads"}}}]}`

type kindCluster struct {
	node     node
	keda     matrix.KEDA
	settings matrix.Settings
	images   artifact.KEDAImages
	config   *rest.Config
	client   *kube.Client
	logs     logServer
	plane    *controlPlane
	files    fileServer
}

// prepare turns what kind made into a cluster that is ready for KEDA.
func (c *kindCluster) prepare(ctx context.Context, options cluster.Options, say func(format string, args ...any)) error {
	if err := c.connect(); err != nil {
		return err
	}
	if options.Network != cluster.Open {
		err := isolate(ctx, c.node, c.client)
		if err != nil && (options.Network == cluster.Isolated || ctx.Err() != nil) {
			return fmt.Errorf("cutting the node off from the network: %w", err)
		}
		if err != nil {
			say("this cluster can reach the network, because cutting it off failed: %v", err)
		}
	}
	err := c.client.Install(ctx, []*kube.Object{kube.MustParse(podBan, cluster.ScenarioLabel)})
	if err != nil {
		return err
	}
	if c.files, err = serveFiles(ctx, c.node, c.client); err != nil {
		return err
	}
	// A ready DNS pod shows that the node, its network and its Services all work.
	if err := await(ctx, "the cluster's DNS", func(ctx context.Context) error { return dnsReady(ctx, c.client) }); err != nil {
		return err
	}
	c.plane, err = findControlPlane(ctx, c.node, c.logs)
	return err
}

func (c *kindCluster) connect() error {
	kubeconfig, err := clientcmd.LoadFromFile(c.node.claim.kubeconfig())
	if err != nil {
		return err
	}
	if c.config, err = clientcmd.NewDefaultClientConfig(*kubeconfig, nil).ClientConfig(); err != nil {
		return err
	}
	if c.client, err = kube.NewClient(c.config); err != nil {
		return err
	}
	c.logs, err = newLogServer(c.config, c.node.name())
	return err
}

// await polls until check passes. A time-out reports check's last error.
func await(ctx context.Context, what string, check func(context.Context) error) error {
	var lastErr error
	err := wait.PollUntilContextTimeout(ctx, apiPoll, readyTimeout, true, func(ctx context.Context) (bool, error) {
		err := check(ctx)
		if ctx.Err() == nil || lastErr == nil {
			lastErr = err
		}
		return err == nil, nil
	})
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("waited %s for %s: %w", readyTimeout, what, lastErr)
}

func (c *kindCluster) Config() *rest.Config            { return rest.CopyConfig(c.config) }
func (c *kindCluster) Versions() map[string]string     { return c.plane.versions() }
func (c *kindCluster) Audit() cluster.Tail             { return c.logs.tail(auditLog) }
func (c *kindCluster) Logs() map[string]cluster.Tail   { return c.plane.tails() }
func (c *kindCluster) Files() cluster.FileServer       { return c.files }
func (c *kindCluster) Fault(ctx context.Context) error { return c.plane.fault(ctx) }

func (c *kindCluster) PaceHPA(ctx context.Context, pace cluster.HPAPace) error {
	if pace == cluster.DividedPace {
		return errors.ErrUnsupported
	}
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	return c.plane.paceHPA(ctx, pace == cluster.QuickPace)
}

func (c *kindCluster) StandIns() (cluster.StandIns, error) {
	return nil, errors.New("the kind backend has no stand-ins; use --backend process")
}

func (c *kindCluster) StartWorkloadControllers(context.Context) error { return errors.ErrUnsupported }

func (c *kindCluster) Upgrade(context.Context, matrix.Pair) error { return errors.ErrUnsupported }

func (c *kindCluster) Keep() (name, kubeconfig string, err error) {
	return c.node.claim.name, c.node.claim.kubeconfig(), c.node.claim.lock.Close()
}

func (c *kindCluster) Stop() error {
	return errors.Join(c.node.remove(), c.node.claim.discard())
}
