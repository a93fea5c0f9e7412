package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func writeScript(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
}

func TestADifferenceOnKEDAsMainIsReportedAndFailsNothing(t *testing.T) {
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, "tool"), `#!/bin/sh
echo "$*" >>"$OUT/calls"
case $1 in
run) exit 1 ;;
diff) echo "cpu-twice: loop → created"; exit "$DIFF" ;;
esac
`)
	step := func(name, diffStatus string) error {
		cmd := exec.Command("../../scripts/nightly.sh", name)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "KEDA_COMPAT_BINARY=" + dir + "/tool", "OUT=" + dir, "KEDA_CHECKOUT=./main", "DIFF=" + diffStatus}
		return cmd.Run()
	}
	require.NoError(t, step("report", ""))
	assert.Contains(t, linesOf(t, dir, "site/unreleased.md"), "Not run: its job left no comparison.")
	for _, line := range linesOf(t, dir, "calls") {
		assert.NotContains(t, line, "./main", "the judged results must not expect it")
	}

	require.EqualError(t, step("unreleased", "3"), "exit status 3", "nothing was compared")
	require.NoError(t, step("unreleased", "1"))
	require.NoError(t, step("report", ""))
	assert.Contains(t, linesOf(t, dir, "site/unreleased.md"), "    cpu-twice: loop → created")
}

func TestTheNightlyExplorationIsPublicAndSeededByTheDate(t *testing.T) {
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, "tool"), "#!/bin/sh\necho \"$*\" >\"$OUT/calls\"\n")
	writeScript(t, filepath.Join(dir, "date"), "#!/bin/sh\necho 20270102\n")
	cmd := exec.Command("../../scripts/nightly.sh", "explore")
	cmd.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "KEDA_COMPAT_BINARY=" + dir + "/tool", "OUT=" + dir, "KEDA_CHECKOUT=./main"}
	require.NoError(t, cmd.Run())
	assert.Contains(t, linesOf(t, dir, "calls"), "explore --k8s=newest --keda=newest,./main --for=30m --seed=20270102 --source=release --public --out="+dir+"/explored")
}

func TestAnArchiveForMacOSHoldsTheLinuxBuildToo(t *testing.T) {
	dir := t.TempDir()
	script, err := os.ReadFile("../../scripts/dist.sh")
	require.NoError(t, err)
	writeScript(t, filepath.Join(dir, "scripts", "dist.sh"), string(script))
	writeScript(t, filepath.Join(dir, "bin", "go"), "#!/bin/sh\nmkdir -p \"${5%/*}\" && echo \"$GOOS/$GOARCH\" >\"$5\"\n")
	cmd := exec.Command("sh", "-ec", "scripts/dist.sh; for archive in dist/*.tar.gz; do tar -xzf $archive; done")
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + dir + "/bin:" + os.Getenv("PATH"), "VERSION=v1"}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)

	assert.Equal(t, []string{"darwin/arm64"}, linesOf(t, dir, "keda-compat_v1_darwin_arm64/keda-compat"))
	assert.Equal(t, []string{"linux/arm64"}, linesOf(t, dir, "keda-compat_v1_darwin_arm64/keda-compat-linux"))
	assert.NoFileExists(t, filepath.Join(dir, "keda-compat_v1_linux_arm64", "keda-compat-linux"))
	assert.Len(t, linesOf(t, dir, "dist/SHA256SUMS"), 4)
}
