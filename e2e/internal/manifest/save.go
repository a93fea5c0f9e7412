package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

const (
	// A scenario's name has at most 50 characters, and a number may follow.
	maxFileStem = 46
	savedHeader = "# Saved by keda-compat check, with secrets disguised. Before you share it, read it for names\n" +
		"# and addresses that are private, and add a source, a cause and a workaround.\n"
)

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

// Save writes the subject into dir as a scenario file, always in disguise, in which the findings among
// the subject's cells are known issues. A different file of the same name is left alone.
func (t Subject) Save(dir string, cells []matrix.Cell) (path string, err error) {
	scenario := *t.Scenario
	scenario.Known = knownIssues(cells, scenario.Want)
	scenario.Alone = slices.ContainsFunc(scenario.Known, func(known scenarios.Known) bool { return known.Outcome == matrix.Crash })
	scenario.Steps = t.disguised
	if strings.Contains(scenario.Subject, "${") {
		return "", fmt.Errorf("saving %s: a scenario cannot hold an object with ${ in its name", scenario.Name)
	}
	text := bytes.NewBufferString(savedHeader)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(scenario), encoder.Close()); err != nil {
		return "", fmt.Errorf("saving %s: %w", scenario.Name, err)
	}
	if text.Len() > yamlfile.MaxBytes {
		return "", fmt.Errorf("saving %s: with all that it refers to, it is larger than a scenario's limit of %d MiB", scenario.Name, yamlfile.MaxBytes>>20)
	}
	stem := notInFileName.ReplaceAllString(strings.ToLower(scenario.Name), "-")
	return writeBeside(dir, cmp.Or(strings.Trim(stem[:min(len(stem), maxFileStem)], "-"), "finding"), text.Bytes())
}

func knownIssues(cells []matrix.Cell, want matrix.Outcome) (known []scenarios.Known) {
	for _, cell := range cells {
		if cell.Outcome == want || cell.Outcome == matrix.Incompatible || !slices.Contains(matrix.Findings(), cell.Outcome) {
			continue
		}
		release, _, _ := strings.Cut(string(cell.KEDA), "+")
		// The patch of Kubernetes depends on the backend and the source.
		issue := scenarios.Known{Kubernetes: matrix.Range(cell.Kubernetes.Minor()), KEDA: matrix.Range(release), Outcome: cell.Outcome}
		if !slices.Contains(known, issue) {
			known = append(known, issue)
		}
	}
	return known
}

// writeBeside writes text to the first of stem.yaml, stem-2.yaml and so on that holds nothing else.
func writeBeside(dir, stem string, text []byte) (string, error) {
	builtIns, err := scenarios.Load()
	if err := errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return "", err
	}
	for number, name := 2, stem; ; number, name = number+1, fmt.Sprintf("%s-%d", stem, number) {
		// One such name would keep the whole directory from loading.
		if name == "all" || slices.ContainsFunc(builtIns, func(s *scenarios.Scenario) bool { return s.Name == name }) {
			continue
		}
		path := filepath.Join(dir, name+".yaml")
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			if existing, err := os.ReadFile(path); err == nil && bytes.Equal(existing, text) {
				return path, nil
			}
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.Write(text)
		return path, errors.Join(err, file.Close())
	}
}
