package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

const (
	kedaGroup      = "keda.sh"
	kedaAPIVersion = kedaGroup + "/v1alpha1"
	// kedaNamespace is where KEDA looks for a ClusterTriggerAuthentication's Secrets.
	kedaNamespace    = "keda"
	defaultNamespace = "default"

	kindScaledObject          = "ScaledObject"
	kindScaledJob             = "ScaledJob"
	kindAuthentication        = "TriggerAuthentication"
	kindClusterAuthentication = "ClusterTriggerAuthentication"
	kindSecret                = "Secret"
	kindConfigMap             = "ConfigMap"
	kindServiceAccount        = "ServiceAccount"
)

type typeMeta struct{ apiVersion, kind string }

func (t typeMeta) group() string {
	if group, _, found := strings.Cut(t.apiVersion, "/"); found {
		return group
	}
	return ""
}

func (t typeMeta) isScalable() bool { return t.kind == kindScaledObject || t.kind == kindScaledJob }

func (t typeMeta) isKEDAs() bool {
	return t.isScalable() || t.kind == kindAuthentication || t.kind == kindClusterAuthentication
}

// identity tells objects apart. Its kind is in lower case, since KEDA finds a "deployment" too.
type identity struct{ group, kind, namespace, name string }

func identify(group, kind, namespace, name string) identity {
	if kind == kindClusterAuthentication {
		namespace = ""
	}
	return identity{group, strings.ToLower(kind), cmp.Or(namespace, defaultNamespace), name}
}

// inventory is every object of the input.
type inventory struct {
	documents []*document
	// byIdentity holds each object's first document, which knows its repeats.
	byIdentity map[identity]*document
	scalables  []*document
	// variables holds the values that triggers take from a container's environment.
	variables []string
}

func newInventory() *inventory { return &inventory{byIdentity: map[identity]*document{}} }

// add takes an object or a list of them. The items of a typed list inherit its type.
func (inv *inventory) add(file string, node *yaml.Node, inherited typeMeta) error {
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
		return inv.addObject(&document{
			typeMeta: meta, file: file, node: node,
			namespace: scalar(node, "metadata", "namespace"), name: scalar(node, "metadata", "name"),
		})
	}
	for _, item := range list {
		if err := inv.add(file, item, itemType); err != nil {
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

func (inv *inventory) addObject(d *document) error {
	if err := d.check(); err != nil {
		return err
	}
	if d.apiVersion == "" || d.kind == "" || d.name == "" {
		return nil
	}
	// Encrypted values would only be refused; the Secret counts as absent.
	if d.kind == kindSecret && child(d.node, "sops") != nil {
		return nil
	}
	d.dropBulk()
	inv.documents = append(inv.documents, d)
	if first := inv.byIdentity[d.identity()]; first != nil {
		first.repeats = append(first.repeats, d)
		return nil
	}
	inv.byIdentity[d.identity()] = d
	if d.isScalable() {
		if inv.scalables = append(inv.scalables, d); len(inv.scalables) > maxScalables {
			return yamlfile.At(d.node, "the input holds more than the limit of %d ScaledObjects and ScaledJobs; check it in parts, such as one namespace at a time", maxScalables)
		}
	}
	return nil
}

// ofKind returns the objects of a kind, by name, so that the input's order does not matter.
func (inv *inventory) ofKind(group, kind string) []*document {
	var found []*document
	for _, d := range inv.byIdentity {
		if d.kind == kind && d.group() == group {
			found = append(found, d)
		}
	}
	slices.SortFunc(found, func(a, b *document) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.namespace, b.namespace))
	})
	return found
}

// soleNamespace returns the one namespace that a chart's output names, if some of its objects
// name none: those are installed beside the others. Otherwise it returns "".
func (inv *inventory) soleNamespace() (sole string) {
	for _, d := range inv.documents {
		if d.namespace == "" || d.namespace == sole {
			continue
		}
		if sole != "" {
			return ""
		}
		sole = d.namespace
	}
	elsewhere := func(d *document) bool { return d.namespace != inv.scalables[0].namespace }
	if slices.ContainsFunc(inv.scalables, elsewhere) {
		return ""
	}
	return sole
}

// checkRepeats refuses an object that the input gives twice, in two ways.
func (d *document) checkRepeats() error {
	for _, repeat := range d.repeats {
		if err := repeat.convert(); err != nil {
			return err
		}
		if !bytes.Equal(repeat.object.JSON, d.object.JSON) {
			return repeat.fault(fmt.Sprintf("%s %q differs from the one of the same name at %s; keep one of them, "+
				"or check them in separate runs, as in `kubectl kustomize OVERLAY | keda-compat check -`", d.kind, d.name, d.origin()))
		}
	}
	return nil
}
