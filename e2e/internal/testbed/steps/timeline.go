package steps

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// maxTimed is how long the way up, or down, is watched, in the time of a real cluster.
const maxTimed = 2 * time.Hour

// Timing follows a copy with divided timers as a load comes and goes. The caller sets the stand-ins' load.
type Timing struct {
	*LoadTest
	seen trace.Timeline
	// behavior is the copy's, and so is divided already.
	behavior keda.Behavior
	// began and firstPass measure the HPA controller's period.
	began     time.Time
	firstPass int

	lock    sync.Mutex
	changes []change
}

// change is a new count of the replicas or Jobs.
type change struct {
	at       time.Time
	replicas int
}

// Time waits until the copy is at rest without load. The HPA controller must have its divided pace.
func (l *LoadTest) Time(ctx context.Context, asked trace.Timeline) *Timing {
	t := &Timing{LoadTest: l, seen: asked}
	var isGiven bool
	t.behavior, isGiven = l.scalable.Behavior()
	if !isGiven {
		t.behavior = keda.Behavior{
			ScaleUp:   keda.Rules{StabilizationWindowSeconds: new(0)},
			ScaleDown: keda.Rules{StabilizationWindowSeconds: new(keda.DownscaleStabilization / cluster.TimeFactor)},
		}
	}
	l.followReplicas(ctx, t.note, func() {})
	l.do(ctx, "waiting for rest", func(ctx context.Context) error {
		if err := l.setReadings(ctx, trace.LoadAt{}); err != nil {
			return err
		}
		if err := t.awaitIdle(ctx); err != nil {
			return err
		}
		// What the HPA saw as the object was made must have left its window.
		if err := t.pause(ctx, seconds(*t.behavior.ScaleUp.StabilizationWindowSeconds)); err != nil {
			return err
		}
		t.seen.From = t.latest().replicas
		t.seen.HasPods = l.target.hasPods()
		t.began = time.Now()
		t.firstPass = l.hpaPasses()
		return nil
	})
	return t
}

// awaitIdle needs only a sign of life from the HPA controller if the target has its fewest replicas already.
func (t *Timing) awaitIdle(ctx context.Context) error {
	if t.target == nil || t.target.hasPods() {
		return t.awaitControllers(ctx)
	}
	if err := t.keda.Logs.Read(ctx); err != nil {
		return err
	}
	passes := t.hpaPasses()
	if err := t.keda.Logs.Await(ctx, func() bool { return t.hpaPasses() > passes }); err != nil {
		return err
	}
	fewest := lo.FromPtr(cmp.Or(t.scalable.Spec.IdleReplicaCount, t.scalable.Spec.MinReplicaCount))
	isIdle := func() bool { return !t.latest().at.IsZero() && t.latest().replicas == fewest }
	start := time.Now()
	err := poll(ctx, func(context.Context) (bool, error) { return isIdle() || time.Since(start) > t.usualWait(), nil })
	if err != nil || isIdle() {
		return err
	}
	return t.awaitControllers(ctx)
}

// usualWait is the time within which a poll and a pass have come, unless the machine is busy.
func (t *Timing) usualWait() time.Duration {
	passes := 2 * seconds(keda.HPAPeriod) / cluster.TimeFactor
	if !t.scalable.PollsScale() {
		return passes
	}
	return passes + t.scalable.PollingInterval()
}

// Up follows the count from the moment at which the load came.
func (t *Timing) Up(ctx context.Context, since time.Time) {
	t.do(ctx, "timing the way up", func(ctx context.Context) (err error) {
		if err := t.setReadings(ctx, t.seen.LoadAt); err != nil {
			return err
		}
		t.seen.Up, err = t.follow(ctx, since, t.seen.Replicas, longestWait(t.behavior.ScaleUp))
		if err != nil || !t.goesDown() {
			return err
		}
		// A policy for the way down would otherwise count from the replicas before the way up.
		return t.pause(ctx, seconds(t.behavior.ScaleDown.LongestPeriod()))
	})
}

