package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/finding"
	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
)

// batchesAtOnce lets one batch run while another waits for its slowest cases. It must not depend on
// the machine, because it decides what the generator has learnt by then, and so which cases a seed gives.
const batchesAtOnce = 2

// playedBatch is the end of a batch that was under way.
type playedBatch struct {
	cases []finding.Played
	err   error
}

func (x *Exploration) generate(ctx context.Context) (err error) {
	generator := vary.NewGenerator(x.Seed, x.Releases, x.Starts, x.Pairs)
	x.own = map[vary.ID]bool{}
	for _, own := range x.Starts.Own {
		x.own[own.ID()] = true
	}
	start := time.Now()
	var underWay []<-chan playedBatch
	for ended := 0; ; ended++ {
		for len(underWay) < batchesAtOnce && err == nil && ctx.Err() == nil && x.hasTimeAfter(len(underWay), ended) {
			cases := generator.Next()
			if cases == nil {
				break
			}
			underWay = append(underWay, x.begin(ctx, cases))
		}
		if len(underWay) == 0 {
			break
		}
		// Batches are taken in the order of their start, so that timing cannot change what is learnt.
		batch := <-underWay[0]
		underWay = underWay[1:]
		err = cmp.Or(err, batch.err)
		for _, played := range batch.cases {
			generator.Learn(played.Case, played.Result())
			err = errors.Join(err, x.note(played))
		}
		x.summary.Generating = time.Since(start)
		x.Say("%s of %s: %d cases tried, %d findings so far", x.summary.Generating.Round(time.Second), x.For, x.summary.Cases, len(x.suspects))
	}
	if err == nil && ctx.Err() == nil && x.summary.Generating < x.For {
		x.Say("every case has been tried")
	}
	return err
}

// hasTimeAfter reports that some time will be left after the batches under way, at the pace so far.
// The first runs alone, as there is no pace yet.
func (x *Exploration) hasTimeAfter(underWay, ended int) bool {
	if ended == 0 {
		return underWay == 0
	}
	spent := x.summary.Generating
	return spent+spent*time.Duration(underWay)/time.Duration(ended+underWay+1) < x.For
}

func (x *Exploration) begin(ctx context.Context, cases []vary.Case) <-chan playedBatch {
	end := make(chan playedBatch, 1)
	go func() {
		var requests []request
		for _, c := range cases {
			requests = append(requests, request{Job{Case: c}, x.firstPairs(c)})
		}
		played, err := x.play(ctx, requests)
		end <- playedBatch{played, err}
	}()
	return end
}

// note counts a case, and keeps the first finding of each group.
func (x *Exploration) note(played finding.Played) error {
	if x.isNewerThan(played.Case, 0) || x.requiresNewer(played.Case) != "" || played.HasDroppedField() {
		x.summary.Newer++
	}
	if !slices.ContainsFunc(played.Seen, func(seen *finding.Observation) bool { return seen != nil }) {
		return nil
	}
	x.summary.Cases++
	if !slices.ContainsFunc(played.Seen, (*finding.Observation).IsDecisive) {
		x.summary.Inconclusive++
	}
	if slices.ContainsFunc(played.Seen, (*finding.Observation).IsBesideRareCrash) {
		x.summary.BesideRareCrash++
	}
	x.noteUnsound(played)
	for _, found := range played.Findings() {
		if x.groups[found.Group()] {
			continue
		}
		x.groups[found.Group()] = true
		s := &suspect{Finding: found, played: played}
		x.suspects = append(x.suspects, s)
		if err := x.keep(s); err != nil {
			return err
		}
	}
	return nil
}

// noteUnsound tells the user if one of their objects is broken as it is, since every case near it will be too.
// A pair that gave no answer, as when KEDA crashed by chance, does not show that the object is broken.
func (x *Exploration) noteUnsound(played finding.Played) {
	if !x.own[played.Case.ID()] || played.Result().IsFine {
		return
	}
	for pair, seen := range played.Seen {
		if seen != nil && !seen.IsDecisive() {
			x.Say("notice: as it is, %s got no answer on %s (%s), and was not seen to work on another pair; `keda-compat check` tries it by itself",
				played.Case.Start, x.Pairs[pair], seen.Reason)
			return
		}
	}
	x.Say("notice: as it is, %s works on no pair here, so little will be found near it; `keda-compat check` says why", played.Case.Start)
}
