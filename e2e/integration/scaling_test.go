//go:build e2e

package integration_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

const pullRequests = "../../examples/pull-requests"

func TestEachTriggerIsTriedAlone(t *testing.T) {
	run := checkOnNewest(t, "testdata/check/triggers.yaml", "--load", "0,100")
	for name, want := range map[string][]string{
		"masked": {"600000:6 1000000:10", "420:6 700:10"},
		"ratio":  {"12:6 20:10 20000:10", "12:1 20:1 20000:1"},
		// KEDA takes a trigger on a queue's rate for active whenever that queue has messages, so 50 wakes it.
		"one-server": {"50:1 51:1 600:6 1000:10", "1:1 12:6 20:10", "500:0 501:1 6000:6 10000:10", "1:1 6:6 10:10"},
	} {
		cell := run.cells["default/"+name]
		got := lo.Map(cell.Triggers, func(trigger matrix.Trigger, _ int) string {
			return replicasByLoad(matrix.Cell{Scaling: trigger.Scaling})
		})
		assert.Equal(t, want, got, run.output)
		assert.NotContains(t, cell.Warnings, matrix.NeverScalesUp, name)
	}
	assert.Contains(t, run.output, "trigger 3 (metrics-api) alone wakes at load 501, and reaches the maximum of 10 by load 10000")
	assert.Equal(t, []matrix.Warning{matrix.EditDeletesJobs}, run.cells["default/abrupt"].Warnings)
	assert.Empty(t, run.cells["default/gradual"].Warnings)
}

// withChanges returns a repository that holds the example on main, and some patches in its work tree.
func withChanges(t *testing.T, patches ...string) (dir string) {
	dir = t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(pullRequests+"/repository")))
	commands := [][]string{{"init", "--initial-branch=main"}, {"add", "."}, {"-c", "user.name=test", "-c", "user.email=test@example.test", "commit", "--message=base"}}
	for _, patch := range patches {
		path, err := filepath.Abs(filepath.Join(pullRequests, patch+".patch"))
		require.NoError(t, err)
		commands = append(commands, []string{"apply", path})
	}
	for _, args := range commands {
		command := exec.Command("git", append([]string{"-C", dir}, args...)...)
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	return dir
}

func TestPullRequests(t *testing.T) {
	for patch, want := range map[string]struct {
		status int
		says   string
	}{
		"faulty/threshold-tenfold":    {0, "orders.*1000 → 4 instead of 40"},
		"faulty/maximum-cut":          {0, "orders.*1000 → 4 instead of 40"},
		"faulty/trigger-removed":      {0, `web.*trigger 2 \(cpu\) is removed`},
		"faulty/threshold-behind-cpu": {0, "web.*on trigger 1 alone → 2 replicas instead of"},
		"faulty/secret-renamed":       {1, `orders.*Secret "broker", which the base has`},
		"faulty/fallback-removed":     {0, "web.*server down → 12 replicas instead of 5"},
		"faulty/slow-scale-up":        {0, "orders.*the way up to 40 takes [6-9] min"},
		"faulty/replicas-in-git":      {0, "orders.*replicas-in-git"},
		"faulty/open-all-weekend":     {0, "reports.*Friday 07:00 to Sunday 21:00"},
		"faulty/left-paused":          {0, "orders.*it is paused"},

		"harmless/new-image": {}, "harmless/comment": {}, "harmless/defaults-written-out": {}, "harmless/triggers-reordered": {}, "harmless/file-renamed": {},
	} {
		t.Run(patch, func(t *testing.T) {
			t.Parallel()
			run := checkOnNewest(t, withChanges(t, patch), "--base", "main")
			assert.Equal(t, want.status, run.status, run.output)
			page, err := os.ReadFile(filepath.Join(run.out, "report.md"))
			require.NoError(t, err)
			summary, _, _ := strings.Cut(string(page), "<details>")
			assert.LessOrEqual(t, strings.Count(summary, "\n"), 10)
			if want.says == "" {
				assert.NotContains(t, summary, "shop/")
			} else {
				assert.Regexp(t, want.says, strings.ReplaceAll(summary, `\`, ""))
			}
		})
	}
}

func TestATeamsOwnTests(t *testing.T) {
	run := checkOnNewest(t, withChanges(t, "faulty/slow-scale-up", "faulty/fallback-removed"), "--expect", pullRequests+"/tests.yaml", "--load", "0,1000", "--timeline")
	assert.Equal(t, 1, run.status)
	run.assertOutcomes(t, map[string]matrix.Outcome{"shop/orders": matrix.Wrong, "shop/web": matrix.Wrong, "shop/reports": matrix.Created})
	assert.Regexp(t, `^\S+tests.yaml:5: at load 500 it has \d+ replicas after 2 min, and the test expects 20, which takes \d min[^;]*$`, run.cells["shop/orders"].Message)
	assert.Regexp(t, `^\S+tests.yaml:8: at server down it has 12 replicas, and the test expects 5$`, run.cells["shop/web"].Message)

	timeline := run.cells["shop/orders"].Timeline
	require.NotNil(t, timeline, run.output)
	assert.Equal(t, 40, lo.LastOrEmpty(timeline.Up).Replicas)
	assert.Zero(t, lo.LastOrEmpty(timeline.Down).Replicas)
	assert.InDelta(t, 300, lo.LastOrEmpty(timeline.Down).Seconds, float64(timeline.Precision), "its cooldownPeriod")
}
