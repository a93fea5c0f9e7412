package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/engine/crdschema"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
	"github.com/keda-compat/keda-compat/scenarios"
)

// resultsFile keeps a run's results, and the files that hold them.
type resultsFile struct {
	dir     outDir
	lock    sync.Mutex
	results *matrix.Results
	// uncounted are cells of a resumed run that are saved again, and are no part of this one.
	uncounted []matrix.Cell

	// earlier and unfinished are what the directory held at the start, or nil.
	earlier, unfinished *matrix.Results
	// sparesEarlier is set if results.json holds answers that this run lacks. The run is then saved
	// beside it, and replaces it only at the end.
	sparesEarlier bool
	// release lets other runs use the directory.
	release func()
}

// newResultsFile locks --out. The caller must call release when the run has ended.
func (e *Engine) newResultsFile(command string, described []*scenarios.Scenario, pairs []matrix.Pair) (*resultsFile, error) {
	if err := e.admitSettings(); err != nil {
		return nil, err
	}
	f := &resultsFile{dir: outDir(e.Out)}
	f.results = &matrix.Results{FormatVersion: 1, Command: command, Scenarios: map[string]matrix.Description{}, Windows: map[matrix.Version]matrix.Window{}}
	f.results.Schemas = map[matrix.Version]matrix.Schema{}
	scenarios.Describe(f.results, described...)
	f.notePairs(pairs)
	if err := f.open(); err != nil {
		return nil, inputError{err}
	}
	return f, nil
}

func (f *resultsFile) notePairs(pairs []matrix.Pair) {
	for _, pair := range pairs {
		if pair.KEDA.Window != nil {
			f.results.Windows[pair.KEDA.Version] = *pair.KEDA.Window
		}
	}
}

// noteSchema records the CRDs of a KEDA that was installed, once for each version.
func (e *Engine) noteSchema(f *resultsFile, pair matrix.Pair, manifest string) {
	f.lock.Lock()
	defer f.lock.Unlock()
	if manifest == "" || f.results.Schemas[pair.KEDA.Version] != nil {
		return
	}
	schema, err := crdschema.Read(manifest)
	if err != nil {
		e.say("notice: the CRDs of KEDA %s are not recorded: %v", pair.KEDA.Version, err)
		return
	}
	f.results.Schemas[pair.KEDA.Version] = schema
}

// open finds whatever would keep the results from being saved, before any time is spent on the run.
func (f *resultsFile) open() (err error) {
	f.release, err = f.dir.claim()
	if err != nil {
		return err
	}
	var earlierErr, unfinishedErr error
	f.earlier, earlierErr = f.dir.readResults(resultsName)
	f.unfinished, unfinishedErr = f.dir.readResults(unfinishedName)
	err = errors.Join(earlierErr, unfinishedErr, f.dir.checkReport())
	if err != nil {
		f.release()
	}
	return err
}

// inherit takes over what an earlier run says about its scenarios and versions, unless this one does.
func (f *resultsFile) inherit(earlier *matrix.Results) {
	scenarios := maps.Clone(f.results.Scenarios)
	windows := maps.Clone(f.results.Windows)
	maps.Copy(f.results.Scenarios, earlier.Scenarios)
	maps.Copy(f.results.Scenarios, scenarios)
	for name, problem := range earlier.Problems {
		if _, isDescribed := f.results.Problems[name]; !isDescribed {
			f.results.Problems[name] = problem
		}
	}
	maps.Copy(f.results.Windows, earlier.Windows)
	maps.Copy(f.results.Windows, windows)
	maps.Copy(f.results.Schemas, earlier.Schemas)
}

func countPlayed(cells []matrix.Cell) int { return lo.CountBy(cells, verdict.WasPlayed) }

// begin decides where the run is saved, once any cells are resumed. It returns the directory for its logs.
func (f *resultsFile) begin() (logRoot string) {
	f.sparesEarlier = f.unfinished != nil || f.earlier != nil && countPlayed(f.earlier.Cells) > countPlayed(f.whole().Cells)
	if f.sparesEarlier {
		return f.dir.path(unfinishedDir)
	}
	return string(f.dir)
}

// add takes new cells, whose logs are below the directory that begin returned.
func (f *resultsFile) add(cells ...matrix.Cell) {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, cell := range cells {
		if f.sparesEarlier && cell.Logs != "" {
			cell.Logs = path.Join(unfinishedDir, cell.Logs)
		}
		f.results.Cells = append(f.results.Cells, cell)
	}
}

func (f *resultsFile) whole() *matrix.Results {
	whole := *f.results
	whole.Cells = slices.Concat(whole.Cells, f.uncounted)
	return &whole
}

func (f *resultsFile) save() error {
	f.lock.Lock()
	defer f.lock.Unlock()
	switch {
	case !f.sparesEarlier:
		return f.write(resultsName)
	case countPlayed(f.results.Cells) > 0:
		return f.write(unfinishedName)
	}
	return nil
}

func (f *resultsFile) write(name string) error {
	if err := f.whole().Write(f.dir.path(name)); err != nil {
		return fmt.Errorf("%w; the pairs saved before are intact, so make room and run again with --resume", err)
	}
	return nil
}

// finish saves the results, and a Markdown report beside them. It returns an error if they are
// not whole, and so leave the earlier ones in place.
func (f *resultsFile) finish(ctx context.Context) error {
	kept := fmt.Sprintf("so %s keeps the earlier results", f.dir.path(resultsName))
	answered := countPlayed(f.results.Cells) > 0 || !verdict.TriedNothing(f.results)
	switch {
	case !f.sparesEarlier:
		// These can only be the logs of a run that got no answer.
		_ = os.RemoveAll(f.dir.path(unfinishedDir))
	case ctx.Err() != nil && answered:
		return cmp.Or(f.save(), fmt.Errorf("%s, %s; what it has finished is in %s", interrupted, kept, f.dir.path(unfinishedName)))
	case ctx.Err() != nil:
		return fmt.Errorf("%s, %s", interrupted, kept)
	case !answered:
		return fmt.Errorf("the run got no answer, %s", kept)
	}
	for _, cells := range [][]matrix.Cell{f.results.Cells, f.uncounted} {
		for i := range cells {
			cells[i].Logs = strings.TrimPrefix(cells[i].Logs, unfinishedDir+"/")
		}
	}
	if err := f.write(resultsName); err != nil {
		return err
	}
	var page bytes.Buffer
	if err := report.Render(&page, "markdown", f.whole(), report.Terminal{}); err != nil {
		return err
	}
	return errors.Join(f.dir.adoptUnfinished(), f.dir.writeReport(page.Bytes()))
}
