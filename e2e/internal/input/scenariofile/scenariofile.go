// Package scenariofile writes what a run found as a file that `run --scenarios` replays.
package scenariofile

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
	"sync"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/scenarios"
)

// A scenario's name has at most 50 characters, and a number may follow.
const maxFileStem = 46

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

var loadBuiltIns = sync.OnceValues(func() ([]*scenarios.Scenario, error) { return scenarios.Load() })

// Save writes a scenario into dir, under a name made from its own. A different file of that name is left alone.
func Save(dir, header string, scenario scenarios.Scenario) (path string, err error) {
	text, err := yamlfile.Encode(scenario)
	if err != nil {
		return "", fmt.Errorf("saving %s: %w", scenario.Name, err)
	}
	if len(header)+len(text) > yamlfile.MaxBytes {
		return "", fmt.Errorf("saving %s: with all that it refers to, it is larger than a scenario's limit of %d MiB", scenario.Name, yamlfile.MaxBytes>>20)
	}
	stem := notInFileName.ReplaceAllString(strings.ToLower(scenario.Name), "-")
	return writeBeside(dir, cmp.Or(strings.Trim(stem[:min(len(stem), maxFileStem)], "-"), "finding"), []byte(header+text))
}

// writeBeside writes text to the first of stem.yaml, stem-2.yaml and so on that holds nothing else.
func writeBeside(dir, stem string, text []byte) (string, error) {
	builtIns, err := loadBuiltIns()
	if err := errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return "", err
	}
	for number := 1; ; number++ {
		name := stem
		if number > 1 {
			name = fmt.Sprint(stem, "-", number)
		}
		// A reserved or a built-in name would keep the whole directory from loading.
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
		}
		if err != nil {
			return "", err
		}
		_, err = file.Write(text)
		return path, errors.Join(err, file.Close())
	}
}
