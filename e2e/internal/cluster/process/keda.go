package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
)

// tokenSeconds is the lifetime of KEDA's token. It is long, since a cluster may be kept.
const tokenSeconds = 30 * 24 * 3600

// installation implements cluster.KEDA.
type installation struct {
	plane *controlPlane
	// number tells apart the installations of an upgrade.
	number   int
	programs artifact.KEDAPrograms
	ports    struct{ adapter, grpc, webhooks int }
	specs    map[artifact.Component]sandbox.Spec
	http     http.Client
}

func (c *controlPlane) InstallKEDA(ctx context.Context) (cluster.KEDA, error) {
	i := &installation{
		plane: c,
		specs: map[artifact.Component]sandbox.Spec{},
		http:  http.Client{Transport: &http.Transport{DisableCompression: true}},
	}
	if c.keda != nil {
		i.number = c.keda.number + 1
	}
	c.keda = i
	return i, i.install(ctx)
}

func (i *installation) install(ctx context.Context) (err error) {
	c := i.plane
	if i.programs, err = c.source.KEDAPrograms(ctx, c.pair.KEDA); err != nil {
		return err
	}
	if err := c.reservePorts(&i.ports.adapter, &i.ports.grpc, &i.ports.webhooks); err != nil {
		return err
	}
	if hasFixedWebhookPort(c.pair.KEDA) {
		i.ports.webhooks = fixedWebhookPort
	}
	manifest, err := i.localManifest()
	if err != nil {
		return err
	}
	if err := c.client.Install(ctx, manifest.objects); err != nil {
		return err
	}
	if err := errors.Join(i.writeKubeconfig(ctx), i.writeImageFiles(ctx)); err != nil {
		return err
	}
	for _, component := range artifact.Components(c.pair.KEDA) {
		if i.specs[component], err = i.spec(component, manifest.containers[component.Deployment()]); err != nil {
			return err
		}
		if err := c.box.Start(i.specs[component]); err != nil {
			return err
		}
	}
	// The controllers start only now, because the garbage collector looks for new kinds just twice a minute.
	if err := c.box.Start(c.controllerSpec(garbageCollector, managerKubeconfig, "garbagecollector")); err != nil {
		return err
	}
	if err := c.box.Start(c.hpaControllerSpec(c.options.HPAPace)); err != nil {
		return err
	}
	return i.registerAdapter(ctx, manifest.apiService)
}

// registerAdapter waits for the adapter, because the API server backs off from one that is not
// there yet. If KEDA has ended instead, the readiness check will say why.
func (i *installation) registerAdapter(ctx context.Context, apiService *kube.Object) error {
	err := i.plane.await(ctx, i.name(artifact.Adapter), func() (bool, error) {
		if exits, err := i.Exits(ctx); len(exits) > 0 || err != nil {
			return true, err
		}
		return i.plane.box.Listening(i.ports.adapter)
	})
	if err != nil {
		return err
	}
	return i.plane.client.Install(ctx, []*kube.Object{apiService})
}

// writeKubeconfig gives KEDA a token of its own service account.
func (i *installation) writeKubeconfig(ctx context.Context) error {
	accounts, err := i.plane.client.Resource(ctx, kube.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: cluster.KEDANamespace})
	if err != nil {
		return err
	}
	answer, err := accounts.Create(ctx, kube.MustParse(`{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest",
		"metadata": {"name": "keda-operator"}, "spec": {"expirationSeconds": %d}}`, tokenSeconds), metav1.CreateOptions{}, "token")
	if err != nil {
		return fmt.Errorf("asking for KEDA's token: %w", err)
	}
	token, _, err := unstructured.NestedString(answer.Object, "status", "token")
	if err != nil {
		return err
	}
	return i.plane.writeKubeconfig(kedaKubeconfig, loopback(i.plane.ports.apiServer), &clientcmdapi.AuthInfo{Token: token})
}

// writeImageFiles gives KEDA what its pod would have besides the program: the time zones of its
// image, and the tokens of its cloud identities.
func (i *installation) writeImageFiles(ctx context.Context) error {
	c := i.plane
	path, err := c.source.TimeZones(ctx, c.pair.KEDA)
	if err != nil {
		return err
	}
	zones, err := os.ReadFile(path)
	errs := []error{err, c.write(kedaTimeZones, zones)}
	if c.hasIdentities() {
		for name, content := range identity.Files() {
			errs = append(errs, c.write(kedaHome+"/"+name, []byte(content)))
		}
	}
	return errors.Join(errs...)
}

func (i *installation) name(component artifact.Component) string {
	return fmt.Sprintf("keda-%s-%d", component, i.number)
}

func (i *installation) Bumps() map[string]string { return i.programs.Bumps }

func (i *installation) Manifest() string { return i.programs.Manifest }

func (i *installation) Log(component artifact.Component) cluster.Tail {
	return i.plane.tail(i.plane.box.LogPath(i.name(component)))
}

func (i *installation) Exits(context.Context) ([]cluster.Exit, error) {
	all, err := i.plane.box.Exits()
	var exits []cluster.Exit
	for _, exit := range all {
		for component := range i.specs {
			if exit.Name == i.name(component) {
				exits = append(exits, cluster.Exit{Component: component, Status: exit.Status, Killed: exit.Killed})
			}
		}
	}
	return exits, err
}

func (i *installation) Restart(_ context.Context, component artifact.Component) error {
	return i.plane.box.Start(i.specs[component])
}

func (i *installation) OperatorMetrics(ctx context.Context) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+i.plane.metricsAddress+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	response, err := i.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