// goesDown is false for a ScaledJob, whose Jobs end when their work does.
func (t *Timing) goesDown() bool { return !t.seen.UpOnly && t.target != nil }

// Down follows the count from the moment at which the load went, and records the timeline.
func (t *Timing) Down(ctx context.Context, since time.Time) {
	t.do(ctx, "timing the way down", func(ctx context.Context) (err error) {
		if t.goesDown() {
			if err := t.setReadings(ctx, trace.LoadAt{}); err != nil {
				return err
			}
			wait := longestWait(t.behavior.ScaleDown)
			if t.scalable.CanScaleToZero() {
				wait = max(wait, t.scalable.CooldownPeriod())
			}
			t.seen.Down, err = t.follow(ctx, since, t.seen.From, wait)
		}
		if err == nil {
			err = t.keda.Logs.Read(ctx)
		}
		if err != nil {
			return err
		}
		if t.target != nil {
			// One more pass may be about to show.
			t.seen.Period = realSeconds(time.Since(t.began)) / (t.hpaPasses() - t.firstPass + 1)
		}
		t.trace.Add(trace.Event{Timeline: &t.seen})
		return nil
	})
}

func longestWait(rules keda.Rules) time.Duration {
	return seconds(*rules.StabilizationWindowSeconds + rules.LongestPeriod())
}

// follow returns the changes until the count is the goal, or has stayed for longer than any timer could hold it.
func (t *Timing) follow(ctx context.Context, since time.Time, goal int, longestTimer time.Duration) ([]trace.Moment, error) {
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		t.noteProgress()
		last := t.latest()
		switch {
		case last.replicas == goal:
			return true, nil
		case time.Since(since) > maxTimed/cluster.TimeFactor:
			t.seen.GaveUpAfter = int(maxTimed.Seconds())
			return true, nil
		case min(time.Since(last.at), time.Since(since)) <= longestTimer+t.usualWait():
			return false, nil
		}
		// Time alone proves nothing on a busy machine.
		err := t.awaitControllers(ctx)
		return t.latest() == last, err
	})
	t.lock.Lock()
	defer t.lock.Unlock()
	return momentsSince(t.changes, since), err
}

// awaitControllers returns once KEDA, the pods' controller and the HPA controller have all had their turn.
func (t *Timing) awaitControllers(ctx context.Context) error {
	if err := t.awaitPolls(ctx, t.object, t.usualRound().polls); err != nil || t.target == nil {
		return err
	}
	if err := t.awaitPods(ctx); err != nil {
		return err
	}
	return t.awaitHPA(ctx)
}

// pause lets one of the copy's own timers run out, which may take longer than a step is given.
func (t *Timing) pause(ctx context.Context, duration time.Duration) error {
	start := time.Now()
	return poll(ctx, func(context.Context) (bool, error) {
		t.noteProgress()
		return time.Since(start) >= duration, nil
	})
}

func (t *Timing) note(replicas int) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if len(t.changes) == 0 || t.changes[len(t.changes)-1].replicas != replicas {
		t.changes = append(t.changes, change{time.Now(), replicas})
	}
}

func (t *Timing) latest() change {
	t.lock.Lock()
	defer t.lock.Unlock()
	return lo.LastOrEmpty(t.changes)
}

// momentsSince keeps only the last of the changes within one second, as a poll makes its Jobs one by one.
func momentsSince(changes []change, since time.Time) (moments []trace.Moment) {
	for _, c := range changes {
		if !c.at.After(since) {
			continue
		}
		moment := trace.Moment{Seconds: realSeconds(c.at.Sub(since)), Replicas: c.replicas}
		if last := len(moments) - 1; last >= 0 && moments[last].Seconds == moment.Seconds {
			moments = moments[:last]
		}
		moments = append(moments, moment)
	}
	return moments
}

func seconds(count int) time.Duration { return time.Duration(count) * time.Second }

// realSeconds is what a time on this cluster stands for.
func realSeconds(divided time.Duration) int {
	return int(math.Round(divided.Seconds() * cluster.TimeFactor))
}
