package scalersource

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, files map[string]string) (*Source, error) {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, tree))
	return Read(dir)
}

func TestAReleaseWithoutDescriptionsGoesByTheStringsOfItsScalers(t *testing.T) {
	source, err := read(t, map[string]string{
		"pkg/scalers/shop_queue_scaler.go":      "package scalers\n// inComment\nvar a = m[\"length\"]\ntype b struct{ C int `keda:\"name=depth, optional\"` }",
		"pkg/scalers/shop_queue_scaler_test.go": `package scalers; var _ = "inTest"`,
		"pkg/scalers/till_scaler.go":            `package scalers; import "keda/authentication"; var _ = "drawer"`,
		"pkg/scalers/authentication/modes.go":   `package authentication; var _ = "authModes"`,
		"apis/annotations.go":                   `package apis; const paused = "example.com/paused"`,
	})
	require.NoError(t, err)
	for key, want := range map[string]bool{"length": true, "lengthFromEnv": true, "depth": true, "inComment": false, "inTest": false, "drawer": false, "authModes": false} {
		assert.Equal(t, want, source.MayRead("shop-queue", key), key)
	}
	assert.True(t, source.MayRead("till", "authModes"))
	assert.True(t, source.Has("example.com/paused"))
	assert.False(t, source.Has("example.com/paused-for-lunch"))
	assert.Empty(t, source.Parameters("shop-queue"))
}

func TestDescriptionsAreRead(t *testing.T) {
	source, err := read(t, map[string]string{"schema/generated/any.json": `{"scalers": [{"type": "till", "parameters": [
		{"name": "mode", "allowedValue": ["a", "b"], "default": "a", "metadataVariableReadable": true, "deprecated": "gone"}]}]}`})
	require.NoError(t, err)
	assert.Equal(t, []Parameter{{Name: "mode", Default: "a", Allowed: []string{"a", "b"}, InMetadata: true, Removed: "gone"}}, source.Parameters("till"))
	assert.True(t, source.MayRead("till", "mode"))

	_, err = read(t, map[string]string{"schema/generated/any.json": "<html>"})
	assert.ErrorContains(t, err, "schema/generated/any.json")
}

func TestASourceThatCouldNotBeHadHidesNoFinding(t *testing.T) {
	var source *Source
	assert.True(t, source.MayRead("till", "mode"))
	assert.True(t, source.Has("till"))
}
