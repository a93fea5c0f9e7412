package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// UnsetValue is one that stays as it is written, because its variables cannot be filled in.
type UnsetValue struct {
	Text, Origin string
	// Path holds the keys that lead to it, joined by dots.
	Path string
	// Names are those of the variables that have no value.
	Names []string
	// Fault is set if something else is wrong, such as the syntax.
	Fault string
	// IsFreeText is set where any text will do unless a trigger takes it, as in a shell script.
	IsFreeText bool
}

// substitute fills in the object's variables as Flux does.
func (d *Document) substitute(variables Variables) {
	const optOut = FluxGroup + "/substitute"
	metadata := yamlfile.Child(d.node, "metadata")
	// An object that comes from a cluster has been through that already.
	isDump := yamlfile.Text(metadata, "uid") != ""
	if isDump || yamlfile.Text(metadata, "labels", optOut) == "disabled" || yamlfile.Text(metadata, "annotations", optOut) == "disabled" {
		return
	}
	// The patches of a Flux Kustomization are for its own variables, unless another fills them in first.
	keepsPatches := d.IsFluxKustomization() && (variables.Flux == nil || variables.Flux.AreOff)
	for path, node := range yamlfile.All(d.node) {
		isKept := keepsPatches && slices.Contains(path, "patches")
		if variables.haveEffectOn(node.Value) && !isKept {
			d.substituteValue(node, path, variables)
		}
	}
	if variables.Left != nil && d.Kind == Secret {
		d.lacksValues = slices.ContainsFunc(d.DataKeys(), func(key string) bool { return variables.haveEffectOn(d.Data(key)) })
	}
}

func (d *Document) substituteValue(node *yaml.Node, path []string, variables Variables) {
	e := variables.evaluate(node.Value)
	if variables.Flux != nil && variables.Flux.AreOff && e.fault == "" && !e.hasVariable {
		return
	}
	isFreeText := d.isFreeText(path)
	filled := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: e.text}
	// Without Flux, free text may be meant for a shell, and so stays text.
	isParsedAgain := node.Style == 0 && (!isFreeText || variables.Flux != nil)
	if e.fault == "" && e.unset == nil && isParsedAgain {
		filled = parseValue(e.text)
	}
	switch {
	case filled == nil:
		e.fault = "a variable's value makes invalid YAML"
	case e.unset != nil && variables.Flux != nil && variables.Flux.AreOff:
		e.fault = fmt.Sprintf("the Flux Kustomization %q sets no variable under postBuild, and so fills in none", variables.Flux.Kustomization)
	}
	if e.fault != "" || e.unset != nil {
		origin := fmt.Sprintf("%s:%d", d.File, node.Line)
		d.Unset = append(d.Unset, UnsetValue{Text: node.Value, Path: strings.Join(path, "."), Origin: origin, Names: e.unset, Fault: e.fault, IsFreeText: isFreeText})
		return
	}
	for _, secret := range variables.secretsIn(node.Value) {
		variables.Secrets.Note(filled, asParsed(secret))
	}
	yamlfile.SetLine(filled, node.Line)
	*node = *filled
	if !isFreeText {
		d.Defaulted = append(d.Defaulted, e.defaulted...)
	}
	if d.IsScalable() && slices.Contains(path, "triggers") && node.ShortTag() != "!!str" {
		d.Unquoted = append(d.Unquoted, path[len(path)-1])
	}
}

// asParsed returns a secret, and what YAML may leave of it: it drops outer spaces and quotes, takes
// " #" for the start of a comment, and splits a list.
func asParsed(secret string) []string {
	forms := []string{secret}
	if parsed := parseValue(secret); parsed != nil {
		for _, node := range yamlfile.All(parsed) {
			forms = append(forms, node.Value)
		}
	}
	return slices.DeleteFunc(forms, func(form string) bool { return form == "" })
}

// parseValue reads a text as the value of a key, or returns nil if that is invalid. Flux fills in
// variables before YAML is read, so they may bring a number, quotes or a list.
func parseValue(text string) (value *yaml.Node) {
	err := new(Budget).Parse([]byte("value: "+text), func(root *yaml.Node) error {
		value = cmp.Or(value, yamlfile.Child(root, "value"))
		return nil
	})
	if err != nil {
		return nil
	}
	return value
}

// isFreeText reports a place at which neither Kubernetes nor KEDA minds a ${.
func (d *Document) isFreeText(path []string) bool {
	if len(path) < 2 {
		return false
	}
	section := path[len(path)-2]
	key := path[len(path)-1]
	switch {
	case section == "annotations":
		return !strings.Contains(key, "keda.sh/")
	case d.Kind == ConfigMap, d.Kind == Secret:
		return path[0] == "stringData" || d.Kind == ConfigMap && path[0] == "data"
	case d.IsKEDAs() && !slices.Contains(path, "jobTargetRef"):
		return false
	case section == "env" && key == "value":
		return true
	}
	return slices.Contains([]string{"command", "args", "image", "path", "mountPath", "subPath", "workingDir"}, key)
}
