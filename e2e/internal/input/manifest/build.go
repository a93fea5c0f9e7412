package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/kustomize"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

func (r *reader) targetOf(dir string, target kustomize.Target) kustomize.Target {
	target.Dir = dir
	values := 0
	target.Read = func(path string) ([]byte, error) {
		file := r.source(path)
		values += file.values
		if file.err == nil && values > maxBuildValues {
			return nil, fmt.Errorf("%s: with this file, the build holds more than the limit of %d values", path, maxBuildValues)
		}
		return file.data, yamlfile.In(path, file.err)
	}
	return target
}

// build fills a bundle from its kustomization.
func (r *reader) build(b *bundle, target kustomize.Target) {
	target = r.targetOf(b.real, target)
	outline := target.Outline()
	result, err := target.Build()
	maps.Copy(b.uses, outline.Uses)
	for _, path := range result.Files {
		b.uses[realOr(path)] = true
	}
	mayScale := outline.IsPartial
	// Without its Flux Kustomizations, other directories would be built without their variables.
	mayDeploy := false
	for path := range b.uses {
		data := r.source(path).data
		mayScale = mayScale || scalableName.Match(data)
		mayDeploy = mayDeploy || bytes.Contains(data, []byte("apiVersion: "+fluxGroup))
	}
	origin := shown(b.place, b.real, cmp.Or(kustomize.FileIn(b.real), b.real)) + ":1"
	if b.deployer != nil {
		origin = b.deployer.origin()
	}
	for _, omitted := range result.Omitted {
		b.notice("%s: %s is not fetched or run, so what it deploys was not seen", b.place, omitted)
	}
	advice := "to check all of it, pipe in the output of `kustomize build`"
	if err != nil {
		b.giveUp(origin, mayScale || mayDeploy, "%s cannot be built: %s; %s", b.place, r.explainBuild(b, result, err), advice)
		return
	}
	for _, object := range result.Objects {
		if !r.addRendered(b, origin, r.builtAt(b, object), object.YAML) {
			return
		}
	}
	if result.Omitted != nil && mayScale && !b.holdsScalable() {
		b.giveUp(origin, true, "%s has no ScaledObject or ScaledJob without %s; %s", b.place, strings.Join(result.Omitted, " and "), advice)
	}
}

// explainBuild prefers a fault of the last file that was read, since that has a line.
func (r *reader) explainBuild(b *bundle, result kustomize.Result, err error) string {
	if len(result.Files) > 0 {
		last := result.Files[len(result.Files)-1]
		if syntax := r.source(last).syntax; syntax != nil && (manifestName.MatchString(last) || kustomize.IsFile(last)) {
			return yamlfile.In(shown(b.place, b.real, last), syntax).Error()
		}
	}
	here, _ := os.Getwd() // Without it, the paths stay whole.
	return strings.ReplaceAll(err.Error(), realOr(here)+string(filepath.Separator), "")
}

// builtAt finds where an object was written, and notes what the build has made of it.
func (r *reader) builtAt(b *bundle, object kustomize.Object) locator {
	path := filepath.Join(b.real, object.File)
	return locator{shown(b.place, b.real, path), func(root *yaml.Node) int {
		meta, name := typeMeta{scalar(root, "apiVersion"), scalar(root, "kind")}, scalar(root, "metadata", "name")
		written := r.source(path).find(meta.kind, name)
		if written.name != "" {
			b.written[realOr(path)] = true
		}
		if written.name != "" && written.name != name {
			b.renamed[identify(meta.group(), meta.kind, scalar(root, "metadata", "namespace"), written.name)] = name
		}
		return written.line
	}}
}
