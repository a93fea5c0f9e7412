package matrix

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func builtInMatrix(t *testing.T) *Matrix {
	m, err := Load("")
	require.NoError(t, err)
	return m
}

func selected(t *testing.T, m *Matrix, kubernetes, keda string) string {
	pairs, err := m.Select(kubernetes, keda)
	require.NoError(t, err)
	return fmt.Sprint(pairs)
}

func TestSelect(t *testing.T) {
	m := builtInMatrix(t)
	for _, test := range [][3]string{
		{"1.26", "", "[1.26/2.12.1]"},
		{"v1.21, 1.30,", "", "[1.21/2.8.2 1.30/2.17.3]"},
		{"1.20", "2.4", "[1.20/2.4.0]"},
		{"1.30", "2.9-2.10", "[1.30/2.9.3 1.30/2.10.1]"},
		{"1.26", "default,2.12.1,2.8.0", "[1.26/2.8.0 1.26/2.12.1]"},
	} {
		assert.Equal(t, test[2], selected(t, m, test[0], test[1]))
	}
	for _, test := range [][3]string{
		{"1.3", "", `unknown Kubernetes version "1.3"; choose from 1.20, `},
		{"1.26", "2.1", `unknown KEDA version "2.1"`},
		{"1.30-1.21", "", "write 1.21-1.30"},
		{"1.21.3-1.22", "", "between minor versions"},
		{"1.26", "./nowhere", "not a checkout of KEDA"},
	} {
		_, err := m.Select(test[0], test[1])
		assert.ErrorContains(t, err, test[2])
	}
}

func TestAPatchIsNeverSubstituted(t *testing.T) {
	pairs, err := builtInMatrix(t).Select("1.30.1", "2.16.0")
	require.NoError(t, err)
	k := pairs[0].Kubernetes
	assert.Equal(t, []Version{"1.30.1", "1.30.1", "2.16.0"}, []Version{k.Release, k.Packages, pairs[0].KEDA.Version})
	assert.Empty(t, k.NodeDigest)
}

func TestAnySpellingSelectsExactlyTheVersionsNamed(t *testing.T) {
	m, random := builtInMatrix(t), rand.New(rand.NewPCG(26, 12))
	spell := func(i int) string { return []string{"", "v", " "}[random.IntN(3)] + string(m.Kubernetes[i].Minor) }
	for range 500 {
		named := map[int]bool{}
		var list []string
		for range 1 + random.IntN(4) {
			from := random.IntN(len(m.Kubernetes))
			to, term := from, spell(from)
			if random.IntN(2) == 0 {
				to += random.IntN(len(m.Kubernetes) - from)
				term += "-" + spell(to)
			}
			list = append(list, term)
			for i := from; i <= to; i++ {
				named[i] = true
			}
		}
		pairs, err := m.Select(strings.Join(list, ","), "")
		require.NoError(t, err, list)
		require.Len(t, pairs, len(named), list)
		for i, k := range m.Kubernetes {
			if !named[i] {
				continue
			}
			pair := pairs[0]
			pairs = pairs[1:]
			require.Equal(t, k, pair.Kubernetes, list)
			require.True(t, pair.KEDA.Window.Contains(k.Minor) || pair.KEDA.Version == m.KEDA[len(m.KEDA)-1].Version)
			for _, other := range m.KEDA {
				require.False(t, other.Window.Contains(k.Minor) && other.Version.Compare(pair.KEDA.Version) > 0, "%s is newer than %s", other.Version, pair)
			}
		}
	}
}

func TestRangesCoverWholeMinors(t *testing.T) {
	for r, want := range map[Range][]bool{
		"":            {true, true, true, true},
		"<2.12":       {true, false, false, false},
		"<=2.12":      {true, true, true, false},
		">2.12":       {false, false, false, true},
		"2.9-2.12":    {true, true, true, false},
		"2.9 || 2.20": {true, false, false, true},
	} {
		for i, version := range []Version{"2.9.3", "2.12.1", "2.12.1+abc.edited-01", "2.20.2"} {
			assert.Equal(t, want[i], r.Contains(version), "%q and %s", r, version)
		}
	}
}

// This text is format 1 as released, and must load in every later release.
const firstFormat = `formatVersion: 1
etcd: {release: 3.5.21, packages: 3.4.16}
kubernetes:
  - {minor: 1.30, release: 1.30.13, nodeDigest: "sha256:00", packages: 1.30.3, compile: true, controllerManager: 1.29.4}
keda:
  - version: 2.16.1
    window: {from: 1.29, to: 1.30}
    bumps: {example.com/module: v1.0.0}
    programs:
      operator: {package: cmd/operator, flags: [--a]}
      adapter: {package: cmd/adapter}
      webhooks: {package: cmd/webhooks}
incompatible:
  - {kubernetes: "<1.23", keda: ">=2.9", cause: No API.}
`

func loadText(t *testing.T, text string) (*Matrix, error) {
	path := filepath.Join(t.TempDir(), "own.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return Load(path)
}

func TestTheFirstFormatLoadsHoweverItIsSaved(t *testing.T) {
	for _, text := range []string{firstFormat, "\ufeff---\n" + strings.ReplaceAll(firstFormat, "\n", "\r\n") + "---\n"} {
		m, err := loadText(t, text)
		require.NoError(t, err)
		assert.Equal(t, []Kubernetes{{"1.30", "1.30.13", "sha256:00", "1.30.3", true, "1.29.4"}}, m.Kubernetes)
		assert.Equal(t, "[1.30/2.16.1]", selected(t, m, "1.30", ""))
		assert.Equal(t, "No API.", m.ExpectedIncompatibility("1.22.4", "2.16.1").Cause)
	}
}

func TestABrokenMatrixNamesItsLine(t *testing.T) {
	for _, test := range [][3]string{
		{"window:", "windows:", `own.yaml:7: unknown key "windows"; the keys here are bumps, otherPatches, packages, programs, version, window`},
		{"packages: 1.30.3", "packages: 1.3.3", "own.yaml:4: give minor"},
		{`"<1.23"`, "soon", `own.yaml:14: "soon" is not a version range`},
		{"    window:", "    packages: 2.15.0\n    window:", "own.yaml:6: packages must be a patch of KEDA 2.16"},
		{"    window:", "    otherPatches: [2.16]\n    window:", "own.yaml:6: otherPatches must be patches of KEDA 2.16"},
		{"compile: true", "compile: maybe", "own.yaml:4: compile must be true or false"},
		{"formatVersion: 1", "formatVersion: 2", "own.yaml:1: this release reads"},
	} {
		_, err := loadText(t, strings.Replace(firstFormat, test[0], test[1], 1))
		assert.ErrorContains(t, err, test[2])
	}
}

func TestAnEditChangesACheckoutsVersion(t *testing.T) {
	m, dir := builtInMatrix(t), t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	write("go.mod", "module github.com/kedacore/keda/v2\n")
	write("CHANGELOG.md", "## Unreleased\n## v2.16.1\n## v2.16.0\n")
	before := selected(t, m, "1.30", dir)
	assert.Regexp(t, `^\[1\.30/2\.16\.1\+edited-\w{8}]$`, before)
	write("fix.go", "package fix\n")
	assert.NotEqual(t, before, selected(t, m, "1.30", dir))
}
