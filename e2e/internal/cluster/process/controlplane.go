package process

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/pki"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	etcd              = "etcd"
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"
	// Each of these two is a kube-controller-manager of its own, so that one can be restarted alone.
	hpaController    = "hpa-controller"
	garbageCollector = "garbage-collector"

	startPoll    = 60 * time.Millisecond
	startTimeout = 3 * time.Minute
	// startMiB is the room that a cluster needs at first: etcd reserves two files of 61 MiB.
	startMiB = 128
)

// controlPlane implements cluster.Cluster.
type controlPlane struct {
	source  artifact.Source
	options cluster.Options
	box     *sandbox.Sandbox

	pair      matrix.Pair
	programs  artifact.ControlPlane
	ports     struct{ etcd, etcdPeer, apiServer, operatorMetrics int }
	authority *pki.Identity
	config    *rest.Config
	client    *kube.Client
	files     fileServer
	// metricsAddress leads from the host to the operator's metrics.
	metricsAddress string
	keda           *installation
	standIns       *standIns
	workloads      workloads
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

// boot starts etcd and the API server. The controllers start with KEDA.
func (c *controlPlane) boot(ctx context.Context, pair matrix.Pair) (err error) {
	c.pair = pair
	if c.programs, err = c.source.ControlPlane(ctx, pair.Kubernetes); err != nil {
		return err
	}
	if err := c.reservePorts(&c.ports.etcd, &c.ports.etcdPeer, &c.ports.apiServer, &c.ports.operatorMetrics); err != nil {
		return err
	}
	apiAddress, err := c.box.Expose(c.ports.apiServer)
	if err != nil {
		return err
	}
	if c.metricsAddress, err = c.box.Expose(c.ports.operatorMetrics); err != nil {
		return err
	}
	err = errors.Join(
		c.serveFiles(),
		c.writeCredentials(apiAddress),
		c.write(auditPolicy, []byte(cluster.AuditPolicy)),
	)
	if err != nil {
		return err
	}
	if err := c.connect(); err != nil {
		return err
	}
	if err := c.box.Start(c.etcdSpec()); err != nil {
		return err
	}
	// An API server that finds etcd absent backs off for a second.
	if err := c.await(ctx, etcd, func() (bool, error) { return c.box.Listening(c.ports.etcd) }); err != nil {
		return err
	}
	return c.startAPIServer(ctx)
}

// connect makes the administrator's client.
func (c *controlPlane) connect() error {
	kubeconfig, err := c.box.ReadFrom(c.path(adminKubeconfig), 0)
	if err != nil {
		return err
	}
	if c.config, err = clientcmd.RESTConfigFromKubeConfig(kubeconfig); err != nil {
		return err
	}
	c.client, err = kube.NewClient(c.config)
	return err
}

func (c *controlPlane) reservePorts(ports ...*int) (err error) {
	for _, port := range ports {
		if *port, err = c.box.Port(); err != nil {
			return err
		}
	}
	return nil
}

func (c *controlPlane) startAPIServer(ctx context.Context) error {
	if err := c.box.Start(c.apiServerSpec()); err != nil {
		return err
	}
	return c.await(ctx, apiServer, func() (bool, error) {
		_, err := c.client.Raw(ctx, "/readyz")
		return err == nil, nil
	})
}

// await waits for a program to come up, and gives up as soon as the control plane dies.
func (c *controlPlane) await(ctx context.Context, name string, up func() (bool, error)) error {
	err := wait.PollUntilContextTimeout(ctx, startPoll, startTimeout, true, func(ctx context.Context) (bool, error) {
		if err := c.Fault(ctx); err != nil {
			return false, err
		}
		return up()
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return fmt.Errorf("%s did not come up within %s; its last lines:\n%s", name, startTimeout, c.lastLines(name))
	}
	return err
}

func (c *controlPlane) Upgrade(ctx context.Context, pair matrix.Pair) (err error) {
	errs := []error{c.box.Stop(hpaController), c.box.Stop(garbageCollector), c.stopWorkloadControllers()}
	for _, component := range artifact.Components(c.pair.KEDA) {
		errs = append(errs, c.box.Stop(c.keda.name(component)))
	}
	// A fresh registration is probed at once, and an old one only after a back-off.
	errs = append(errs, c.client.Delete(ctx, kube.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: externalMetricsAPI}))
	errs = append(errs, c.standIns.ForgetRequests())
	sameKubernetes := pair.Kubernetes == c.pair.Kubernetes
	c.pair = pair
	if err := errors.Join(errs...); err != nil || sameKubernetes {
		return err
	}
	if c.programs, err = c.source.ControlPlane(ctx, pair.Kubernetes); err != nil {
		return err
	}
	return c.startAPIServer(ctx)
}

func (c *controlPlane) PaceHPA(_ context.Context, pace cluster.HPAPace) error {
	c.options.HPAPace = pace
	return c.box.Start(c.hpaControllerSpec(pace))
}

func (c *controlPlane) Config() *rest.Config { return c.config }

func (c *controlPlane) Versions() map[string]string {
	return map[string]string{
		etcd:              string(c.programs.Etcd.Version),
		apiServer:         string(c.programs.APIServer.Version),
		controllerManager: string(c.programs.ControllerManager.Version),
	}
}

func (c *controlPlane) Audit() cluster.Tail { return c.tail(c.path(auditLog)) }

func (c *controlPlane) Logs() map[string]cluster.Tail {
	tails := map[string]cluster.Tail{}
	for _, name := range []string{etcd, apiServer, hpaController, garbageCollector, workloadControllers} {
		tails[name] = c.tail(c.box.LogPath(name))
	}
	return tails
}

func (c *controlPlane) Files() cluster.FileServer { return c.files }

func (c *controlPlane) Fault(context.Context) error {
	exits, err := c.box.Exits()
	if err != nil {
		return fmt.Errorf("the cluster's supervisor died: %w", err)
	}
	// On a full disk, programs can also live on and lose the lines of their logs.
	if err := c.box.CheckRoom(0); err != nil {
		return err
	}
	for _, exit := range exits {
		if slices.Contains([]string{etcd, apiServer, hpaController, garbageCollector, workloadControllers, workloadProxy, standInsName}, exit.Name) {
			// If a program died for lack of disk space, what it had asked for is free again by now.
			death := fmt.Errorf("%s died (%s); its last lines:\n%s", exit.Name, exit.Status, c.lastLines(exit.Name))
			return errors.Join(c.box.CheckRoom(startMiB), death)
		}
	}
	return nil
}

func (c *controlPlane) Keep() (name, kubeconfig string, err error) {
	return filepath.Base(c.box.Dir), c.path(adminKubeconfig), c.box.Keep()
}

func (c *controlPlane) Stop() error {
	return errors.Join(c.standIns.Close(), c.box.Close())
}
