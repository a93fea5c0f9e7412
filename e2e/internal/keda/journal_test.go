package keda

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

func line(columns ...string) Entry {
	return parseEntry("2026-01-01T00:00:00Z\t" + strings.Join(columns, "\t"))
}

func TestAStreakCountsOnlyFailuresInARow(t *testing.T) {
	for style, lines := range map[string]struct{ start, failure Entry }{
		"current": {
			line("INFO", "Reconciling ScaledObject", `{"controller": "scaledobject", "ScaledObject": {"name":"app"}, "namespace": "shop", "name": "app"}`),
			line("ERROR", "Reconciler error", `{"controller": "scaledobject", "namespace": "shop", "name": "app", "error": "bad"}`),
		},
		"2.4": {
			line("INFO", "controllers.ScaledObject", "Reconciling ScaledObject", `{"ScaledObject.Namespace": "shop", "ScaledObject.Name": "app"}`),
			line("ERROR", "controller", "Reconciler error", `{"controller": "scaledobject", "name": "app", "namespace": "shop", "error": "bad"}`),
		},
	} {
		t.Run(style, func(t *testing.T) {
			journal, clock := newJournal(), time.Unix(0, 0)
			for _, entry := range []Entry{lines.start, lines.failure, lines.start, lines.start, lines.failure, lines.start, lines.failure} {
				clock = clock.Add(time.Second)
				journal.addLine(artifact.Operator, entry, clock)
			}
			got := journal.Reconciles(kube.Ref{Kind: "ScaledObject", Namespace: "shop", Name: "app"})
			assert.Equal(t, []any{4, 4, 2, "bad", 2 * time.Second}, []any{got.Started, got.LastFailed, got.Streak, got.Error, got.Span})
			assert.Zero(t, journal.Reconciles(kube.Ref{Kind: "ScaledJob", Namespace: "shop", Name: "app"}))
		})
	}
}

func TestPanicsAreToldFromTalkOfPanics(t *testing.T) {
	const words = "runtime error: index out of range [0] with length 0"
	for _, entry := range []Entry{
		parseEntry("panic: " + words + " [recovered]"),
		parseEntry("2026/01/01 00:00:00 http: panic serving 127.0.0.1:51234: " + words),
		line("INFO", "Observed a panic in reconciler: "+words, `{"namespace": "shop"}`),
		line("ERROR", "Observed a panic", `{"namespace": "shop", "panic": "`+words+`", "stacktrace": "..."}`),
		line("ERROR", "Reconciler error", `{"namespace": "shop", "error": "panic: `+words+` [recovered]"}`),
	} {
		assert.True(t, entry.isPanic(), entry.Line)
		assert.Equal(t, "panic: "+words, entry.panicText())
	}
	assert.False(t, line("ERROR", "Reconciler error", `{"error": "no scaler found for type: panic: "}`).isPanic())
}

func TestOnlyKEDAsOwnStartUpShowsIncompatibility(t *testing.T) {
	const missing = `"error": "no matches for kind \"HorizontalPodAutoscaler\" in version \"autoscaling/v2\""`
	assert.True(t, line("ERROR", "controller-runtime.source", "if kind is a CRD", `{`+missing+`}`).showsIncompatibility())
	journal := newJournal()
	journal.addLine(artifact.Webhooks, line("ERROR", "setup", "unable to create webhook", `{`+missing+`}`), time.Now())
	assert.Contains(t, journal.incompatibility.Words, "autoscaling/v2")
	assert.False(t, line("ERROR", "Reconciler error", `{"namespace": "shop", `+missing+`}`).showsIncompatibility())
}

func TestOnlyKEDAsSuccessfulHPAWritesCount(t *testing.T) {
	journal := newJournal()
	const keda = "system:serviceaccount:keda:keda-operator"
	for _, write := range []struct {
		user, subresource string
		code              int
	}{{keda, "", 201}, {keda, "", 200}, {keda, "", 422}, {keda, "status", 200}, {"admin", "", 200}} {
		var event auditEvent
		require.NoError(t, json.Unmarshal([]byte(`{"objectRef": {"resource": "horizontalpodautoscalers", "namespace": "shop", "name": "h"}}`), &event))
		event.User.Name, event.Object.Subresource, event.Status.Code = write.user, write.subresource, write.code
		journal.addAudit(event)
	}
	assert.Equal(t, 2, journal.HPAWrites("shop", "h").Count)
}

func TestIdleNeedsEveryAddedItemFinished(t *testing.T) {
	page := func(adds, done string) []byte {
		return []byte(`workqueue_adds_total{name="scaledobject"} ` + adds + "\n" + `workqueue_adds_total{name="cert-rotator"} 9` + "\n" +
			`workqueue_work_duration_seconds_count{controller="scaledobject",name="scaledobject"} ` + done + "\n")
	}
	assert.True(t, isIdle(page("7", "7")))
	assert.False(t, isIdle(page("7", "6")))
	assert.False(t, isIdle(append(page("7", "7"), `controller_runtime_active_workers{controller="scaledjob"} 1`...)))
	assert.False(t, isIdle([]byte("404 page not found")))
}

func TestARoundUnderWayReleasesNoOneWhoAskedLater(t *testing.T) {
	started, finish := make(chan bool), make(chan struct{})
	var rounds atomic.Int32
	b := newBarrier(func(_ context.Context, thorough bool) error {
		started <- thorough
		<-finish
		rounds.Add(1)
		return nil
	})
	go b.serve(t.Context())
	first := b.request(false)
	assert.False(t, <-started)
	second, third := b.request(true), b.request(false)
	finish <- struct{}{}
	<-first
	assert.True(t, <-started)
	select {
	case <-second:
		t.Fatal("released by a round that began before the request")
	default:
	}
	finish <- struct{}{}
	<-second
	<-third
	assert.EqualValues(t, 2, rounds.Load())
}
