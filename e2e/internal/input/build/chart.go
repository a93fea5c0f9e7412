package build

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/filetree"
)

var (
	// A chart that only depends on another has its ScaledObject in its values.
	scalingValues  = regexp.MustCompile(`(?i)scaled(object|job)|\bkeda:`)
	templateSource = regexp.MustCompile(`(?m)^---\r?\n# Source: [^/\n]*/`)
)

// renderAlone makes a bundle of a chart as it is found, or returns nil for one that deploys nothing by itself.
func (r *builder) renderAlone(dir files.Candidate) *Bundle {
	if helm.ReadChart(dir.Real).Type == "library" {
		r.LeftOut.Add("library charts", dir.Path)
		return nil
	}
	b := r.newBundle(files.Chart, dir.Path, dir.Real)
	b.isNamed = dir.IsNamed
	chartFile := filepath.Join(dir.Path, files.ChartFile)
	origin := chartFile + ":1"
	mayScale := r.mentionsScaling(dir.Real)
	rendering, err := r.template(b, dir.Real, helm.Release{}, r.Cluster)
	if err != nil {
		b.giveUp(origin, mayScale, "the chart %s cannot be rendered: %v; once `helm template %s` works, run this again or pipe that in", b.Place, err, shellescape.Quote(b.Place))
		return b
	}
	for _, section := range templateSource.Split(string(rendering.Text), -1)[1:] {
		template, manifests, _ := strings.Cut(section, "\n")
		file := filepath.Join(dir.Path, template)
		written, err := files.Read(file)
		// A dependency's templates are elsewhere, or in an archive.
		if err != nil {
			file = chartFile
		}
		lineOf := func(object *document.Document) int {
			return document.LineAt(written, bytes.Index(written, []byte("kind: "+object.Kind)))
		}
		if !r.addOutput(b, origin, output{text: []byte(manifests), file: file, lineOf: lineOf, secrets: rendering.Secrets}) {
			return b
		}
	}
	if mayScale && !b.holdsScalable() && !slices.ContainsFunc(b.Objects, (*Object).isDeployer) {
		b.Notice("the chart %s has no ScaledObject or ScaledJob with these values; turn them on with --values or --set", b.Place)
	}
	return b
}

// template runs helm, and notes the local charts that went into the bundle.
func (r *builder) template(b *Bundle, dir string, release helm.Release, cluster helm.Cluster) (helm.Rendering, error) {
	r.hasRendered = true
	rendering, err := r.Helm.Template(dir, release, cluster, files.MaxBytes)
	for _, dependency := range rendering.Dependencies {
		b.uses[dependency] = true
	}
	return rendering, err
}

// mentionsScaling reports whether a chart may have a ScaledObject or a ScaledJob with some values.
func (r *builder) mentionsScaling(dir string) bool {
	paths := slices.Clone(r.Helm.Values)
	for _, name := range files.ChartParts {
		paths = append(paths, filepath.Join(dir, name))
	}
	for _, dependency := range helm.ReadChart(dir).Dependencies {
		if path, isLocal := strings.CutPrefix(dependency.Repository, "file://"); isLocal {
			paths = append(paths, filepath.Join(dir, path))
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool { return anyFileMatches(path, scalingValues) })
}

// anyFileMatches looks at a file, or at all files below a directory.
func anyFileMatches(path string, pattern *regexp.Regexp) (found bool) {
	// The function returns no error, so the walk does not either.
	_ = filetree.Walk(path, func(entry filetree.Entry) error {
		found = found || entry.Err == nil && entry.Info.Mode().IsRegular() && fileMatches(entry.Real, pattern)
		return nil
	})
	return found
}

// fileMatches is false for a file that cannot be read, which is for helm to report.
func fileMatches(path string, pattern *regexp.Regexp) bool {
	text, _ := files.Read(path)
	return pattern.Match(text)
}
