package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
)

const (
	// timeZones is the one directory of the machine that KEDA can see; cron triggers need it.
	timeZones = "/usr/share/zoneinfo"
	// fixedWebhookPort is where webhooks listen that have no flag for it.
	fixedWebhookPort = 9443
	tokenSeconds     = 30 * 24 * 3600
)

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

func (c *controlPlane) InstallKEDA(ctx context.Context) (_ cluster.KEDA, err error) {
	i := &installation{plane: c, specs: map[artifact.Component]sandbox.Spec{}, http: http.Client{Transport: &http.Transport{DisableCompression: true}}}
	if c.keda != nil {
		i.number = c.keda.number + 1
	}
	c.keda = i
	if i.programs, err = c.source.KEDAPrograms(ctx, c.pair.KEDA); err != nil {
		return nil, err
	}
	if err := c.reserve(&i.ports.adapter, &i.ports.grpc, &i.ports.webhooks); err != nil {
		return nil, err
	}
	if webhooks := c.pair.KEDA.Programs.Webhooks; webhooks != nil && !strings.Contains(strings.Join(webhooks.Flags, " "), "${WEBHOOK_PORT}") {
		i.ports.webhooks = fixedWebhookPort
	}
	manifest, err := i.localManifest()
	if err != nil {
		return nil, err
	}
	if err := c.client.Install(ctx, manifest.objects); err != nil {
		return nil, err
	}
	if err := i.writeKubeconfig(ctx); err != nil {
		return nil, err
	}
	for _, component := range artifact.Components(c.pair.KEDA) {
		if i.specs[component], err = i.spec(component, manifest.containers[component.Deployment()]); err != nil {
			return nil, err
		}
		if err := c.box.Start(i.specs[component]); err != nil {
			return nil, err
		}
	}
	// Only now, because the garbage collector looks for new kinds just twice a minute.
	if err := errors.Join(c.box.Start(c.controllerSpec(garbageCollector, "garbagecollector")), c.box.Start(c.hpaControllerSpec(c.options.QuickHPA))); err != nil {
		return nil, err
	}
	return i, i.registerAdapter(ctx, manifest.apiService)
}

// registerAdapter waits for the adapter, because the API server backs off from one that is not
// there yet. If KEDA has ended instead, the gate will say why.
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
	return errors.Join(err, i.plane.writeKubeconfig(kedaKubeconfig, loopback(i.plane.ports.apiServer), &clientcmdapi.AuthInfo{Token: token}))
}

// spec starts from the manifest's container, and adds the flags of matrix.yaml; later ones win.
func (i *installation) spec(component artifact.Component, from containerSpec) (sandbox.Spec, error) {
	c := i.plane
	spec := sandbox.Spec{Name: i.name(component), Path: i.programs.Paths[component], Visible: []string{c.path(kedaHome), timeZones}}
	for _, arg := range from.Args {
		if strings.HasPrefix(arg, "-") {
			spec.Args = append(spec.Args, strings.Replace(arg, "=/certs", "="+c.path(kedaCerts), 1))
		}
	}
	if component == artifact.Adapter {
		spec.Args = append(spec.Args, "--bind-address=127.0.0.1", fmt.Sprint("--secure-port=", i.ports.adapter),
			"--tls-cert-file="+c.path(kedaCerts+"/tls.crt"), "--tls-private-key-file="+c.path(kedaCerts+"/tls.key"))
		for _, purpose := range []string{"lister", "authentication", "authorization"} {
			spec.Args = append(spec.Args, fmt.Sprintf("--%s-kubeconfig=%s", purpose, c.path(kedaKubeconfig)))
		}
	}
	spec.Args = append(spec.Args, cluster.LogArgs(component)...)
	var errs []error
	for _, flag := range component.Settings(c.pair.KEDA).Flags {
		spec.Args = append(spec.Args, os.Expand(flag, func(name string) string {
			value, err := i.placeholder(name)
			errs = append(errs, err)
			return value
		}))
	}
	for _, variable := range from.Env {
		spec.Env = append(spec.Env, variable.Name+"="+variable.Value)
	}
	spec.Env = slices.Concat(spec.Env, c.environment(1), []string{"KUBECONFIG=" + c.path(kedaKubeconfig), "WATCH_NAMESPACE=",
		"POD_NAMESPACE=" + cluster.KEDANamespace, "KEDA_CLUSTER_OBJECT_NAMESPACE=" + cluster.KEDANamespace})
	if cluster.ChecksKeys(component, c.pair.KEDA.Version) {
		spec.Env = append(spec.Env, cluster.KeyCheckVariable+"="+cluster.KeyCheckValue)
	}
	if component == artifact.Operator {
		spec.Args = append(spec.Args, c.settings.OperatorFlags...)
		spec.Env = append(spec.Env, c.settings.OperatorEnv...)
	}
	if c.box.Isolated {
		spec.Env = append(spec.Env, "SSL_CERT_FILE="+c.path(systemRoots))
	}
	// No SDK may look for credentials at a cloud's metadata address.
	spec.Env = append(spec.Env, "AWS_EC2_METADATA_DISABLED=true")
	return spec, errors.Join(errs...)
}

func (i *installation) placeholder(name string) (string, error) {
	switch name {
	case "METRICS":
		return loopback(i.plane.ports.operatorMetrics), nil
	case "GRPC":
		return loopback(i.ports.grpc), nil
	case "CERTS":
		return i.plane.path(kedaCerts), nil
	case "WEBHOOK_PORT":
		return strconv.Itoa(i.ports.webhooks), nil
	case "PORT":
		port, err := i.plane.box.Port()
		return strconv.Itoa(port), err
	}
	return "", fmt.Errorf("a flag in the matrix uses ${%s}; the placeholders are METRICS, GRPC, CERTS, WEBHOOK_PORT and PORT", name)
}

func (i *installation) name(component artifact.Component) string {
	return fmt.Sprintf("keda-%s-%d", component, i.number)
}

func (i *installation) Bumps() map[string]string { return i.programs.Bumps }

func (i *installation) Manifest() string { return i.programs.Manifest }

func (i *installation) Log(component artifact.Component) cluster.Tail {
	return &fileTail{box: i.plane.box, path: i.plane.box.LogPath(i.name(component))}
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
