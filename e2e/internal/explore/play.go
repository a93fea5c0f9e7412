package explore

import (
	"context"
	"slices"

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
	jobs := make([][]Job, len(x.Pairs))
	places := make([]map[vary.ID]int, len(x.Pairs))
	for pair := range places {
		places[pair] = map[vary.ID]int{}
	}
	// It returns where each pair's observation will be.
	add := func(job Job, pairs []int) map[int]int {
		at, id := map[int]int{}, job.Case.ID()
		for _, pair := range pairs {
			if _, isQueued := places[pair][id]; !isQueued {
				places[pair][id], jobs[pair] = len(jobs[pair]), append(jobs[pair], job)
			}
			at[pair] = places[pair][id]
		}
		return at
	}
	own, fresh := make([]map[int]int, len(requests)), make([]map[int]int, len(requests))
	for i, r := range requests {
		var pairs []int
		for pair := range x.Pairs {
			if (r.pairs == nil || slices.Contains(r.pairs, pair)) && x.suits(r.Case, pair) {
				pairs = append(pairs, pair)
			}
		}
		own[i] = add(r.Job, pairs)
		if last, isHistory := r.Case.Fresh(); isHistory && !r.Alone {
			fresh[i] = add(Job{Case: last}, pairs)
		}
	}
	seen, err := x.Player.Play(ctx, jobs)
	collect := func(at map[int]int) []*finding.Observation {
		byPair := make([]*finding.Observation, len(x.Pairs))
		for pair, place := range at {
			byPair[pair] = seen[pair][place]
		}
		return byPair
	}
	played := make([]finding.Played, len(requests))
	for i, r := range requests {
		played[i] = finding.Played{Case: r.Case, Pairs: x.Pairs, Seen: collect(own[i]), Fresh: collect(fresh[i])}
	}
	return played, err
}
