package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/input/kustomize"
	"github.com/keda-compat/keda-compat/internal/filetree"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// maxEntries ends a walk that a link has led into a whole disk.
const maxEntries = 500_000

var manifestName = regexp.MustCompile(`(?i)\.(ya?ml|json)$`)

// candidate is a file or a directory that may become a bundle.
type candidate struct {
	filetree.Entry
	form form
	// isNamed is set if the user gave its path, and not just a directory above it.
	isNamed bool
}

// readBundles returns one for each thing that the paths deploy.
func (r *reader) readBundles() ([]*bundle, error) {
	candidates, err := r.findCandidates()
	if err != nil {
		return nil, err
	}
	if err := r.checkHelmOptions(candidates); err != nil {
		return nil, err
	}
	var bundles []*bundle
	for _, c := range r.withoutParts(candidates) {
		var b *bundle
		switch {
		case c.Path == "-":
			b = r.readStdin()
		case c.form == kustomization:
			b = r.newBundle(kustomization, c.Path, c.Real)
			r.build(b, kustomize.Target{})
		case c.form == chart:
			b = r.render(c.Entry)
		default:
			b = r.readPlain(c)
		}
		if b != nil {
			bundles = append(bundles, b)
		}
	}
	bundles = r.withoutStrays(r.followFlux(bundles), candidates)
	for _, b := range bundles {
		if b.err != nil {
			return nil, b.err
		}
	}
	return bundles, nil
}

// findCandidates returns each once, however many ways lead to it.
func (r *reader) findCandidates() (candidates []candidate, err error) {
	position := map[string]int{}
	add := func(c candidate) {
		if i, isKnown := position[c.Real]; isKnown {
			candidates[i].isNamed = candidates[i].isNamed || c.isNamed
			return
		}
		position[c.Real] = len(candidates)
		candidates = append(candidates, c)
	}
	for _, path := range r.Paths {
		if kustomize.IsFile(path) || filepath.Base(path) == helm.ChartFile {
			if _, err := os.Stat(path); err == nil {
				path = filepath.Dir(path)
			}
		}
		info, err := os.Stat(path)
		switch {
		case path == "-":
			add(candidate{Entry: filetree.Entry{Path: path, Real: path}, isNamed: true})
		case err != nil:
			return nil, yamlfile.In(path, filetree.Resolve(path).Err)
		case !info.IsDir():
			// A pipe, as in <(helm template), has no real path.
			add(candidate{Entry: filetree.Entry{Path: path, Real: realOr(path)}, isNamed: true})
		default:
			err := walk(filepath.Clean(path), r.leftOut, func(c candidate) error {
				add(c)
				return nil
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return candidates, nil
}

func realOr(path string) string {
	if entry := filetree.Resolve(path); entry.Err == nil {
		return entry.Real
	}
	return path
}

// walk finds the candidates in and below a directory. take may return fs.SkipDir.
func walk(root string, left leftOut, take func(candidate) error) error {
	count := 0
	return filetree.Walk(root, func(entry filetree.Entry) error {
		name, isRoot := filepath.Base(entry.Path), entry.Path == root
		isOfChart := !isRoot && isChart(filepath.Dir(entry.Path))
		count++
		switch {
		case count > maxEntries:
			return fmt.Errorf("%s: there are more than the limit of %d files below it, such as %s; name the directories that hold manifests", root, maxEntries, entry.Path)
		case name == ".git" && !isRoot:
		case strings.HasPrefix(name, ".") && !isRoot, name == "node_modules":
			left.add("hidden files and directories, and node_modules", entry.Path)
		case errors.Is(entry.Err, fs.ErrPermission) && isRoot:
			return yamlfile.In(root, entry.Err)
		case entry.Err != nil:
			left.add("what cannot be read", fmt.Sprintf("%s (%v)", entry.Path, entry.Err))
		case isOfChart && slices.Contains(chartsOwn, name):
		case isOfChart && (strings.Contains(name, "values") || name == "ci" || name == "tests"):
			left.add(unusedValues, entry.Path)
		case entry.Info.IsDir() && isChart(entry.Real):
			return take(candidate{entry, chart, isRoot})
		case entry.Info.IsDir() && kustomize.FileIn(entry.Real) != "":
			return take(candidate{entry, kustomization, isRoot})
		case entry.Info.IsDir(), kustomize.IsFile(name):
			return nil
		case !entry.Info.Mode().IsRegular() || !manifestName.MatchString(name):
			left.add(otherFiles, entry.Path)
		default:
			return take(candidate{Entry: entry})
		}
		return fs.SkipDir
	})
}

const (
	otherFiles   = "files that are not *.yaml, *.yml or *.json"
	unusedValues = "values and tests of a chart that --values does not name"
)

// upwards returns a directory and those above it, as far as the root of its repository.
func upwards(dir string) []string {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	if err == nil || filepath.Dir(dir) == dir {
		return []string{dir}
	}
	return append([]string{dir}, upwards(filepath.Dir(dir))...)
}

// shown names a real path the way that the user named another.
func shown(place, realPlace, path string) string {
	relative, err := filepath.Rel(realPlace, path)
	if name := filepath.Join(place, relative); err == nil && realOr(name) == realOr(path) {
		return name
	}
	return path
}
