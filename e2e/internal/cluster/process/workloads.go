package process

import (
	"context"
	"errors"
	"sync"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/process/workloadproxy"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
)

const (
	// workloadControllers is a kube-controller-manager that reaches the API server through workloadProxy.
	workloadControllers = "workload-controllers"
	workloadProxy       = "workload-proxy"
)

// workloads is the state of the workload controllers, which start with the first object that needs them.
type workloads struct {
	lock    sync.Mutex
	running bool
	user    *clientcmdapi.AuthInfo
}

func (c *controlPlane) StartWorkloadControllers(ctx context.Context) error {
	c.workloads.lock.Lock()
	defer c.workloads.lock.Unlock()
	if c.workloads.running {
		return nil
	}
	port, err := c.box.Port()
	if err != nil {
		return err
	}
	proxy := workloadproxy.Config{
		Address:          loopback(port),
		APIServerAddress: loopback(c.ports.apiServer),
		CertFile:         c.path("apiserver.crt"),
		KeyFile:          c.path("apiserver.key"),
		AuthorityFile:    c.path("ca.crt"),
	}
	if err := c.box.Start(sandbox.Spec{Name: workloadProxy, Path: sandbox.Self, Env: proxy.Environment()}); err != nil {
		return err
	}
	if err := c.writeKubeconfig(workloadsKubeconfig, proxy.Address, c.workloads.user); err != nil {
		return err
	}
	if err := c.await(ctx, workloadProxy, func() (bool, error) { return c.box.Listening(port) }); err != nil {
		return err
	}
	err = c.box.Start(c.workloadControllersSpec())
	c.workloads.running = err == nil
	return err
}

// stopWorkloadControllers lets the next object that needs them start those of another version.
func (c *controlPlane) stopWorkloadControllers() error {
	c.workloads.lock.Lock()
	defer c.workloads.lock.Unlock()
	c.workloads.running = false
	return errors.Join(c.box.Stop(workloadControllers), c.box.Stop(workloadProxy))
}
