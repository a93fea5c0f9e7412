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

	"github.com/keda-compat/keda-compat/e2e/internal/helm"
	"github.com/keda-compat/keda-compat/e2e/internal/kustomize"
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
			if err := walk(filepath.Clean(path), r.leftOut, func(c candidate) error { add(c); return nil }); err != nil {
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

// withoutParts drops what a kustomization is made from, and the charts' values.
func (r *reader) withoutParts(candidates []candidate) []candidate {
	parts, components := map[string]bool{}, map[string]bool{}
	for _, c := range candidates {
		if c.form == kustomization {
			outline := r.targetOf(c.Real, kustomize.Target{}).Outline()
			components[c.Real] = outline.IsComponent
			for path := range outline.Uses {
				// Two that include each other are built, so that the error shows.
				parts[path] = parts[path] || kustomize.FileIn(path) == "" || !r.targetOf(path, kustomize.Target{}).Outline().Uses[c.Real]
			}
		}
	}
	for _, file := range r.Helm.Values {
		parts[realOr(file)] = true
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool {
		return components[c.Real] || parts[c.Real] && (c.form == plainFile || c.form == kustomization && !c.isNamed)
	})
}

// withoutStrays drops the files that lie among a kustomization's own, and that none uses. They are
// not deployed, and many are patches. It also accounts for the components that none uses.
func (r *reader) withoutStrays(bundles []*bundle, candidates []candidate) []*bundle {
	used, roots, named := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, b := range bundles {
		used[b.real] = b.form == kustomization || used[b.real]
		for path := range b.uses {
			used[path] = true
		}
	}
	for _, c := range candidates {
		named[c.Real] = c.isNamed
		if c.form == kustomization {
			roots[c.Real] = true
		}
		if c.form == kustomization && !used[c.Real] {
			r.leftOut.add("components that no kustomization uses", c.Path)
		}
	}
	inUse := map[string]bool{}
	for path, isUsed := range used {
		inUse[filepath.Dir(path)] = inUse[filepath.Dir(path)] || isUsed && kustomize.FileIn(path) == ""
	}
	for _, file := range r.Helm.Values {
		used[realOr(file)] = true
	}
	r.leftOut.forget(used)
	return slices.DeleteFunc(bundles, func(b *bundle) bool {
		if b.form != plainFile || b.place == stdinName {
			return false
		}
		dir := filepath.Dir(b.real)
		if named[b.real] {
			b.err = errors.Join(r.refusePatch(b), b.err)
			return false
		}
		isStray := roots[dir] || slices.ContainsFunc(upwards(dir), func(above string) bool { return roots[above] }) && (inUse[dir] || b.holdsPatch())
		if isStray {
			r.leftOut.add("files beside a kustomization's own that none uses", b.place)
		}
		return isStray
	})
}

// holdsPatch reports a ScaledObject or ScaledJob that cannot be meant as a whole one.
func (b *bundle) holdsPatch() bool {
	return slices.ContainsFunc(b.documents, func(d *document) bool {
		hasTarget := child(d.node, "spec", "scaleTargetRef") != nil || child(d.node, "spec", "jobTargetRef") != nil
		return d.isScalable() && (!hasTarget || triggersOf(d) == nil)
	})
}

// refusePatch is for a file that is named without its kustomization, as by a hook for changed files.
func (r *reader) refusePatch(b *bundle) error {
	for _, dir := range upwards(filepath.Dir(b.real)) {
		if kustomize.FileIn(dir) != "" && r.targetOf(dir, kustomize.Target{}).Outline().Patches[b.real] {
			return fmt.Errorf("%s: this is a patch, not a whole object; check its kustomization, %s", b.place, shown(b.place, b.real, dir))
		}
	}
	return nil
}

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
