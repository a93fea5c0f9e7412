package files

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
)

// Form says how a file or a directory becomes objects. Its value is the word for it in messages.
type Form string

// A plain file is read, a kustomization is built, and a chart is rendered. Only Argo CD makes the
// other two: it deploys a directory's files together, and generates Applications from a set.
const (
	Plain          Form = "file"
	Kustomization  Form = "kustomization"
	Chart          Form = "chart"
	Directory      Form = "Argo CD source"
	ApplicationSet Form = "ApplicationSet"
)

// ChartFile marks the directory of a chart.
const ChartFile = "Chart.yaml"

// ChartParts are the names that helm reads in a chart's directory.
var ChartParts = []string{ChartFile, "Chart.lock", "values.yaml", "values.schema.json", "templates", "charts", "crds", "files"}

var manifestName = regexp.MustCompile(`(?i)\.(ya?ml|json)$`)

// IsManifest reports whether a path has the name of a YAML or JSON file.
func IsManifest(path string) bool { return manifestName.MatchString(path) }

// IsKustomization reports whether a path has the name of a kustomization file.
func IsKustomization(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// KustomizationIn returns the path of a directory's kustomization file, or "".
func KustomizationIn(dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}

func isChart(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ChartFile))
	return err == nil
}
