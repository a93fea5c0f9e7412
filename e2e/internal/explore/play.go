package explore

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
)

// request is a case, and the pairs to play it on.
type request struct {
	Job
	// pairs is nil for all.
	pairs []int
}

// play plays each distinct case once on each of its pairs, and a history's last manifest beside it.
func (x *Exploration) play(ctx context.Context, requests []request) ([]finding.Played, error) {
	queues := make([]jobQueue, len(x.Pairs))
	own := make([]positions, len(requests))
	fresh := make([]positions, len(requests))
	for i, r := range requests {
		own[i] = positions{}
		fresh[i] = positions{}
		last, isHistory := r.Case.Fresh()
		for pair := range x.Pairs {
			isAsked := r.pairs == nil || slices.Contains(r.pairs, pair)
			if !isAsked || !x.suits(r.Case, pair) {
				continue
			}
			own[i][pair] = queues[pair].add(r.Job)
			if isHistory && !r.Alone {
				fresh[i][pair] = queues[pair].add(Job{Case: last})
			}
		}
	}
	seen, err := x.Player.Play(ctx, lo.Map(queues, func(queue jobQueue, _ int) []Job { return queue.jobs }))
	played := make([]finding.Played, len(requests))
	for i, r := range requests {
		played[i] = finding.Played{Case: r.Case, Pairs: x.Pairs, Seen: own[i].pick(seen, len(x.Pairs)), Fresh: fresh[i].pick(seen, len(x.Pairs))}
	}
	return played, err
}

// jobQueue holds the distinct jobs of one pair.
type jobQueue struct {
	jobs []Job
	ids  []vary.ID
}

// add returns the position of the job, or of an equal one that is queued already.
func (q *jobQueue) add(job Job) int {
	id := job.Case.ID()
	if position := slices.Index(q.ids, id); position >= 0 {
		return position
	}
	q.jobs = append(q.jobs, job)
	q.ids = append(q.ids, id)
	return len(q.jobs) - 1
}

// positions says, for each pair that plays a case, where it stands in that pair's queue.
type positions map[int]int

// pick returns the case's observation on each pair, which is nil where it was not played.
func (p positions) pick(seen [][]*finding.Observation, pairs int) []*finding.Observation {
	byPair := make([]*finding.Observation, pairs)
	for pair, position := range p {
		byPair[pair] = seen[pair][position]
	}
	return byPair
}
