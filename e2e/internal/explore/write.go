package explore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/input/scenariofile"
	"github.com/keda-compat/keda-compat/scenarios"
)

// What a run writes into --out, beside the logs of each pair's last cluster.
const (
	findingsDir    = "findings"
	unconfirmedDir = "unconfirmed"
	summaryName    = "summary.md"
)

func (x *Exploration) dir(name string) string { return filepath.Join(x.Out, name) }

// CheckOut refuses a directory that holds an earlier exploration, whose files may have been edited since.
func CheckOut(out string) error {
	for _, name := range []string{findingsDir, unconfirmedDir, summaryName} {
		if _, err := os.Lstat(filepath.Join(out, name)); err == nil {
			return fmt.Errorf("%s exists, and is never overwritten; move it away, or choose another --out", filepath.Join(out, name))
		}
	}
	return nil
}

func (x *Exploration) isKeptBack(kind finding.Kind) bool { return x.Public && kind == finding.Crashes }

// keep saves a suspect as it stands, so that even a run that is killed loses none.
func (x *Exploration) keep(s *suspect) error {
	if x.isKeptBack(s.Kind) {
		return nil
	}
	claim := x.claim(s)
	scenario := claim.Scenario(s.played.Hiding(x.Hide))
	// The outcomes were seen before the claim's expect steps were added, so they may not hold with them.
	scenario.Known = nil
	header := fmt.Sprintf("# Seen by keda-compat explore on %s, and NOT confirmed on a fresh cluster.\n", x.Pairs[s.Bad])
	file, err := scenariofile.Save(x.dir(unconfirmedDir), header, scenario)
	if err == nil && file != s.file {
		err = x.forget(s)
		s.file = file
		x.sharing[file]++
	}
	return err
}

func (x *Exploration) forget(s *suspect) error {
	if s.file == "" {
		return nil
	}
	x.sharing[s.file]--
	if x.sharing[s.file] > 0 {
		return nil
	}
	// The user may have moved it meanwhile.
	err := os.Remove(s.file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// leaveUnconfirmed keeps the suspect's file, unless it has turned out to hold a crash that must be kept back.
func (x *Exploration) leaveUnconfirmed(s *suspect, played finding.Played) error {
	x.summary.Unconfirmed++
	if x.Public && played.Result().Crashes {
		return x.forget(s)
	}
	return nil
}

// write saves a confirmed finding: its scenario, and the draft of a report.
func (x *Exploration) write(s *suspect, claim finding.Claim, played finding.Played) error {
	if x.isKeptBack(claim.Kind) {
		x.summary.CrashesKeptBack++
		return nil
	}
	scenario := claim.Scenario(played.Hiding(x.Hide))
	shownBy := x.BuiltIns.Showing(claim, played)
	path, err := scenariofile.Save(x.dir(findingsDir), x.header(claim, scenario, shownBy), scenario)
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(path, ".yaml")
	// Pairs that word one fault differently give two findings with one scenario.
	if slices.ContainsFunc(x.summary.Findings, func(earlier Entry) bool { return earlier.Name == filepath.Base(stem) }) {
		return x.forget(s)
	}
	draft, err := claim.Draft(played.Hiding(x.Hide), shownBy)
	if err != nil {
		return err
	}
	if err := os.WriteFile(stem+".md", []byte(draft), 0o644); err != nil {
		return err
	}
	x.summary.Findings = append(x.summary.Findings, Entry{
		Name: filepath.Base(stem), Title: scenario.Title, Pair: x.Pairs[claim.Bad], Got: x.Hide(claim.Got(played)), ShownBy: shownBy,
	})
	return x.forget(s)
}

func (x *Exploration) header(claim finding.Claim, scenario scenarios.Scenario, shownBy string) string {
	header := fmt.Sprintf("# Found by keda-compat explore with seed %d, and confirmed on fresh clusters.\n", x.Seed)
	if scenario.Known != nil {
		header += "# Its known ranges hold only the pairs that were tried.\n"
	}
	if shownBy != "" {
		header += "# The built-in scenario " + shownBy + " already shows this.\n"
	}
	if claim.Kind == finding.Crashes {
		header += "# It crashes KEDA: report it privately, as its draft says, before you publish it.\n"
	}
	if x.Starts.Own != nil {
		header += "# Secrets are disguised. Before you share it, read it for names and addresses that are private.\n"
	}
	return header
}

func (x *Exploration) writeSummary() error {
	_ = os.Remove(x.dir(unconfirmedDir)) // It goes only if it is empty.
	return errors.Join(os.MkdirAll(x.dir(findingsDir), 0o755), os.WriteFile(x.dir(summaryName), []byte(x.summary.markdown()), 0o644))
}
