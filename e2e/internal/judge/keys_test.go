package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/matrix"
)

func withUnmatched(key trace.UnmatchedKey) events {
	return state(trace.State{Kind: "ScaledJob", Ready: true, UnmatchedKeys: []trace.UnmatchedKey{key}})
}

func TestAnUnreadKeyIsQuotedOnce(t *testing.T) {
	typo := withUnmatched(trace.UnmatchedKey{Type: "aws-sqs-queue", Key: "queueLenght", Words: "unmatched"})
	for name, judgement := range map[string]Judgement{
		"its own":        judgedAsChecked(typo),
		"in a variation": judgedAsChecked(sound, varied(typo)),
		"in both":        judgedAsChecked(typo, varied(typo)),
	} {
		assert.Equal(t, matrix.Created, judgement.Outcome, name)
		assert.Equal(t, []matrix.Quote{{From: "operator", Text: "unmatched", Warning: matrix.UnreadKey, Key: "queueLenght"}}, judgement.Evidence.Quotes, name)
	}
	assert.Empty(t, judged(typo).Warnings, "a scenario gets none")
}

func TestAKeyThatKEDAMayReadGetsNoWarning(t *testing.T) {
	for _, key := range []trace.UnmatchedKey{
		{Type: "rabbitmq", Key: "vhostName", Blank: true},
		{Type: "redis", Key: "passwordFromEnv"},
		{Type: "external-push", Key: "anything"},
		{Type: "aws-sqs-queue", Key: "identityOwner"},
		{Type: "azure-queue", Key: "cloud"},
		{Type: "sumologic", Key: "query.A"},
	} {
		assert.Empty(t, judgedAsChecked(withUnmatched(key)).Warnings, key)
	}
	assert.True(t, isUnread(trace.UnmatchedKey{Type: "redis", Key: "cloud"}), "only some scalers read it")
}
