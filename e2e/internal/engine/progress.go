package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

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
	counts := map[string]int{}
	for _, cell := range cells {
		switch {
		case cell.Accepted:
			counts["accepted"]++
		case cell.Outcome == matrix.NotRun && cell.Verdict == matrix.VerdictOK:
			counts["not applicable"]++
		case cell.Verdict != matrix.VerdictUnexpected && (cell.Outcome == matrix.Incompatible || !verdict.IsFinding(cell.Outcome)):
			counts[string(cell.Outcome)]++
		default:
			counts[string(cell.Verdict)]++
		}
	}
	var summary []string
	for _, word := range slices.Sorted(maps.Keys(counts)) {
		summary = append(summary, fmt.Sprint(counts[word], " ", word))
	}
	left := ""
	if p.done < p.total {
		left = fmt.Sprintf("; about %s left", (time.Since(p.start) / time.Duration(p.done) * time.Duration(p.total-p.done)).Round(time.Second))
	}
	p.say("[%d/%d] %s: %s in %s%s", p.done, p.total, pair, strings.Join(summary, ", "), took.Round(100*time.Millisecond), left)
}
