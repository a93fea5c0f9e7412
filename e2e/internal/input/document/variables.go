package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"

	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
)

// maxExpressions bounds the ${ of one value, as the library parses nested ones by recursion.
const maxExpressions = 1000

var (
	assignment = regexp.MustCompile(`(?s)^([_[:alpha:]][_[:alnum:]]*)=(.*)$`)
	// expression matches ${NAME} and its other forms, of which one may hold another.
	expression = regexp.MustCompile(`\$\{(?:[^{}]|\{[^{}]*\})*\}`)
)

// Variables are what ${NAME} stands for in one file or build.
type Variables struct {
	// Given holds the values of --var, which come before those of Flux.
	Given map[string]string
	// Asked collects the names that any document has asked for.
	Asked map[string]bool
	// Secrets collects the secrets that variables have put into any document.
	Secrets Secrets
	// Flux is nil unless a Flux Kustomization deploys the documents.
	Flux *FluxVariables
	// Left is set for the output of a chart that Flux installs. Flux fills in no variable there, so
	// only these expressions count, which stayed in the chart's values for want of a value.
	Left *[]string
}

// Expressions returns each ${…} in the object that could not be filled in.
func (d *Document) Expressions() (found []string) {
	for _, value := range d.Unset {
		found = append(found, expression.FindAllString(value.Text, -1)...)
	}
	return found
}

// haveEffectOn reports whether filling in the variables can change a text.
func (v Variables) haveEffectOn(text string) bool {
	if v.Left != nil {
		return slices.ContainsFunc(*v.Left, func(expression string) bool { return strings.Contains(text, expression) })
	}
	// Flux turns every $$ into $, whether or not a variable follows.
	return strings.Contains(text, "${") || v.Flux != nil && !v.Flux.AreOff && strings.Contains(text, "$$")
}

// FluxVariables are those of one Flux Kustomization.
type FluxVariables struct {
	Kustomization string
	Values        map[string]string
	// Unusable holds the names for which Flux has a value that cannot be used here.
	Unusable map[string]bool
	// AreOff is set if the Kustomization sets no variable at all, and its substituteStrategy is not
	// Always. Flux then leaves the text as it is.
	AreOff bool
}

// NewVariables reads the arguments of --var. An error quotes none, since it may be a secret.
func NewVariables(assignments []string) (Variables, error) {
	v := Variables{Given: map[string]string{}, Asked: map[string]bool{}, Secrets: Secrets{}}
	for i, text := range assignments {
		parts := assignment.FindStringSubmatch(text)
		if parts == nil {
			return v, fmt.Errorf("--var number %d is not NAME=VALUE, with a name of letters, digits and underscores", i+1)
		}
		v.Given[parts[1]] = parts[2]
	}
	return v, nil
}

func (v Variables) lookUp(name string) (value string, isSet bool) {
	value, isSet = v.Given[name]
	if !isSet && v.Flux != nil {
		value, isSet = v.Flux.Values[name]
	}
	return value, isSet
}

// evaluation is what became of one value.
type evaluation struct {
	text             string
	unset, defaulted []string
	// hasVariable is false for a text with nothing but escapes.
	hasVariable bool
	// fault says why the value is of no use, if so.
	fault string
}

func (v Variables) evaluate(text string) evaluation {
	malformed := evaluation{fault: "a ${ starts no variable"}
	if strings.Count(text, "${") > maxExpressions {
		return malformed
	}
	template, err := envsubst.Parse(text)
	if err != nil {
		return malformed
	}
	var e evaluation
	valueOf := func(name string) (string, bool) {
		v.Asked[name] = true
		e.hasVariable = true
		if value, isSet := v.lookUp(name); isSet {
			return value, true
		}
		if slices.Contains(e.unset, name) {
			return "", true
		}
		if v.Flux != nil && (v.Flux.Unusable[name] || v.Flux.AreOff) {
			e.unset = append(e.unset, name)
			return "", true
		}
		e.defaulted = append(e.defaulted, name)
		return "", false
	}
	// The library stops at the first variable that has neither a value nor a default. To learn of
	// them all, that one is noted as unset, and the text is evaluated again.
	for {
		e.defaulted = nil
		e.text, err = template.Execute(valueOf)
		if err == nil {
			return e
		}
		e.unset = append(e.unset, e.defaulted[len(e.defaulted)-1])
	}
}

// secretsIn returns the secrets that the variables put into a text. It evaluates each expression
// alone, and so follows a secret through ${TOKEN^^}, and finds it in ${TOKEN:=default}.
func (v Variables) secretsIn(text string) (secrets []string) {
	for _, one := range expression.FindAllString(text, -1) {
		var names []string
		// A failure gives an empty text, which holds no secret.
		filled, _ := envsubst.Eval(one, func(name string) (string, bool) {
			names = append(names, name)
			value, _ := v.lookUp(name)
			return value, true
		})
		for _, name := range names {
			secrets = append(secrets, redact.Texts(filled, redact.InValue(name, filled))...)
		}
	}
	return secrets
}
