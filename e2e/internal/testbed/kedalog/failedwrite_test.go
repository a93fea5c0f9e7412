package kedalog

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

func TestOnlyTheLastAttemptToScaleCounts(t *testing.T) {
	reader := NewReader(nil, nil, func(string, string) {})
	answer := func(verb, object string, code int, response string) *trace.FailedWrite {
		const line = `{"verb": %q, "objectRef": {"namespace": "shop", %s}, "responseStatus": {"code": %d}, "responseObject": {%s}}`
		reader.add("", fmt.Appendf(nil, line, verb, object, code, response))
		return reader.Notes("shop").FailedWrite
	}
	const scale = `"resource": "pools", "subresource": "scale"`
	tooMany := &trace.FailedWrite{Code: 422, Words: "too many"}
	assert.Equal(t, tooMany, answer("update", scale, 422, `"message": "too many"`))
	assert.Equal(t, tooMany, answer("update", scale, 409, `"message": "modified"`))
	assert.Equal(t, tooMany, answer("get", scale, 200, ""))
	assert.Nil(t, answer("update", scale, 200, ""))
	assert.Equal(t, 1, reader.Notes("shop").HPAPasses)

	refused := answer("create", `"resource": "jobs"`, 422, `"message": "Job export-k7p2z is invalid", "details": {"name": "export-k7p2z"}`)
	assert.Equal(t, &trace.FailedWrite{OfJob: true, Code: 422, Words: "Job export-xxxxx is invalid"}, refused)
}
