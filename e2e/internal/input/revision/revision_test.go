package revision

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func run(t *testing.T, args ...string) {
	output, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// inRepository makes one with two commits, a staged change and an unstaged one.
func inRepository(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", fstest.MapFS{"apps/a.yaml": {Data: []byte("first")}, ".gitattributes": {Data: []byte("apps export-ignore")}}))
	run(t, "init", "--initial-branch=main")
	run(t, "add", ".")
	run(t, "commit", "--message=first")
	for _, text := range []string{"second", "staged", "unstaged"} {
		require.NoError(t, os.WriteFile("apps/a.yaml", []byte(text), 0o600))
		switch text {
		case "second":
			run(t, "commit", "--all", "--message=second")
		case "staged":
			run(t, "add", ".")
		}
	}
}

func allFiles(t *testing.T) map[string]string {
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		found[path] = string(content)
		return err
	}))
	return found
}

func TestARevisionIsLaidOutWithoutTouchingTheRepository(t *testing.T) {
	inRepository(t)
	before := allFiles(t)
	base, err := Open("main~1", []string{"apps"})
	require.NoError(t, err)
	found := base.Counterparts([]string{"apps", "new"})
	require.Len(t, found, 1)
	file := filepath.Join(found[0], "a.yaml")
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "first", string(content))
	assert.Equal(t, "apps/a.yaml:3 and base/b.yaml", base.AsInInput(file+":3 and "+filepath.Join(found[0], "../base/b.yaml")))

	require.NoError(t, base.Close())
	assert.NoFileExists(t, file)
	assert.Equal(t, before, allFiles(t))
}

func TestAnUnknownRevisionSaysWhatToFetch(t *testing.T) {
	inRepository(t)
	_, err := Open("origin/main", []string{"."})
	require.ErrorContains(t, err, "`git fetch origin main:refs/remotes/origin/main`")
	_, err = Open("--output=x", []string{"."})
	require.ErrorContains(t, err, "neither a directory nor a revision")

	origin, err := os.Getwd()
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	run(t, "clone", "--depth=1", "file://"+origin, ".")
	_, err = Open("HEAD~1", []string{"."})
	require.ErrorContains(t, err, "shallow clone; fetch it with `git fetch --unshallow`")
	_, err = Open("origin/release", []string{"."})
	require.ErrorContains(t, err, "git fetch --depth=1 origin release")
	base, err := Open("origin/main", []string{"."})
	require.NoError(t, err, "a shallow clone will do if it has the revision")
	require.NoError(t, base.Close())
}

func TestADirectoryStandsForTheCurrentOneOrForTheOnlyPath(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", fstest.MapFS{"apps/a.yaml": {}, "old/apps/a.yaml": {}, "older/a.yaml": {}}))
	for name, want := range map[string]string{"old": "old/apps", "older": "older"} {
		base, err := Open(name, []string{"apps"})
		require.NoError(t, err)
		assert.Regexp(t, "/"+want+"$", base.Counterparts([]string{"apps"})[0])
		require.NoError(t, base.Close())
		assert.DirExists(t, name)
	}
	_, err := Open("old", []string{"-"})
	require.ErrorContains(t, err, "standard input")
}
