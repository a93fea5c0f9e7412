package manifest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"go.yaml.in/yaml/v3"
)

// maxExpressions bounds the ${ of one value, as the library parses nested ones by recursion.
const maxExpressions = 1000

var validVariable = regexp.MustCompile(`^[_[:alpha:]][_[:alnum:]]*$`)

func parseVariables(assignments []string) (map[string]string, error) {
	values := map[string]string{}
	for _, assignment := range assignments {
		name, value, hasValue := strings.Cut(assignment, "=")
		if !hasValue || !validVariable.MatchString(name) {
			return nil, fmt.Errorf("--var takes NAME=VALUE, with a name of letters, digits and underscores, and %q is none", name)
		}
		values[name] = value
	}
	return values, nil
}

// variables are what ${NAME} stands for in one bundle.
type variables struct {
	// given holds those of --var, which come before those of Flux.
	given, ofFlux map[string]string
	// asked holds the names that any bundle has asked for.
	asked map[string]bool
	// hidden holds those for which Flux has a value that cannot be used here.
	hidden map[string]bool
	// areOff is set if Flux deploys the bundle with no variable at all, and so takes no default.
	areOff bool
}

// evaluation is what became of one value.
type evaluation struct {
	text             string
	unset, defaulted []string
	// fault says why the value is of no use, if so.
	fault string
}

func (v variables) evaluate(text string) evaluation {
	var e evaluation
	malformed := evaluation{fault: "a ${ starts no variable"}
	if strings.Count(text, "${") > maxExpressions {
		return malformed
	}
	template, err := envsubst.Parse(text)
	if err != nil {
		return malformed
	}
	// The library stops at the first variable that has neither a value nor a default.
	for {
		e.defaulted = nil
		e.text, err = template.Execute(func(name string) (string, bool) {
			v.asked[name] = true
			for _, values := range []map[string]string{v.given, v.ofFlux} {
				if value, isSet := values[name]; isSet {
					return value, true
				}
			}
			if (v.hidden[name] || v.areOff) && !slices.Contains(e.unset, name) {
				e.unset = append(e.unset, name)
			}
			if slices.Contains(e.unset, name) {
				return "", true
			}
			e.defaulted = append(e.defaulted, name)
			return "", false
		})
		if err == nil {
			return e
		}
		e.unset = append(e.unset, e.defaulted[len(e.defaulted)-1])
	}
}

// unsetValue is one that stays as it is written, because its variables cannot be filled in.
type unsetValue struct {
	text, origin string
	names        []string
	fault        string
	// isFreeText is set where any text will do unless a trigger takes it, as in a shell script.
	isFreeText bool
}

// whyUnset words why a subject with these values is not tried, or returns "".
func whyUnset(values []unsetValue) string {
	var places, flags, faults []string
	for _, value := range values {
		if value.fault != "" {
			faults = append(faults, fmt.Sprintf("%s (%s)", value.fault, value.origin))
		}
		for _, name := range value.names {
			if flag := "--var " + name + "=VALUE"; !slices.Contains(flags, flag) {
				flags = append(flags, flag)
				places = append(places, fmt.Sprintf("${%s} (%s)", name, value.origin))
			}
		}
	}
	if flags != nil {
		faults = append(faults, fmt.Sprintf("there is no value for %s; add %s", strings.Join(places, ", "), strings.Join(flags, " ")))
	}
	return strings.Join(slices.Compact(faults), "; ")
}

// substitute fills in the object's variables as Flux does. An object that comes from a cluster
// has been through that.
func (d *document) substitute() {
	const optOut = fluxGroup + "/substitute"
	metadata := child(d.node, "metadata")
	if scalar(metadata, "uid") == "" && scalar(metadata, "labels", optOut) != "disabled" && scalar(metadata, "annotations", optOut) != "disabled" {
		d.substituteBelow(d.node, nil)
	}
}

func (d *document) substituteBelow(node *yaml.Node, path []string) {
	// Unless another fills them in first, these are for the Flux Kustomization's own variables.
	if d.isFluxKustomization() && slices.Contains(path, "patches") && (d.bundle.deployer == nil || d.bundle.variables.areOff) {
		return
	}
	if strings.Contains(node.Value, "${") {
		d.substituteValue(node, path)
		return
	}
	for i, member := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			d.substituteBelow(member, append(path, node.Content[i-1].Value))
		} else {
			d.substituteBelow(member, path)
		}
	}
}

func (d *document) substituteValue(node *yaml.Node, path []string) {
	e := d.bundle.variables.evaluate(node.Value)
	isFreeText := d.isFreeText(path)
	filled := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: e.text}
	// Without Flux, free text may be meant for a shell, and so stays text.
	if e.fault == "" && e.unset == nil && node.Style == 0 && (!isFreeText || d.bundle.deployer != nil) {
		filled, e.fault = unquoted(e.text)
	}
	if e.unset != nil && d.bundle.variables.areOff {
		e.fault = fmt.Sprintf("the Flux Kustomization %q sets no variable under postBuild, and so fills in none", d.bundle.deployer.name)
	}
	if e.fault != "" || e.unset != nil {
		origin := fmt.Sprintf("%s:%d", d.file, node.Line)
		d.unset = append(d.unset, unsetValue{text: node.Value, origin: origin, names: e.unset, fault: e.fault, isFreeText: isFreeText})
		return
	}
	placeAt(filled, node.Line)
	*node = *filled
	if !isFreeText {
		d.defaulted = append(d.defaulted, e.defaulted...)
	}
	if d.bundle.form == kustomization && d.isScalable() && slices.Contains(path, "triggers") && node.ShortTag() != "!!str" {
		d.bundle.notice("%s: a variable makes the trigger's %s a number or a switch, not text: kustomize drops the quotes before Flux fills it in; "+
			`write ${quote}${NAME}${quote}, and set the variable quote to '"'`, d.origin(), path[len(path)-1])
	}
}

// unquoted reads a text as the value of a key. Variables are filled in before YAML is read, so
// they may bring a number, quotes or a list.
func unquoted(text string) (value *yaml.Node, fault string) {
	err := new(budget).parse([]byte("value: "+text), func(root *yaml.Node) error {
		value = cmp.Or(value, child(root, "value"))
		return nil
	})
	if err != nil || value == nil {
		return nil, "a variable's value makes invalid YAML"
	}
	return value, ""
}

// isFreeText reports a place at which neither Kubernetes nor KEDA minds a ${.
func (d *document) isFreeText(path []string) bool {
	switch {
	case len(path) < 2:
		return false
	case path[len(path)-2] == "annotations":
		return !strings.Contains(path[len(path)-1], "keda.sh/")
	case d.kind == kindConfigMap, d.kind == kindSecret:
		return path[0] == "stringData" || d.kind == kindConfigMap && path[0] == "data"
	case d.isKEDAs() && !slices.Contains(path, "jobTargetRef"):
		return false
	}
	return path[len(path)-2] == "env" && path[len(path)-1] == "value" ||
		slices.Contains([]string{"command", "args", "image", "path", "mountPath", "subPath", "workingDir"}, path[len(path)-1])
}

// placeAt gives a line to a node that was made from another text.
func placeAt(node *yaml.Node, line int) {
	node.Line = line
	for _, member := range node.Content {
		placeAt(member, line)
	}
}
