package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// progress says a line for each pair, which reads as well in a CI log as on a terminal.
type progress struct {
	say   func(format string, args ...any)
	start time.Time
	total int

	lock sync.Mutex
	done int
}

func newProgress(total int, say func(format string, args ...any)) *progress {
	return &progress{say: say, start: time.Now(), total: total}
}

func (p *progress) starting(pair matrix.Pair) {
	if p.total == 1 {
		p.say("starting Kubernetes %s with KEDA %s", pair.Kubernetes.Minor, pair.KEDA.Version)
	}
}

func (p *progress) finished(pair matrix.Pair, cells []matrix.Cell, took time.Duration) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.done++
	counts := lo.CountValuesBy(cells, progressWord)
	var summary []string
	for _, word := range slices.Sorted(maps.Keys(counts)) {
		summary = append(summary, fmt.Sprint(counts[word], " ", word))
	}
	left := ""
	if p.done < p.total {
		perPair := time.Since(p.start) / time.Duration(p.done)
		remaining := perPair * time.Duration(p.total-p.done)
		left = fmt.Sprintf("; about %s left", remaining.Round(time.Second))
	}
	p.say("[%d/%d] %s: %s in %s%s", p.done, p.total, pair, strings.Join(summary, ", "), took.Round(100*time.Millisecond), left)
}

// progressWord is what a cell is counted as in the line of its pair.
func progressWord(cell matrix.Cell) string {
	state := verdict.StateOf(cell)
	switch {
	case cell.Accepted:
		return "accepted"
	case state == verdict.NotApplicable:
		return "not applicable"
	case cell.Outcome == matrix.Flaky:
		return string(matrix.Flaky)
	}
	return string(state)
}
