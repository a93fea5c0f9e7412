package play

import (
	"context"
	"strings"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/keda"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/outside"
)

const (
	// An error lasts once the operator's retries have met it lastingStreak times over lastingSpan.
	// One that a stale cache could cause must stay for staleCacheSpan.
	lastingStreak  = 3
	lastingSpan    = 500 * time.Millisecond
	staleCacheSpan = 10 * time.Second
	// After lullStreak failures the operator waits 2.5 s before it tries again. After quietLullStreak
	// it waits 0.6 s, which is time enough where nothing else is going on.
	lullStreak      = 10
	quietLullStreak = 8
	// runawayWrites to an HPA, after a single stimulus, are a loop that feeds itself.
	runawayWrites = 30
	// restlessRounds ends the wait for calm on an object that the HPA controller keeps stirring.
	restlessRounds = 3
)

// calm is how the operator came to rest on an object.
type calm struct {
	// failure is its lasting error, if any.
	failure string
	// runaway is set if it never stopped writing the HPA.
	runaway bool
}

// settle waits until the operator has finished with an object. Only a failure of a reconcile after
// mark can count. With specs, a ScaledObject has changed, and not only an HPA.
//
// The operator logs the start of a reconcile and its failure, but not its success. A reconcile has
// succeeded if it started before a barrier and no failure was logged by that barrier's end.
func (p *player) settle(ctx context.Context, ref kube.Ref, mark int, specs bool) (calm, error) {
	writes := p.monitor.HPAWrites(p.namespace, "").Count
	var result calm
	now := p.monitor.Reconciles(ref)
	// An object that was failing before may be retried once more before the operator sees the change.
	stale := specs && mark > 0 && now.Streak > 0 && !outside.Unreachable(now.Error)
	// decided needs no barrier, which an object that keeps the operator busy would hold up.
	decided := func() bool {
		now = p.monitor.Reconciles(ref)
		if !stale && now.LastFailed > mark && now.LastFailed == now.Started && lasts(now) {
			result.failure = now.Error
		}
		result.runaway = p.monitor.HPAWrites(p.namespace, "").Count-writes >= runawayWrites
		return result != calm{}
	}
	for round := 1; !decided(); round++ {
		before, caughtUp := now, p.monitor.OperatorCaughtUp(specs && round == 1)
		if err := p.monitor.Await(ctx, func() bool { passed := isClosed(caughtUp); return decided() || passed }); err != nil || result != (calm{}) {
			return result, err
		}
		if stale = false; now.Streak == 0 || now.LastFailed < before.Started {
			if now.Started == before.Started || round >= restlessRounds {
				break
			}
			continue
		}
		// No retry comes for an object that is gone.
		if object, err := p.client.Get(ctx, ref); object == nil {
			return calm{}, err
		}
		round = 1
		if err := p.monitor.Await(ctx, func() bool { return decided() || now.Started > now.LastFailed }); err != nil {
			return result, err
		}
	}
	return result, nil
}

// awaitLull lets a change to a failing object fall between two retries, as a person's would.
// A retry that is under way can pick up half of the change: in KEDA 2.14 to 2.16 it then rebuilds
// the scaler of an object that is being deleted, which hides the stale-scaler bug.
func (p *player) awaitLull(ctx context.Context, ref kube.Ref) error {
	if object := p.followed[ref]; object == nil || object.failure == "" || outside.Unreachable(object.failure) {
		return nil
	}
	streak := lullStreak
	if p.part.Scenario.RunsAlone() {
		streak = quietLullStreak
	}
	return p.monitor.Await(ctx, func() bool {
		now := p.monitor.Reconciles(ref)
		return now.Streak >= streak && now.LastFailed == now.Started
	})
}

func lasts(r keda.Reconciles) bool {
	// This can only be inconclusive, and each further try may hold a worker for seconds.
	if outside.Unreachable(r.Error) {
		return true
	}
	// A progress report. If the HPA controller gets in its way, it goes on until KEDA's next poll.
	if strings.Contains(r.Error, "paused replicas are being scaled") {
		return false
	}
	span := lastingSpan
	if strings.Contains(r.Error, "the object has been modified") || strings.Contains(r.Error, "already exists") {
		span = staleCacheSpan
	}
	return r.Streak >= lastingStreak && r.Span >= span
}
