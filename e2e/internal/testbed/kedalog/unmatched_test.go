package kedalog

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

func TestAnUnmatchedKeyBelongsToItsObject(t *testing.T) {
	const words = "Unmatched input property queueLenght in scaler rabbitmq (orders)"
	const fields = `{"type": "ScaledObject", "namespace": "shop", "name": "app"}`
	journal := NewJournal()
	for _, message := range []string{words, words, "Unmatched input"} {
		journal.AddLine(artifact.Operator, line("ERROR", "typed_config", message, fields))
	}
	assert.Equal(t, []UnmatchedKey{{Type: "rabbitmq", Key: "queueLenght", Words: words}}, journal.UnmatchedKeys(app))
	for _, other := range []kube.Ref{
		{Kind: "ScaledJob", Namespace: "shop", Name: "app"},
		{Kind: "ScaledObject", Namespace: "staging", Name: "app"},
		{Kind: "ScaledObject", Namespace: "shop", Name: "web"},
	} {
		assert.Empty(t, journal.UnmatchedKeys(other), other)
	}
	assert.Empty(t, journal.Notes("shop").Errors, "it is no failure")
	assert.Empty(t, journal.FailedReads(app))
}
