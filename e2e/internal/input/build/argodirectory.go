package build

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/gobwas/glob"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/filetree"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// argoDirectory says which files of a directory Argo CD deploys.
type argoDirectory struct {
	Recurse          bool
	Include, Exclude string
}

// takes is false for a broken pattern of Include, as it is in Argo CD.
func (d argoDirectory) takes(relative string) bool {
	matches := func(pattern string) bool {
		compiled, err := glob.Compile(pattern)
		return err == nil && compiled.Match(relative)
	}
	return (d.Exclude == "" || !matches(d.Exclude)) && (d.Include == "" || matches(d.Include))
}

func (a argoApplication) ofDirectory(options argoDirectory, dir string) *Bundle {
	b := a.newDeployed(a.object, files.Directory, dir)
	b.namespace = a.spec.Destination.Namespace
	return a.once(b, func() {
		if err := a.readDirectory(b, options); err != nil {
			b.Objects = nil
			b.giveUp(a.object.Origin(), anyFileMatches(dir, scalableName), "%s: what the Application %q deploys cannot be read: %v", a.object.Origin(), a.object.Name, err)
		}
	}, options)
}

func (r *builder) readDirectory(b *Bundle, options argoDirectory) error {
	return filetree.Walk(b.real, func(entry filetree.Entry) error {
		relative, _ := filepath.Rel(b.real, entry.Path) // The walk stays below its root.
		isJsonnet := strings.HasSuffix(entry.Path, ".jsonnet")
		switch {
		case entry.Err != nil:
			return nil
		case entry.Info.IsDir() && relative != "." && (!options.Recurse || filepath.Base(entry.Path) == ".git"):
			return fs.SkipDir
		case !entry.Info.Mode().IsRegular() || !files.IsManifest(entry.Path) && !isJsonnet || !options.takes(relative):
			return nil
		case isJsonnet:
			return fmt.Errorf("%s is Jsonnet, which is not run; pipe in what that prints", b.shown(entry.Path))
		}
		data, err := files.Read(entry.Real)
		if text := files.UTF8(data); err == nil && mayHoldObjects(text) {
			b.uses[entry.Real] = true
			err = r.addText(b, b.shown(entry.Path), text)
		}
		return yamlfile.In(b.shown(entry.Path), err)
	})
}
