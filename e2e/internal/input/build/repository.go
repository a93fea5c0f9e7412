package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/filetree"
)

// repository finds the paths that deployers name. Those start at the root of a repository, which
// may be the one that holds the deployer.
type repository struct {
	inv *Inventory
	// isNamed caches whether any deployer names the repository at a root by its address.
	isNamed map[string]bool
}

func newRepository(inv *Inventory) *repository {
	return &repository{inv: inv, isNamed: map[string]bool{}}
}

// These stand for the address of a source whose object is not in the input.
const (
	unknownAddress = ""
	// bootstrapSource is the name that `flux bootstrap` gives to the repository that holds it.
	bootstrapSource = "flux-system"
)

// location is a file or a directory of the repository.
type location struct{ root, real string }

// find returns where a path of the repository at an address is, if that is the deployer's own.
func (r *repository) find(deployer *Object, address, path string) (found location, exists bool) {
	if deployer.File == StdinName {
		return location{}, false
	}
	roots := files.Upwards(filepath.Dir(files.Real(deployer.File)))
	top := roots[len(roots)-1]
	hasGit := filetree.Resolve(filepath.Join(top, ".git")).Err == nil
	isOwn := hasGit && (address == bootstrapSource || addressOf(top).MatchString(address))
	path = filepath.Clean("/" + path)
	// Any repository has a root. Other paths count unless the input calls this repository otherwise,
	// since a fork or a mirror has another address than its manifests name.
	if !isOwn && (path == "/" || hasGit && address != unknownAddress && r.namesByAddress(top)) {
		return location{}, false
	}
	// The repository's root is tried first. If no .git marks it, the nearest directory is.
	if hasGit {
		slices.Reverse(roots)
	}
	for _, root := range roots {
		if entry := filetree.Resolve(filepath.Join(root, path)); entry.Err == nil && filepath.Dir(root) != root {
			return location{root: root, real: entry.Real}, true
		}
	}
	return location{}, false
}

// directory is find for a path that must be a directory. It returns "" if there is none.
func (r *repository) directory(deployer *Object, address, path string) string {
	found, exists := r.find(deployer, address, path)
	if !exists || !filetree.Resolve(found.real).Info.IsDir() {
		return ""
	}
	return found.real
}

// rootOf finds the root by the longest start of a path that exists, since the rest may be a pattern,
// or a file that is allowed to be missing.
func (r *repository) rootOf(deployer *Object, address, path string) (root string, isOwn bool) {
	for start := filepath.Clean("/" + path); ; start = filepath.Dir(start) {
		found, exists := r.find(deployer, address, start)
		if exists || start == "/" {
			return found.root, exists
		}
	}
}

func (r *repository) namesByAddress(root string) bool {
	if _, isKnown := r.isNamed[root]; !isKnown {
		own := addressOf(root)
		r.isNamed[root] = slices.ContainsFunc(r.inv.Objects, func(o *Object) bool {
			return (o.isDeployer() || o.Kind == gitRepository) && o.Mentions(own, "spec")
		})
	}
	return r.isNamed[root]
}

var remoteName = regexp.MustCompile(`(?m)^\s*url\s*=.*[/:]([^/:\s]+?)(?:\.git)?/?\s*$`)

// addressOf matches the addresses of a repository. It goes by their last part alone, which a fork keeps.
func addressOf(root string) *regexp.Regexp {
	names := []string{filepath.Base(root)}
	config, _ := files.Read(filepath.Join(root, ".git", "config")) // Without one, the directory's name must do.
	for _, match := range remoteName.FindAllSubmatch(config, -1) {
		names = append(names, string(match[1]))
	}
	quoted := lo.Map(names, func(name string, _ int) string { return regexp.QuoteMeta(name) })
	return regexp.MustCompile(`(?i)(://|@).*[/:](` + strings.Join(quoted, "|") + `)(\.git)?/?$`)
}

// shown names a real path in the way that the user named the object's file.
func (o *Object) shown(path string) string {
	dir := filepath.Dir(o.File)
	return (&Bundle{Place: dir, real: files.Real(dir)}).shown(path)
}
