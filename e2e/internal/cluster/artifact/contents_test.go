package artifact

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// cachedProgram is an entry that holds a real program.
type cachedProgram struct {
	*testing.T
	cache *Cache
	bytes []byte
	fills int
	said  strings.Builder
}

func newCachedProgram(t *testing.T) (p *cachedProgram, path string) {
	program, err := os.ReadFile("/bin/sh")
	require.NoError(t, err)
	p = &cachedProgram{T: t, bytes: program}
	p.cache = &Cache{dir: t.TempDir(), say: func(format string, args ...any) { fmt.Fprintf(&p.said, format, args...) }}
	return p, p.get()
}

func (p *cachedProgram) get() string {
	dir, err := p.cache.Get(p.Context(), "entry", "filling", func(dir, _ string) error {
		p.fills++
		return os.WriteFile(filepath.Join(dir, "program"), p.bytes, 0o755)
	})
	require.NoError(p, err)
	return filepath.Join(dir, "program")
}

func TestADamagedEntryIsNamedAndMadeAgain(t *testing.T) {
	halve := func(p *cachedProgram, path string) error { return os.Truncate(path, int64(len(p.bytes)/2)) }
	for want, damage := range map[string]func(p *cachedProgram, path string) error{
		"bytes instead of":        halve,
		"program is missing":      func(_ *cachedProgram, path string) error { return os.Remove(path) },
		"is no longer executable": func(_ *cachedProgram, path string) error { return os.Chmod(path, 0o644) },
		"program has changed": func(p *cachedProgram, path string) error {
			return errors.Join(os.WriteFile(path, make([]byte, len(p.bytes)), 0o755), os.Chtimes(path, time.Time{}, time.Unix(1, 0)))
		},
		"no record of its files": func(_ *cachedProgram, path string) error {
			return os.Remove(filepath.Join(filepath.Dir(path), contentsFile))
		},
	} {
		t.Run(want, func(t *testing.T) {
			p, path := newCachedProgram(t)
			require.NoError(t, damage(p, path))
			again, err := os.ReadFile(p.get())
			require.NoError(t, err)
			assert.True(t, string(p.bytes) == string(again))
			assert.Equal(t, 2, p.fills)
			assert.Contains(t, p.said.String(), want)
			assert.NoDirExists(t, p.cache.staging("entry"))
		})
	}
}

func TestACopiedEntryStaysAndIsWatchedFromThenOn(t *testing.T) {
	p, path := newCachedProgram(t)
	require.NoError(t, os.Chtimes(path, time.Time{}, time.Unix(1, 0)))
	p.get()
	assert.Equal(t, 1, p.fills)

	require.NoError(t, os.WriteFile(path, make([]byte, len(p.bytes)), 0o755))
	p.get()
	assert.Equal(t, 2, p.fills)
}

func TestAWarmEntryIsNotRead(t *testing.T) {
	p, path := newCachedProgram(t)
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.NoError(t, errors.Join(os.WriteFile(path, make([]byte, len(p.bytes)), 0o755), os.Chtimes(path, time.Time{}, info.ModTime())))
	p.get()
	assert.Equal(t, 1, p.fills)
}

func TestAnEntryThatLacksANeededFileAndCannotBeMadeAgainSaysBoth(t *testing.T) {
	p, path := newCachedProgram(t)
	_, err := p.cache.Get(t.Context(), "entry", "filling", func(string, string) error { return errors.New("no network") }, "webhooks")
	require.ErrorContains(t, err, "webhooks is missing")
	require.ErrorContains(t, err, "no network")
	assert.FileExists(t, path)
}
