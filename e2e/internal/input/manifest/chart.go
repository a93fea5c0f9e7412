package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/helm"
	"github.com/keda-compat/keda-compat/internal/filetree"
)

var (
	libraryChart = regexp.MustCompile(`(?m)^type: *["']?library\b`)
	// A chart that only depends on another has its ScaledObject in its values.
	scalingValues  = regexp.MustCompile(`(?i)scaled(object|job)|\bkeda:`)
	templateSource = regexp.MustCompile(`(?m)^---\r?\n# Source: [^/\n]*/`)
)

// chartsOwn is what helm reads in a chart's directory.
var chartsOwn = []string{helm.ChartFile, "Chart.lock", "values.yaml", "values.schema.json", "templates", "charts", "crds", "files"}

func isChart(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, helm.ChartFile))
	return err == nil
}

// checkHelmOptions refuses values that would silently go unused.
func (r *reader) checkHelmOptions(candidates []candidate) error {
	if len(r.Helm.Values)+len(r.Helm.Set) > 0 && !slices.ContainsFunc(candidates, func(c candidate) bool { return c.form == chart }) {
		return errors.New("--values and --set are for a chart, and the input holds none; give a directory with a Chart.yaml")
	}
	for _, file := range r.Helm.Values {
		if _, err := os.Stat(file); err != nil {
			return fmt.Errorf("--values %s: %w", file, withoutPath(err))
		}
	}
	return nil
}

// render makes a bundle of a chart, or returns nil for one that deploys nothing by itself.
func (r *reader) render(dir filetree.Entry) *bundle {
	b := r.newBundle(chart, dir.Path, dir.Real)
	chartFile := filepath.Join(dir.Path, helm.ChartFile)
	if text, _ := readFile(chartFile); libraryChart.Match(text) { // helm reports one that cannot be read.
		r.leftOut.add("library charts", dir.Path)
		return nil
	}
	mayScale := r.mentionsScaling(dir.Real)
	text, err := helm.Template(dir.Real, r.Helm, maxBytes)
	if err != nil {
		b.giveUp(chartFile+":1", mayScale, "the chart %s cannot be rendered: %v; once `helm template %s` works, run this again or pipe that in", b.place, err, shellescape.Quote(b.place))
		return b
	}
	for _, output := range templateSource.Split(string(text), -1)[1:] {
		template, manifests, _ := strings.Cut(output, "\n")
		if !r.addRendered(b, chartFile+":1", renderedAt(dir.Path, template), []byte(manifests)) {
			return b
		}
	}
	if mayScale && !b.holdsScalable() {
		b.notice("the chart %s has no ScaledObject or ScaledJob with these values; turn them on with --values or --set", b.place)
	}
	return b
}

// renderedAt points at the line of a template that names an object's kind.
func renderedAt(dir, template string) locator {
	file := filepath.Join(dir, template)
	written, err := readFile(file)
	// A dependency's templates are in an archive.
	if err != nil {
		file = filepath.Join(dir, helm.ChartFile)
	}
	return locator{file, func(root *yaml.Node) int {
		return lineAt(written, bytes.Index(written, []byte("kind: "+scalar(root, "kind"))))
	}}
}

// mentionsScaling reports whether a chart may have a ScaledObject or a ScaledJob with some values.
func (r *reader) mentionsScaling(dir string) bool {
	paths := slices.Clone(r.Helm.Values)
	for _, name := range chartsOwn {
		paths = append(paths, filepath.Join(dir, name))
	}
	errFound := errors.New("found")
	return slices.ContainsFunc(paths, func(path string) bool {
		return filetree.Walk(path, func(entry filetree.Entry) error {
			if entry.Err != nil || !entry.Info.Mode().IsRegular() {
				return nil
			}
			if text, _ := readFile(entry.Real); scalingValues.Match(text) { // helm reports one that cannot be read.
				return errFound
			}
			return nil
		}) != nil
	})
}
