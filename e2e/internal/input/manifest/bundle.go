package manifest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// bundle is objects that are deployed together: a built kustomization, a rendered chart, or a file.
type bundle struct {
	form form
	// place is its directory or file, as the user would name it, and real is that without links.
	place, real string
	// directories are the names on the way to it.
	directories []string
	// deployer is the Flux Kustomization that deploys it. entry is the first in a chain of those.
	deployer, entry *document
	variables       variables

	documents []*document
	// byIdentity holds each object's first document, which knows its repeats.
	byIdentity map[identity]*document
	// uses holds the real paths of what a build is made from. written is the files with its objects.
	uses, written map[string]bool
	// renamed holds the new names of the objects that a build renames, by their old ones.
	renamed map[identity]string

	untried []Untried
	notices []string
	// err stops the run, unless a build turns out to use the file in another way.
	err error
}

type form int

const (
	plainFile form = iota
	kustomization
	chart
)

func (r *reader) newBundle(form form, place, real string) *bundle {
	directories := strings.Split(real, string(filepath.Separator))
	if form == plainFile {
		directories = directories[:len(directories)-1]
	}
	return &bundle{
		form: form, place: place, real: real, directories: directories, variables: r.variables,
		byIdentity: map[identity]*document{}, uses: map[string]bool{}, written: map[string]bool{}, renamed: map[identity]string{},
	}
}

// group is equal for bundles that surely share a cluster. All plain files are taken to.
func (b *bundle) group() *bundle {
	if b.form == plainFile {
		return nil
	}
	return b
}

// add takes an object or a list of them. The items of a typed list inherit its type.
func (b *bundle) add(file string, node *yaml.Node, inherited typeMeta) error {
	meta := typeMeta{cmp.Or(scalar(node, "apiVersion"), inherited.apiVersion), cmp.Or(scalar(node, "kind"), inherited.kind)}
	if err := checkOneObject(node); err != nil {
		return err
	}
	list, itemType := items(node), typeMeta{}
	if itemKind, isList := strings.CutSuffix(meta.kind, "List"); (isList || meta.kind == "") && child(node, "items") != nil {
		if list = items(node, "items"); itemKind != "" {
			itemType = typeMeta{meta.apiVersion, itemKind}
		}
	} else if list == nil {
		return b.addObject(&document{typeMeta: meta, bundle: b, file: file, node: node})
	}
	for _, item := range list {
		if err := b.add(file, item, itemType); err != nil {
			return err
		}
	}
	return nil
}

// checkOneObject refuses two objects run together, of which kubectl would silently keep the last.
func checkOneObject(node *yaml.Node) error {
	seen := false
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if key := node.Content[i]; key.Value == "kind" {
			if seen {
				return yamlfile.At(key, "a second `kind` appears in one document; put a line of --- between objects")
			}
			seen = true
		}
	}
	return nil
}

func (b *bundle) addObject(d *document) error {
	d.dropBulk()
	d.substitute()
	d.namespace, d.name = scalar(d.node, "metadata", "namespace"), scalar(d.node, "metadata", "name")
	if err := d.check(); err != nil {
		return err
	}
	if d.apiVersion == "" || d.kind == "" {
		return nil
	}
	b.documents = append(b.documents, d)
	// Encrypted values would only be refused; the Secret counts as absent.
	if d.name == "" || d.isEncrypted() {
		return nil
	}
	if first := b.byIdentity[d.identity()]; first != nil {
		first.repeats = append(first.repeats, d)
	} else {
		b.byIdentity[d.identity()] = d
	}
	return nil
}

func (b *bundle) holdsScalable() bool {
	return slices.ContainsFunc(b.documents, (*document).isScalable)
}

// locator says where a rendered object comes from, since its own lines mean nothing to the user.
type locator struct {
	file   string
	lineOf func(root *yaml.Node) int
}

// addRendered adds some of the output of kustomize or Helm. A fault in it empties the bundle, and
// leaves the rest of the input alone.
func (r *reader) addRendered(b *bundle, origin string, at locator, text []byte) (ok bool) {
	err := r.parse(text, func(root *yaml.Node) error {
		placeAt(root, at.lineOf(root))
		return b.add(at.file, root, typeMeta{})
	})
	switch {
	case isPastLimit(err):
		b.err = yamlfile.In(at.file, err)
	case err != nil:
		b.documents = nil
		b.giveUp(origin, true, "%s gives an object that cannot be used: %v", b.place, yamlfile.In(at.file, err))
	}
	return err == nil
}
