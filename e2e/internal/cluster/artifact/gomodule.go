package artifact

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// goModule is a tagged module that the go command has downloaded.
type goModule struct {
	Path, Version, Dir, GoMod, Error string
}

// goEnv builds for Linux whatever the host is, and keeps temporary files inside the cache.
func goEnv(scratch string) []string {
	return []string{"CGO_ENABLED=0", "GOOS=linux", "GOWORK=off", "GOTMPDIR=" + scratch}
}

func downloadModule(ctx context.Context, scratch, path, version string) (goModule, error) {
	var module goModule
	// Without a go.mod here, the go command would use any module that encloses the cache.
	if err := os.WriteFile(filepath.Join(scratch, "go.mod"), []byte("module build\n"), 0o644); err != nil {
		return module, err
	}
	output, err := runClient(ctx, scratch, goEnv(scratch), "go", "mod", "download", "-json", path+"@"+version)
	if json.Unmarshal(output, &module) == nil && module.Error != "" {
		return module, errors.New(withoutHosts(module.Error))
	}
	return module, err
}

// writeBuildModule makes dir a module that depends on upstream with upstream's own pins.
// `go install` cannot do that: it refuses a module that has replace lines.
// Replacements by a directory, which only Kubernetes has, become stagingVersion.
func writeBuildModule(dir string, upstream goModule, stagingVersion string, bumps map[string]string) error {
	text, err := os.ReadFile(upstream.GoMod)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(upstream.GoMod, text, nil)
	if err != nil {
		return err
	}
	errs := []error{file.AddModuleStmt("build"), file.AddRequire(upstream.Path, upstream.Version)}
	file.DropToolchainStmt()
	for _, replace := range file.Replace {
		if strings.HasPrefix(replace.New.Path, ".") {
			errs = append(errs, file.AddReplace(replace.Old.Path, replace.Old.Version, replace.Old.Path, stagingVersion))
		}
	}
	for path, version := range bumps {
		errs = append(errs, file.AddReplace(path, "", path, version))
	}
	file.Cleanup()
	sums, err := os.ReadFile(filepath.Join(upstream.Dir, "go.sum"))
	errs = append(errs, err)
	errs = append(errs, os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(file.Syntax), 0o644))
	errs = append(errs, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644))
	return errors.Join(errs...)
}

// goBuild is one run of `go build` for one command.
type goBuild struct {
	dir, scratch string
	flags        []string
	// stamps are the linker's -X settings.
	stamps []string
}

func (b goBuild) run(ctx context.Context, pkg, output string) error {
	args := append([]string{"build", "-trimpath", "-buildvcs=false", "-gcflags=all=-dwarf=false"}, b.flags...)
	args = append(args, "-ldflags=-s -w -X "+strings.Join(b.stamps, " -X "), "-o", output, pkg)
	_, err := runClient(ctx, b.dir, goEnv(b.scratch), "go", args...)
	return err
}
