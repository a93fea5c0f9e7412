package selection

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func selectWithNotices(t *testing.T, kubernetes, keda string) (matrix.Version, string) {
	m, err := matrix.Load("")
	require.NoError(t, err)
	m.Kubernetes = append(m.Kubernetes, matrix.Kubernetes{Minor: "1.99"})
	pairs, err := m.Select(kubernetes, keda)
	require.NoError(t, err)
	return pairs[0].KEDA.Version, strings.Join(Notices(m, keda, pairs), "\n")
}

func TestOnlyAGuessedKEDAGetsANotice(t *testing.T) {
	newest, notices := selectWithNotices(t, "1.99", "newest")
	assert.Empty(t, notices)
	for _, keda := range []string{"", "default,newest"} {
		guessed, notices := selectWithNotices(t, "1.99", keda)
		assert.Equal(t, newest, guessed)
		assert.Equal(t, "notice: no KEDA release documents Kubernetes 1.99 yet, so it gets the newest, "+string(newest.Minor()), notices)
	}
	_, notices = selectWithNotices(t, "1.30", "")
	assert.Empty(t, notices)
}

func TestACheckoutFollowsTheNewestTagThatLeadsToIt(t *testing.T) {
	dir := t.TempDir()
	git := func(line string) {
		cmd := exec.Command("git", strings.Fields("-c user.name=test -c user.email=test@example.com "+line)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module github.com/kedacore/keda/v2\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "CHANGELOG.md"), []byte("## v2.20.2\n"), 0o600))
	for _, line := range []string{"init", "add .", "commit -m first"} {
		git(line)
	}
	version, notices := selectWithNotices(t, "1.30", dir)
	assert.Regexp(t, `^2\.20\.2\+\w{12}$`, version)
	assert.Contains(t, notices, "git fetch --tags")

	for _, line := range []string{"tag v2.9.0", "tag v2.21.0", "tag v2.22.0-rc1", "commit --allow-empty -m second",
		"checkout -b hotfix", "commit --allow-empty -m fix", "tag v2.21.1", "checkout -"} {
		git(line)
	}
	version, notices = selectWithNotices(t, "1.30", dir)
	assert.Regexp(t, `^2\.21\.0\+\w{12}$`, version)
	assert.Empty(t, notices)
}
