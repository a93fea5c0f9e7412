package build

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
)

// Declaration is what one object of the input says about the keys of a Secret or a ConfigMap.
type Declaration struct {
	// Object is the Secret or ConfigMap itself, or the ExternalSecret or SealedSecret that makes it.
	*Object
	Keys []string
	// IsOpen is set if there may be further keys.
	IsOpen bool
}

// filledByController matches the annotations and types with which a controller is asked to add keys.
var filledByController = regexp.MustCompile(`replicat|reflector|secret-generator|secretgen|cert-manager\.io|sealedsecrets\.bitnami\.com/(patch|managed)|service-account-token|kubed|inject`)

// MayBeCopied reports whether a controller is asked to do something with it, such as copy it to other namespaces.
func (d Declaration) MayBeCopied() bool {
	return d.Mentions(filledByController, "metadata", "annotations") || d.Mentions(filledByController, "spec", "target", "template", "metadata") ||
		d.Mentions(filledByController, "spec", "template", "metadata")
}

// declarationOf returns the ID of the Secret or ConfigMap that an object is or makes, if any.
func declarationOf(o *Object) (id document.ID, declared Declaration, declares bool) {
	declared = Declaration{Object: o}
	name := o.Name
	kind := document.Secret
	switch {
	case o.Group() == "" && (o.Kind == document.Secret || o.Kind == document.ConfigMap):
		kind = o.Kind
		declared.Keys = o.DataKeys()
		declared.IsOpen = o.Mentions(filledByController, "type")
	case o.Kind == "SealedSecret":
		declared.Keys = slices.Concat(keysAt(o, "spec", "encryptedData"), keysAt(o, "spec", "template", "data"))
	case o.Kind == "ExternalSecret" && o.Group() == "external-secrets.io":
		name = cmp.Or(o.Texts("spec", "target")["name"], name)
		declared.Keys, declared.IsOpen = keysOfExternalSecret(o)
	default:
		return document.ID{}, Declaration{}, false
	}
	// One without keys only holds the place for what is filled in later.
	isFilledIn := slices.ContainsFunc(keysAt(o, "metadata", "annotations"), filledByController.MatchString)
	declared.IsOpen = declared.IsOpen || len(declared.Keys) == 0 || isFilledIn
	return document.NewID("", kind, o.Namespace, name), declared, true
}

func keysAt(o *Object, path ...string) []string { return slices.Sorted(maps.Keys(o.Texts(path...))) }

func keysOfExternalSecret(o *Object) (keys []string, isOpen bool) {
	var view struct {
		Spec struct {
			Data     []struct{ SecretKey string }
			DataFrom []json.RawMessage
			Target   struct {
				CreationPolicy string
				Template       struct {
					MergePolicy  string
					TemplateFrom []json.RawMessage
				}
			}
		}
	}
	o.Decode(&view)
	target := view.Spec.Target
	keys = keysAt(o, "spec", "target", "template", "data")
	// With these policies it only adds to a Secret that something else has made.
	isOpen = len(target.Template.TemplateFrom) > 0 || target.CreationPolicy == "Merge" || target.CreationPolicy == "None"
	// A template's keys replace those that are fetched, unless it is told to merge them.
	if len(keys) == 0 || target.Template.MergePolicy == "Merge" {
		for _, data := range view.Spec.Data {
			keys = append(keys, data.SecretKey)
		}
		isOpen = isOpen || len(view.Spec.DataFrom) > 0
	}
	return keys, isOpen
}

// makesSecret reports whether anything in an object's namespace declares a Secret of a name.
func (inv *Inventory) makesSecret(beside *Object, name string) bool {
	return inv.Declarations[document.NewID("", document.Secret, beside.Namespace, name)] != nil
}

// IDOfWhatIsMade is an object's own ID or, for an ExternalSecret or a SealedSecret, that of its Secret.
func IDOfWhatIsMade(o *Object) document.ID {
	if o.Kind == "ExternalSecret" || o.Kind == "SealedSecret" {
		if id, _, declares := declarationOf(o); declares {
			return id
		}
	}
	return o.ID()
}
