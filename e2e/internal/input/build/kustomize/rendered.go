package kustomize

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"
)

// EditRendered applies edits to a chart's output, as Flux's postRenderers do. It works in memory,
// since the output holds Secrets.
func EditRendered(text []byte, edits Edits) ([]Object, error) {
	if slices.ContainsFunc(edits.Patches, func(patch types.Patch) bool { return patch.Path != "" }) {
		return nil, errors.New("a patch names a file, and must be inline")
	}
	const rendered = "rendered.yaml"
	k := &types.Kustomization{Resources: []string{rendered}}
	edits.apply(k, "/")
	kustomization, err := yaml.Marshal(k)
	memory := filesys.MakeFsInMemory()
	if err := errors.Join(err, memory.WriteFile("/kustomization.yaml", kustomization), memory.WriteFile("/"+rendered, text)); err != nil {
		return nil, err
	}
	building.Lock()
	defer building.Unlock()
	return run(memory, "/", rendered)
}
