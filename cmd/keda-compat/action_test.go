package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

type actionStep struct{ ID, Run, Uses string }

func actionSteps(t *testing.T) []actionStep {
	text, err := os.ReadFile("../../action.yml")
	require.NoError(t, err)
	var action struct{ Runs struct{ Steps []actionStep } }
	require.NoError(t, yaml.Unmarshal(text, &action))
	return action.Runs.Steps
}

// runStep runs a step of the action as a runner does, with its files in temp.
func runStep(t *testing.T, id, temp string, env ...string) error {
	if runtime.GOOS != "linux" {
		t.Skip("the action needs Linux")
	}
	steps := actionSteps(t)
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", steps[slices.IndexFunc(steps, func(s actionStep) bool { return s.ID == id })].Run)
	cmd.Dir = temp
	cmd.Env = append(env, "PATH="+os.Getenv("PATH"), "GITHUB_ACTION_PATH="+root, "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+temp+"/output", "GITHUB_STEP_SUMMARY="+temp+"/summary")
	return cmd.Run()
}

func linesOf(t *testing.T, dir, name string) []string {
	text, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func TestTheActionSplicesNothingIntoAScript(t *testing.T) {
	for _, step := range actionSteps(t) {
		assert.NotContains(t, step.Run, "${{")
	}
}

func TestTheActionsCacheIsNamedByItsVersions(t *testing.T) {
	temp := t.TempDir()
	for _, versions := range []string{"1.30,1.31", "1.30,1.31", "1.32"} {
		require.NoError(t, runStep(t, "name", temp, "K8S="+versions))
	}
	output := linesOf(t, temp, "output")
	assert.Regexp(t, `^key=[\w-]+$`, output[0])
	assert.Equal(t, output[0], output[1])
	assert.NotEqual(t, output[0], output[2])
}

func TestTheActionPassesItsInputsOnAndFailsAsTheCheckDoes(t *testing.T) {
	const failingCheck = `#!/bin/sh
printf '%s\n' "$@" >arguments
mkdir "${4#--out=}" && echo page >"${4#--out=}/report.md"
exit 1
`
	temp := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(temp, "keda-compat"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(temp, "keda-compat", "keda-compat"), []byte(failingCheck), 0o700))

	err := runStep(t, "check", temp, "K8S=1.30", "BASELINE=old results.json", "ARGS=--no-webhooks\n--operator-env 'A=$(id) b'", "PATHS=* \"my apps\"")
	require.EqualError(t, err, "exit status 1")
	arguments := linesOf(t, temp, "arguments")
	assert.Equal(t, []string{"--k8s=1.30", "--keda=", "--baseline=old results.json", "--no-webhooks", "--operator-env", "A=$(id) b", "*", "my apps"}, arguments[4:])
	require.NoError(t, checkCommand().ParseFlags(arguments[1:]))
	assert.Equal(t, []string{"page"}, linesOf(t, temp, "summary"))
	assert.Equal(t, []string{strings.Replace(arguments[3], "--out", "results", 1)}, linesOf(t, temp, "output"))

	require.NoError(t, os.Remove(filepath.Join(temp, "arguments")))
	require.Error(t, runStep(t, "check", temp, "PATHS=apps 'unclosed"))
	assert.NoFileExists(t, filepath.Join(temp, "arguments"))
}

func TestBrokenInputIsAnnotatedOnItsLine(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GITHUB_WORKSPACE", "")
	require.NoError(t, os.WriteFile("app.yaml", []byte("apiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nspec: a: b\n"), 0o600))
	status, stdout, _ := call(t, "check app.yaml --format github")
	assert.Equal(t, 2, status)
	assert.Regexp(t, `^::error file=app.yaml,line=3,title=.*::app.yaml:3: .*\n$`, stdout)
}

func TestTheActionComparesAPullRequestWithItsBase(t *testing.T) {
	temp := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(temp, "keda-compat"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(temp, "keda-compat", "keda-compat"), []byte("#!/bin/sh\nprintf '%s\\n' \"$@\" >arguments\n"), 0o700))
	git := func(args ...string) string {
		command := exec.Command("git", append([]string{"-C", temp, "-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...)
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		output, err := command.Output()
		require.NoError(t, err, args)
		return strings.TrimSpace(string(output))
	}
	origin := t.TempDir()
	git("init", origin)
	git("-C", origin, "commit", "--allow-empty", "--message=base")
	base := git("-C", origin, "rev-parse", "HEAD")
	git("-C", origin, "commit", "--allow-empty", "--message=change")
	git("init")
	git("remote", "add", "origin", "file://"+origin)
	git("fetch", "--depth=1", "origin", "HEAD")

	require.NoError(t, runStep(t, "fetch", temp, "BASE="+base))
	assert.Equal(t, "commit", git("cat-file", "-t", base))
	require.NoError(t, runStep(t, "check", temp, "PATHS=.", "BASE="+base, "PAIR=1.30/2.17"))
	assert.Subset(t, linesOf(t, temp, "arguments"), []string{"--base=" + base, "--pair=1.30/2.17"})
	require.NoError(t, runStep(t, "check", temp, "PATHS=.", "BASE=none"))
	assert.NotContains(t, strings.Join(linesOf(t, temp, "arguments"), " "), "--base")
}
