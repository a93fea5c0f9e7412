package artifact

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	kubernetesModulePath = "k8s.io/kubernetes"
	// managerConfigModule holds only the types of the controller manager's configuration file.
	managerConfigModule = "k8s.io/kube-controller-manager"
)

// Substitutes returns the modules, with their versions, that a Kubernetes is compiled with in place
// of those of its own release. Some module mirrors lack these three at 1.26.15. They hold start-up
// code and configuration types; every controller and the API server come from k8s.io/kubernetes.
func Substitutes(version matrix.Version) map[string]string {
	if version != "1.26.15" {
		return nil
	}
	return map[string]string{
		"k8s.io/controller-manager": "v0.26.8",
		managerConfigModule:         "v0.27.16",
		"k8s.io/kube-proxy":         "v0.27.16",
	}
}

// compile builds one of Kubernetes' commands from its Go module.
func (p Packages) compile(ctx context.Context, command string, version matrix.Version) (Program, error) {
	dir, err := p.Cache.Get(ctx, fmt.Sprintf("go-%s-%s", command, version), fmt.Sprintf("compiling %s %s", command, version),
		func(dir, scratch string) error { return buildKubernetes(ctx, command, version, dir, scratch) })
	return Program{Path: filepath.Join(dir, command), Version: version}, err
}

func buildKubernetes(ctx context.Context, command string, version matrix.Version, dir, scratch string) error {
	module, err := downloadModule(ctx, scratch, kubernetesModulePath, "v"+string(version))
	if err != nil {
		return err
	}
	major, rest, _ := strings.Cut(string(version), ".")
	minor, _, _ := strings.Cut(rest, ".")
	substitutes := Substitutes(version)
	if err := writeBuildModule(scratch, module, "v0."+rest, substitutes); err != nil {
		return err
	}
	if newer := substitutes[managerConfigModule]; newer != "" {
		if err := useEditedManagerConfig(ctx, scratch, newer); err != nil {
			return err
		}
	}
	// Like kind's own nodes, these programs leave out the cloud providers, which take long to compile.
	build := goBuild{dir: scratch, scratch: scratch, flags: []string{"-mod=mod", "-tags=providerless"}}
	// --version reads the first, and the API's /version the second.
	for _, pkg := range []string{"k8s.io/component-base/version", "k8s.io/client-go/pkg/version"} {
		build.stamps = append(build.stamps, pkg+".gitVersion="+module.Version, pkg+".gitMajor="+major, pkg+".gitMinor="+minor)
	}
	return build.run(ctx, module.Path+"/cmd/"+command, filepath.Join(dir, command))
}

// useEditedManagerConfig points the build module in dir to a copy of managerConfigModule that 1.26 compiles with.
func useEditedManagerConfig(ctx context.Context, dir, version string) error {
	copied := filepath.Join(dir, "manager-config")
	downloads := filepath.Join(dir, "downloads")
	if err := os.Mkdir(downloads, 0o755); err != nil {
		return err
	}
	module, err := downloadModule(ctx, downloads, managerConfigModule, version)
	if err != nil {
		return err
	}
	if err := os.CopyFS(copied, os.DirFS(module.Dir)); err != nil {
		return err
	}
	if err := restoreTaintManagerField(filepath.Join(copied, "config", "v1alpha1", "types.go")); err != nil {
		return err
	}
	_, err = runClient(ctx, dir, goEnv(dir), "go", "mod", "edit", "-replace", managerConfigModule+"=./"+filepath.Base(copied))
	return err
}

// restoreTaintManagerField adds the one setting that 1.26 has and 1.27 has dropped. It belongs to
// the controller of nodes, and has no bearing on scaling.
func restoreTaintManagerField(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	opening := []byte("type NodeLifecycleControllerConfiguration struct {")
	before, after, found := bytes.Cut(text, opening)
	if !found {
		return fmt.Errorf("%s has no %q", path, opening)
	}
	return os.WriteFile(path, fmt.Appendf(nil, "%s%s\n\tEnableTaintManager *bool%s", before, opening, after), 0o644)
}
