package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

// ledger keeps a run's results, and the files that hold them.
type ledger struct {
	dir  string
	lock sync.Mutex
	// earlier holds the cells of a resumed run that this one has not asked for.
	earlier map[cellKey]matrix.Cell
	results *matrix.Results
}

type cellKey struct {
	scenario, backend string
	kubernetes, keda  matrix.Version
}

func (e *Engine) openLedger(results *matrix.Results, pairs []matrix.Pair) (*ledger, error) {
	l := &ledger{dir: e.Out, results: results, earlier: map[cellKey]matrix.Cell{}}
	results.FormatVersion, results.Windows = 1, map[matrix.Version]matrix.Window{}
	if err := os.MkdirAll(e.Out, 0o755); err != nil {
		return nil, badInput("--out must be a directory that you can write to: %w", err)
	}
	if e.Resume {
		if err := l.resume(); err != nil {
			return nil, inputError{err}
		}
	}
	for _, pair := range pairs {
		if pair.KEDA.Window != nil {
			results.Windows[pair.KEDA.Version] = *pair.KEDA.Window
		}
	}
	return l, nil
}

func (l *ledger) path() string { return filepath.Join(l.dir, "results.json") }

func (l *ledger) resume() error {
	if _, err := os.Stat(l.path()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	earlier, err := matrix.ReadResults(l.path())
	if err != nil {
		return err
	}
	if earlier.Command != l.results.Command {
		return fmt.Errorf("%s was written by another command, and cannot be resumed by this one; choose another --out", l.path())
	}
	for _, cell := range earlier.Cells {
		l.earlier[cellKey{cell.Scenario, cell.Backend, cell.Kubernetes, cell.KEDA}] = cell
	}
	maps.Copy(l.results.Windows, earlier.Windows)
	for name, description := range earlier.Scenarios {
		if _, current := l.results.Scenarios[name]; !current {
			l.results.Scenarios[name] = description
		}
	}
	return nil
}

// take removes and returns a resumed run's cell for a scenario on the pair of like.
func (l *ledger) take(scenario string, like matrix.Cell) (matrix.Cell, bool) {
	key := cellKey{scenario, like.Backend, like.Kubernetes, like.KEDA}
	cell, found := l.earlier[key]
	delete(l.earlier, key)
	return cell, found
}

func (l *ledger) add(cells []matrix.Cell) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.results.Cells = append(l.results.Cells, cells...)
}

func (l *ledger) save() error {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.results.Cells = slices.AppendSeq(l.results.Cells, maps.Values(l.earlier))
	clear(l.earlier)
	if err := l.results.Write(l.path()); err != nil {
		return fmt.Errorf("%w; the pairs saved before are intact, so make room and run again with --resume", err)
	}
	return nil
}

// finish saves the results, and a Markdown report beside them.
func (l *ledger) finish() error {
	if err := l.save(); err != nil {
		return err
	}
	var page bytes.Buffer
	if err := report.Render(&page, "markdown", l.results, false); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(l.dir, "report.md"), page.Bytes(), 0o644, renameio.WithTempDir(l.dir))
}
