package process

import (
	"crypto/rand"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"path/filepath"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/pki"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
)

// The files in the sandbox's directory. KEDA can see only kedaHome.
const (
	adminKubeconfig     = "kubeconfig"
	managerKubeconfig   = "controller-manager.kubeconfig"
	workloadsKubeconfig = "workload-controllers.kubeconfig"
	tokenFile           = "tokens.csv"
	kedaHome            = "keda"
	kedaKubeconfig      = kedaHome + "/kubeconfig"
	kedaCerts           = kedaHome + "/certs"
	kedaTimeZones       = kedaHome + "/zoneinfo.zip"
	systemRoots         = kedaHome + "/roots.crt"
)

func (c *controlPlane) path(name string) string { return filepath.Join(c.box.Dir, name) }

func (c *controlPlane) write(name string, content []byte) error {
	return c.box.WriteFile(c.path(name), content)
}

// writeCredentials makes every certificate and key of the cluster, and the control plane's kubeconfigs.
func (c *controlPlane) writeCredentials(outsideAddress string) (err error) {
	if c.authority, err = pki.NewAuthority("keda-compat"); err != nil {
		return err
	}
	// The proxy has an authority of its own. Otherwise any client could claim to be the API server's proxy.
	proxyAuthority, err := pki.NewAuthority("front-proxy")
	if err != nil {
		return err
	}
	standInAuthority, err := pki.NewAuthority("stand-ins")
	if err != nil {
		return err
	}
	for _, request := range []struct {
		file      string
		authority *pki.Identity
		subject   pkix.Name
		dnsNames  []string
	}{
		{"etcd", c.authority, pkix.Name{CommonName: "etcd"}, nil},
		{"apiserver", c.authority, pkix.Name{CommonName: "kube-apiserver"}, nil},
		{"service-accounts", c.authority, pkix.Name{CommonName: "service-accounts"}, nil},
		{"front-proxy", proxyAuthority, pkix.Name{CommonName: "front-proxy"}, nil},
		{kedaCerts + "/tls", c.authority, pkix.Name{CommonName: "keda"}, []string{adapterService + "." + cluster.KEDANamespace + ".svc"}},
	} {
		issued, err := request.authority.Issue(request.subject, request.dnsNames...)
		if err != nil {
			return err
		}
		if err := issued.Save(request.file, c.write); err != nil {
			return err
		}
	}
	// Users have tokens, since the API server would verify a certificate anew at each request.
	var tokens []byte
	newUser := func(name string) *clientcmdapi.AuthInfo {
		token := rand.Text()
		tokens = fmt.Appendf(tokens, "%s,%s,%[2]s,system:masters\n", token, name)
		return &clientcmdapi.AuthInfo{Token: token}
	}
	admin := newUser("keda-compat")
	manager := newUser("system:kube-controller-manager")
	c.workloads.user = newUser(workloadControllers)
	return errors.Join(
		c.write(tokenFile, tokens),
		c.write("ca.crt", c.authority.CertPEM),
		c.write(kedaCerts+"/ca.crt", c.authority.CertPEM),
		standInAuthority.Save(network.AuthorityFile, c.write),
		c.write(systemRoots, standInAuthority.CertPEM),
		c.write("front-proxy-ca.crt", proxyAuthority.CertPEM),
		c.writeKubeconfig(adminKubeconfig, outsideAddress, admin),
		c.writeKubeconfig(managerKubeconfig, loopback(c.ports.apiServer), manager),
	)
}

func (c *controlPlane) writeKubeconfig(name, address string, user *clientcmdapi.AuthInfo) error {
	const entry = "keda-compat"
	text, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{entry: {Server: "https://" + address, CertificateAuthorityData: c.authority.CertPEM}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{entry: user},
		Contexts:       map[string]*clientcmdapi.Context{entry: {Cluster: entry, AuthInfo: entry}},
		CurrentContext: entry,
	})
	if err != nil {
		return err
	}
	return c.write(name, text)
}
