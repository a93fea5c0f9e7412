package kind

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

const (
	filesRoot = "/var/lib/keda-compat/files"
	filesPort = "8880"
)

// fileServer is `kubectl proxy --www` in the node: the one web server that every node image has.
type fileServer struct {
	node node
	url  string
}

func serveFiles(ctx context.Context, node node, client *kube.Client) (fileServer, error) {
	var address string
	err := await(ctx, "the node's address", func(ctx context.Context) (err error) {
		address, err = nodeAddress(ctx, client, node.name())
		return err
	})
	if err != nil {
		return fileServer{}, err
	}
	if _, err := node.shell(ctx, nil, `mkdir -p "$1"`, filesRoot); err != nil {
		return fileServer{}, err
	}
	// It has no credentials, and refuses every request for the API.
	if _, err := node.engine.Run(ctx, nil, "exec", "--detach", node.name(), "kubectl", "proxy",
		"--kubeconfig=/dev/null", "--api-prefix=/.refused/", "--reject-paths=.*",
		"--address="+address, "--port="+filesPort, "--www="+filesRoot, "--www-prefix=/"); err != nil {
		return fileServer{}, err
	}
	err = await(ctx, "the metric server", func(ctx context.Context) error {
		_, err := client.Raw(ctx, fmt.Sprintf("/api/v1/nodes/http:%s:%s/proxy/", node.name(), filesPort))
		return err
	})
	return fileServer{node: node, url: "http://" + net.JoinHostPort(address, filesPort)}, err
}

func nodeAddress(ctx context.Context, client *kube.Client, name string) (string, error) {
	object, err := client.Get(ctx, kube.Ref{APIVersion: "v1", Kind: "Node", Name: name})
	if err != nil {
		return "", err
	}
	var node corev1.Node
	if object != nil {
		if err := kube.Into(object, &node); err != nil {
			return "", err
		}
	}
	for _, address := range node.Status.Addresses {
		if address.Type == corev1.NodeInternalIP {
			return address.Address, nil
		}
	}
	return "", errors.New("the kubelet has reported none")
}

func (s fileServer) URL() string { return s.url }

func (s fileServer) Put(ctx context.Context, name string, body []byte) error {
	name = strings.TrimPrefix(name, "/")
	if !fs.ValidPath(name) || name == "." {
		return fmt.Errorf("%q is not a path that the metric server can serve", name)
	}
	if body == nil {
		_, err := s.node.shell(ctx, nil, `rm -f "$1"`, path.Join(filesRoot, name))
		return err
	}
	return s.node.write(ctx, path.Join(filesRoot, name), body)
}
