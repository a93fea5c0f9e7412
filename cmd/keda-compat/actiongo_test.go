package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func minorOfGoMod(t *testing.T) string {
	text, err := os.ReadFile("../../go.mod")
	require.NoError(t, err)
	return string(regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindSubmatch(text)[1])
}

// goArchive holds a go command that "builds" a program which writes down the Go that built it.
func goArchive(t *testing.T, version string) []byte {
	script := fmt.Sprintf("#!/bin/sh\nmkdir -p \"${6%%/*}\"\necho \"#!/bin/sh\necho %s $GOTOOLCHAIN $GOMODCACHE >built-with\" >\"$6\"\nchmod +x \"$6\"\n", version)
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	require.NoError(t, files.WriteHeader(&tar.Header{Name: "go/bin/go", Mode: 0o755, Size: int64(len(script))}))
	_, err := files.Write([]byte(script))
	require.NoError(t, err)
	require.NoError(t, files.Close())
	require.NoError(t, zipped.Close())
	return archive.Bytes()
}

// serveGo plays Go's download page, and returns the variable that leads to it.
func serveGo(t *testing.T, appended string, versions ...string) string {
	mux := http.NewServeMux()
	var releases []map[string]any
	for _, version := range versions {
		archive := goArchive(t, version)
		name := version + ".tar.gz"
		file := map[string]string{"filename": name, "os": "linux", "arch": runtime.GOARCH, "kind": "archive", "sha256": fmt.Sprintf("%x", sha256.Sum256(archive))}
		releases = append(releases, map[string]any{"version": version, "stable": true, "files": []any{file}})
		mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(append(archive, appended...)) })
	}
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(releases) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return "KEDA_COMPAT_GO_DOWNLOADS=" + server.URL
}

func TestTheActionBuildsWithAGoOfItsOwn(t *testing.T) {
	minor := "go" + minorOfGoMod(t)
	temp := t.TempDir()
	require.NoError(t, runStep(t, "install", temp, serveGo(t, "", "go1.99.0", minor+".9", minor+".10", minor+".0"), "GOMODCACHE=/callers"))
	assert.Regexp(t, "^"+minor+`\.10 local `+regexp.QuoteMeta(temp), linesOf(t, temp, "built-with")[0])
	left, err := filepath.Glob(filepath.Join(temp, "keda-compat-go-*"))
	require.NoError(t, err)
	assert.Empty(t, left)

	for _, step := range actionSteps(t) {
		assert.NotContains(t, step.Uses, "setup-go")
		assert.NotRegexp(t, `GITHUB_(PATH|ENV)`, step.Run)
	}
}

func TestTheActionRefusesAGoThatIsNotAsListed(t *testing.T) {
	for _, downloads := range []string{serveGo(t, "changed", "go"+minorOfGoMod(t)+".1"), serveGo(t, "", "go1.99.0")} {
		temp := t.TempDir()
		require.Error(t, runStep(t, "install", temp, downloads))
		assert.NoFileExists(t, filepath.Join(temp, "built-with"))
	}
}

func TestAReleaseIsBuiltWithTheNewestPatchOfGo(t *testing.T) {
	workflow, err := os.ReadFile("../../.github/workflows/release.yml")
	require.NoError(t, err)
	assert.Regexp(t, `go-version: "`+minorOfGoMod(t)+`"\s+check-latest: true`, string(workflow))
}
