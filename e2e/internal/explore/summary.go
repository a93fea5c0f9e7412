package explore

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// maxGot keeps a finding's words to a line or two. Its draft has them whole.
const maxGot = 200

// Summary is what a run did and found.
type Summary struct {
	Pairs []matrix.Pair
	Seed  uint64
	Out   string

	Generating time.Duration
	// Of the Cases, Inconclusive gave no outcome on any pair. Newer had a field that some pair lacks.
	Cases, Newer, Inconclusive int
	// BesideRareCrash were under way when KEDA crashed in a way that did not recur.
	BesideRareCrash int
	// Findings are in the order of their rank.
	Findings                     []Entry
	Unconfirmed, CrashesKeptBack int
	WasInterrupted               bool
}

// Entry is a confirmed finding.
type Entry struct {
	Name, Title string
	Pair        matrix.Pair
	Got         string
	// ShownBy names a built-in scenario, if any.
	ShownBy string
}

// got keeps the end, where a chain of errors tells the most.
func (e Entry) got() string {
	words := []rune(plaintext.Line(e.Got))
	if len(words) > maxGot {
		words = append([]rune("…"), words[len(words)-maxGot:]...)
	}
	return fmt.Sprintf("on %s: %s", e.Pair, string(words))
}

func (s *Summary) sentences() []string {
	var pairs []string
	for _, pair := range s.Pairs {
		pairs = append(pairs, pair.String())
	}
	shown := 0
	for _, entry := range s.Findings {
		if entry.ShownBy != "" {
			shown++
		}
	}
	lines := []string{
		fmt.Sprintf("Cases tried: %d, in %s with seed %d, on %s.", s.Cases, s.Generating.Round(time.Second), s.Seed, strings.Join(pairs, ", ")),
		fmt.Sprintf("With a field that is newer than a version, which is no finding: %d. Inconclusive on every pair: %d.", s.Newer, s.Inconclusive),
		fmt.Sprintf("Findings confirmed: %d, of which a built-in scenario already shows %d.", len(s.Findings), shown),
	}
	if s.CrashesKeptBack > 0 {
		lines = append(lines, fmt.Sprintf("Crashes confirmed besides, and only counted in a public run: %d.", s.CrashesKeptBack))
	}
	if s.BesideRareCrash > 0 {
		lines = append(lines, fmt.Sprintf("Cases that were under way at a crash that did not come again: %d.", s.BesideRareCrash))
	}
	if s.Unconfirmed > 0 {
		lines = append(lines, fmt.Sprintf("Seen, but not confirmed on a fresh cluster: %d.", s.Unconfirmed))
	}
	if s.WasInterrupted {
		lines = append(lines, "The run was interrupted, so the findings may not be shrunk all the way.")
	}
	return lines
}

// String is for a terminal.
func (s *Summary) String() string {
	var text strings.Builder
	for _, entry := range s.Findings {
		fmt.Fprintf(&text, "%s\n  %s\n  %s\n", entry.Name, entry.Title, entry.got())
		if entry.ShownBy != "" {
			fmt.Fprintf(&text, "  the built-in scenario %s already shows this\n", entry.ShownBy)
		}
		text.WriteString("\n")
	}
	text.WriteString(strings.Join(s.sentences(), "\n") + "\n")
	if s.Findings != nil {
		fmt.Fprintf(&text, "Each is a scenario, with the draft of a report, in %s.\n", plaintext.Line(filepath.Join(s.Out, findingsDir)))
	}
	return text.String()
}

func (s *Summary) markdown() string {
	var page strings.Builder
	page.WriteString("## What explore found\n\n" + markdowntext.Inline(strings.Join(s.sentences(), " ")) + "\n")
	if s.Findings != nil {
		page.WriteString("\n| finding | what | got | already shown by |\n|---|---|---|---|\n")
	}
	for _, entry := range s.Findings {
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", entry.Name, markdowntext.Inline(entry.Title), markdowntext.Inline(entry.got()), entry.ShownBy)
	}
	return page.String()
}
