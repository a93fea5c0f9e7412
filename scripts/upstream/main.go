// Upstream prints, as Markdown, the lines that matrix.yaml lacks for KEDA's newer releases and
// kind's newer node images.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/keda-compat/keda-compat/matrix"
)

const timeout = 5 * time.Minute

func main() {
	keda := flag.String("keda", "ghcr.io/kedacore/keda", "the `repository` of KEDA's operator image")
	nodes := flag.String("nodes", "kindest/node", "the `repository` of kind's node images")
	flag.Parse()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	m, err := matrix.Load("")
	var text string
	if err == nil {
		text, err = describe(ctx, m, *keda, *nodes)
	}
	cancel()
	if err != nil {
		fmt.Fprintln(os.Stderr, "upstream:", err)
		os.Exit(1)
	}
	fmt.Print(text)
}

func describe(ctx context.Context, m *matrix.Matrix, keda, nodes string) (string, error) {
	kedaLines, err := lackingKEDA(ctx, m, keda)
	if err != nil {
		return "", err
	}
	nodeLines, err := lackingNodes(ctx, m, nodes)
	if err != nil {
		return "", err
	}
	if kedaLines+nodeLines == "" {
		return "matrix.yaml has upstream's newest KEDA releases and node images.\n", nil
	}
	return "## Upstream has releases that matrix.yaml lacks\n" + under("keda", kedaLines) + under("kubernetes", nodeLines) +
		"\ndocs/versions.md says what to do after adding them.\n", nil
}

func under(key, lines string) string {
	if lines == "" {
		return ""
	}
	return fmt.Sprintf("\nUnder `%s`:\n\n```yaml\n%s```\n", key, lines)
}

func lackingKEDA(ctx context.Context, m *matrix.Matrix, repository string) (string, error) {
	var listed []matrix.Version
	for _, release := range m.KEDA {
		listed = append(listed, release.Version)
	}
	_, lacking, err := newerTags(ctx, repository, listed)
	var lines strings.Builder
	for _, found := range lacking {
		if found.replaces != "" {
			fmt.Fprintf(&lines, "  # In the entry of %s:\n    version: %s\n", found.replaces, found.version)
		} else {
			fmt.Fprintf(&lines, "  - {version: %s, programs: *current} # add the window that keda.sh documents\n", found.version)
		}
	}
	return lines.String(), err
}

func lackingNodes(ctx context.Context, m *matrix.Matrix, repository string) (string, error) {
	var listed []matrix.Version
	for _, kubernetes := range m.Kubernetes {
		listed = append(listed, kubernetes.Release)
	}
	images, lacking, err := newerTags(ctx, repository, listed)
	var lines strings.Builder
	for _, found := range lacking {
		image, err := remote.Head(images.Tag(found.tag), remote.WithContext(ctx))
		if err != nil {
			return "", err
		}
		pin := fmt.Sprintf("    release: %s\n    nodeDigest: %s\n", found.version, image.Digest)
		if found.replaces != "" {
			fmt.Fprintf(&lines, "  # In the entry of %s:\n%s", found.replaces.Minor(), pin)
		} else {
			fmt.Fprintf(&lines, "  - minor: %q\n%s    packages: %s\n    compile: true\n", found.version.Minor(), pin, found.version)
		}
	}
	return lines.String(), err
}

// newer is the last patch of a minor. It replaces a listed one, unless the minor is new.
type newer struct {
	tag               string
	version, replaces matrix.Version
}

var releaseTag = regexp.MustCompile(`^v?(\d{1,4}\.\d{1,4}\.\d{1,4})$`)

// newerTags passes over the old minors that the matrix leaves out. It asks anonymously.
func newerTags(ctx context.Context, repository string, listed []matrix.Version) (name.Repository, []newer, error) {
	images, err := name.NewRepository(repository)
	if err != nil {
		return images, nil, err
	}
	tags, err := remote.List(images, remote.WithContext(ctx))
	if err != nil {
		return images, nil, fmt.Errorf("listing %s: %w", repository, err)
	}
	var releases []newer
	for _, tag := range tags {
		if match := releaseTag.FindStringSubmatch(tag); match != nil {
			releases = append(releases, newer{tag: tag, version: matrix.Version(match[1])})
		}
	}
	if releases == nil {
		return images, nil, fmt.Errorf("%s lists no release at all", repository)
	}
	slices.SortFunc(releases, func(a, b newer) int { return b.version.Compare(a.version) })
	releases = slices.CompactFunc(releases, func(a, b newer) bool { return a.version.Minor() == b.version.Minor() })
	var lacking []newer
	for _, release := range slices.Backward(releases) {
		newest := listed[len(listed)-1]
		for _, version := range listed {
			if version.Minor() == release.version.Minor() {
				release.replaces, newest = version, version
			}
		}
		if release.version.Compare(newest) > 0 {
			lacking = append(lacking, release)
		}
	}
	return images, lacking, nil
}
