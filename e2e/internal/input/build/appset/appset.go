// Package appset generates the Applications of an Argo CD ApplicationSet.
package appset

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/samber/lo"
	"sigs.k8s.io/yaml"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// maxApplications bounds the Applications of one set.
const maxApplications = 1000

var errTooMany = fmt.Errorf("it generates more than the limit of %d", maxApplications)

// FindRoot returns the root of the repository at an address, if that is at hand. The pattern is one of its paths.
type FindRoot func(address, pattern string) (root string, isAtHand bool)

// Generated is what a set gives.
type Generated struct {
	// Applications holds the JSON of each.
	Applications [][]byte
	// Files holds the real paths of those that a Git generator has read.
	Files []string
}

// set is the spec of an ApplicationSet.
type set struct {
	Generators        []json.RawMessage
	Template          json.RawMessage
	TemplatePatch     string
	GoTemplate        bool
	GoTemplateOptions []string

	findRoot FindRoot
	files    []string
}

// Generate returns the Applications of all generators that can be followed, and an error if any cannot.
func Generate(spec json.RawMessage, findRoot FindRoot) (Generated, error) {
	s := &set{findRoot: findRoot}
	if json.Unmarshal(spec, s) != nil {
		return Generated{}, errors.New("its spec has a field of the wrong type")
	}
	var generated Generated
	var failure error
	for _, generator := range s.Generators {
		applications, err := s.applicationsOf(generator)
		if failure == nil {
			failure = err
		}
		generated.Applications = append(generated.Applications, applications...)
	}
	if len(generated.Applications) > maxApplications {
		return Generated{}, errTooMany
	}
	generated.Files = s.files
	return generated, failure
}

func (s *set) applicationsOf(generator json.RawMessage) (applications [][]byte, err error) {
	all, err := s.generate(generator)
	if err != nil {
		return nil, err
	}
	for _, given := range all {
		application, err := s.application(given)
		if err != nil {
			return nil, fmt.Errorf("its template fails: %w", err)
		}
		applications = append(applications, application)
	}
	return applications, nil
}

func (s *set) application(given parameters) ([]byte, error) {
	filled, err := s.fillIn(s.Template, given)
	if err != nil {
		return nil, err
	}
	if s.TemplatePatch != "" {
		text, err := s.fillText(s.TemplatePatch, given)
		if err != nil {
			return nil, err
		}
		patch := json.RawMessage("{}")
		document.DecodeYAML([]byte(text), &patch)
		filled, err = jsonpatch.MergePatch(filled, patch)
		if err != nil {
			return nil, errors.New("templatePatch gives no YAML mapping")
		}
	}
	application := keda.Edit(filled)
	application.Set(keda.Path{"apiVersion"}, keda.ValueOf("argoproj.io/v1alpha1"))
	application.Set(keda.Path{"kind"}, keda.ValueOf("Application"))
	return application.JSON(), nil
}

// fillIn fills the parameters into each text of some JSON.
func (s *set) fillIn(content json.RawMessage, given parameters) (json.RawMessage, error) {
	filled := keda.Edit(content)
	for _, path := range filled.Paths(nil) {
		if text := filled.Text(path); strings.Contains(text, "{{") {
			text, err := s.fillText(text, given)
			if err != nil {
				return nil, err
			}
			filled.Set(path, keda.ValueOf(text))
		}
	}
	return filled.JSON(), nil
}

var placeholder = regexp.MustCompile(`\{\{(.*?)\}\}`)

func (s *set) fillText(text string, given parameters) (string, error) {
	if !s.GoTemplate {
		flat := given.flat()
		return placeholder.ReplaceAllStringFunc(text, func(written string) string {
			return lo.ValueOr(flat, strings.Trim(written, "{} "), written)
		}), nil
	}
	parsed, err := template.New("").Funcs(functions()).Parse(text)
	if err != nil {
		return "", err
	}
	if lo.Contains(s.GoTemplateOptions, "missingkey=error") {
		parsed.Option("missingkey=error")
	}
	var filled strings.Builder
	err = parsed.Execute(&filled, given)
	return filled.String(), err
}

// functions are Sprig's, less those that read the machine, and with some that Argo CD adds.
func functions() template.FuncMap {
	all := lo.OmitByKeys(sprig.TxtFuncMap(), []string{"env", "expandenv", "getHostByName"})
	all["normalize"] = normalize
	all["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	return all
}

var notInName = regexp.MustCompile(`[^-a-z0-9.]`)

// normalize makes a text fit for an object's name.
func normalize(text string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(text), "-"), "-.")
}
