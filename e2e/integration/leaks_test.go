//go:build e2e && linux

package integration_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

func TestSecretsOfFlagsAndURLsAreNeverShown(t *testing.T) {
	helm := newServerRoom(t).install("kubernetes-helm=3.19.0")
	t.Setenv("PATH", filepath.Join(helm, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	saved := t.TempDir()
	run := runOnCheckPair(t, "", "check", "testdata/leaks", "--load", "9", "--save-scenario", saved,
		"--var", "API_TOKEN=LeakOne", "--set", "password=LeakFour", "--operator-env", "DB_PASSWORD=LeakFive")

	run.assertOutcomes(t, map[string]matrix.Outcome{
		"shop/token-in-path": matrix.Created, "shop/value-in-path": matrix.Created, "shop/slash-in-password": matrix.Created,
		"shop/key-as-user": matrix.Error, "testdata/leaks/broken": matrix.NotRun,
	})
	assert.Contains(t, run.cells["testdata/leaks/broken"].Message, "'REDACTED' does not match pattern")
	require.Len(t, run.cells["shop/token-in-path"].Triggers, 1)
	assert.Contains(t, run.cells["shop/token-in-path"].Triggers[0].Request, "/v1/REDACTED/depth")

	secrets := fmt.Sprintf("(?i)leak(one|two|three|four|five)|%x", sha256.Sum256([]byte("LeakFour")))
	run.assertNeverShown(t, secrets, saved)
	for name, cell := range run.cells {
		assert.Empty(t, cell.Fingerprint, "%s: the operator's password could be guessed from it", name)
	}
	for _, format := range report.Formats() {
		output, _ := kedaCompat(t, "report", run.out, "--format", format).CombinedOutput() // It exits with the status of the check.
		assert.Contains(t, string(output), "key-as-user", format)
		assert.NotRegexp(t, secrets, string(output), format)
	}
}
