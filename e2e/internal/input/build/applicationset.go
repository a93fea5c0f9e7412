package build

import (
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/appset"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

// ofApplicationSet returns a bundle of the Applications that a set generates, which the next round follows.
func (r round) ofApplicationSet(o *Object) *Bundle {
	var view struct{ Spec json.RawMessage }
	o.Decode(&view)
	findRoot := func(address, pattern string) (string, bool) { return r.repository.rootOf(o, address, pattern) }
	generated, err := appset.Generate(view.Spec, findRoot)
	if err != nil {
		why := fmt.Sprintf("its Applications are not known: %v; pipe in what they deploy", err)
		o.unseen = append(o.unseen, unseen{why: why, mayScale: r.setMayScale(o)})
	}
	if len(generated.Applications) == 0 {
		return nil
	}
	b := r.newDeployed(o, files.ApplicationSet, "")
	b.real = files.Real(o.File)
	b.directories = o.Bundle.directories
	return r.once(b, func() {
		for _, file := range generated.Files {
			b.uses[file] = true
		}
		lineOf := func(*document.Document) int { return o.Line() }
		for _, text := range generated.Applications {
			if !r.addOutput(b, o.Origin(), output{text: text, file: o.File, lineOf: lineOf}) {
				return
			}
		}
	}, o.Origin(), generated)
}

var fromFirstParameter = regexp.MustCompile(`(?s)[^/]*\{\{.*`)

// setMayScale is for a set whose Applications are not known. The files that its template points at
// are read by themselves, but a chart among them then lacks the set's values.
func (r round) setMayScale(o *Object) bool {
	var view struct {
		Spec struct {
			Template struct{ Spec applicationSpec }
		}
	}
	o.Decode(&view)
	spec := view.Spec.Template.Spec
	if spec.Source != nil {
		spec.Sources = append(spec.Sources, *spec.Source)
	}
	for _, source := range spec.Sources {
		dir := r.repository.directory(o, source.RepoURL, fromFirstParameter.ReplaceAllString(source.Path, ""))
		if source.remote().IsKEDA() {
			return false
		}
		if source.Path != "" && dir != "" && anyFileMatches(dir, templateOfScalable) {
			return true
		}
	}
	return o.Mentions(mentionsKEDA, "spec", "template", "spec")
}

var templateOfScalable = regexp.MustCompile(`(?s)Scaled(Object|Job).*\{\{`)
