package build

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/kustomize"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// MaxBuildValues is lower than the limit of the whole input, as kustomize copies its objects many times over.
const MaxBuildValues = 1_000_000

var deployerVersion = regexp.MustCompile(`apiVersion: *["']?(kustomize|helm)\.toolkit\.fluxcd\.io|kind: *["']?Application`)

// limited points a target at a directory, and holds the files that it reads to the limits.
func (r *builder) limited(dir string, target kustomize.Target) kustomize.Target {
	target.Dir = dir
	values := 0
	target.Read = func(path string) ([]byte, error) {
		file := r.source(path)
		values += file.values
		if file.err == nil && values > MaxBuildValues {
			return nil, fmt.Errorf("%s: with this file, the build holds more than the limit of %d values", path, MaxBuildValues)
		}
		return file.data, yamlfile.In(path, file.err)
	}
	return target
}

func (r *builder) outline(dir string) kustomize.Outline {
	return r.limited(dir, kustomize.Target{}).Outline()
}

// build fills a bundle from its kustomization.
func (r *builder) build(b *Bundle, target kustomize.Target) {
	const advice = "to check all of it, pipe in the output of `kustomize build`"
	target = r.limited(b.real, target)
	outline := target.Outline()
	result, err := target.Build()
	maps.Copy(b.uses, outline.Uses)
	for _, path := range result.Files {
		b.uses[files.Real(path)] = true
	}
	mayScale := outline.IsPartial
	// If deployers are lost with the build, other directories and charts are read without their variables and values.
	mayDeploy := false
	for path := range b.uses {
		data := r.source(path).data
		mayScale = mayScale || scalableName.Match(data)
		mayDeploy = mayDeploy || deployerVersion.Match(data)
	}
	origin := b.shown(cmp.Or(files.KustomizationIn(b.real), b.real)) + ":1"
	if b.deployer != nil {
		origin = b.deployer.Origin()
	}
	for _, omitted := range result.Omitted {
		b.noteOmission(origin, omitted)
	}
	if err != nil {
		b.giveUp(origin, mayScale || mayDeploy, "%s cannot be built: %s; %s", b.Place, r.explainBuild(b, result, err), advice)
		return
	}
	for _, object := range result.Objects {
		if !r.addOutput(b, origin, r.builtOutput(b, object)) {
			return
		}
	}
	for _, object := range b.Objects {
		for _, field := range object.Unquoted {
			b.Notice("%s: a variable makes the trigger's %s a number or a switch, not text: kustomize drops the quotes before Flux fills it in; "+
				`write ${quote}${NAME}${quote}, and set the variable quote to '"'`, object.Origin(), field)
		}
	}
	missed := lo.Filter(result.Omitted, func(omitted kustomize.Omission, _ int) bool { return b.mayScaleIn(omitted, mayScale) })
	if len(missed) > 0 {
		what := strings.Join(lo.Map(missed, func(omitted kustomize.Omission, _ int) string { return omitted.What }), " and ")
		b.giveUp(origin, true, "%s is built without %s, which may hold a ScaledObject or a ScaledJob; %s", b.Place, what, advice)
	}
}

// explainBuild prefers a syntax error in the last file that was read, since that has a line.
func (r *builder) explainBuild(b *Bundle, result kustomize.Result, err error) string {
	if last, exists := lo.Last(result.Files); exists && (files.IsManifest(last) || files.IsKustomization(last)) {
		if syntax := r.source(last).syntax; syntax != nil {
			return yamlfile.In(b.shown(last), syntax).Error()
		}
	}
	return strings.ReplaceAll(err.Error(), files.Real(".")+string(filepath.Separator), "")
}

// builtOutput finds where an object was written. In doing so, it notes what the build has renamed.
func (r *builder) builtOutput(b *Bundle, built kustomize.Object) output {
	path := filepath.Join(b.real, built.File)
	lineOf := func(object *document.Document) int {
		written := r.source(path).find(object.Kind, object.Name)
		if written.name != "" {
			b.objectFiles[files.Real(path)] = true
		}
		if written.name != "" && written.name != object.Name {
			b.renamed[document.NewID(object.Group(), object.Kind, cmp.Or(object.Namespace, b.namespace), written.name)] = object.Name
		}
		return written.line
	}
	return output{text: built.YAML, file: b.shown(path), lineOf: lineOf}
}
