package artifact

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// nodeImageHook is the variable in which scripts/offline-kind.sh names its image builder.
	nodeImageHook = "KEDA_COMPAT_NODE_IMAGE_HOOK"
	// condaCoreDNS is conda-forge's newest build.
	condaCoreDNS matrix.Version = "1.8.4"
)

// NodeImage implements Source. It gets the programs; the hook assembles and loads the image.
func (p Packages) NodeImage(ctx context.Context, version matrix.Kubernetes) (NodeImage, error) {
	hook := os.Getenv(nodeImageHook)
	if hook == "" {
		return NodeImage{}, NoNodeError{"kind runs from packages only under scripts/offline-kind.sh; use that, or --source release"}
	}
	recipe, err := os.ReadFile(hook)
	if err != nil {
		return NodeImage{}, fmt.Errorf("%s: %w", nodeImageHook, err)
	}
	edition := fmt.Sprintf("%.4x", sha256.Sum256(recipe))

	programs, err := p.nodePrograms(ctx, version)
	if err != nil {
		return NodeImage{}, err
	}
	base, err := p.Cache.Get(ctx, "node-base-"+edition, "assembling a node's base from Debian's packages", func(dir, scratch string) error {
		_, err := runClient(ctx, scratch, nil, hook, "base", dir)
		return err
	})
	if err != nil {
		return NodeImage{}, err
	}
	tag := fmt.Sprintf("%s-%s", version.Packages, edition)
	node, err := p.Cache.Get(ctx, "node-"+tag, fmt.Sprintf("assembling a node image for Kubernetes %s", version.Packages), func(dir, scratch string) error {
		_, err := runClient(ctx, scratch, nil, hook, append([]string{"node", dir, base, string(version.Packages)}, programs...)...)
		return err
	})
	if err != nil {
		return NodeImage{}, err
	}
	image := NodeImage{Reference: "keda-compat.invalid/node:" + tag}
	_, err = runClient(ctx, node, nil, hook, "load", node, image.Reference)
	return image, err
}

// nodePrograms returns the directories that hold the programs of a node and its control plane.
func (p Packages) nodePrograms(ctx context.Context, version matrix.Kubernetes) (dirs []string, err error) {
	type condaPackage struct {
		name    string
		version matrix.Version
		command string
	}
	packages := []condaPackage{{"etcd", p.Etcd, "etcd"}, {"coredns", condaCoreDNS, "coredns"}}
	var compiled []string
	if version.Compile {
		compiled = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "kubelet", "kubeadm", "kubectl"}
	} else {
		packages = append(packages,
			condaPackage{"kubernetes-server", version.Packages, "kube-apiserver"},
			condaPackage{"kubernetes-node", version.Packages, "kubelet"},
			condaPackage{"kubernetes-client", version.Packages, "kubectl"})
	}
	for _, wanted := range packages {
		program, err := p.conda(ctx, wanted.name, wanted.version, wanted.command)
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, filepath.Dir(program.Path))
	}
	for _, command := range compiled {
		program, err := p.compile(ctx, command, version.Packages)
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, filepath.Dir(program.Path))
	}
	return dirs, nil
}
