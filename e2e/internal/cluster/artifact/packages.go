package artifact

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/keda-compat/keda-compat/matrix"
)

// Packages is the source for machines that reach only package mirrors: conda-forge through
// micromamba, and tagged Go modules through the go command.
type Packages struct {
	Cache *Cache
	Etcd  matrix.Version
}

// ControlPlane implements Source.
func (p Packages) ControlPlane(ctx context.Context, version matrix.Kubernetes) (plane ControlPlane, err error) {
	if plane.Etcd, err = p.conda(ctx, "etcd", p.Etcd, "etcd"); err != nil {
		return plane, err
	}
	if plane.APIServer, err = p.server(ctx, "kube-apiserver", version.Packages, version.Compile); err != nil {
		return plane, err
	}
	compile := version.Compile && version.ControllerManager == ""
	plane.ControllerManager, err = p.server(ctx, "kube-controller-manager", cmp.Or(version.ControllerManager, version.Packages), compile)
	return plane, err
}

func (p Packages) server(ctx context.Context, command string, version matrix.Version, compile bool) (Program, error) {
	if compile {
		return p.compile(ctx, command, version)
	}
	return p.conda(ctx, "kubernetes-server", version, command)
}

// conda installs one conda-forge package, keeps its bin directory, and returns a command in it.
func (p Packages) conda(ctx context.Context, name string, version matrix.Version, command string) (Program, error) {
	dir, err := p.Cache.Get(ctx, fmt.Sprintf("conda-%s-%s", name, version), fmt.Sprintf("installing %s %s from conda-forge", name, version),
		func(dir, scratch string) error {
			prefix := filepath.Join(scratch, "prefix")
			// With these, micromamba neither registers the prefix nor keeps a second copy of the package.
			env := []string{"MAMBA_ROOT_PREFIX=" + filepath.Join(scratch, "root"), "CONDA_REGISTER_ENVS=false", "MAMBA_REGISTER_ENVS=false"}
			if _, err := runClient(ctx, scratch, env, "micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", prefix,
				"--override-channels", "--channel", "conda-forge", fmt.Sprintf("%s==%s", name, version)); err != nil {
				return err
			}
			return os.Rename(filepath.Join(prefix, "bin"), filepath.Join(dir, "bin"))
		}, filepath.Join("bin", command))
	return Program{Path: filepath.Join(dir, "bin", command), Version: version}, err
}
