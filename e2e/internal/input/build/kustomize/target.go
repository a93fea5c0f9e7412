// Package kustomize builds a kustomization with kustomize's library, with no network and no plugin.
package kustomize

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/filetree"
)

// Target is a directory to build.
type Target struct {
	// Dir is absolute, and has no links.
	Dir string
	// Resources take the place of a kustomization file, if Dir has none.
	Resources []string
	// Edits go into Dir's own kustomization, as Flux makes them.
	Edits Edits
	// Read returns a file's content, or why it must not be used.
	Read func(path string) ([]byte, error)
}

// Edits are what a deployer adds to a build and can matter to KEDA, named as in a Flux Kustomization's spec.
type Edits struct {
	TargetNamespace string           `json:"targetNamespace"`
	NamePrefix      string           `json:"namePrefix"`
	NameSuffix      string           `json:"nameSuffix"`
	Patches         []types.Patch    `json:"patches"`
	Components      []string         `json:"components"`
	CommonMetadata  types.ObjectMeta `json:"commonMetadata"`
	// IgnoreMissingComponents passes over the Components that are not there.
	IgnoreMissingComponents bool `json:"ignoreMissingComponents"`
}

func (e Edits) apply(k *types.Kustomization, dir string) {
	k.Namespace = cmp.Or(e.TargetNamespace, k.Namespace)
	k.NamePrefix = cmp.Or(e.NamePrefix, k.NamePrefix)
	k.NameSuffix = cmp.Or(e.NameSuffix, k.NameSuffix)
	k.Patches = append(k.Patches, e.Patches...)
	for _, component := range e.Components {
		if !e.IgnoreMissingComponents || isRemote(component) || resolve(dir, component).Err == nil {
			k.Components = append(k.Components, component)
		}
	}
	if k.CommonAnnotations == nil {
		k.CommonAnnotations = map[string]string{}
	}
	maps.Copy(k.CommonAnnotations, e.CommonMetadata.Annotations)
}

// fileIn returns a directory's kustomization file. For the target's own, it makes one up if need be.
func (t Target) fileIn(dir string) string {
	if dir == t.Dir {
		return cmp.Or(files.KustomizationIn(dir), filepath.Join(dir, konfig.DefaultKustomizationFileName()))
	}
	return files.KustomizationIn(dir)
}

func (t Target) load(file string) (*types.Kustomization, error) {
	k := &types.Kustomization{Resources: slices.Clone(t.Resources)}
	if files.KustomizationIn(filepath.Dir(file)) != "" {
		text, err := t.Read(file)
		if err != nil {
			return nil, err
		}
		k.Resources = nil
		if err := k.Unmarshal(text); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	k.FixKustomization()
	// labels does just the same as commonLabels, and spares the user a warning at each build.
	//nolint:staticcheck // Repositories still use the old one.
	if k.CommonLabels != nil {
		k.Labels = append(k.Labels, types.Label{Pairs: k.CommonLabels, IncludeSelectors: true})
		k.CommonLabels = nil
	}
	if filepath.Dir(file) == t.Dir {
		t.Edits.apply(k, t.Dir)
	}
	return k, nil
}

// Outline is what a target refers to, whether or not it can be built.
type Outline struct {
	// Uses holds the real path of each file and directory that it names, itself or through those.
	Uses map[string]bool
	// Patches holds the files among those that its own kustomization names as patches.
	Patches map[string]bool
	// IsComponent is set if it is only a part for other kustomizations.
	IsComponent bool
	// IsPartial is set if a kustomization could not be read.
	IsPartial bool
}

// Outline follows the target's references, and builds nothing.
func (t Target) Outline() Outline {
	outline := Outline{Uses: map[string]bool{}, Patches: map[string]bool{}}
	for pending := []string{t.Dir}; len(pending) > 0; pending = pending[1:] {
		dir := pending[0]
		file := t.fileIn(dir)
		if file == "" {
			continue
		}
		k, err := t.load(file)
		if err != nil {
			outline.IsPartial = true
			continue
		}
		if dir == t.Dir {
			outline.IsComponent = k.Kind == types.ComponentKind
			for _, patch := range patchesOf(k) {
				outline.Patches[resolve(dir, patch).Real] = true
			}
		}
		for _, reference := range referencesOf(k) {
			entry := resolve(dir, reference)
			if entry.Err != nil || entry.Real == t.Dir || outline.Uses[entry.Real] {
				continue
			}
			outline.Uses[entry.Real] = true
			if entry.Info.IsDir() {
				pending = append(pending, entry.Real)
			}
		}
	}
	return outline
}

func resolve(dir, reference string) filetree.Entry {
	if filepath.IsAbs(reference) {
		return filetree.Resolve(reference)
	}
	return filetree.Resolve(filepath.Join(dir, reference))
}

// referencesOf returns all that kustomize may take for a path or an address. Some are inline YAML.
func referencesOf(k *types.Kustomization) []string {
	references := slices.Concat(k.Resources, k.Components, k.Crds, k.Configurations, k.Generators, k.Transformers, k.Validators, patchesOf(k))
	references = append(references, k.OpenAPI["path"])
	for _, replacement := range k.Replacements {
		references = append(references, replacement.Path)
	}
	var sources []types.KvPairSources
	for _, generator := range k.ConfigMapGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, source := range sources {
		references = append(references, source.EnvSources...)
		for _, file := range source.FileSources {
			references = append(references, withoutKey(file))
		}
	}
	return lo.Compact(references)
}

func patchesOf(k *types.Kustomization) []string {
	var paths []string
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // Repositories still use it.
		paths = append(paths, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // Repositories still use it.
		paths = append(paths, string(patch))
	}
	return paths
}

// withoutKey takes the path from a generator's "key=path".
func withoutKey(source string) string {
	if _, path, hasKey := strings.Cut(source, "="); hasKey && !isRemote(source) {
		return path
	}
	return source
}
