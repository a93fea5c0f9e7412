package build

import (
	"bytes"
	"errors"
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
	libraryChart = regexp.MustCompile(`(?m)^type: *["']?library\b`)
	// A chart that only depends on another has its ScaledObject in its values.
	scalingValues  = regexp.MustCompile(`(?i)scaled(object|job)|\bkeda:`)
	templateSource = regexp.MustCompile(`(?m)^---\r?\n# Source: [^/\n]*/`)
)

// prepareHelm reads the charts' values, and refuses values that would silently go unused.
func (r *builder) prepareHelm(candidates []files.Candidate) (err error) {
	hasChart := slices.ContainsFunc(candidates, func(c files.Candidate) bool { return c.Form == files.Chart })
	if !hasChart && len(r.Helm.Values)+len(r.Helm.Set) > 0 {
		return errors.New("--values and --set are for a chart, and the input holds none; give a directory with a Chart.yaml")
	}
	r.renderer, err = helm.NewRenderer(r.Helm)
	return err
}

// render makes a bundle of a chart, or returns nil for one that deploys nothing by itself.
func (r *builder) render(dir filetree.Entry) *Bundle {
	chartFile := filepath.Join(dir.Path, files.ChartFile)
	if fileMatches(chartFile, libraryChart) {
		r.LeftOut.Add("library charts", dir.Path)
		return nil
	}
	b := r.newBundle(files.Chart, dir.Path, dir.Real)
	origin := chartFile + ":1"
	mayScale := r.mentionsScaling(dir.Real)
	text, secrets, err := r.renderer.Template(dir.Real, files.MaxBytes)
	if err != nil {
		b.giveUp(origin, mayScale, "the chart %s cannot be rendered: %v; once `helm template %s` works, run this again or pipe that in", b.Place, err, shellescape.Quote(b.Place))
		return b
	}
	for _, section := range templateSource.Split(string(text), -1)[1:] {
		template, manifests, _ := strings.Cut(section, "\n")
		file := filepath.Join(dir.Path, template)
		written, err := files.Read(file)
		// A dependency's templates are in an archive.
		if err != nil {
			file = chartFile
		}
		lineOf := func(object *document.Document) int {
			return document.LineAt(written, bytes.Index(written, []byte("kind: "+object.Kind)))
		}
		if !r.addOutput(b, origin, output{text: []byte(manifests), file: file, lineOf: lineOf, secrets: secrets}) {
			return b
		}
	}
	if mayScale && !b.holdsScalable() {
		b.Notice("the chart %s has no ScaledObject or ScaledJob with these values; turn them on with --values or --set", b.Place)
	}
	return b
}

// mentionsScaling reports whether a chart may have a ScaledObject or a ScaledJob with some values.
func (r *builder) mentionsScaling(dir string) (found bool) {
	paths := slices.Clone(r.Helm.Values)
	for _, name := range files.ChartParts {
		paths = append(paths, filepath.Join(dir, name))
	}
	for _, path := range paths {
		// The function returns no error, so the walk does not either.
		_ = filetree.Walk(path, func(entry filetree.Entry) error {
			found = found || entry.Err == nil && entry.Info.Mode().IsRegular() && fileMatches(entry.Real, scalingValues)
			return nil
		})
	}
	return found
}

// fileMatches is false for a file that cannot be read, which is for helm to report.
func fileMatches(path string, pattern *regexp.Regexp) bool {
	text, _ := files.Read(path)
	return pattern.Match(text)
}
