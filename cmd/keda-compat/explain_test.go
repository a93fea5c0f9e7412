package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func runExplain(t *testing.T, stdin string, args ...string) (status int, output string) {
	var out strings.Builder
	status = execute(t.Context(), append([]string{"explain"}, args...), strings.NewReader(stdin), &out, &out)
	return status, out.String()
}

func TestExplainExitsByWhatItFinds(t *testing.T) {
	const known = "MinReplicaCount=12 must be less than MaxReplicaCount=10"
	redirected, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(known + "\r\n")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	writeResults(t, "results.json", "a")
	for name, c := range map[string]struct {
		stdin  string
		args   []string
		status int
		want   string
	}{
		"a message":       {"", []string{known}, 0, "min-above-max"},
		"without quotes":  {"", strings.Fields(known), 0, "min-above-max"},
		"from PowerShell": {redirected, []string{"-"}, 0, "min-above-max"},
		"unknown":         {"", []string{"no host setting given"}, 1, "keda-compat check"},
		"words":           {"", []string{"stabilization"}, 1, "only share words"},
		"other results":   {"", []string{known, "--results", "results.json"}, 1, "No known problem"},
		"nothing":         {" \n", []string{"-"}, 2, "nothing to explain"},
		"too much":        {strings.Repeat("a", maxLogBytes+1), []string{"-"}, 2, "limit of 64 MiB"},
	} {
		status, output := runExplain(t, c.stdin, c.args...)
		assert.Equal(t, c.status, status, name)
		assert.Contains(t, output, c.want, name)
	}
}

func TestReportOfAnUpgrade(t *testing.T) {
	t.Chdir(t.TempDir())
	writeResults(t, "results.json", "a")
	for line, want := range map[string]int{
		"--from 1.24/2.10 --to 1.30/2.17 --format markdown -o plan.md":               0,
		"--from 1.24/2.10 --to 1.30/2.18":                                            3,
		"--from 1.24/2.10":                                                           2,
		"--from 1.24/2.10 --to 1.30/2.17 --format html -o plan.html":                 2,
		"results.json --from 1.26/2.12 --to 1.27/2.12 --format json -o results.json": 2,
	} {
		status, _, _ := call(t, "report "+line)
		assert.Equal(t, want, status, line)
	}
	plan, err := os.ReadFile("plan.md")
	require.NoError(t, err)
	assert.Contains(t, string(plan), "### transfer-ownership: rejected → crash")
	assert.NoFileExists(t, "plan.html")
}
