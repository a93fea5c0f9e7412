package steps

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/install"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
)

var app = kube.Ref{Kind: "ScaledObject", Namespace: "shop", Name: "app"}

// pipe is a log that a test writes.
type pipe chan string

func (p pipe) Next(context.Context) (text []byte, _ error) {
	for len(p) > 0 {
		text = append(text, <-p+"\n"...)
	}
	return text, nil
}

// fakeOperator reconciles app as controller-runtime does: one at a time, with a doubling back-off.
type fakeOperator struct {
	log, audit pipe
	busy       chan struct{}
}

func (f fakeOperator) reconcile(ctx context.Context, failure func(try int) string) {
	const object = `"controller": "scaledobject", "namespace": "shop", "name": "app"`
	for try := 0; ; try++ {
		f.busy <- struct{}{}
		f.log <- "t\tINFO\tReconciling ScaledObject\t{" + object + "}"
		_ = install.Pause(ctx, 40*time.Millisecond)
		words := failure(try)
		if words != "" {
			f.log <- "t\tERROR\tReconciler error\t{" + object + `, "error": "` + words + `"}`
		}
		<-f.busy
		if words == "" || install.Pause(ctx, 5*time.Millisecond<<try) != nil {
			return
		}
	}
}

// settleOn waits for an operator that does work, for as long as a step may.
func settleOn(t *testing.T, work func(context.Context, fakeOperator)) (result trace.Reconciles, took time.Duration, err error) {
	beside(t, work, func(ctx context.Context, o operator) {
		start := time.Now()
		result, err = o.settle(ctx, app, 0, true)
		took = time.Since(start)
	})
	return result, took, err
}

func beside(t *testing.T, work func(context.Context, fakeOperator), wait func(context.Context, operator)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), stepTimeout)
		defer cancel()
		fake := fakeOperator{log: make(pipe, 100), audit: make(pipe, 100), busy: make(chan struct{}, 1)}
		logs := kedalog.NewReader(map[artifact.Component]cluster.Tail{artifact.Operator: fake.log}, fake.audit, func(string, string) {})
		go work(ctx, fake)
		synctest.Wait()
		go logs.Follow(ctx)
		o := operator{logs: logs, get: func(context.Context, kube.Ref) (*kube.Object, error) { return new(kube.Object), nil }}
		o.caughtUp = func(bool) <-chan struct{} {
			done := make(chan struct{})
			go func() {
				fake.busy <- struct{}{}
				_ = logs.Read(ctx)
				<-fake.busy
				close(done)
			}()
			return done
		}
		wait(ctx, o)
	})
}

func failingFor(tries int, words string) func(context.Context, fakeOperator) {
	return func(ctx context.Context, f fakeOperator) {
		f.reconcile(ctx, func(try int) string {
			if try < tries {
				return words
			}
			return ""
		})
	}
}

func TestAnErrorCountsOnlyOnceItHasLasted(t *testing.T) {
	for name, test := range map[string]struct {
		tries int
		words string
		lasts bool
	}{
		"success":                {0, "", false},
		"two failures":           {2, "bad", false},
		"a fault":                {99, "bad", true},
		"a conflict for seconds": {10, "the object has been modified", false},
		"a conflict for ever":    {99, "the object has been modified", true},
	} {
		result, _, err := settleOn(t, failingFor(test.tries, test.words))
		require.NoError(t, err, name)
		assert.Equal(t, test.lasts, result.Failures != nil, name)
	}
}

func TestAnAbsentServerNeedNotLast(t *testing.T) {
	result, _, err := settleOn(t, failingFor(99, "dial tcp 127.0.0.1:1: connect: connection refused"))
	require.NoError(t, err)
	assert.Less(t, result.Failures.Seconds, 0.5)
}

func TestAnAbsentServerIsSeenAlthoughTheRetriesLeaveNoGap(t *testing.T) {
	for words, isSeen := range map[string]bool{"server selection error: context deadline exceeded": true, "bad": false} {
		result, _, _ := settleOn(t, func(ctx context.Context, f fakeOperator) {
			const object = `"controller": "scaledobject", "namespace": "shop", "name": "app"`
			const started = "t\tINFO\tReconciling ScaledObject\t{" + object + "}"
			f.busy <- struct{}{}
			f.log <- started
			for install.Pause(ctx, 10*time.Second) == nil {
				f.log <- "t\tERROR\tReconciler error\t{" + object + `, "error": "` + words + `"}` + "\n" + started
			}
			<-f.busy
		})
		assert.Equal(t, isSeen, result.Failures != nil, words)
	}
}

func TestAProgressReportRunsOutOfTimeAndIsNoError(t *testing.T) {
	result, took, err := settleOn(t, failingFor(99, "ScaledObject paused replicas are being scaled"))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Nil(t, result.Failures)
	assert.Equal(t, stepTimeout, took)
}

func TestALoopThatHoldsUpTheBarrierIsSeen(t *testing.T) {
	result, _, err := settleOn(t, func(ctx context.Context, f fakeOperator) {
		f.busy <- struct{}{}
		for install.Pause(ctx, 10*time.Millisecond) == nil {
			f.audit <- `{"user": {"username": "` + cluster.KEDAUser + `"}, "objectRef": {"resource": "horizontalpodautoscalers", "namespace": "shop"}}`
		}
		<-f.busy
	})
	require.NoError(t, err)
	assert.True(t, judge.IsRunaway(result))
}

func TestAChangeWaitsForAGapOnlyWhileTheObjectFails(t *testing.T) {
	for tries, want := range map[int]int{2: 2, 99: longGapStreak} {
		beside(t, failingFor(tries, "bad"), func(ctx context.Context, o operator) {
			assert.NoError(t, o.awaitGapInRetries(ctx, app, 0, false))
			assert.Equal(t, want, o.logs.Reconciles(app).LastFailed)
		})
	}
}
