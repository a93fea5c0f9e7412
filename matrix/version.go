package matrix

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// Version is a version without a leading "v": "1.26", "1.26.15" or, for a checkout of KEDA,
// "2.16.1+3f2a9c1". It is text, so that 1.30 is never 1.3.
type Version string

var versionSyntax = regexp.MustCompile(`^[vV]?(\d{1,4}\.\d{1,4}(\.\d{1,4})?)$`)

func parseVersion(text string) (Version, error) {
	parts := versionSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return "", fmt.Errorf("%q is not a version such as 1.26 or 1.26.15", text)
	}
	return Version(parts[1]), nil
}

// UnmarshalYAML reads the version as it was typed, quoted or not.
func (v *Version) UnmarshalYAML(node *yaml.Node) (err error) {
	if *v, err = parseVersion(node.Value); err != nil {
		return yamlfile.At(node, "%v", err)
	}
	return nil
}

// Minor drops the patch number and anything after it.
func (v Version) Minor() Version {
	parsed := v.semver()
	return Version(fmt.Sprintf("%d.%d", parsed.Major(), parsed.Minor()))
}

// NextMinor is the minor that comes after this version's.
func (v Version) NextMinor() Version {
	parsed := v.semver()
	return Version(fmt.Sprintf("%d.%d", parsed.Major(), parsed.Minor()+1))
}

// Compare orders versions by number, and a checkout after the release that it follows.
func (v Version) Compare(other Version) int {
	return cmp.Or(v.semver().Compare(other.semver()), cmp.Compare(v, other))
}

// Commit is the commit of a checkout, and empty for a release.
func (v Version) Commit() string {
	_, commit, _ := strings.Cut(string(v), "+")
	return commit
}

func (v Version) hasPatch() bool { return strings.Count(string(v), ".") > 1 }

func (v Version) isPatchOf(other Version) bool { return v.hasPatch() && v.Minor() == other.Minor() }

// semver reads what is no version as 0.0.0. It tries the strict forms first because they need no
// regular expression, and a report compares versions many thousands of times.
func (v Version) semver() *semver.Version {
	text := string(v)
	if !v.hasPatch() {
		text += ".0"
	}
	if parsed, err := semver.StrictNewVersion(text); err == nil {
		return parsed
	}
	parsed, err := semver.NewVersion(string(v))
	if err != nil {
		return semver.New(0, 0, 0, "", "")
	}
	return parsed
}

// Range is a set of versions, such as "<1.27", ">=2.9, <2.13", "1.21-1.26" or "2.4 || 2.8".
// The empty range holds every version.
type Range string

// Without spaces around its hyphen, "1.21-1.26" would be read as a pre-release of 1.21.
var bareHyphen = regexp.MustCompile(`(\d)\s*[-–]\s*(v?\d)`)

func (r Range) constraints() (*semver.Constraints, error) {
	return semver.NewConstraint(bareHyphen.ReplaceAllString(cmp.Or(string(r), "*"), "$1 - $2"))
}

// UnmarshalYAML reads the range as it was typed, and refuses one that no version could be in.
func (r *Range) UnmarshalYAML(node *yaml.Node) error {
	*r = Range(strings.TrimSpace(node.Value))
	if _, err := r.constraints(); err != nil || *r == "" {
		return yamlfile.At(node, `%q is not a version range; write one in quotes, such as "<1.27", ">=2.9, <2.13" or "1.21-1.26"`, node.Value)
	}
	for _, alternative := range strings.Split(string(*r), "||") {
		bare := bareVersion.FindAllString(alternative, -1)
		if len(bare) > 1 && !strings.ContainsAny(alternative, "<>-–") {
			return yamlfile.At(node, `no version is both %s and %s; join alternatives with "||"`, bare[0], bare[1])
		}
	}
	return nil
}

var bareVersion = regexp.MustCompile(`\d+\.\d+`)

// Contains reports whether v is in the range.
func (r Range) Contains(v Version) bool {
	constraints, err := r.constraints()
	return err == nil && constraints.Check(v.semver())
}
