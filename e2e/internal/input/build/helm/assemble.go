package helm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

const (
	valuesFile   = "values.yaml"
	subchartsDir = "charts"
	// maxLocalDependencies ends a chain of charts that depend on each other.
	maxLocalDependencies = 100
)

// Chart is what a Chart.yaml says.
type Chart struct {
	Name, Type   string
	Dependencies []Remote
}

// ReadChart leaves a file that is broken for helm to report.
func ReadChart(dir string) (chart Chart) {
	text, _ := files.Read(filepath.Join(dir, files.ChartFile))
	document.DecodeYAML(text, &chart)
	return chart
}

// assemble returns the directory of a chart that has all its dependencies, which Flux and Argo CD
// add by themselves. That is a directory of links if anything must change, since the user's files
// are never written to. It adds the local dependencies to used.
func (r *Renderer) assemble(dir string, defaults []byte, used *[]string) (string, error) {
	missing := missingDependencies(dir)
	if missing == nil && defaults == nil {
		return dir, nil
	}
	assembled, err := r.newDirectory()
	if err != nil {
		return "", err
	}
	subcharts := filepath.Join(assembled, subchartsDir)
	errs := []error{os.Mkdir(subcharts, 0o700)}
	if defaults != nil {
		errs = append(errs, os.WriteFile(filepath.Join(assembled, valuesFile), defaults, 0o600))
	}
	errs = append(errs, linkEntries(dir, assembled), linkEntries(filepath.Join(dir, subchartsDir), subcharts))
	for _, dependency := range missing {
		source, err := r.dependency(dir, dependency, used)
		if err != nil {
			return "", err
		}
		errs = append(errs, os.Symlink(source, filepath.Join(subcharts, filepath.Base(dependency.Name))))
	}
	return assembled, errors.Join(errs...)
}

func (r *Renderer) dependency(parent string, dependency Remote, used *[]string) (dir string, err error) {
	path, isLocal := strings.CutPrefix(dependency.Repository, "file://")
	switch {
	case isLocal && len(*used) == maxLocalDependencies:
		return "", fmt.Errorf("it has more than the limit of %d local dependencies; look for charts that depend on each other", maxLocalDependencies)
	case isLocal:
		dir = files.Real(filepath.Join(parent, path))
		if ReadChart(dir).Name == "" {
			return "", fmt.Errorf("its dependency %q is not at %s", dependency.Name, path)
		}
		*used = append(*used, dir)
		return r.assemble(dir, nil, used)
	case dependency.IsKEDA():
		return r.inPlaceOfKEDA(dependency)
	}
	return r.Pull(dependency)
}

// missingDependencies returns those that the chart's directory of subcharts lacks.
func missingDependencies(dir string) (missing []Remote) {
	subcharts := filepath.Join(dir, subchartsDir)
	unpacked := lo.Map(subchartsIn(subcharts), func(subchart string, _ int) string { return ReadChart(subchart).Name })
	entries, _ := os.ReadDir(subcharts) // Most charts have no such directory.
	for _, dependency := range lo.UniqBy(ReadChart(dir).Dependencies, func(d Remote) string { return d.Name }) {
		archive := regexp.MustCompile(`^` + regexp.QuoteMeta(dependency.Name) + `(-v?\d.*)?\.tgz$`)
		isPacked := slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return archive.MatchString(entry.Name()) })
		if !isPacked && !slices.Contains(unpacked, dependency.Name) {
			missing = append(missing, dependency)
		}
	}
	return missing
}

// subchartsIn returns the charts that are directly below a directory.
func subchartsIn(dir string) (charts []string) {
	entries, _ := os.ReadDir(dir) // One that is not there holds none.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); ReadChart(path).Name != "" {
			charts = append(charts, path)
		}
	}
	return charts
}

// linkEntries links each entry of a directory into another, unless that has one of the name.
func linkEntries(from, into string) error {
	entries, _ := os.ReadDir(from) // One that is not there holds none.
	for _, entry := range entries {
		err := os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(into, entry.Name()))
		if err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

// releaseOfKEDA is the only template of the chart that inPlaceOfKEDA makes.
const releaseOfKEDA = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: keda, namespace: {{ toJson .Release.Namespace }}}
spec:
  chart: {spec: {chart: keda}}
  values: {{ toJson .Values }}
`

var (
	versionInRange = regexp.MustCompile(`\d+\.\d+\.\d+`)
	minorInRange   = regexp.MustCompile(`\d+(\.\d+)?`)
)

// inPlaceOfKEDA spares the download of KEDA's own chart, of which only the values matter here. The
// chart that it makes prints those as a HelmRelease, once helm has merged them.
func (r *Renderer) inPlaceOfKEDA(dependency Remote) (string, error) {
	dir, err := r.newDirectory()
	if err != nil {
		return "", err
	}
	// helm gives a subchart its values only if the version is in the range that the parent asks for.
	version := cmp.Or(versionInRange.FindString(dependency.Version), minorInRange.FindString(dependency.Version), "2")
	chart := fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %q\n", KEDAChart, version)
	return dir, errors.Join(
		os.WriteFile(filepath.Join(dir, files.ChartFile), []byte(chart), 0o600),
		os.Mkdir(filepath.Join(dir, "templates"), 0o700),
		os.WriteFile(filepath.Join(dir, "templates", "release.yaml"), []byte(releaseOfKEDA), 0o600),
	)
}
