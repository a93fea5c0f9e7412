package artifact

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
)

const (
	kubernetesURLVariable = "KEDA_COMPAT_KUBERNETES_URL"
	etcdURLVariable       = "KEDA_COMPAT_ETCD_URL"
	kedaURLVariable       = "KEDA_COMPAT_KEDA_URL"
	kedaRegistryVariable  = "KEDA_COMPAT_KEDA_REGISTRY"
	nodeImageVariable     = "KEDA_COMPAT_NODE_REPOSITORY"

	officialKEDARegistry = "ghcr.io/kedacore"
)

// mirrors holds the base addresses: the official ones, unless a variable names another.
type mirrors struct {
	kubernetes, etcd, keda *url.URL
	// kedaRegistry is a host and a path, under which KEDA's repositories lie.
	kedaRegistry   string
	plainHTTP      bool
	nodeRepository string
}

func readMirrors() (mirrors, error) {
	var m mirrors
	var errs [5]error
	m.kubernetes, errs[0] = readBaseURL(kubernetesURLVariable, "https://dl.k8s.io/release")
	m.etcd, errs[1] = readBaseURL(etcdURLVariable, "https://github.com/etcd-io/etcd/releases/download")
	m.keda, errs[2] = readBaseURL(kedaURLVariable, "https://github.com/kedacore/keda/releases/download")

	registry := strings.TrimRight(cmp.Or(os.Getenv(kedaRegistryVariable), officialKEDARegistry), "/")
	m.kedaRegistry, m.plainHTTP = strings.CutPrefix(strings.TrimPrefix(registry, "https://"), "http://")
	// The check is strict, since a name without a host would be looked up on Docker Hub.
	if _, err := name.NewRepository(m.kedaRegistry+"/keda", name.StrictValidation); err != nil {
		errs[3] = fmt.Errorf("set %s to a registry's host and path, such as %s", kedaRegistryVariable, officialKEDARegistry)
	}

	m.nodeRepository = cmp.Or(os.Getenv(nodeImageVariable), "kindest/node")
	if _, err := name.NewRepository(m.nodeRepository); err != nil || strings.Contains(m.nodeRepository, "://") {
		errs[4] = fmt.Errorf("set %s to an image's name without a tag, such as registry.example.com/kindest/node", nodeImageVariable)
	}
	return m, errors.Join(errs[:]...)
}

func readBaseURL(variable, official string) (*url.URL, error) {
	address, err := url.Parse(cmp.Or(os.Getenv(variable), official))
	if err != nil || address.Host == "" || (address.Scheme != "https" && address.Scheme != "http") {
		// The value is not quoted, as it may hold a password.
		return nil, fmt.Errorf("set %s to an https:// or http:// address, such as %s", variable, official)
	}
	return address, nil
}

func (m mirrors) kedaImage(component Component, tag string) (name.Tag, error) {
	var options []name.Option
	if m.plainHTTP {
		options = append(options, name.Insecure)
	}
	return name.NewTag(m.kedaRegistry+"/"+officialRepository(component)+":"+tag, options...)
}

func officialRepository(component Component) string {
	return map[Component]string{Operator: "keda", Adapter: "keda-metrics-apiserver", Webhooks: "keda-admission-webhooks"}[component]
}
