package engine

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// thisBuild is a hash of the running executable, since another build may judge otherwise. If the
// executable cannot be read, it is random, and nothing is resumed.
var thisBuild = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return rand.Text()
	}
	file, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return rand.Text()
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
})

// fingerprint covers all that can change an outcome. Expectations cannot, so they are left out.
// A cell that was made with a real secret has no fingerprint, and so is never resumed: a hash that
// covered the secret would let anyone test guesses, and one that did not would miss a change of it.
func (e *Engine) fingerprint(s *subject, pair matrix.Pair) string {
	if e.usesRealSecrets(s) {
		return ""
	}
	return e.inputFingerprint(s) + digestOf(e.backend.Patch(pair), pair.KEDA.Version, asSet(e.settingsFor(s, pair), pair).KEDA.Programs, pair.KEDA.Bumps, e.backend.Name, e.backend.Source, e.Repeat)
}

func (e *Engine) usesRealSecrets(s *subject) bool {
	return s.hasRealSecrets || e.secretsOfSettings() != nil
}

// inputFingerprint starts a fingerprint with what is the same on every pair.
func (e *Engine) inputFingerprint(s *subject) string {
	return digestOf(s.Steps, s.Subject, s.Requires, s.Missing, s.Contradictions, s.Partitions, s.OwnLoads, s.Timelines, s.tests, s.advice, e.network, e.loads, e.withOwn(s.ownKEDA), thisBuild()) + "-"
}

func digestOf(values ...any) string {
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(values) // These types hold nothing that JSON cannot.
	return fmt.Sprintf("%.6x", digest.Sum(nil))
}

// resume sorts the cells that an earlier run left in the file. Those that this run would make
// again just the same are its own, judged by today's expectations. Of the rest, a scenario's stay
// in the file but do not count, and a checked object's are dropped, since the input is the whole.
func (e *Engine) resume(file *resultsFile, pairs []matrix.Pair, subjects []*subject) (finished map[cellKey]bool, err error) {
	if file.earlier == nil && file.unfinished == nil {
		return nil, nil
	}
	earlier := file.resumable()
	if earlier == nil {
		return nil, fmt.Errorf("%s was written by another command, and cannot be resumed by this one; choose another --out", file.dir.path(resultsName))
	}
	file.inherit(earlier)
	byName := lo.GroupBy(subjects, func(s *subject) string { return s.Name })
	finished = map[cellKey]bool{}
	dropped := 0
	for _, cell := range earlier.Cells {
		s, _ := lo.Find(byName[cell.Scenario], func(s *subject) bool { return s.isFor(cell.Kubernetes) })
		asked := slices.IndexFunc(pairs, func(pair matrix.Pair) bool { return s != nil && e.keyOf(s, pair) == keyOf(cell) })
		switch {
		case asked >= 0 && (!showsWhatKEDADid(cell) || cell.Fingerprint == "" || cell.Fingerprint != e.fingerprint(s, pairs[asked])):
			// This run makes the cell anew.
		case s != nil && strings.HasPrefix(cell.Fingerprint, e.inputFingerprint(s)):
			s.expect(&cell)
			file.results.Cells = append(file.results.Cells, cell)
			finished[keyOf(cell)] = true
		case earlier.Command == checkCommand:
			dropped++
		default:
			file.uncounted = append(file.uncounted, cell)
		}
	}
	e.say("resuming: %d finished cells are kept", len(finished))
	if slices.ContainsFunc(subjects, e.usesRealSecrets) {
		e.say("notice: no cell is kept that needs a real secret, as the results hold nothing to tell a changed secret by")
	}
	if dropped > 0 {
		e.say("notice: %d cells are dropped, as their objects have gone or changed, or were checked in another way", dropped)
	}
	if len(file.uncounted) > 0 {
		e.say("notice: %d other cells stay in %s, but do not count in this run", len(file.uncounted), file.dir.path(resultsName))
	}
	return finished, nil
}

// showsWhatKEDADid reports whether a cell is a finding, or is flaky between findings. Another try
// of a flaky cell would most likely come out clean, and so hide a fault that was seen.
func showsWhatKEDADid(cell matrix.Cell) bool {
	if cell.Outcome == matrix.Flaky {
		return lo.EveryBy(cell.Evidence.Repeats, verdict.IsFinding)
	}
	return verdict.IsFinding(cell.Outcome)
}

// resumable is what this command has left in the directory, or nil.
func (f *resultsFile) resumable() *matrix.Results {
	var own []*matrix.Results
	for _, results := range []*matrix.Results{f.earlier, f.unfinished} {
		if results != nil && results.Command == f.results.Command {
			own = append(own, results)
		}
	}
	if len(own) == 0 {
		return nil
	}
	return matrix.Merge(own...)
}

type cellKey struct {
	scenario, backend string
	kubernetes, keda  matrix.Version
}

func keyOf(cell matrix.Cell) cellKey {
	return cellKey{cell.Scenario, cell.Backend, cell.Kubernetes, cell.KEDA}
}

func (e *Engine) keyOf(s *subject, pair matrix.Pair) cellKey {
	return cellKey{s.Name, e.backend.Name, e.backend.Patch(pair), pair.KEDA.Version}
}
