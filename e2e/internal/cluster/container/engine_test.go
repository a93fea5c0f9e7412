package container

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// onlyClient leaves one program on the PATH, which answers by the cases of a shell's `case`.
func onlyClient(t *testing.T, name, cases string) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\ncase $1 in "+cases+" esac\n"), 0o700))
	t.Setenv("PATH", dir)
	t.Setenv("KIND_EXPERIMENTAL_PROVIDER", "")
}

func TestWhyAnEngineIsPassedOver(t *testing.T) {
	for cases, want := range map[string]string{
		`ps) echo "Cannot connect to the Docker daemon" >&2; exit 1;;`:       "docker is not running",
		`ps) echo "permission denied while trying to connect" >&2; exit 1;;`: "docker gives this user no permission",
		`--version) echo "podman version 4.9.3";;`:                           "docker is an alias of podman",
	} {
		onlyClient(t, Docker, cases)
		_, err := Find(t.Context())
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "podman is not installed")
	}
}

func TestAnEngineTellsItsSizeAndWhetherItIsRootless(t *testing.T) {
	for info, want := range map[string]Engine{
		`{"NCPU": 3, "MemTotal": 8589934592, "SecurityOptions": ["name=seccomp,profile=default"]}`: {Docker, false, 3, 8},
		`{"NCPU": 3, "MemTotal": 8589934592, "SecurityOptions": ["name=rootless"]}`:                {Docker, true, 3, 8},
		`{"host": {"cpus": 5, "memTotal": 2147483648, "security": {"rootless": true}}}`:            {Podman, true, 5, 2},
	} {
		onlyClient(t, want.Name, "info) echo '"+info+"';;")
		engine, err := Find(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, engine)
	}
}
