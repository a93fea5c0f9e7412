// Package apitest holds the released Go API to its promise, by compiling frozen code that uses it.
package apitest

import (
	"go/build"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	// An import, unlike a call of go build, cannot be answered by a stale cached test result.
	_ "github.com/keda-compat/keda-compat/internal/apitest/testdata/v1"
)

// The frozen code is compiled inside this module, where it could reach what an outsider cannot.
func TestTheFrozenCodeImportsNothingInternal(t *testing.T) {
	frozen, err := build.ImportDir("testdata/v1", 0)
	require.NoError(t, err)
	for _, path := range frozen.Imports {
		assert.NotContains(t, strings.Split(path, "/"), "internal", path)
	}
}
