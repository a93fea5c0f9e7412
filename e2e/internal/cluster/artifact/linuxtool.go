package artifact

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// linuxToolName is the Linux build that scripts/dist.sh puts beside the tool in an archive for macOS.
const linuxToolName = "keda-compat-linux"

// LinuxTool returns a build of this program that runs in a container.
func LinuxTool(ctx context.Context, cache *Cache) (string, error) {
	executable, err := os.Executable()
	if err != nil || runtime.GOOS == "linux" {
		return executable, err
	}
	return linuxToolFor(ctx, cache, executable, sourceDir())
}

// sourceDir is the root of the module from which this program was built.
func sourceDir() string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "../../../..")
}

// linuxToolFor takes the build beside an executable, or makes one from the source that it was built from.
func linuxToolFor(ctx context.Context, cache *Cache, executable, source string) (string, error) {
	executable, err := filepath.EvalSymlinks(executable)
	if err != nil {
		return "", err
	}
	shipped := filepath.Join(filepath.Dir(executable), linuxToolName)
	if exists(shipped) {
		return shipped, nil
	}
	content, err := os.ReadFile(executable)
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("tool-%.8x", sha256.Sum256(content))
	dir, err := cache.Get(ctx, name, "compiling keda-compat for Linux", func(dir, scratch string) error {
		_, noGo := exec.LookPath("go")
		if noGo != nil || !exists(filepath.Join(source, "go.mod")) {
			return fmt.Errorf("that needs go and the source; copy %s from the release archive to %s", linuxToolName, shipped)
		}
		if err := unchangedSince(source, executable); err != nil {
			return err
		}
		env := append(goEnv(scratch), "GOARCH="+runtime.GOARCH)
		_, err := runClient(ctx, source, env, "go", "build", "-buildvcs=false", "-race=false", "-ldflags=-s -w", "-o", filepath.Join(dir, linuxToolName), "./cmd/keda-compat")
		return err
	})
	return filepath.Join(dir, linuxToolName), err
}

// unchangedSince keeps the two builds, which call each other, from being different programs.
func unchangedSince(source, executable string) error {
	var built time.Time
	if info, err := os.Stat(executable); err == nil {
		built = info.ModTime()
	}
	return filepath.WalkDir(filepath.Join(source, "e2e"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.ModTime().After(built) {
			return fmt.Errorf("%s has changed since %s was built; build or install that again", path, executable)
		}
		return err
	})
}
