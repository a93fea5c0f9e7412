package artifact

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/matrix"
)

const (
	kedaModulePath = "github.com/kedacore/keda/v2"
	builtManifest  = "keda.json"
)

// KEDAPrograms implements Source. It also builds a checkout, whichever source is in use.
func (p Packages) KEDAPrograms(ctx context.Context, release matrix.KEDA) (KEDAPrograms, error) {
	name := "go-keda-" + string(release.Version)
	if len(release.Bumps) > 0 {
		name += fmt.Sprintf("-%.4x", sha256.Sum256(fmt.Append(nil, release.Bumps)))
	}
	// The entry lacks the webhooks if it was made for a run without them.
	needed := []string{builtManifest}
	for _, component := range Components(release) {
		needed = append(needed, string(component))
	}
	dir, err := p.Cache.Get(ctx, name, fmt.Sprintf("compiling KEDA %s", release.Version),
		func(dir, scratch string) error { return buildKEDA(ctx, release, dir, scratch) }, needed...)
	programs := KEDAPrograms{Manifest: filepath.Join(dir, builtManifest), Paths: map[Component]string{}, Bumps: release.Bumps}
	for _, component := range Components(release) {
		programs.Paths[component] = filepath.Join(dir, string(component))
	}
	return programs, err
}

func buildKEDA(ctx context.Context, release matrix.KEDA, dir, scratch string) (err error) {
	module := goModule{Dir: release.Checkout}
	// KEDA is mostly cloud SDKs that never run here, and not inlining them shortens the build.
	build := goBuild{dir: scratch, scratch: scratch, flags: []string{"-gcflags=all=-dwarf=false -l", "-gcflags=std=-dwarf=false", "-mod=mod"}}
	// KEDA puts its version into a label, where "+" is not allowed.
	label := strings.ReplaceAll(string(release.Version), "+", "-")
	build.stamps = []string{fmt.Sprintf("%s/version.Version=%s", kedaModulePath, label)}

	if release.Checkout != "" {
		build.dir = release.Checkout
		build.flags = append(build.flags, "-modfile="+filepath.Join(scratch, "go.mod"))
		err = copyCheckoutModule(scratch, release)
	} else if module, err = downloadModule(ctx, scratch, kedaModulePath, "v"+string(release.Version)); err == nil {
		err = writeBuildModule(scratch, module, "", release.Bumps)
	}
	if err != nil {
		return err
	}
	for _, component := range Components(release) {
		pkg := path.Join(kedaModulePath, component.Settings(release).Package)
		if err := build.run(ctx, pkg, filepath.Join(dir, string(component))); err != nil {
			return err
		}
	}
	return renderManifest(module.Dir, filepath.Join(dir, builtManifest))
}

// copyCheckoutModule copies go.mod and go.sum, so that the build never writes to the checkout.
func copyCheckoutModule(scratch string, release matrix.KEDA) error {
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(release.Checkout, name))
		if err != nil {
			return err
		}
		for path, version := range release.Bumps {
			if name == "go.mod" {
				text = fmt.Appendf(text, "\nreplace %s => %s %s\n", path, path, version)
			}
		}
		if err := os.WriteFile(filepath.Join(scratch, name), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// renderManifest renders config/default, as a release does. The CRDs under config/crd/bases
// lack the patches that put some limits into the schema.
func renderManifest(source, output string) error {
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(modernised{filesys.MakeFsOnDisk()}, filepath.Join(source, "config", "default"))
	if err != nil {
		return fmt.Errorf("rendering config/default: %w", err)
	}
	var stream []byte
	for _, resource := range resources.Resources() {
		document, err := resource.MarshalJSON()
		if err != nil {
			return err
		}
		stream = fmt.Appendf(stream, "%s\n", document)
	}
	return os.WriteFile(output, stream, 0o644)
}

// modernised reads kustomizations as `kustomize edit fix` would leave them. For the old spellings
// kustomize prints warnings that cannot be turned off, and that a user could do nothing about.
type modernised struct{ filesys.FileSystem }

func (m modernised) ReadFile(path string) ([]byte, error) {
	text, err := m.FileSystem.ReadFile(path)
	if err != nil || filepath.Base(path) != "kustomization.yaml" {
		return text, err
	}
	var kustomization types.Kustomization
	if err := kustomization.Unmarshal(text); err != nil {
		return nil, err
	}
	kustomization.FixKustomization()
	if err := kustomization.FixKustomizationPreMarshalling(m.FileSystem); err != nil {
		return nil, err
	}
	return yaml.Marshal(kustomization)
}
