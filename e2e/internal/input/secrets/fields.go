package secrets

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// field is one string or number of an object, with the names that say what it is.
type field struct {
	path keda.Path
	// keys is the path with each item of a list known by its name, if it has one. That way a
	// disguise, which is drawn from the place, survives additions to the list.
	keys []string
	// name is the field's key, or the name that goes with a `value` or with an argument.
	name string
	// section is the key above the name.
	section  string
	text     string
	isNumber bool
}

var number = regexp.MustCompile(`^-?\d[\d.eE+-]*$`)

// fieldsBelow returns the fields at or below a place of an object, in a fixed order.
func fieldsBelow(content *keda.Document, at field) (fields []field) {
	children := content.Children(at.path)
	if len(children) == 0 {
		value := content.Get(at.path)
		at.isNumber = number.MatchString(string(value))
		at.text = content.Text(at.path)
		if at.isNumber {
			at.text = string(value)
		}
		if at.text == "" {
			return nil
		}
		return []field{at}
	}
	isList := children[0].Last() == "0" && strings.HasPrefix(string(content.Get(at.path)), "[")
	for i, path := range children {
		child := field{path: path, section: at.name, name: path.Last()}
		key := path.Last()
		switch {
		case isList && i > 0 && isFlag(content.Text(children[i-1])) && !isFlag(content.Text(path)):
			key = "[" + key + "]"
			child.name = content.Text(children[i-1])
		case isList:
			key = "[" + cmp.Or(content.Text(path.With("name")), key) + "]"
			child.section, child.name = at.section, at.name
		case key == "value" && (at.name == "env" || at.name == "httpHeaders"):
			child.name = content.Text(at.path.With("name"))
		}
		child.keys = append(slices.Clip(at.keys), key)
		fields = append(fields, fieldsBelow(content, child)...)
	}
	return fields
}

// isFlag reports whether an argument names the next one, as "--password" does.
func isFlag(argument string) bool {
	return strings.HasPrefix(argument, "-") && !strings.ContainsAny(argument, "= ")
}

func (f field) isUnder(keys ...string) bool { return lo.Some(f.keys, keys) }

func (f field) isTriggerMetadata() bool { return f.section == "metadata" && f.isUnder("triggers") }

// isNamedByUser tells where a name says what a value is. Elsewhere, `key` and `secret` are references.
func (f field) isNamedByUser() bool {
	return slices.Contains([]string{"metadata", "annotations", "env", "httpHeaders", "args", "command", "credential", "tokenUrlParams"}, f.section)
}

// isData reports whether a field is one of the values that a Secret or a ConfigMap holds.
func (o *object) isData(f field) bool {
	holdsData := o.original.Kind == document.Secret || o.original.Kind == document.ConfigMap
	return holdsData && !slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, f.path[0])
}

// plainText decodes a field's base64. It leaves a value as it is if its author forgot the base64,
// so that its disguise is no base64 either.
func (o *object) plainText(f field) (text string, isEncoded bool) {
	isBase64 := o.isData(f) && (f.path[0] == "binaryData" || f.path[0] == "data" && o.original.Kind == document.Secret)
	if plain, err := base64.StdEncoding.DecodeString(f.text); isBase64 && !f.isNumber && err == nil {
		return string(plain), true
	}
	return f.text, false
}
