package steps

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed/kedalog"
	"github.com/keda-compat/keda-compat/internal/keda"
)

func TestUnmatchedKeysAreSortedAndBlankOnesMarked(t *testing.T) {
	logged := []kedalog.UnmatchedKey{{Type: "redis", Key: "tls", Words: "b"}, {Type: "kafka", Key: "tls", Words: "a"}}
	triggers := []keda.Trigger{
		{Type: "redis", Metadata: map[string]string{"tls": "on"}},
		{Type: "redis"},
		{Type: "kafka", Metadata: map[string]string{"tls": " "}},
	}
	want := []trace.UnmatchedKey{{Type: "kafka", Key: "tls", Words: "a", Blank: true}, {Type: "redis", Key: "tls", Words: "b"}}
	assert.Equal(t, want, unmatchedKeys(logged, triggers))
}
