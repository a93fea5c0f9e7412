package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	bundles   []*bundle
	documents []*document
	// versions holds an object's document from each bundle that has one.
	versions  map[identity][]*document
	scalables []*document
	// variables holds the values that triggers take from a container's environment.
	variables []string
}

func newInventory(bundles []*bundle) *inventory {
	inv := &inventory{bundles: bundles, versions: map[identity][]*document{}}
	for _, b := range bundles {
		for _, d := range b.documents {
			inv.documents = append(inv.documents, d)
			if b.byIdentity[d.identity()] != d {
				continue
			}
			inv.versions[d.identity()] = append(inv.versions[d.identity()], d)
			if d.isScalable() {
				inv.scalables = append(inv.scalables, d)
			}
		}
	}
	return inv
}

// ofKind returns the objects of a kind, by name, so that the input's order does not matter.
func (inv *inventory) ofKind(group, kind string) []*document {
	var found []*document
	for _, versions := range inv.versions {
		if d := versions[0]; d.kind == kind && d.group() == group {
			found = append(found, versions...)
		}
	}
	slices.SortStableFunc(found, func(a, b *document) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.namespace, b.namespace))
	})
	return found
}

// soleNamespaces returns, by group, the one namespace that a chart's output names, if some of its
// objects name none: those are installed beside the others.
func (inv *inventory) soleNamespaces() map[*bundle]string {
	groups := map[*bundle][]*document{}
	for _, d := range inv.documents {
		groups[d.bundle.group()] = append(groups[d.bundle.group()], d)
	}
	soles := map[*bundle]string{}
	for group, documents := range groups {
		named, ofScalables := map[string]bool{}, map[string]bool{}
		for _, d := range documents {
			if d.namespace != "" {
				named[d.namespace] = true
				soles[group] = d.namespace
			}
			if d.isScalable() {
				ofScalables[d.namespace] = true
			}
		}
		if len(named) > 1 || len(ofScalables) > 1 {
			delete(soles, group)
		}
	}
	return soles
}

// checkRepeats refuses an object that one file gives twice, in two ways.
func (d *document) checkRepeats() error {
	for _, repeat := range d.repeats {
		if err := repeat.convert(); err != nil {
			return err
		}
		if !bytes.Equal(repeat.object.JSON, d.object.JSON) {
			return repeat.fault(fmt.Sprintf("%s %q differs from the one of the same name at %s; keep one of them, "+
				"or give each a file of its own", d.kind, d.name, d.origin()))
		}
	}
	return nil
}
