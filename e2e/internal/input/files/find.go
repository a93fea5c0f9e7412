// Package files finds the manifests, kustomizations and charts in the paths that a user gives, and
// reads them. It keeps a record of all that it leaves out.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/filetree"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// maxEntries ends a walk that a link has led into a whole disk.
const maxEntries = 500_000

// Candidate is a file or a directory that may hold objects.
type Candidate struct {
	filetree.Entry
	Form Form
	// IsNamed is set if the user gave its path, and not just a directory above it.
	IsNamed bool
}

// Find returns each candidate once, however many of the paths lead to it.
func Find(paths []string, left LeftOut) ([]Candidate, error) {
	var candidates []Candidate
	position := map[string]int{}
	add := func(c Candidate) error {
		if i, isKnown := position[c.Real]; isKnown {
			candidates[i].IsNamed = candidates[i].IsNamed || c.IsNamed
			return nil
		}
		position[c.Real] = len(candidates)
		candidates = append(candidates, c)
		return nil
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case path == Stdin:
			err = add(Candidate{Entry: filetree.Entry{Path: path, Real: path}, Form: Plain, IsNamed: true})
		case err != nil:
			err = yamlfile.In(path, filetree.Resolve(path).Err)
		case IsKustomization(path), filepath.Base(path) == ChartFile:
			err = Walk(filepath.Dir(path), left, add)
		case info.IsDir():
			err = Walk(filepath.Clean(path), left, add)
		default:
			err = add(Candidate{Entry: filetree.Entry{Path: path, Real: Real(path)}, Form: Plain, IsNamed: true})
		}
		if err != nil {
			return nil, err
		}
	}
	return candidates, nil
}

// Walk calls take with the candidates in and below a directory. To stay out of a kustomization or
// a chart, take returns fs.SkipDir.
func Walk(root string, left LeftOut, take func(Candidate) error) error {
	count := 0
	return filetree.Walk(root, func(entry filetree.Entry) error {
		name := filepath.Base(entry.Path)
		isRoot := entry.Path == root
		isInChart := !isRoot && isChart(filepath.Dir(entry.Path))
		count++
		switch {
		case count > maxEntries:
			return fmt.Errorf("%s: there are more than the limit of %d files below it, such as %s; name the directories that hold manifests", root, maxEntries, entry.Path)
		case name == ".git" && !isRoot:
			// Nobody expects manifests there, so it is not worth a mention.
		case strings.HasPrefix(name, ".") && !isRoot, name == "node_modules":
			left.Add(Hidden, entry.Path)
		case errors.Is(entry.Err, fs.ErrPermission) && isRoot:
			return yamlfile.In(root, entry.Err)
		case entry.Err != nil:
			left.Add("what cannot be read", fmt.Sprintf("%s (%v)", entry.Path, entry.Err))
		case isInChart && slices.Contains(ChartParts, name):
			// helm reads these.
		case isInChart && (strings.Contains(name, "values") || name == "ci" || name == "tests"):
			left.Add(UnnamedValues, entry.Path)
		case entry.Info.IsDir() && isChart(entry.Real):
			return take(Candidate{entry, Chart, isRoot})
		case entry.Info.IsDir() && KustomizationIn(entry.Real) != "":
			return take(Candidate{entry, Kustomization, isRoot})
		case entry.Info.IsDir(), IsKustomization(name):
			return nil
		case !entry.Info.Mode().IsRegular() || !IsManifest(name):
			left.Add(OtherFormats, entry.Path)
		default:
			return take(Candidate{Entry: entry, Form: Plain})
		}
		return fs.SkipDir
	})
}
