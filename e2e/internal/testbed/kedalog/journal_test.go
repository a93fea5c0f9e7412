package kedalog

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

var app = kube.Ref{Kind: "ScaledObject", Namespace: "shop", Name: "app"}

func line(columns ...string) string { return "2026-01-01T00:00:00Z\t" + strings.Join(columns, "\t") }

func TestOnlyFailuresInARowCount(t *testing.T) {
	for style, lines := range map[string]struct{ start, failure string }{
		"current": {
			line("INFO", "Reconciling ScaledObject", `{"controller": "scaledobject", "ScaledObject": {"name":"app"}, "namespace": "shop", "name": "app"}`),
			line("ERROR", "Reconciler error", `{"controller": "scaledobject", "namespace": "shop", "name": "app", "error": "bad"}`),
		},
		"2.4": {
			line("INFO", "controllers.ScaledObject", "Reconciling ScaledObject", `{"ScaledObject.Namespace": "shop", "ScaledObject.Name": "app"}`),
			line("ERROR", "controller", "Reconciler error", `{"controller": "scaledobject", "name": "app", "namespace": "shop", "error": "bad"}`),
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			journal := NewJournal()
			for _, text := range []string{lines.start, lines.failure, lines.start, lines.start, lines.failure, lines.start, lines.failure} {
				time.Sleep(time.Second)
				journal.AddLine(artifact.Operator, text)
			}
			got := journal.Reconciles(app)
			assert.Equal(t, []any{4, 4, trace.Failures{Error: "bad", InARow: 2, Seconds: 2}}, []any{got.Started, got.LastFailed, got.Failures}, style)
			assert.Zero(t, journal.Reconciles(kube.Ref{Kind: "ScaledJob", Namespace: "shop", Name: "app"}))

			journal.Forget("shop")
			journal.AddLine(artifact.Operator, lines.start)
			assert.Zero(t, journal.Reconciles(app))
		})
	}
}

func TestEachReleaseHasItsOwnLineForAFailedRead(t *testing.T) {
	const object = `"scaledObject.Namespace": "shop", "scaledObject.Name": "app"`
	journal := NewJournal()
	journal.AddLine(artifact.Adapter, `E0101 00:00:00.000000 31 provider.go:124] adapter "msg"="error getting metric for scaler" "error"="bad \"zone\"" "scaledObject.Name"="app" "scaledObject.Namespace"="shop" "scaler"={}`)
	for _, text := range []string{
		line("ERROR", "scalehandler", "Error getting scale decision", `{"scaledobject.Name": "app", "scaledObject.Namespace": "shop", "error": "bad \"zone\""}`),
		line("ERROR", "scale_handler", "error getting metric for trigger", `{`+object+`, "error": "bad \"zone\""}`),
		line("INFO", "fallback", "Suppressing error, using fallback metrics", `{`+object+`, "suppressedError": "bad \"zone\""}`),
		line("ERROR", "scaleexecutor", "error setting ready condition", `{`+object+`, "error": "conflict"}`),
	} {
		journal.AddLine(artifact.Operator, text)
	}
	assert.Equal(t, map[string]int{`bad "zone"`: 4}, journal.FailedReads(app))
}

func TestPanicsAreToldFromTalkOfPanics(t *testing.T) {
	const words = "runtime error: index out of range [0] with length 0"
	for _, text := range []string{
		"panic: " + words + " [recovered]",
		"2026/01/01 00:00:00 http: panic serving 127.0.0.1:51234: " + words,
		line("INFO", "Observed a panic in reconciler: "+words, `{"namespace": "shop"}`),
		line("ERROR", "Observed a panic", `{"namespace": "shop", "panic": "`+words+`", "stacktrace": "..."}`),
		line("ERROR", "Reconciler error", `{"namespace": "shop", "error": "panic: `+words+` [recovered]"}`),
	} {
		assert.True(t, parseEntry(text).isPanic(), text)
		assert.Equal(t, "panic: "+words, parseEntry(text).panicText())
	}
	assert.False(t, parseEntry(line("ERROR", "Reconciler error", `{"error": "no scaler found for type: panic: "}`)).isPanic())
}

func TestAPanicStaysTheLastWordsWithItsNamespace(t *testing.T) {
	journal := NewJournal()
	for _, text := range []string{line("INFO", "Observed a panic in reconciler: boom", `{"namespace": "shop"}`), "panic: boom [recovered]",
		"\tkeda/pkg/scalers/azure_blob_scaler.go:193 +0x9a", "\tkeda/pkg/scalers/other_scaler.go:1"} {
		journal.AddLine(artifact.Operator, text)
	}
	journal.AddLine(artifact.Operator, line("ERROR", "something else", `{}`))
	assert.Equal(t, LastWords{Words: "panic: boom", IsPanic: true, Namespace: "shop", Scaler: "azure-blob", Recent: Recent{"shop"}}, journal.LastWords(artifact.Operator))
	journal.NoteRestart(artifact.Operator)
	assert.Zero(t, journal.LastWords(artifact.Operator))
}

func TestAPanicKeepsTheNamespacesThatCameJustBefore(t *testing.T) {
	journal := NewJournal()
	for _, namespace := range "abcdefghijhh!k" {
		text := line("INFO", "Scaling Jobs", `{"namespace": "`+string(namespace)+`"}`)
		if namespace == '!' {
			text = "panic: boom"
		}
		journal.AddLine(artifact.Operator, text)
	}
	assert.Equal(t, Recent{"h", "j", "i", "g", "f", "e", "d", "c"}, journal.LastWords(artifact.Operator).Recent)
}

func TestOnlyKEDAsOwnStartUpShowsIncompatibility(t *testing.T) {
	const missing = `"error": "no matches for kind \"HorizontalPodAutoscaler\" in version \"autoscaling/v2\""`
	journal := NewJournal()
	journal.AddLine(artifact.Operator, line("ERROR", "Reconciler error", `{"namespace": "shop", `+missing+`}`))
	assert.Nil(t, journal.Incompatible())
	journal.AddLine(artifact.Webhooks, line("ERROR", "setup", "unable to create webhook", `{`+missing+`}`))
	assert.Contains(t, journal.Incompatible().Words, "autoscaling/v2")
}

func TestOnlyKEDAsSuccessfulHPAWritesCount(t *testing.T) {
	journal := NewJournal()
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
