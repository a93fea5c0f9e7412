package workflow

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
	"github.com/keda-compat/keda-compat/scenarios"
)

// resultsFile keeps a run's results, and the files that hold them.
type resultsFile struct {
	dir     string
	lock    sync.Mutex
	results *matrix.Results
	// uncounted are cells of a resumed run that are saved again, and are no part of this one.
	uncounted []matrix.Cell
}

func (e *Engine) newResultsFile(command string, described []*scenarios.Scenario, pairs []matrix.Pair) (*resultsFile, error) {
	if err := os.MkdirAll(e.Out, 0o755); err != nil {
		return nil, badInput("--out must be a directory that you can write to: %w", err)
	}
	results := &matrix.Results{FormatVersion: 1, Command: command, Scenarios: map[string]matrix.Description{}, Windows: map[matrix.Version]matrix.Window{}}
	for _, scenario := range described {
		results.Scenarios[scenario.Name] = scenario.Description()
	}
	for _, pair := range pairs {
		if pair.KEDA.Window != nil {
			results.Windows[pair.KEDA.Version] = *pair.KEDA.Window
		}
	}
	return &resultsFile{dir: e.Out, results: results}, nil
}

func (f *resultsFile) path() string { return filepath.Join(f.dir, "results.json") }

// inherit takes over what an earlier run says about its scenarios and versions, unless this one does.
func (f *resultsFile) inherit(earlier *matrix.Results) {
	scenarios, windows := maps.Clone(f.results.Scenarios), maps.Clone(f.results.Windows)
	maps.Copy(f.results.Scenarios, earlier.Scenarios)
	maps.Copy(f.results.Scenarios, scenarios)
	maps.Copy(f.results.Windows, earlier.Windows)
	maps.Copy(f.results.Windows, windows)
}

func (f *resultsFile) add(cells ...matrix.Cell) {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.results.Cells = append(f.results.Cells, cells...)
}

func (f *resultsFile) whole() *matrix.Results {
	whole := *f.results
	whole.Cells = slices.Concat(whole.Cells, f.uncounted)
	return &whole
}

func (f *resultsFile) save() error {
	f.lock.Lock()
	defer f.lock.Unlock()
	if err := f.whole().Write(f.path()); err != nil {
		return fmt.Errorf("%w; the pairs saved before are intact, so make room and run again with --resume", err)
	}
	return nil
}

// finish saves the results, and a Markdown report beside them.
func (f *resultsFile) finish() error {
	if err := f.save(); err != nil {
		return err
	}
	var page bytes.Buffer
	if err := report.Render(&page, "markdown", f.whole(), false); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(f.dir, "report.md"), page.Bytes(), 0o644, renameio.WithTempDir(f.dir))
}
