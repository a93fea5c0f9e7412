package appset

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/filetree"
)

// gitGenerator gives parameters for each directory, or for each file, that matches.
type gitGenerator struct {
	RepoURL            string
	Directories, Files []pattern
	PathParamPrefix    string
	Values             map[string]string
	Template           json.RawMessage
}

type pattern struct {
	Path    string
	Exclude bool
}

func (s *set) fromGit(g gitGenerator) (all []parameters, err error) {
	ofDirectories := len(g.Directories) > 0
	patterns := g.Files
	if ofDirectories {
		patterns = g.Directories
	}
	root, isAtHand := s.findRoot(g.RepoURL, lo.FirstOrEmpty(patterns).Path)
	if !isAtHand {
		return nil, errors.New("its Git generator reads another repository")
	}
	for _, found := range matching(root, patterns, ofDirectories) {
		contents := []parameters{{}}
		place := placeOf(found)
		if !ofDirectories {
			contents = s.readParameters(filepath.Join(root, found))
			place = placeOf(path.Dir(found))
			place["filename"] = path.Base(found)
			place["filenameNormalized"] = normalize(path.Base(found))
		}
		for _, own := range contents {
			own, err = s.withPlaceAndValues(own, place, g)
			if err != nil {
				return nil, err
			}
			all = append(all, own)
		}
	}
	return all, nil
}

func placeOf(dir string) parameters {
	return parameters{"path": dir, "basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir)), "segments": strings.Split(dir, "/")}
}

func (s *set) withPlaceAndValues(own, place parameters, g gitGenerator) (parameters, error) {
	added := parameters{"path": place}
	if g.PathParamPrefix != "" {
		added = parameters{g.PathParamPrefix: added}
	}
	own = lo.Assign(own, added)
	values := parameters{}
	for key, text := range g.Values {
		filled, err := s.fillText(text, own)
		if err != nil {
			return nil, err
		}
		values[key] = filled
	}
	if len(values) > 0 {
		own["values"] = values
	}
	return own, nil
}

// readParameters reads a file that holds one set of parameters, or a list of them.
func (s *set) readParameters(file string) []parameters {
	s.files = append(s.files, files.Real(file))
	text, _ := files.Read(file) // The walk has just found it.
	var list []parameters
	document.DecodeYAML(text, &list)
	if len(list) > 0 {
		return list
	}
	var one parameters
	document.DecodeYAML(text, &one)
	return []parameters{one}
}

// matching returns the paths below a root that a pattern includes and none excludes, in order.
func matching(root string, patterns []pattern, ofDirectories bool) (found []string) {
	excluding, including := lo.FilterReject(patterns, func(p pattern, _ int) bool { return p.Exclude })
	// The function returns only fs.SkipDir, so the walk returns no error.
	_ = filetree.Walk(root, func(entry filetree.Entry) error {
		relative, _ := filepath.Rel(root, entry.Path) // The walk stays below its root.
		matches := func(p pattern) bool { return p.matches(relative, ofDirectories) }
		isHidden := strings.HasPrefix(path.Base(relative), ".")
		switch {
		case entry.Err != nil || relative == ".":
		case path.Base(relative) == ".git", isHidden && ofDirectories:
			return fs.SkipDir
		case entry.Info.IsDir() == ofDirectories && slices.ContainsFunc(including, matches) && !slices.ContainsFunc(excluding, matches):
			found = append(found, relative)
		}
		return nil
	})
	slices.Sort(found)
	return found
}

// matches is false for a broken pattern. In one for files a * goes on past a slash, as it does for git.
func (p pattern) matches(relative string, isDirectory bool) bool {
	if isDirectory {
		matches, _ := path.Match(p.Path, relative)
		return matches
	}
	compiled, err := glob.Compile(p.Path)
	return err == nil && compiled.Match(relative)
}
