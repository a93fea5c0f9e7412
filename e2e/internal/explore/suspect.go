package explore

import (
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
)

// suspect is a finding that is not yet confirmed.
type suspect struct {
	finding.Finding
	// played is the play that showed the finding.
	played finding.Played
	// file is where the suspect is saved until it is confirmed.
	file      string
	hasShrunk bool
}

// jobFor makes the job for a case that may show the same finding. One that may crash KEDA runs alone.
func (s *suspect) jobFor(c vary.Case) Job { return Job{Case: c, Alone: s.Kind == finding.Crashes} }

func (s *suspect) showsOnOnePair() bool {
	return s.Kind == finding.Crashes || s.Kind == finding.Loops || s.Kind == finding.Fails
}

func (x *Exploration) sortByRank() {
	slices.SortStableFunc(x.suspects, func(a, b *suspect) int { return int(a.Rank() - b.Rank()) })
}
