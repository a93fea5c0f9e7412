// Package matrix holds the versions that can be tested, and the results of testing them.
package matrix

import (
	"cmp"
	_ "embed"
	"os"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

//go:embed matrix.yaml
var builtIn []byte

// Matrix is the content of matrix.yaml. Both version lists run from oldest to newest.
type Matrix struct {
	FormatVersion int               `yaml:"formatVersion"`
	Etcd          Etcd              `yaml:"etcd"`
	Kubernetes    []Kubernetes      `yaml:"kubernetes"`
	KEDA          []KEDA            `yaml:"keda"`
	Incompatible  []Incompatibility `yaml:"incompatible"`
}

// Etcd names the process backend's etcd for each source.
type Etcd struct {
	Release  Version `yaml:"release"`
	Packages Version `yaml:"packages"`
}

// Kubernetes is one minor version, and where each source gets it.
type Kubernetes struct {
	Minor Version `yaml:"minor"`
	// Release is the patch that the release source runs, and NodeDigest pins its kindest/node image.
	Release    Version `yaml:"release"`
	NodeDigest string  `yaml:"nodeDigest"`
	// Packages is the patch that the packages source runs: conda-forge's build, unless Compile.
	Packages Version `yaml:"packages"`
	Compile  bool    `yaml:"compile"`
	// ControllerManager, if set, is a conda-forge build that the packages source runs instead.
	ControllerManager Version `yaml:"controllerManager"`
}

// KEDA is one release, or a checkout of KEDA's repository.
type KEDA struct {
	Version  Version  `yaml:"version"`
	Window   *Window  `yaml:"window"`
	Programs Programs `yaml:"programs"`
	// Bumps are the modules, with versions, that it needs raised to run under a current Go.
	Bumps map[string]string `yaml:"bumps"`
	// Checkout is the directory to build, for a KEDA that is not a release.
	Checkout string `yaml:"-"`
	// Packages, if set, is the patch that the packages source runs in place of Version.
	Packages Version `yaml:"packages"`
	// OtherPatches are further patches of the minor that "all" selects.
	OtherPatches []Version `yaml:"otherPatches"`
}

// Window is the range of Kubernetes minors that a KEDA release documents as supported.
type Window struct {
	From Version `yaml:"from" json:"from"`
	To   Version `yaml:"to" json:"to"`
}

// Contains reports whether the window, which may be nil, includes a Kubernetes version.
func (w *Window) Contains(kubernetes Version) bool {
	return w != nil && w.From.Minor().Compare(kubernetes.Minor()) <= 0 && kubernetes.Minor().Compare(w.To.Minor()) <= 0
}

// Programs are KEDA's commands. Webhooks is nil for a release that has none.
type Programs struct {
	Operator *Program `yaml:"operator"`
	Adapter  *Program `yaml:"adapter"`
	Webhooks *Program `yaml:"webhooks"`
}

// Program is a Go package in KEDA's module, and the flags that it needs outside a pod.
type Program struct {
	Package string   `yaml:"package"`
	Flags   []string `yaml:"flags"`
}

// RateLimitFlags returns the flags that raise the program's limit on requests to the API server.
// There are none for a release whose limit is fixed.
func (p *Program) RateLimitFlags() []string {
	return lo.Filter(p.Flags, func(flag string, _ int) bool { return strings.HasPrefix(flag, "--kube-api-") })
}

// Incompatibility names pairs that are expected not to work at all.
type Incompatibility struct {
	Kubernetes Range  `yaml:"kubernetes"`
	KEDA       Range  `yaml:"keda"`
	Cause      string `yaml:"cause"`
}

// Pair is one Kubernetes version with one KEDA version.
type Pair struct {
	Kubernetes Kubernetes
	KEDA       KEDA
}

func (p Pair) String() string { return string(p.Kubernetes.Minor + "/" + p.KEDA.Version) }

// ExpectedIncompatibility returns the entry that covers the versions, or nil.
func (m *Matrix) ExpectedIncompatibility(kubernetes, keda Version) *Incompatibility {
	for i, entry := range m.Incompatible {
		if entry.Kubernetes.Contains(kubernetes) && entry.KEDA.Contains(keda) {
			return &m.Incompatible[i]
		}
	}
	return nil
}

// Load reads a matrix file, or the built-in one if path is empty.
func Load(path string) (*Matrix, error) {
	data := builtIn
	if path != "" {
		var err error
		if data, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	var m Matrix
	root, err := yamlfile.Decode(data, &m)
	if err == nil {
		err = m.validate(root)
	}
	if err != nil {
		return nil, yamlfile.In(cmp.Or(path, "matrix.yaml"), err)
	}
	slices.SortFunc(m.Kubernetes, func(a, b Kubernetes) int { return a.Minor.Compare(b.Minor) })
	slices.SortFunc(m.KEDA, func(a, b KEDA) int { return a.Version.Compare(b.Version) })
	return &m, nil
}

func (m *Matrix) validate(root *yaml.Node) error {
	switch {
	case m.FormatVersion != 1:
		return yamlfile.At(yamlfile.Find(root, "formatVersion"), "this release reads `formatVersion: 1`; set that, or upgrade keda-compat")
	case len(m.Kubernetes) == 0 || len(m.KEDA) == 0:
		return yamlfile.At(root, "list at least one version under each of kubernetes and keda")
	case !m.Etcd.Release.hasPatch() || !m.Etcd.Packages.hasPatch():
		return yamlfile.At(yamlfile.Find(root, "etcd"), "etcd needs release and packages, each a full version such as 3.4.16")
	}
	for i, k := range m.Kubernetes {
		at := yamlfile.Find(root, "kubernetes", i)
		if !k.Release.hasPatch() || !k.Packages.hasPatch() || k.Release.Minor() != k.Minor || k.Packages.Minor() != k.Minor {
			return yamlfile.At(at, "give minor (such as 1.30), and one of its patches (such as 1.30.3) for each of release and packages")
		}
		if slices.ContainsFunc(m.Kubernetes[:i], func(earlier Kubernetes) bool { return earlier.Minor == k.Minor }) {
			return yamlfile.At(at, "Kubernetes %s is listed twice; keep one entry", k.Minor)
		}
	}
	for i, k := range m.KEDA {
		at := yamlfile.Find(root, "keda", i)
		switch {
		case !k.Version.hasPatch():
			return yamlfile.At(at, "give a full version, such as 2.12.1")
		case k.Packages != "" && !k.Packages.isPatchOf(k.Version):
			return yamlfile.At(at, "packages must be a patch of KEDA %s, such as %[1]s.0", k.Version.Minor())
		case slices.ContainsFunc(k.OtherPatches, func(other Version) bool { return !other.isPatchOf(k.Version) }):
			return yamlfile.At(at, "otherPatches must be patches of KEDA %s, such as %[1]s.0", k.Version.Minor())
		case k.Programs.Operator == nil || k.Programs.Adapter == nil:
			return yamlfile.At(at, "KEDA %s needs programs.operator and programs.adapter", k.Version)
		case k.Window != nil && (k.Window.From == "" || k.Window.To.Compare(k.Window.From) < 0):
			return yamlfile.At(at, "the window of KEDA %s needs from and to, the older version first", k.Version)
		case slices.ContainsFunc(m.KEDA[:i], func(earlier KEDA) bool { return earlier.Version == k.Version }):
			return yamlfile.At(at, "KEDA %s is listed twice; keep one entry", k.Version)
		}
	}
	return nil
}
