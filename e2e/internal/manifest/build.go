package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/kustomize"
	"github.com/keda-compat/keda-compat/internal/filetree"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// sourceFile is one that a kustomization is made from.
type sourceFile struct {
	data   []byte
	values int
	// err keeps the file from kustomize. syntax does not, as a generator takes any text.
	err, syntax error
	objects     []writtenObject
}

// writtenObject is an object before kustomize has changed it.
type writtenObject struct {
	kind, name string
	line       int
}

// source reads a file once. It parses it first, since kustomize sets no limits.
func (r *reader) source(path string) *sourceFile {
	entry := filetree.Resolve(path)
	if known := r.sources[entry.Real]; known != nil {
		return known
	}
	file := &sourceFile{err: entry.Err}
	if file.err == nil && !entry.Info.Mode().IsRegular() {
		file.err = errors.New("this is no ordinary file")
	}
	if file.err != nil {
		return file
	}
	r.sources[entry.Real] = file
	file.data, file.err = readFile(path)
	before := r.sourced
	file.syntax = r.sourced.parse(textOf(file.data), func(root *yaml.Node) error {
		file.objects = append(file.objects, objectsWrittenIn(root)...)
		return cmp.Or(r.limitInline(root), oddSpaceAt(root, true))
	})
	file.values = r.sourced.parsed.values + r.sourced.aliased.values - before.parsed.values - before.aliased.values
	if isPastLimit(file.syntax) {
		file.err = file.syntax
	}
	return file
}

func objectsWrittenIn(root *yaml.Node) (objects []writtenObject) {
	for _, object := range append([]*yaml.Node{root}, items(root, "items")...) {
		objects = append(objects, writtenObject{scalar(object, "kind"), scalar(object, "metadata", "name"), object.Line})
	}
	for kind, list := range map[string]string{kindSecret: "secretGenerator", kindConfigMap: "configMapGenerator"} {
		for _, generator := range items(root, list) {
			objects = append(objects, writtenObject{kind, scalar(generator, "name"), generator.Line})
		}
	}
	return objects
}

// limitInline holds YAML inside a value, such as a patch, to the limits on aliases.
func (r *reader) limitInline(node *yaml.Node) error {
	if strings.Contains(node.Value, "&") && strings.Contains(node.Value, "*") && strings.Contains(node.Value, ":") {
		err := r.sourced.parse([]byte(node.Value), func(root *yaml.Node) error {
			if root.Kind == yaml.ScalarNode {
				return nil
			}
			return r.limitInline(root)
		})
		if isPastLimit(err) {
			return err
		}
	}
	for _, member := range node.Content {
		if err := r.limitInline(member); err != nil {
			return err
		}
	}
	return nil
}

// find returns the object that one of a build was made from. A build only adds to a name.
func (f *sourceFile) find(kind, name string) writtenObject {
	found := writtenObject{line: 1}
	for _, object := range f.objects {
		if object.kind == kind && strings.Contains(name, object.name) && len(object.name) > len(found.name) {
			found = object
		}
	}
	return found
}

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
	for path := range b.uses {
		mayScale = mayScale || scalableName.Match(r.source(path).data)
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
		b.giveUp(origin, mayScale, "%s cannot be built: %s; %s", b.place, r.explainBuild(b, result, err), advice)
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
