package build

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// Bundle is objects that are deployed together: a built kustomization, a rendered chart, or a file.
type Bundle struct {
	Form files.Form
	// Place is its directory or file, as the user would name it.
	Place   string
	Objects []*Object
	// Untried holds what may be a ScaledObject or a ScaledJob, and could not be read.
	Untried []Untried
	// Notices tell the user what was not seen.
	Notices []string
	// KEDACharts holds the releases of KEDA's own chart, which is never rendered.
	KEDACharts []KEDAChart

	// real is the absolute path of Place, without links.
	real string
	// directories are the names on the way to it.
	directories []string
	// deployer is the object of Flux or Argo CD that deploys it, if any. firstDeployer is the one at
	// the start of a chain in which each deploys the next, and so stands for a cluster.
	deployer, firstDeployer *Object
	// namespace is where the deployer puts the objects that name none.
	namespace string
	// isNamed is set for a chart that the user asked for by its path.
	isNamed   bool
	variables document.Variables
	// byID holds the first object of each ID, which knows its repeats.
	byID map[document.ID]*Object
	// uses holds the real paths of all that the bundle is made from. objectFiles holds those
	// in which its objects are written.
	uses, objectFiles map[string]bool
	// renamed holds the new names of the objects that a kustomization renames, by their old IDs.
	renamed map[document.ID]string
	// err stops the run, unless a build turns out to use the file in another way.
	err error
}

// Object is a document with the bundle that deploys it.
type Object struct {
	*document.Document
	Bundle *Bundle
	// isFollowed is set for a deployer that has led to a bundle. unseen holds what it deploys besides.
	isFollowed bool
	unseen     []unseen
}

// Untried is an object, or a whole kustomization, chart or file, that gets no answer.
type Untried struct {
	// Name is set from the Label once the labels of all cells are known.
	Name        string
	Label       Label
	Origin, Why string
	// IsBundle is set if not even the objects are known.
	IsBundle bool
}

func (r *builder) newBundle(form files.Form, place, real string) *Bundle {
	directories := strings.Split(real, string(filepath.Separator))
	if form == files.Plain {
		directories = directories[:len(directories)-1]
	}
	return &Bundle{
		Form: form, Place: place, real: real, directories: directories, variables: r.Variables,
		byID: map[document.ID]*Object{}, uses: map[string]bool{}, objectFiles: map[string]bool{}, renamed: map[document.ID]string{},
	}
}

// Group is equal for bundles that surely share a cluster. All plain files are taken to share one.
func (b *Bundle) Group() *Bundle {
	switch {
	case b.Form == files.Plain:
		return nil
	case b.deployer != nil && b.deployer.isHelmRelease():
		return b.deployer.Bundle.Group()
	}
	return b
}

// IsRelease reports whether the bundle is a chart that a deployer installs.
func (b *Bundle) IsRelease() bool { return b.Form == files.Chart && b.deployer != nil }

// NewName returns the name that the bundle's kustomization gives an object, or "" if it keeps its own.
func (b *Bundle) NewName(id document.ID) string { return b.renamed[id] }

// Notice adds a line to what the user is told at the end of the run.
func (b *Bundle) Notice(format string, args ...any) {
	b.Notices = append(b.Notices, fmt.Sprintf(format, args...))
}

// giveUp says why the bundle's objects were not seen. If they may include one to try, that gets a cell.
func (b *Bundle) giveUp(origin string, mayScale bool, format string, args ...any) {
	why := fmt.Sprintf(format, args...)
	b.Notice("%s", why)
	switch {
	case !mayScale:
	// Many releases may share one chart, so only the deployer tells them apart.
	case b.IsRelease():
		b.Untried = append(b.Untried, Untried{Label: b.deployer.LabelWithKind(), Origin: origin, Why: why})
	default:
		b.Untried = append(b.Untried, Untried{Label: b.label(b.Place), Origin: origin, Why: why, IsBundle: true})
	}
}

// shown names a real path in the way that the user named the bundle.
func (b *Bundle) shown(path string) string {
	relative, err := filepath.Rel(b.real, path)
	name := filepath.Join(b.Place, relative)
	if err != nil || files.Real(name) != files.Real(path) {
		return path
	}
	return name
}

// add takes the objects of one parsed document.
func (b *Bundle) add(file string, root *yaml.Node) error {
	documents, err := document.Split(file, root, b.variables)
	for _, d := range documents {
		d.Namespace = cmp.Or(d.Namespace, b.namespace)
		object := &Object{Document: d, Bundle: b}
		b.Objects = append(b.Objects, object)
		switch first := b.byID[d.ID()]; {
		case d.Name == "" || d.HasUnknownValues():
			// Nothing can refer to it. Encrypted values would only be refused, so the Secret counts as absent.
		case first != nil:
			first.Repeats = append(first.Repeats, d)
		default:
			b.byID[d.ID()] = object
		}
	}
	return err
}

func (b *Bundle) holdsScalable() bool { return slices.ContainsFunc(b.Objects, (*Object).IsScalable) }

// output is some of what kustomize or helm printed, with the file that it comes from.
type output struct {
	text []byte
	file string
	// lineOf finds an object in that file, since the lines of the output mean nothing to the user.
	lineOf func(object *document.Document) int
	// secrets are those that went into the output from a chart's values.
	secrets []string
}

// addOutput reports whether the output was sound. A fault in it empties the bundle, and leaves the
// rest of the input alone.
func (r *builder) addOutput(b *Bundle, origin string, out output) bool {
	err := r.budget.Parse(out.text, func(root *yaml.Node) error {
		yamlfile.SetLine(root, out.lineOf(document.Header(out.file, root)))
		err := b.add(out.file, root)
		r.Variables.Secrets.Note(root, out.secrets)
		return err
	})
	switch {
	case document.IsPastLimit(err):
		b.err = yamlfile.In(out.file, err)
	case err != nil:
		b.Objects = nil
		b.giveUp(origin, true, "%s gives an object that cannot be used: %v", b.Place, yamlfile.In(out.file, err))
	}
	return err == nil
}
