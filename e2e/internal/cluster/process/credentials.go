package process

import (
	"crypto/x509/pkix"
	"errors"
	"os"
	"path/filepath"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/pki"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
)

// The files in the sandbox's directory. KEDA can see only kedaHome.
const (
	adminKubeconfig   = "kubeconfig"
	managerKubeconfig = "controller-manager.kubeconfig"
	kedaHome          = "keda"
	kedaKubeconfig    = kedaHome + "/kubeconfig"
	kedaCerts         = kedaHome + "/certs"
	systemRoots       = kedaHome + "/roots.crt"
)

func (c *controlPlane) path(name string) string { return filepath.Join(c.box.Dir, name) }

// writeCredentials makes every certificate and key of the cluster, and the control plane's kubeconfigs.
func (c *controlPlane) writeCredentials(outsideAddress string) (err error) {
	if c.authority, err = pki.NewAuthority("keda-compat"); err != nil {
		return err
	}
	// Apart from the main one, or any client could claim to be the API server's proxy.
	proxyAuthority, err := pki.NewAuthority("front-proxy")
	if err != nil {
		return err
	}
	standInAuthority, err := pki.NewAuthority("stand-ins")
	if err != nil {
		return err
	}
	masters := []string{"system:masters"}
	issued := map[string]*pki.Identity{}
	for _, request := range []struct {
		file      string
		authority *pki.Identity
		subject   pkix.Name
		dnsNames  []string
	}{
		{"etcd", c.authority, pkix.Name{CommonName: "etcd"}, nil},
		{"apiserver", c.authority, pkix.Name{CommonName: "kube-apiserver"}, nil},
		{"service-accounts", c.authority, pkix.Name{CommonName: "service-accounts"}, nil},
		{"admin", c.authority, pkix.Name{CommonName: "keda-compat", Organization: masters}, nil},
		{"manager", c.authority, pkix.Name{CommonName: "system:kube-controller-manager", Organization: masters}, nil},
		{"front-proxy", proxyAuthority, pkix.Name{CommonName: "front-proxy"}, nil},
		{kedaCerts + "/tls", c.authority, pkix.Name{CommonName: "keda"}, []string{adapterService + "." + cluster.KEDANamespace + ".svc"}},
	} {
		if issued[request.file], err = request.authority.Issue(request.subject, request.dnsNames...); err != nil {
			return err
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(c.path(request.file)), 0o700), issued[request.file].Save(c.path(request.file))); err != nil {
			return err
		}
	}
	user := func(name string) *clientcmdapi.AuthInfo {
		return &clientcmdapi.AuthInfo{ClientCertificateData: issued[name].CertPEM, ClientKeyData: issued[name].KeyPEM}
	}
	return errors.Join(
		os.WriteFile(c.path("ca.crt"), c.authority.CertPEM, 0o600),
		os.WriteFile(c.path(kedaCerts+"/ca.crt"), c.authority.CertPEM, 0o600),
		standInAuthority.Save(c.path(network.AuthorityFile)),
		os.WriteFile(c.path(systemRoots), standInAuthority.CertPEM, 0o600),
		os.WriteFile(c.path("front-proxy-ca.crt"), proxyAuthority.CertPEM, 0o600),
		c.writeKubeconfig(adminKubeconfig, outsideAddress, user("admin")),
		c.writeKubeconfig(managerKubeconfig, loopback(c.ports.apiServer), user("manager")),
	)
}

func (c *controlPlane) writeKubeconfig(name, address string, user *clientcmdapi.AuthInfo) error {
	const entry = "keda-compat"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{entry: {Server: "https://" + address, CertificateAuthorityData: c.authority.CertPEM}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{entry: user},
		Contexts:       map[string]*clientcmdapi.Context{entry: {Cluster: entry, AuthInfo: entry}},
		CurrentContext: entry,
	}, c.path(name))
}
