package process

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
	"github.com/keda-compat/keda-compat/matrix"
)

// fixedWebhookPort is where webhooks listen that have no flag for it.
const fixedWebhookPort = 9443

func hasFixedWebhookPort(release matrix.KEDA) bool {
	webhooks := release.Programs.Webhooks
	return webhooks != nil && !strings.Contains(strings.Join(webhooks.Flags, " "), "${WEBHOOK_PORT}")
}

// spec says how to start a component in place of its container in KEDA's manifest.
func (i *installation) spec(component artifact.Component, container corev1.Container) (sandbox.Spec, error) {
	flags, err := i.flags(component, container)
	return sandbox.Spec{
		Name:    i.name(component),
		Path:    i.programs.Paths[component],
		Args:    flags,
		Env:     i.environment(component, container),
		Visible: []string{i.plane.path(kedaHome)},
	}, err
}

// flags returns those of the container, of matrix.yaml and of the user, in that order. Later ones win.
func (i *installation) flags(component artifact.Component, container corev1.Container) ([]string, error) {
	c := i.plane
	var flags []string
	for _, arg := range container.Args {
		// The adapter's first argument is the path of its program.
		if strings.HasPrefix(arg, "-") {
			flags = append(flags, strings.Replace(arg, "=/certs", "="+c.path(kedaCerts), 1))
		}
	}
	if component == artifact.Adapter {
		flags = append(flags, "--bind-address=127.0.0.1", fmt.Sprint("--secure-port=", i.ports.adapter),
			"--tls-cert-file="+c.path(kedaCerts+"/tls.crt"), "--tls-private-key-file="+c.path(kedaCerts+"/tls.key"))
		for _, purpose := range []string{"lister", "authentication", "authorization"} {
			flags = append(flags, fmt.Sprintf("--%s-kubeconfig=%s", purpose, c.path(kedaKubeconfig)))
		}
	}
	flags = append(flags, cluster.LogArgs(component)...)
	var errs []error
	for _, flag := range component.Settings(c.pair.KEDA).Flags {
		flags = append(flags, os.Expand(flag, func(name string) string {
			value, err := i.placeholder(name)
			errs = append(errs, err)
			return value
		}))
	}
	if component == artifact.Operator {
		flags = append(flags, c.options.Settings.OperatorFlags...)
	}
	return flags, errors.Join(errs...)
}

// placeholder returns the value of ${name} in a flag of matrix.yaml.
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

// environment returns all of a component's variables. Later ones win.
func (i *installation) environment(component artifact.Component, container corev1.Container) []string {
	c := i.plane
	var env []string
	for _, variable := range container.Env {
		env = append(env, variable.Name+"="+variable.Value)
	}
	env = append(env, c.environment(1)...)
	env = append(env, "KUBECONFIG="+c.path(kedaKubeconfig), "WATCH_NAMESPACE=",
		"POD_NAMESPACE="+cluster.KEDANamespace, "KEDA_CLUSTER_OBJECT_NAMESPACE="+cluster.KEDANamespace)
	if cluster.ChecksKeys(component, c.pair.KEDA.Version) {
		env = append(env, cluster.KeyCheckVariable+"="+cluster.KeyCheckValue)
	}
	env = append(env, "ZONEINFO="+c.path(kedaTimeZones))
	if c.hasIdentities() {
		env = append(env, identity.Environment(c.path(kedaHome))...)
	}
	if component == artifact.Operator {
		env = append(env, c.options.Settings.OperatorEnv...)
	}
	if c.box.Isolated {
		env = append(env, "SSL_CERT_FILE="+c.path(systemRoots))
	}
	return append(env, identity.WithoutMetadata()...)
}
