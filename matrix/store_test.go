package matrix_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

const contractCell = `{"scenario": "s", "kubernetes": "1.26.15", "keda": "2.12.1", "backend": "process",
 "outcome": "loop", "verdict": "known-issue", "message": "m", "warnings": []}`

func resultsFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func TestFormat1OpensWhole(t *testing.T) {
	const frozen = "testdata/results-format-1.json"
	want, err := os.ReadFile(frozen)
	require.NoError(t, err)
	results, err := matrix.ReadResults(frozen)
	require.NoError(t, err)

	for _, name := range []string{"results.json", "results.json.gz"} {
		path := filepath.Join(t.TempDir(), "new", name)
		require.NoError(t, results.Write(path))
		stored, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, name == "results.json", json.Valid(stored))

		reread, err := matrix.ReadResults(path)
		require.NoError(t, err)
		var got strings.Builder
		require.NoError(t, reread.Encode(&got))
		assert.JSONEq(t, string(want), got.String())
	}
}

func TestReadResultsAccepts(t *testing.T) {
	plain := `{"formatVersion": 1, "cells": [` + contractCell + "]}\n"
	for name, content := range map[string]string{
		"only the contract's fields": plain,
		"added fields":               strings.ReplaceAll(plain, "{", `{"added": [{}], `),
		"a byte-order mark and CRLF": "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16, as from PowerShell": "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
	} {
		t.Run(name, func(t *testing.T) {
			results, err := matrix.ReadResults(resultsFile(t, "results.json", content))
			require.NoError(t, err)
			require.Len(t, results.Cells, 1)
			assert.Equal(t, matrix.Loop, results.Cells[0].Outcome)
		})
	}
}

func TestReadResultsRefuses(t *testing.T) {
	secondCell := func(old, replacement string) string {
		return "{\"formatVersion\": 1, \"cells\": [\n" + contractCell + ",\n" + strings.Replace(contractCell, old, replacement, 1) + "]}"
	}
	for name, c := range map[string]struct{ content, want string }{
		"an empty file":     {"", "r.json:1: not valid JSON"},
		"a cut file":        {"{\n\"cells\": [\n{", "r.json:3: not valid JSON"},
		"other JSON":        {`{"name": "a package"}`, "r.json:1: not a results file"},
		"a list":            {`[1]`, "r.json:1: the value cannot be a JSON array"},
		"null":              {`null`, "not a results file"},
		"no cells":          {`{"formatVersion": 1}`, "not a results file"},
		"a newer format":    {`{"cells": {"a": 1}, "formatVersion": 2}`, "r.json has formatVersion 2, and this release reads 1; upgrade"},
		"a quoted format":   {`{"formatVersion": "1", "cells": []}`, "r.json:1: formatVersion cannot be a JSON string"},
		"a number for text": {secondCell(`"m"`, "1"), "r.json:5: cell 2: message cannot be a JSON number; correct"},
		"no scenario":       {secondCell(`"s"`, `""`), "r.json:4: cell 2: scenario is missing"},
		"a bad Kubernetes":  {secondCell("1.26.15", "latest"), `r.json:4: cell 2: kubernetes is "latest"`},
		"a bad KEDA":        {secondCell("2.12.1", ""), `r.json:4: cell 2: keda is ""`},
		"a bad outcome":     {secondCell("loop", "fine"), `outcome is "fine", not one of [incompatible`},
		"a bad verdict":     {secondCell("known-issue", "known"), `verdict is "known", not one of [ok`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := matrix.ReadResults(resultsFile(t, "r.json", c.content))
			require.ErrorContains(t, err, c.want)
		})
	}
	_, err := matrix.ReadResults(resultsFile(t, "r.json.gz", contractCell))
	require.ErrorContains(t, err, "r.json.gz: gzip: invalid header")
	_, err = matrix.ReadResults(filepath.Join(t.TempDir(), "absent.json"))
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestWriteSortsByNumberAndWritesNoNull(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.json")
	results := resultsOf("a 1.30.3 2.10.1 kind created", "b 1.9.1 2.10.1 kind created", "a 1.30.3 2.9.3 kind created", "a 1.9.1 2.10.1 kind created")
	unchanged := cellLines(results.Cells)
	for _, r := range []*matrix.Results{{}, results} {
		require.NoError(t, r.Write(path))
		stored, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.NotContains(t, string(stored), "null")
	}
	reread, err := matrix.ReadResults(path)
	require.NoError(t, err)
	assert.Equal(t, []string{unchanged[3], unchanged[1], unchanged[2], unchanged[0]}, cellLines(reread.Cells))
	assert.Equal(t, unchanged, cellLines(results.Cells))
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	path := resultsFile(t, "results.json", "old")
	results := resultsOf("a 1.30.3 2.10.1 kind created")
	results.Cells[0].Evidence.HPA = json.RawMessage("{")
	require.ErrorContains(t, results.Write(path), "writing "+path)

	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(stored))
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, files, 1)
}

func TestThePublishedRunOpens(t *testing.T) {
	results, err := matrix.Published()
	require.NoError(t, err)
	assert.NotEqual(t, 1, verdict.ExitStatus(results), "it has an unexpected cell")
}

func TestResultsPastALimitAreRefused(t *testing.T) {
	var member bytes.Buffer
	compressed := gzip.NewWriter(&member)
	_, err := compressed.Write(bytes.Repeat([]byte(" "), 1<<20))
	require.NoError(t, errors.Join(err, compressed.Close()))
	for name, content := range map[string]string{
		"2-GiB.json.gz": strings.Repeat(member.String(), 2048),
		"values.json":   `{"formatVersion": 1, "cells": [{"warnings": [` + strings.Repeat(`"",`, 10_000_001) + `""]}]}`,
		"cell.json":     `{"formatVersion": 1, "cells": [{"message": "` + strings.Repeat("a", 8<<20) + `"}]}`,
		"cells.json":    `{"formatVersion": 1, "cells": [` + strings.Repeat(`{},`, 200_000) + `{}]}`,
	} {
		_, err := matrix.ReadResults(resultsFile(t, name, content))
		require.ErrorContains(t, err, "it is too large", name)
		require.ErrorContains(t, err, name)
	}
}
